"""Reads the JSON files and globs of the ecosystem. A value of the wrong type counts as absent."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from repotector.languages.source_tree import SourceTree, follow

UNREADABLE = "(unreadable)"


def read_json(tree: SourceTree, path: str) -> dict[str, Any]:
    """A file that cannot be read has the one key UNREADABLE, with its path."""
    text = tree.text(path)
    if not text or text.isspace():
        return {}
    import jsonc  # type: ignore[import-untyped]

    try:
        # The suffix ends an unclosed comment or string, on which the reader takes quadratic time.
        return mapping(jsonc.loads(text + '\n/*"*/'))
    except (ValueError, RecursionError):
        return {UNREADABLE: path}


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: Any) -> list[str]:
    """A string or a list of strings, as a list."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def follow_all(folder: str, relatives: Iterable[str]) -> list[str]:
    """Where each path leads from `folder`, leaving out those that leave the repository."""
    return [path for each in relatives if (path := follow(folder, each)) is not None]


def best_pattern(patterns: Iterable[str], name: str) -> tuple[str, str] | None:
    """The key of `paths` or `exports` that `name` takes, and what its `*` stands for."""
    matches = []
    for pattern in patterns:
        prefix, star, suffix = pattern.partition("*")
        if not star and pattern == name:
            return pattern, ""
        if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            matches.append((len(prefix), len(suffix), pattern))
    if not matches:
        return None
    start, from_end, pattern = max(matches)
    return pattern, name[start : len(name) - from_end]


def glob_matches(glob: str, path: str) -> bool:
    """Anchored at both ends. Only `*`, `?` and `**` are special: `[id]` is a common file name."""
    from fnmatch import fnmatchcase

    names = path.split("/")
    reached = {0}
    for part in glob.replace("[", "[[]").split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached
