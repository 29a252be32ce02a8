"""The namespaces that one file opens, and what it declares in each."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repotector.languages.namespaces.index import Declaration, dotted
from repotector.languages.nodes import field_text
from repotector.languages.outline import Entry, check_nesting

if TYPE_CHECKING:
    from tree_sitter import Node


class Namespaces:
    """Tells which namespace a node is in.

    A clause with a `body` holds for that body. One without holds for the rest of the file, until a
    later clause replaces it, unless `clauses_nest` as Scala's do.
    """

    def __init__(self, clauses: Iterable[Node], *, clauses_nest: bool = False) -> None:
        self._starts, self._names = [0], [""]
        around: list[tuple[Node, str]] = []
        for clause in sorted(set(clauses), key=lambda node: node.start_byte):
            self._close(around, clause.start_byte)
            check_nesting(around)
            has_body = clause.child_by_field_name("body") is not None
            outer = self._names[-1] if has_body or clauses_nest else ""
            if has_body:
                around.append((clause, outer))
            name = field_text(clause, "name").replace("\\", ".")
            self._starts.append(clause.start_byte)
            self._names.append(dotted(outer, "".join(name.split())))
            check_nesting(self._names[-1].split("."))
        self._close(around, float("inf"))

    def _close(self, around: list[tuple[Node, str]], position: float) -> None:
        while around and around[-1][0].end_byte <= position:
            clause, outer = around.pop()
            self._starts.append(clause.end_byte)
            self._names.append(outer)

    def at(self, node: Node) -> str:
        return self._names[bisect_right(self._starts, node.start_byte) - 1]

    def innermost_first(self) -> list[str]:
        return sorted(filter(None, dict.fromkeys(self._names)), key=lambda name: -name.count("."))

    def declarations(self, entries: Iterable[Entry]) -> list[Declaration]:
        return [
            (self.at(entry.node), entry.definition.name, entry.definition.name)
            for entry in entries
            if entry.parent is None
        ]
