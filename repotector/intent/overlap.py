"""Whether two globs can name the same file, be it one that does not exist yet.

The globs here are exact: they start at the root and match a file's whole path.
"""

from __future__ import annotations

import re
from collections.abc import Callable

_ATOM = r"(?s)\\.|\[[!^]?+\]?+[^\]]*\]|\*+|."
_ANY_TEXT, _ANY_FOLDERS = "*", "**"


def escape(path: str) -> str:
    return re.sub(r"[\\*?\[]", r"\\\g<0>", path)


def plain_start(glob: str) -> str:
    """Every path that `glob` matches starts with this."""
    for special in "*?[\\":
        glob = glob.partition(special)[0]
    return glob


def overlap(one: str, other: str) -> bool:
    ours, theirs = plain_start(one), plain_start(other)
    if not (ours.startswith(theirs) or theirs.startswith(ours)):
        return False
    return _can_meet(one.split("/"), other.split("/"), _ANY_FOLDERS, _names_meet)


def to_regex(glob: str) -> str:
    """For `re.fullmatch`. It never goes back over a `*`, so a long name cannot stall it."""
    *folders, name = glob.split("/")
    steps = ("(?:[^/]+/)*" if each == _ANY_FOLDERS else f"{_name_regex(each)}/" for each in folders)
    return "".join(steps) + _name_regex(name)


def _can_meet(one: list[str], other: list[str], star: str, fit: Callable[[str, str], bool]) -> bool:
    """Walk both patterns at once. A star stands for any run of items, at both levels."""
    reached, pending = set(), [(0, 0)]
    while pending:
        place = left, right = pending.pop()
        if place in reached or left > len(one) or right > len(other):
            continue
        reached.add(place)
        items = one[left : left + 1] + other[right : right + 1]
        if not items:
            return True
        if star in items:
            pending += (left + 1, right), (left, right + 1)
        elif len(items) == 2 and fit(*items):
            pending.append((left + 1, right + 1))
    return False


def _names_meet(one: str, other: str) -> bool:
    if plain_start(one + other) == one + other:
        return one == other
    return _can_meet(_atoms(one), _atoms(other), _ANY_TEXT, _atoms_meet)


def _atoms_meet(one: str, other: str) -> bool:
    if "[" not in (one[0], other[0]):
        return "?" in (one, other) or one[-1] == other[-1]
    # Two sets of ranges that share a character share one at the edge of a range, or beside it.
    edges = {ord(character) + step for character in one + other + "/" for step in (-1, 0, 1)}
    both = re.compile(f"(?={_atom_regex(one)}){_atom_regex(other)}")
    return any(both.match(chr(code)) for code in edges if 0 < code < 0x110000)


def _atoms(name: str) -> list[str]:
    return [_ANY_TEXT if atom[0] == "*" else atom for atom in re.findall(_ATOM, name)]


def _name_regex(name: str) -> str:
    runs = [""]
    for atom in _atoms(name):
        if atom == _ANY_TEXT:
            runs.append("")
        else:
            runs[-1] += _atom_regex(atom)
    first, *rest = runs
    middle = "".join(f"(?>[^/]*?{run})" for run in rest[:-1])
    return f"{first}{middle}[^/]*{rest[-1]}" if rest else first


def _atom_regex(atom: str) -> str:
    if atom == "?":
        return "[^/]"
    if atom[0] != "[" or len(atom) == 1:
        return re.escape(atom[-1])
    negation = "^" if atom[1] in "!^" else ""
    ranges = re.findall(r"(?s)(.)(?:-(.))?", atom[1 + len(negation) : -1])
    # As in git, a range that runs backwards holds its first character alone.
    members = "".join(f"{re.escape(low)}-{re.escape(max(low, high))}" for low, high in ranges)
    return f"(?!/)[{negation}{members}]"
