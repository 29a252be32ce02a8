"""Path globs with gitignore meaning, as regexes that can be stored and used without pathspec."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

Rule = tuple[str, bool]
"""A regex to search a path with, and whether a match includes the path or takes it out again."""


def compile_glob(glob: str) -> list[Rule]:
    """Raises ValueError for a malformed glob. `{a,b}` and a leading `./` work as expected."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    # Nobody escapes a letter or `**`, so these backslashes are Windows' separators.
    if re.search(r"\\(\w|\*[*.])", glob):
        glob = glob.replace("\\", "/")
    rules = []
    for plain in expand_braces(glob):
        regex, includes = GitIgnoreSpecPattern.pattern_to_regex(re.sub(r"^(!?)\./", r"\1/", plain))
        if regex is None or includes is None:
            raise ValueError(f"{glob!r} is not a glob that can match a path")
        rules.append((f"(?s){regex}", includes))
    return rules


def expand_braces(glob: str) -> list[str]:
    expanded = [glob]
    pattern = r"(?<!\\)\{([^{}]*,[^{}]*)\}"
    while any(re.search(pattern, each) for each in expanded):
        if len(expanded) > 256:
            raise ValueError(f"{glob!r} has more than 256 alternatives")
        expanded = [
            each[: group.start()] + choice + each[group.end() :] if group else each
            for each in expanded
            for group in [re.search(pattern, each)]
            for choice in (group[1].split(",") if group else [""])
        ]
    return expanded


class Globs:
    """A list of globs. As in gitignore, the last one that matches decides."""

    def __init__(self, rules: Iterable[Sequence[str | bool]]) -> None:
        self._rules = [(re.compile(str(regex)), bool(includes)) for regex, includes in rules][::-1]

    @classmethod
    def of(cls, globs: Iterable[str]) -> Globs:
        return cls(rule for glob in globs for rule in compile_glob(glob))

    def __bool__(self) -> bool:
        return bool(self._rules)

    def __contains__(self, path: str) -> bool:
        for regex, includes in self._rules:
            if regex.search(path):
                return includes
        return False
