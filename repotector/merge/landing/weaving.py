"""The ways to apply both sides' edits to one conflict. Whether a way is sound is judged later."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from repotector.languages.additions import BOTH, Addition, Resolution
from repotector.merge.landing.edits import (
    Edit,
    Side,
    Token,
    indent_of,
    is_one_word,
    lines_of,
    same_start,
    side_of,
    text_of,
    tokens_of,
)

_Piece = tuple[int, Sequence[Token]]
"""Some of the tokens that a side put in, after the number of that side."""
_Join = Callable[[_Piece, _Piece], list[_Piece]]


def ways_to_weave(ours: bytes, base: bytes, theirs: bytes) -> Iterator[Resolution]:
    """The ways to apply both sides' edits, the likeliest first.

    There is none if the edits overlap, or both did more than add.
    """
    # With the end of the line before it, the first token begins a line like any other.
    newline = b"\r\n" if b"\r\n" in ours + theirs else b"\n"
    tokens = tokens_of(newline + base)
    sides = [side_of(tokens, tokens_of(newline + text)) for text in (ours, theirs)]
    own = [[e for e in side.edits if e not in sides[1 - n].edits] for n, side in enumerate(sides)]
    changers = {n for n in (0, 1) if _does_more_than_add(tokens, sides[n], own[n], sides[1 - n])}
    if len(changers) > 1 or any(_is_in_the_way(tokens, sides[n], own[1 - n]) for n in changers):
        return
    found = []
    for join in (_deepest_first, _whole):
        for first in (0, 1):
            found.append(_Weaver(tokens, sides, -len(newline)).weave(join, first))
    found.append(_Weaver(tokens, sides, -len(newline)).weave(_sharing_lines, 0))
    for way in dict.fromkeys(filter(None, found)):
        yield way._replace(text=way.text[len(newline) :], changers=frozenset(changers))


def _does_more_than_add(base: list[Token], side: Side, own: list[Edit], other: Side) -> bool:
    indented = (at for at in _indented_anew(base, side) if side.gaps[at] != other.gaps.get(at))
    return any(edit.end > edit.start for edit in own) or next(indented, None) is not None


def _indented_anew(base: list[Token], side: Side) -> Iterator[int]:
    for at, gap in side.gaps.items():
        indents = base[at].indent, indent_of(gap)
        if None not in indents and indents[0] != indents[1]:
            yield at


def _is_in_the_way(base: list[Token], changer: Side, insertions: list[Edit]) -> bool:
    """Whether a change touches one of the other side's insertions, or takes away its block."""
    shifted = min(_indented_anew(base, changer), default=len(base))
    return any(
        (insertion.start >= shifted and insertion.tokens[0].indent is not None)
        or any(e.start <= insertion.start <= e.end and e.start < e.end for e in changer.edits)
        for insertion in insertions
    )


