"""Which globs can name the same file, be it one that does not exist yet.

The globs here are exact, as in `glob_syntax`. Each side's globs are merged into one tree of
characters, and the two trees are walked together. What globs have in common is then compared once,
and the cost grows with the number of globs and not with the number of pairs.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator

from repotector.intent.glob_syntax import ANY_FOLDERS, ANY_TEXT, atom_regex, atoms, plain_start

_ANY_CHARACTER = "?"
# The same characters, under another key: a `?` that follows a star leads on, and the star loops.
_STAR_CHARACTER = "[^/]"


def overlapping(globs: Collection[str], others: Collection[str]) -> set[str]:
    """Those of `globs` that share a path with any of `others`."""
    # Most globs differ in how they start or end, and need no tree.
    for edge in (plain_start, _plain_end_backwards):
        globs = _agreeing(globs, others, edge)
        others = _agreeing(others, globs, edge)
    found: set[str] = set()
    reached = set()
    pending = [(_tree(globs), _tree(others))]
    while pending:
        pair = ours, theirs = pending.pop()
        if pair in reached or ours.is_settled:
            continue
        reached.add(pair)
        if ours.ending and theirs.ending:
            found.update(ours.settle())
        pending += _next_pairs(ours, theirs)
    return found


def _plain_end_backwards(glob: str) -> str:
    """Every path that `glob` matches ends with this, read from its last character."""
    return re.split(r"[*?\]\\]", glob[::-1], maxsplit=1)[0].partition("/")[0]


def _agreeing(
    globs: Collection[str], others: Collection[str], edge: Callable[[str], str]
) -> list[str]:
    """Those of `globs` whose `edge` starts with that of one of `others`, or the other way round."""
    # Sorted, and without those that start with another, only two neighbours need a look.
    edges = sorted(set(map(edge, others)))
    shortest: list[str] = []
    for each in edges:
        if not (shortest and each.startswith(shortest[-1])):
            shortest.append(each)

    def agrees(text: str) -> bool:
        place = bisect_left(shortest, text)
        near = shortest[max(place - 1, 0) : place + 1]
        return any(text.startswith(each) or each.startswith(text) for each in near)

    return [glob for glob in globs if agrees(edge(glob))]


class _Place:
    """How far some globs of a tree have got through a path."""

    __slots__ = ("characters", "ending", "parent", "sets", "stars", "unsettled")

    def __init__(self, parent: _Place | None) -> None:
        self.parent = parent
        self.characters: dict[str, _Place] = {}
        self.sets: dict[str, _Place] = {}
        # A star may match nothing, so these are reached without a character.
        self.stars: dict[str, _Place] = {}
        self.ending: list[str] = []
        # How many globs through this place are not yet known to overlap.
        self.unsettled = 0

    @property
    def is_settled(self) -> bool:
        return not self.unsettled or (self.parent is not None and not self.parent.unsettled)

    def after(self, atom: str) -> _Place:
        """The place that `atom` leads to, which is added if it is new."""
        if atom in (ANY_TEXT, ANY_FOLDERS):
            ways = self.stars
        elif atom == _ANY_CHARACTER or (atom[0] == "[" and len(atom) > 1):
            ways = self.sets
        else:
            ways, atom = self.characters, atom[-1]
        if atom not in ways:
            ways[atom] = place = _Place(self)
            if ways is self.stars:
                place.loop(atom)
        return ways[atom]

    def loop(self, star: str) -> None:
        if star == ANY_TEXT:
            self.sets[_STAR_CHARACTER] = self
            return
        in_folder = _Place(self)
        in_folder.unsettled = 1  # It only leads back, so it is settled with its parent.
        self.sets[_STAR_CHARACTER] = in_folder.sets[_STAR_CHARACTER] = in_folder
        in_folder.characters["/"] = self

    def settle(self) -> list[str]:
        """Takes out the globs that end here, so that no further way to them is tried."""
        settled, self.ending = self.ending, []
        place: _Place | None = self
        while place:
            place.unsettled -= len(settled)
            place = place.parent
        return settled


def _tree(globs: Collection[str]) -> _Place:
    root = _Place(None)
    for glob in globs:
        *folders, name = glob.split("/")
        steps = [a for f in folders for a in ([f] if f == ANY_FOLDERS else [*atoms(f), "/"])]
        place = root
        for atom in [*steps, *atoms(name)]:
            place.unsettled += 1
            place = place.after(atom)
        place.unsettled += 1
        place.ending.append(glob)
    return root


def _next_pairs(ours: _Place, theirs: _Place) -> Iterator[tuple[_Place, _Place]]:
    """Where both can be next. The ways past a star come last, so that they are tried first."""
    for character in ours.characters.keys() & theirs.characters.keys():
        yield ours.characters[character], theirs.characters[character]
    for atom, place in ours.sets.items():
        yield from ((place, other) for other in _places_within(atom, theirs))
        yield from ((place, other) for each, other in theirs.sets.items() if _meet(atom, each))
    for atom, other in theirs.sets.items():
        yield from ((place, other) for place in _places_within(atom, ours))
    yield from ((place, theirs) for place in ours.stars.values())
    yield from ((ours, other) for other in theirs.stars.values())


def _places_within(members: str, place: _Place) -> Iterator[_Place]:
    """Where the plain characters of `place` lead that are in the set `members`."""
    regex = members if members == _STAR_CHARACTER else atom_regex(members)
    return (after for character, after in place.characters.items() if re.match(regex, character))


def _meet(one: str, other: str) -> bool:
    if one == other == _STAR_CHARACTER:
        return True
    # Two sets of ranges that share a character share one at the edge of a range, or beside it.
    edges = {ord(character) + step for character in one + other + "/" for step in (-1, 0, 1)}
    both = re.compile(f"(?={atom_regex(one)}){atom_regex(other)}")
    return any(both.match(chr(code)) for code in edges if 0 < code < 0x110000)
