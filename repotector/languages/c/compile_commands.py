"""The include folders that `compile_commands.json` gives, as paths of this repository."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from typing import Any

from repotector.languages.source_tree import SourceTree, folder_of, follow

NAME = "compile_commands.json"

_INCLUDE_FLAG = r"(?:[-/]I|-iquote|-isystem|-idirafter|--include-directory=?)(.*)"


def include_folders(tree: SourceTree, path: str) -> list[str]:
    """Those of a file's own command. A header has none, and gets all, the commonest first."""
    by_file = tree.memo(_by_file)
    return by_file.get(path, by_file.get("", []))


def _by_file(tree: SourceTree) -> dict[str, list[str]]:
    by_file: dict[str, list[str]] = {}
    for database in tree.named(NAME):
        commands = list(_commands(tree.text(database) or ""))
        root = _root(tree, [file for file, _ in commands if file.startswith("/")])
        for file, folders in commands:
            path, *inside = (_inside(database, root, each) for each in (file, *folders))
            if path:
                by_file.setdefault(path, []).extend(each for each in inside if each is not None)
    counts = Counter(folder for folders in by_file.values() for folder in folders)
    return {**by_file, "": [folder for folder, _ in counts.most_common()]}


def _commands(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each command's file and include folders, joined to its working directory."""
    try:
        entries: Any = json.loads(text)
        for entry in entries:
            arguments = iter(entry.get("arguments") or shlex.split(entry["command"]))
            flags = filter(None, (re.fullmatch(_INCLUDE_FLAG, each) for each in arguments))
            paths = [entry["file"], *(flag[1] or next(arguments, "") for flag in flags)]
            file, *folders = (_absolute(entry.get("directory", ""), path) for path in paths)
            yield file, folders
    except (ValueError, KeyError, TypeError, AttributeError):
        return  # Not a compilation database, so headers are found by name as without one.


def _absolute(directory: str, path: str) -> str:
    parts = (re.sub(r"^\w:", "", each).replace("\\", "/") for each in (directory, path))
    return posixpath.normpath(posixpath.join(*parts))


def _root(tree: SourceTree, files: list[str]) -> str:
    """Where the repository lay for whoever wrote the database, with a closing slash."""
    votes: Counter[str] = Counter()
    for file in files[:: len(files) // 20 + 1]:
        tails = [path for path in tree.named(posixpath.basename(file)) if file.endswith(f"/{path}")]
        votes.update(file.removesuffix(tail) for tail in tails)
    return min(votes, key=lambda root: (-votes[root], len(root)), default="//")


def _inside(database: str, root: str, path: str) -> str | None:
    if not path.startswith("/"):
        return follow(folder_of(database), path)
    return path[len(root) :] if f"{path}/".startswith(root) else None