class _Weaver:
    def __init__(self, base: list[Token], sides: list[Side], offset: int) -> None:
        """`offset` is added to each position that is noted."""
        self._base = base
        self._sides = sides
        self._offset = offset
        self._text = bytearray()
        self._additions: list[Addition] = []
        self._rewrapped: list[int] = []
        self._has_joined_words = False

    @property
    def _position(self) -> int:
        return max(0, len(self._text) + self._offset)

    def weave(self, join: _Join, first: int) -> Resolution | None:
        """`join` orders two insertions at one place. None if it cannot."""
        edits = [{edit.start: edit for edit in side.edits} for side in self._sides]
        for at, token in enumerate(self._base):
            here = [(n, edits[n][at]) for n in (first, 1 - first) if at in edits[n]]
            pieces: list[_Piece] = [(n, edit.tokens) for n, edit in here]
            if len(here) > 1 and here[0][1] != here[1][1]:
                if not (pieces := join(*pieces)):
                    return None
                for side, tokens in self._spaced(at, [piece for piece in pieces if piece[1]]):
                    self._add(side, tokens, is_beside_other=True)
            elif len(here) == 1 and here[0][1].end == at:
                self._add(*pieces[0], is_beside_other=False)
            elif here:
                self._write(text_of(pieces[0][1]))
            self._keep(at, token, pieces[-1][0] if pieces else None)
        additions, rewrapped = tuple(self._additions), tuple(self._rewrapped)
        woven = Resolution(bytes(self._text), additions, rewrapped)
        return None if self._has_joined_words else woven

    def _spaced(self, at: int, pieces: list[_Piece]) -> Iterator[_Piece]:
        """The blank lines that a side put after its addition stay there."""
        yield pieces[0]
        for (before, _), (side, (start, *rest)) in pairwise(pieces):
            after = self._sides[before].gaps.get(at, b"") if before not in (side, BOTH) else b""
            is_wider = after.count(b"\n") > max(
                each.gap.count(b"\n") for each in (start, self._base[at])
            )
            if is_wider and start.indent is not None:
                blank_lines, indent = after.rpartition(b"\n")[0], start.gap.rpartition(b"\n")[2]
                start = start._replace(gap=blank_lines + b"\n" + indent)
            yield side, [start, *rest]

    def _add(self, side: int, tokens: Sequence[Token], *, is_beside_other: bool) -> None:
        start = self._position
        self._write(text_of(tokens))
        self._additions.append(Addition(start, self._position, side, is_beside_other))

    def _keep(self, at: int, token: Token, last_to_add: int | None) -> None:
        """Writes a token of the base unless a side removed it, and notes layout that is lost."""
        gaps = [side.gaps.get(at) for side in self._sides]
        new = list(dict.fromkeys(gap for gap in gaps if gap not in (None, token.gap)))
        if None in gaps:
            self._rewrapped += [max(0, self._position - 1)] if new else []
            return
        gap = max(filter(None, new), key=len, default=b"") if new else token.gap
        is_between_lines = {indent_of(each or b"") for each in gaps} == {token.indent} != {None}
        if len(new) > 1 and not (is_between_lines and last_to_add is not None):
            self._rewrapped.append(self._position)
        self._write(gap + token.word)

    def _write(self, text: bytes) -> None:
        self._has_joined_words |= is_one_word(bytes(self._text[-1:]), text[:1])
        self._text += text


def _deepest_first(first: _Piece, second: _Piece) -> list[_Piece]:
    """Both sides finish the block that they add to, before either begins the next."""
    if None in (first[1][0].indent, second[1][0].indent):
        return _wrapped_alike(first, second)
    pieces = [*_by_depth(first), *_by_depth(second)]
    return sorted(pieces, key=lambda piece: -(piece[1][0].indent or 0))


def _by_depth(piece: _Piece) -> list[_Piece]:
    """Cut before each line that is indented less than all before it."""
    side, tokens = piece
    cuts = [0]
    for at, token in enumerate(tokens):
        if token.indent is not None and token.indent < (tokens[cuts[-1]].indent or 0):
            cuts.append(at)
    return [(side, tokens[start:end]) for start, end in pairwise([*cuts, len(tokens)])]


def _wrapped_alike(*pieces: _Piece) -> list[_Piece]:
    """If one side's new entry has a line of its own, so has the other's."""
    if not all(len(tokens) > 1 and tokens[0].word == b"," for _, tokens in pieces):
        return list(pieces)
    gap = max((tokens[1].gap for _, tokens in pieces), key=len)
    return [(n, [each[0], each[1]._replace(gap=gap), *each[2:]]) for n, each in pieces]


def _whole(first: _Piece, second: _Piece) -> list[_Piece]:
    """Uncut, for lines whose indentation means nothing, as within a string."""
    return [first, second] if first[1][0].indent == second[1][0].indent else []


def _sharing_lines(first: _Piece, second: _Piece) -> list[_Piece]:
    """The lines that both begin with, each one's own lines, and the lines that both end with."""
    one, other = lines_of(first[1]), lines_of(second[1])
    head = same_start(one, other)
    tail = same_start(one[head:][::-1], other[head:][::-1])
    parts = [
        (BOTH, one[:head]),
        (first[0], one[head : len(one) - tail]),
        (second[0], other[head : len(other) - tail]),
        (BOTH, one[len(one) - tail :]),
    ]
    pieces: list[_Piece] = [
        (side, [token for line in lines for token in line]) for side, lines in parts
    ]
    return pieces if (head or tail) and _whole(first, second) else []
