"""The wildcards of `paths`, `exports`, `include` and workspaces."""

from __future__ import annotations

from collections.abc import Collection


def best_pattern(patterns: Collection[str], name: str) -> tuple[str, str] | None:
    """The key of `paths` or `exports` that `name` takes, and what its `*` stands for."""
    if name in patterns and "*" not in name:
        return name, ""
    matches = []
    for pattern in patterns:
        prefix, star, suffix = pattern.partition("*")
        if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            matches.append((len(prefix), len(suffix), pattern))
    if not matches:
        return None
    start, from_end, pattern = max(matches)
    return pattern, name[start : len(name) - from_end]


def glob_matches(glob: str, path: str) -> bool:
    """Whether the glob matches the whole path.

    Only `*`, `?` and `**` are special, since `[id]` is a common file name.
    """
    fixed, _, rest = glob.partition("*")
    if "?" not in fixed:
        if not f"{path}/".startswith(fixed):
            return False
        if rest in ("*", "*/**", "*/*/**") and fixed[-1:] in ("", "/"):
            return True
    return _matches_by_part(glob, path)


def _matches_by_part(glob: str, path: str) -> bool:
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
