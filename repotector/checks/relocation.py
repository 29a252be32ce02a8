"""Leads paths away from the user's checkouts, so that a check sees only the tree under test."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence

_STARTUP_FOLDER = os.path.join(os.path.dirname(__file__), "python_startup")
# A check's command is shared by every shell, also those in which no environment was activated.
_PYTHON_TOOLS = (".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts")
_NODE_TOOLS = "node_modules/.bin"


class Relocation:
    def __init__(
        self, checkouts: Sequence[str], scratch: str, copies: Mapping[str, str] = {}
    ) -> None:
        """`copies` says where each environment that does not go by its checkout is copied to."""
        self._checkouts = sorted(checkouts, key=len, reverse=True)
        self._scratch = scratch
        # A checkout may hold the scratch folder, as a repository in the home folder does.
        holder = os.path.dirname(scratch)
        self._moves = {**dict.fromkeys(checkouts, scratch), **copies, holder: holder}
        longest_first = map(re.escape, sorted(self._moves, key=len, reverse=True))
        self._pattern = re.compile(rf"(?<![\w.-])(?:{'|'.join(longest_first)})(?![\w.-])")

    def moved(self, text: str) -> str:
        """`text` with each path in a checkout or a copied environment replaced."""
        return self._pattern.sub(lambda found: self._moves[found[0]], text)

    def environment(self, variables: Mapping[str, str]) -> dict[str, str]:
        """The variables that a check starts with."""
        moved = dict(variables) | {"PWD": self._scratch}
        for name in (
            "VIRTUAL_ENV",
            "UV_PROJECT_ENVIRONMENT",
            "PYTHONPATH",
            "NODE_PATH",
            "MYPYPATH",
        ):
            if name in moved:
                moved[name] = self.moved(moved[name])
        # A folder of tools that git ignores has no counterpart, and is still needed.
        folders = variables.get("PATH", os.defpath).split(os.pathsep)
        folders = [self.moved(f) if os.path.isdir(self.moved(f)) else f for f in folders]
        is_activated = any(variables.get(name) for name in ("VIRTUAL_ENV", "CONDA_PREFIX"))
        tools = (_NODE_TOOLS,) if is_activated else (*_PYTHON_TOOLS, _NODE_TOOLS)
        own = filter(os.path.isdir, (os.path.join(self._scratch, each) for each in tools))
        moved["PATH"] = os.pathsep.join([*own, *folders])
        moved["PYTHONPATH"] = os.pathsep.join(
            filter(None, (_STARTUP_FOLDER, moved.get("PYTHONPATH")))
        )
        moved["REPOTECTOR_CHECKOUTS"] = os.pathsep.join([self._scratch, *self._checkouts])
        return moved
