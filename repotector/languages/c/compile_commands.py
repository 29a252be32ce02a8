"""The include folders that `compile_commands.json` gives, as paths of this repository."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from repotector.base.paths import folder_of, follow
from repotector.languages.settings import (
    first_unreadable,
    listed,
    mapping,
    parse_json,
    read,
    strings,
)
from repotector.languages.source_tree import SourceTree

NAME = "compile_commands.json"

_INCLUDE_FLAG = r"(?:[-/]I|-iquote|-isystem|-idirafter|--include-directory=?)(.*)"
# A backslash escapes only a quote or a space, since on Windows it separates folders.
_ARGUMENT = r"""(?:\\[" ]|"(?:\\"|[^"])*+"?|'[^']*+'?|\S)++"""


def include_folders(tree: SourceTree, path: str) -> list[str]:
    """The include folders of the file's compile command.

    A header has no command, and gets the folders of all commands, the commonest first.
    """
    by_file = tree.memo(_by_file)
    return by_file.get(path, by_file.get("", []))


def unreadable(tree: SourceTree) -> str:
    databases = (tree.memo(_database, path) for path in tree.named(NAME))
    return first_unreadable(databases)


def _by_file(tree: SourceTree) -> dict[str, list[str]]:
    by_file: dict[str, list[str]] = {}
    for database in tree.named(NAME):
        commands = tree.memo(_database, database).get("commands", ())
        root = _root(tree, [file for file, _ in commands if file.startswith("/")])
        for file, folders in commands:
            path, *inside = (_inside(database, root, each) for each in (file, *folders))
            if path:
                by_file.setdefault(path, []).extend(each for each in inside if each is not None)
    counts = Counter(folder for folders in by_file.values() for folder in folders)
    return {**by_file, "": [folder for folder, _ in counts.most_common()]}


def _database(tree: SourceTree, path: str) -> dict[str, Any]:
    return read(tree, path, lambda text: {"commands": list(_commands(parse_json(text)))})


def _commands(entries: Any) -> Iterator[tuple[str, list[str]]]:
    """Each command's file and include folders, joined to its working directory."""
    for entry in map(mapping, listed(entries)):
        directory, file, command = (
            "".join(strings(entry.get(key))) for key in ("directory", "file", "command")
        )
        arguments = iter(strings(entry.get("arguments")) or _words(command))
        flags = filter(None, (re.fullmatch(_INCLUDE_FLAG, each) for each in arguments))
        folders = [flag[1] or next(arguments, "") for flag in flags]
        yield _absolute(directory, file), [_absolute(directory, each) for each in folders]


def _words(command: str) -> list[str]:
    return [re.sub(r"""\\?["']|\\(?= )""", "", each) for each in re.findall(_ARGUMENT, command)]


def _absolute(directory: str, path: str) -> str:
    parts = (re.sub(r"^\w:", "", each).replace("\\", "/") for each in (directory, path))
    return posixpath.normpath(posixpath.join(*parts))


def _root(tree: SourceTree, files: list[str]) -> str:
    """The repository's path on the machine that wrote the database, with a closing slash."""
    votes: Counter[str] = Counter()
    for file in files[:: len(files) // 20 + 1]:
        tails = [path for path in tree.named(posixpath.basename(file)) if file.endswith(f"/{path}")]
        votes.update(file.removesuffix(tail) for tail in tails)
    return min(votes, key=lambda root: (-votes[root], len(root)), default="//")


def _inside(database: str, root: str, path: str) -> str | None:
    if not path.startswith("/"):
        return follow(folder_of(database), path)
    return path[len(root) :] if f"{path}/".startswith(root) else None
