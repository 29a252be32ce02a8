"""Runs as a check's Python starts, and leads its editable installs to the scratch worktree.

Without it, an interpreter that is not in a borrowed environment would import the user's checkout,
and the tests would pass on code that is not the merge. It runs in the project's own Python, which
may be old, so it imports nothing of ours.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location

_SCRATCH, *_CHECKOUTS = os.environ.get("REPOTECTOR_CHECKOUTS", "").split(os.pathsep)


def _moved(path: str) -> str:
    """The scratch worktree's counterpart of a path in a checkout. Installed packages stay."""
    real = os.path.join(os.path.realpath(path), "")
    staying = (_SCRATCH, sys.prefix, sys.base_prefix, os.path.dirname(__file__))
    holders = [os.path.join(os.path.realpath(each), "") for each in (*staying, *_CHECKOUTS)]
    holder = max((each for each in holders if real.startswith(each)), key=len, default=None)
    if holder is None or holders.index(holder) < len(staying) or "site-packages" in real:
        return path
    return os.path.normpath(os.path.join(_SCRATCH, real[len(holder) :]))


class _MovedFinder:
    """An editable install's import hook, which finds the scratch worktree's files instead."""

    def __init__(self, finder: object) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> object:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        spec = self._finder.find_spec(name, path, target)  # type: ignore[attr-defined]
        if not (spec and spec.origin) or _moved(spec.origin) == spec.origin:
            return spec
        origin = _moved(spec.origin)
        return spec_from_file_location(name, origin) if os.path.exists(origin) else None


def _run_the_one_we_hide() -> None:
    """Python runs only the first module of this name, and the system may have one too."""
    others = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    spec = PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize" and _SCRATCH:
    sys.path[:] = [_moved(entry) for entry in sys.path]
    sys.meta_path[:] = [
        _MovedFinder(finder) if "editable" in repr(finder).lower() else finder  # type: ignore[misc]
        for finder in sys.meta_path
    ]
    _run_the_one_we_hide()
