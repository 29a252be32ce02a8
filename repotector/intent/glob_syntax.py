"""What the characters of a glob mean. The intent, claims and records all come here in the end.

The globs here are exact: they start at the root, match a file's whole path, and have no braces.
"""

from __future__ import annotations

import re

ANY_TEXT, ANY_FOLDERS = "*", "**"

_ATOM = r"(?s)\\.|\[[!^]?+\]?+[^\]]*\]|\*+|."
_RANGE = r"(?s)(.)(?:-(.))?"
# A route parameter that is a whole name: `[id]`, `[id].tsx`, `[[...slug]]`, `(.)[id]`. Not `[Rr]`.
_PARAMETER = (
    r"(?<![^/!)])(?!\[(?i:(\w)\1)\])\[+(?:\.\.\.)?[A-Za-z_](?:[\w=]+(?:-\w\w+)*)?\]+(?![^/.])"
)
# Brackets that may be either: `post-[id].tsx` is a name, and `*.py[cod]` has a set.
_WORD_IN_BRACKETS = r"(?<!\\)\[+(?:[\w=. ]{2,}(?:-\w\w+)*|\d)\]"


def bracket_readings(glob: str) -> list[str]:
    """The one or two globs that `glob` can mean, with the brackets that are part of a name escaped.

    Brackets are a set of characters, but web frameworks also put them in the names of files.
    """
    if "[" not in glob:
        return [glob]

    def as_name(found: re.Match[str]) -> str:
        return found[0].replace("[", r"\[")

    with_sets = re.sub(_PARAMETER, as_name, glob)
    return list(dict.fromkeys((re.sub(_WORD_IN_BRACKETS, as_name, with_sets), with_sets)))


def is_well_formed(glob: str) -> bool:
    """False for a set that is not closed or runs backwards, and for a backslash at a name's end."""
    found = [atom for name in glob.split("/") for atom in atoms(name)]
    sets = (atom[1:-1] for atom in found if atom[0] == "[")
    ranges = (each for members in sets for each in re.findall(_RANGE, members))
    return {"[", "\\"}.isdisjoint(found) and not any(high and high < low for low, high in ranges)


def escape(path: str) -> str:
    return re.sub(r"[\\*?\[]", r"\\\g<0>", path)


def plain_start(glob: str) -> str:
    """Every path that `glob` matches starts with this."""
    for special in "*?[\\":
        glob = glob.partition(special)[0]
    return glob


def to_regex(glob: str) -> str:
    """The glob as a pattern for `re.fullmatch`.

    It never goes back over a `*`, so a long name cannot stall it.
    """
    *folders, name = glob.split("/")
    steps = ("(?:[^/]+/)*" if each == ANY_FOLDERS else f"{_name_regex(each)}/" for each in folders)
    return "".join(steps) + _name_regex(name)


def atoms(name: str) -> list[str]:
    """The parts of a name's pattern: each is a star, or stands for one character."""
    return [ANY_TEXT if atom[0] == "*" else atom for atom in re.findall(_ATOM, name)]


def _name_regex(name: str) -> str:
    runs = [""]
    for atom in atoms(name):
        if atom == ANY_TEXT:
            runs.append("")
        else:
            runs[-1] += atom_regex(atom)
    first, *rest = runs
    middle = "".join(f"(?>[^/]*?{run})" for run in rest[:-1])
    return f"{first}{middle}[^/]*{rest[-1]}" if rest else first


def atom_regex(atom: str) -> str:
    if atom == "?":
        return "[^/]"
    if atom[0] != "[" or len(atom) == 1:
        return re.escape(atom[-1])
    negation = "^" if atom[1] in "!^" else ""
    ranges = re.findall(_RANGE, atom[1 + len(negation) : -1])
    # As in git, a range that runs backwards holds its first character alone.
    members = "".join(f"{re.escape(low)}-{re.escape(max(low, high))}" for low, high in ranges)
    return f"(?!/)[{negation}{members}]"
