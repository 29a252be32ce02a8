"""Stretches of a file's bytes, such as all its comments."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


class Spans:
    def __init__(self, stretches: Iterable[tuple[int, int]]) -> None:
        self._edges: list[int] = []
        """Starts and ends in turn, with overlapping stretches joined."""
        for start, end in sorted(stretches):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(end, self._edges[-1])
            else:
                self._edges += (start, end)

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> Spans:
        return cls(node.byte_range for node in nodes)

    def __contains__(self, position: int) -> bool:
        return bisect_right(self._edges, position) % 2 == 1

    def gaps(self, start: int, end: int) -> list[tuple[int, int]]:
        """The stretches from `start` to `end` that are not covered."""
        first, last = bisect_right(self._edges, start), bisect_left(self._edges, end)
        edges = [start, *self._edges[first:last], end][first % 2 :]
        return list(zip(edges[::2], edges[1::2], strict=False))
