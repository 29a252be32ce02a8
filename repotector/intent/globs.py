"""Globs with the meaning of gitignore, as regexes that can be stored."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

Rule = tuple[str, bool]
"""A regex to search a path with, and whether a match includes the path or takes it out again."""

LONGEST, _MOST_ALTERNATIVES, _MOST_DOUBLE_STARS = 1000, 256, 4
_BRACES = r"(?<!\\)\{([^{},]*,[^{}]*)\}"


def compile_glob(glob: str, *, as_git_reads_it: bool = False) -> list[Rule]:
    """The rules that match `glob`. Raises ValueError for a malformed one.

    `{a,b}` and a leading `./` work as expected. `[id]` is a name, unless the glob is from one of
    git's own files.
    """
    from unicodedata import normalize

    from repotector.intent.glob_syntax import bracket_readings

    # Nobody escapes a letter or `**`, so these backslashes are Windows' separators.
    if re.search(r"\\(\w|\*[*.])", glob):
        glob = glob.replace("\\", "/")
    # Git spells an accent as one character, and a name copied on macOS may spell it as two.
    spellings = dict.fromkeys((glob.lstrip(" "), normalize("NFC", glob).lstrip(" ")))
    plain = [each for spelling in spellings for each in expand_braces(spelling)]
    if not as_git_reads_it:
        plain = [reading for each in plain for reading in bracket_readings(each)]
    return [_rule(each, glob) for each in plain]


def _rule(line: str, written: str) -> Rule:
    """What one line of a gitignore file matches: a file, or all that is in a folder."""
    from repotector.intent.glob_syntax import ANY_FOLDERS, ANY_TEXT, is_well_formed, to_regex

    line = line if line.endswith("\\ ") else line.rstrip()
    pattern = re.sub(r"^\./", "/", line.removeprefix("!"))
    if not pattern.strip("/") or line.startswith("#"):
        raise ValueError(f"{written!r} is not a glob that can match a path")
    if not is_well_formed(pattern):
        raise ValueError(f"{written!r} has a malformed set of characters, or a stray backslash")
    names = pattern.removeprefix("/").removesuffix("/").split("/")
    is_folder = pattern.endswith("/")
    if names[-1] == ANY_FOLDERS:
        is_folder = is_folder and set(names) == {ANY_FOLDERS}
        names[-1] = ANY_TEXT
    if "/" not in pattern.removesuffix("/"):
        names.insert(0, ANY_FOLDERS)
    end = "/" if is_folder else r"(?:/|\Z)"
    return f"^{to_regex('/'.join(names))}{end}", not line.startswith("!")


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
