"""Path globs with gitignore meaning, as regexes that can be stored and used without pathspec."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

Rule = tuple[str, bool]
"""A regex to search a path with, and whether a match includes the path or takes it out again."""

LONGEST, _MOST_ALTERNATIVES, _MOST_DOUBLE_STARS = 1000, 256, 4
_BRACES = r"(?<!\\)\{([^{},]*,[^{}]*)\}"


def compile_glob(glob: str) -> list[Rule]:
    """Raises ValueError for a malformed glob. `{a,b}` and a leading `./` work as expected."""
    from unicodedata import normalize

    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    # Nobody escapes a letter or `**`, so these backslashes are Windows' separators.
    if re.search(r"\\(\w|\*[*.])", glob):
        glob = glob.replace("\\", "/")
    rules = []
    # Git spells an accent as one character, and a name copied on macOS may spell it as two.
    spellings = dict.fromkeys((glob.lstrip(" "), normalize("NFC", glob).lstrip(" ")))
    for plain in (each for spelling in spellings for each in expand_braces(spelling)):
        regex, includes = GitIgnoreSpecPattern.pattern_to_regex(re.sub(r"^(!?)\./", r"\1/", plain))
        if regex is None or includes is None:
            raise ValueError(f"{glob!r} is not a glob that can match a path")
        regex = f"(?s){_without_backtracking(regex)}"
        if "[" in plain:
            try:
                re.compile(regex)
            except re.error:
                raise ValueError(f"{glob!r} has a malformed set of characters") from None
        rules.append((regex, includes))
    return rules


def _without_backtracking(regex: str) -> str:
    """What stands between two stars of a name is taken at its first place, and never given back.

    Otherwise each further star in `*a*a*a*b` would multiply the time by the name's length.
    """
    star = r"\[\^/\]\*"
    character = rf"(?!{star})(?:\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|[^\\\[(/$])"
    between = f"(?s){star}((?:{character})*+)(?={star})|{character}"
    return re.sub(between, lambda m: m[0] if m[1] is None else f"(?>[^/]*?{m[1]})", regex)


def expand_braces(glob: str) -> list[str]:
    """Each glob that `{a,b}` stands for. Raises ValueError for one that is past our limits."""
    if len(glob) > LONGEST:
        raise ValueError(f"a glob is over {LONGEST:,} characters")
    expanded = [glob]
    while any(re.search(_BRACES, each) for each in expanded):
        expanded = [choice for each in expanded for choice in _expand_first_braces(each)]
        if len(expanded) > _MOST_ALTERNATIVES:
            raise ValueError(f"{glob!r} has more than {_MOST_ALTERNATIVES} alternatives")
    if any(each.split("/").count("**") > _MOST_DOUBLE_STARS for each in expanded):
        raise ValueError(f"{glob!r} has more than {_MOST_DOUBLE_STARS} `**`")
    return expanded


def _expand_first_braces(glob: str) -> list[str]:
    braces = re.search(_BRACES, glob)
    if braces is None:
        return [glob]
    return [glob[: braces.start()] + each + glob[braces.end() :] for each in braces[1].split(",")]


def fold_name(name: str) -> str:
    """A spelling that is equal for names which are one file on macOS or Windows."""
    if name.isascii():
        return name.lower()
    from unicodedata import normalize

    return normalize("NFC", name).lower()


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
