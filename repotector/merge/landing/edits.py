"""What one side of a conflict did to the base, token by token and apart from layout."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple, TypeVar

_LETTER = rb"[\w\x80-\xff]"
# A comma before a closing bracket comes and goes as a formatter wraps the list, so it is layout.
_TOKEN = re.compile(rb"(,\s*(?=[)\]}])|\s*)(%s+|\S|\Z)" % _LETTER)
_MOST_COMPARED = 2000

Part = TypeVar("Part")
_Run = tuple[int, int, int]
"""Where some tokens begin in the base and in the side, and how many of them are alike."""


class Token(NamedTuple):
    gap: bytes
    """The layout before it."""
    word: bytes

    @property
    def indent(self) -> int | None:
        """None unless it begins a line."""
        return indent_of(self.gap)


class Edit(NamedTuple):
    """The base's tokens from `start` up to `end` give way to these."""

    start: int
    end: int
    tokens: tuple[Token, ...]


class Side(NamedTuple):
    edits: list[Edit]
    gaps: dict[int, bytes]
    """The layout before each of the base's tokens that it kept."""


def tokens_of(text: bytes) -> list[Token]:
    """The last one has no word, and holds the layout at the end."""
    found = [Token(*each) for each in _TOKEN.findall(text)]
    return found[: [token.word for token in found].index(b"") + 1]


def text_of(tokens: Sequence[Token]) -> bytes:
    return b"".join(token.gap + token.word for token in tokens)


def lines_of(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    starts = [at for at, token in enumerate(tokens) if at == 0 or token.indent is not None]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def indent_of(gap: bytes) -> int | None:
    return len(gap.rpartition(b"\n")[2]) if b"\n" in gap else None


def is_one_word(last: bytes, first: bytes) -> bool:
    """Whether these two bytes would run together."""
    return re.fullmatch(_LETTER * 2, last + first) is not None


def side_of(base: Sequence[Token], side: Sequence[Token]) -> Side:
    kept = {old + n: new + n for old, new, length in _alike(base, side) for n in range(length)}
    for at in list(kept):
        _settle_insertion(at, kept, side)
    edits = (
        Edit(old + 1, next_old, tuple(side[new + 1 : next_new]))
        for (old, new), (next_old, next_new) in pairwise([(-1, -1), *kept.items()])
        if next_old - old > 1 or next_new - new > 1
    )
    return Side(list(edits), {old: side[new].gap for old, new in kept.items()})


def _settle_insertion(at: int, kept: dict[int, int], side: Sequence[Token]) -> None:
    """Moves an insertion before this token back, until it is whole lines or can go no further.

    `a, NEW, b` has two readings, and two sides that added there must be given the same one.
    """
    while at - 1 in kept and (length := kept[at] - kept[at - 1] - 1):
        last, after = kept[at - 1], kept[at]
        is_whole_lines = None not in (side[last + 1].indent, side[after].indent)
        is_adjoining = last == kept.get(at - 2, -1 if at == 1 else -2) + 1
        if is_whole_lines or not is_adjoining or side[last].word != side[after - 1].word:
            return
        at -= 1
        kept[at] += length


def same_start(one: Sequence[Part], other: Sequence[Part]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _alike(base: Sequence[Token], side: Sequence[Token]) -> Iterator[_Run]:
    """Whole lines are matched first, so that a stray bracket or comma is no anchor."""
    lines = [list(map(_words, lines_of(tokens[:-1]))) for tokens in (base, side)]
    old, new = ([0, *accumulate(map(len, each))] for each in lines)
    old_end = new_end = 0
    for old_line, new_line, count in (*_runs(*lines), (len(lines[0]), len(lines[1]), 0)):
        between = base[old_end : old[old_line]], side[new_end : new[new_line]]
        words = map(_words, between)
        yield from ((old_end + a, new_end + b, length) for a, b, length in _runs(*words))
        old_end, new_end = old[old_line + count], new[new_line + count]
        if count:
            yield old[old_line], new[new_line], old_end - old[old_line]
    yield old_end, new_end, 1


def _words(tokens: Sequence[Token]) -> tuple[bytes, ...]:
    return tuple(token.word for token in tokens)


def _runs(old: Sequence[Part], new: Sequence[Part]) -> list[_Run]:
    """The stretches that are alike. Past a limit, only those at the two ends."""
    head = same_start(old, new)
    tail = same_start(old[head:][::-1], new[head:][::-1])
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    is_small = max(map(len, middles)) <= _MOST_COMPARED
    blocks = SequenceMatcher(None, *middles, False).get_matching_blocks() if is_small else []
    inner = ((head + a, head + b, length) for a, b, length in blocks)
    return [
        run for run in ((0, 0, head), *inner, (len(old) - tail, len(new) - tail, tail)) if run[2]
    ]
