"""Gives the scratch worktree the user's installed packages, so that a check needs no setup.

A borrowed environment is a copy made of hard links, and the few files and links in it that lead to
a checkout are rewritten. A link to the whole folder would not do: its editable installs and
workspace links would still lead to the user's files, and an installer would change the original.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from glob import escape, glob

from repotector.base.files import read_optional
from repotector.base.text import decode_path, encode_path
from repotector.checks.relocation import Relocation

_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "requirements.txt")
# Tools write into these in place, which would go through a hard link.
_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")
# The files directly in these folders are launchers and the hooks of editable installs.
_FOLDERS_WITH_PATHS = ("bin", "Scripts", ".bin", "site-packages", "node_modules")
_LARGEST_REWRITTEN = 1_000_000


def installed_in(checkouts: Sequence[str], paths: Iterable[str]) -> dict[str, str]:
    """Each `node_modules` and Python environment beside a manifest among `paths`.

    A key is its path in the repository, and the value is where the first of `checkouts` has it.
    """
    splits = (path.rpartition("/") for path in paths)
    folders = {"", *(folder for folder, _, name in splits if name in _MANIFESTS)}
    found: dict[str, str] = {}
    for root in checkouts:
        for folder in (escape(os.path.join(root, each)) for each in sorted(folders)):
            settings = glob(os.path.join(folder, "*", "pyvenv.cfg"), include_hidden=True)
            for place in (
                *glob(os.path.join(folder, "node_modules")),
                *map(os.path.dirname, settings),
            ):
                found.setdefault(os.path.relpath(place, root).replace(os.sep, "/"), place)
    return found


def active_environments(commands: Iterable[str], relocation: Relocation) -> list[str]:
    """The Python environments on the PATH or named by a command, if they lead to a checkout."""
    named = re.findall(r"""(/[^\s"';&|]+/bin)/""", " ".join(commands))
    folders = [*os.environ.get("PATH", "").split(os.pathsep), *named]
    roots = dict.fromkeys(os.path.dirname(each) for each in folders if os.path.isabs(each))
    environments = (root for root in roots if os.path.isfile(os.path.join(root, "pyvenv.cfg")))
    return [root for root in environments if _leads_to_checkout(root, relocation)]


def _leads_to_checkout(environment: str, relocation: Relocation) -> bool:
    hooks = (
        os.path.join(folder, name)
        for folder in _package_folders(environment)
        for name in os.listdir(folder)
        if name.endswith((".pth", ".egg-link")) or ("editable" in name and name.endswith(".py"))
    )
    texts = (environment, *(decode_path(read_optional(hook) or b"") for hook in hooks))
    return any(relocation.moved(text) != text for text in texts)


def _package_folders(environment: str) -> Iterator[str]:
    for pattern in ("lib/*/site-packages", "Lib/site-packages"):
        yield from glob(os.path.join(escape(environment), pattern))


def state_of(environment: str) -> list[tuple[str, int]]:
    """Something that differs once a package was added to an environment, removed or upgraded."""
    folders = list(_package_folders(environment)) or [environment]
    entries = (entry for folder in folders for entry in os.scandir(folder))
    return sorted(
        (entry.path, entry.stat(follow_symlinks=False).st_mtime_ns)
        for entry in entries
        if entry.name not in (*_CACHES, "__pycache__")
    )


def borrow(source: str, target: str, relocation: Relocation) -> None:
    """Replaces `target` with a copy of the environment at `source`."""
    shutil.rmtree(target, ignore_errors=True)
    folders = [(source, target)]
    for origin, copy in folders:
        os.makedirs(copy)
        holds_paths = origin == source or origin.endswith((*_FOLDERS_WITH_PATHS, ".dist-info"))
        for entry in os.scandir(origin):
            twin = os.path.join(copy, entry.name)
            if entry.is_symlink():
                os.symlink(_link_target(entry.path, source, relocation), twin)
            elif entry.is_dir():
                folders += [] if entry.name in _CACHES else [(entry.path, twin)]
            elif holds_paths and entry.stat().st_size <= _LARGEST_REWRITTEN:
                _rewrite(entry.path, twin, relocation)
            else:
                _link_or_copy(entry.path, twin)


def _link_target(link: str, environment: str, relocation: Relocation) -> str:
    """A relative link that leaves the environment is resolved first, as the copy lies elsewhere."""
    written = os.readlink(link)
    folder = os.path.realpath(os.path.dirname(link))
    whole = os.path.normpath(os.path.join(folder, written))
    is_inside = whole.startswith(os.path.join(os.path.realpath(environment), ""))
    return os.path.relpath(whole, folder) if is_inside else relocation.moved(whole)


def _rewrite(file: str, twin: str, relocation: Relocation) -> None:
    data = read_optional(file) or b""
    with open(twin, "wb") as stream:
        stream.write(data if b"\0" in data else encode_path(relocation.moved(decode_path(data))))
    shutil.copymode(file, twin)


def _link_or_copy(file: str, twin: str) -> None:
    try:
        os.link(file, twin)
    except OSError:
        shutil.copy2(file, twin)  # A hard link cannot cross from one disk to another.
