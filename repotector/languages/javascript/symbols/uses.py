"""Collects the references that the walk comes across."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import name_of
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.repeats import Repeat
from repotector.languages.javascript.symbols.scopes import Block, key_of
from repotector.languages.model.expressions import LIBRARY, MEMBER, NAME, UNKNOWN, Expression
from repotector.languages.model.references import (
    BINDS,
    BUILDS,
    CALLS,
    GUARDED,
    READS,
    SPREADS,
    SPREADS_NAMED,
    TENTATIVE,
    WRITES,
    Reference,
)
from repotector.languages.nodes import end_line_of, field, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SILENCER = re.compile(rb"@ts-(?:ignore|expect-error).*+\n(?:[ \t]*+(?://.*+)?\n)*+")
_TESTED_NAME = re.compile(rb"\btypeof\s+([\w$]+)\s*[!=]=")


class Uses:
    def __init__(self, source: bytes, *, is_typed: bool) -> None:
        self.references: list[Reference] = []
        self.within = ""
        self._everywhere = 0 if is_typed else js.UNTYPED | TENTATIVE
        self._maybe_absent = {each.decode() for each in _TESTED_NAME.findall(source)}
        self._silenced: list[int] = []
        """The lines on which the compiler is told to expect an error."""
        line, offset = 1, 0
        for found in _SILENCER.finditer(source):
            line += source.count(b"\n", offset, found.end())
            offset = found.end()
            self._silenced.append(line)

    def add(
        self,
        name: str,
        role: str,
        target: Expression,
        node: Node,
        flags: int = 0,
        call: Node | None = None,
        keywords: tuple[str, ...] = (),
    ) -> None:
        arguments = parts(field(call, "arguments"))
        plain = [each for each in arguments if each.type != "spread_element"]
        flags |= self._everywhere | (SPREADS if len(plain) < len(arguments) else 0)
        line = line_of(node)
        if self._silenced:
            at = bisect_left(self._silenced, line_of(call or node))
            if at < len(self._silenced) and self._silenced[at] <= end_line_of(call or node):
                flags |= GUARDED
        given = (UNKNOWN,) * len(plain)
        self.references.append(
            Reference(name, role, target, line, self.within, flags, given, keywords)
        )

    def name(self, node: Node, role: str, block: Block, call: Node | None) -> None:
        """A plain name. Of a local, only a call matters, and only if we know what it holds."""
        name = text_of(node)
        target = block.local(name)
        is_member_of_namespace = target and target[0] == NAME and target[1].endswith(f".{name}")
        if target is None:
            flags = GUARDED if name in self._maybe_absent else 0
            self.add(name, role, (NAME, name), node, flags, call)
        elif target and (role == CALLS or is_member_of_namespace):
            self.add(
                name, role, target if is_member_of_namespace else (js.HELD, target), node, 0, call
            )

    def type_name(self, node: Node, named: Expression) -> None:
        if node.type == "lookup_type":
            target = named if named[:1] == (MEMBER,) else UNKNOWN
        else:
            target = named[1] if named[:1] == (js.TYPE_NAMED,) else UNKNOWN
        if target:
            self.add(target[-1].rpartition(".")[2], READS, target, node)

    def binds(self, block: Block, node: Node) -> None:
        line = line_of(node)
        self.references += (
            Reference(name, BINDS, UNKNOWN, line, self.within, GUARDED) for name in block.values
        )

    def literal(
        self, node: Node, expected: Expression, keys: list[Node | None], flags: int = 0
    ) -> None:
        """An object whose place gives it a type. A key of None is a spread."""
        if not expected:
            return
        named = [(each, key_of(each)) for each in keys if each and key_of(each)]
        for key, name in named:
            self.add(name, WRITES, (js.KEY, expected, name), key, GUARDED)
        flags |= SPREADS_NAMED if len(named) < len(keys) else 0
        if word := _word_for(expected):
            self.add(
                word, BUILDS, (js.HELD, expected), node, flags, None, tuple(it for _, it in named)
            )

    def element(
        self, tag: Node, props: Expression, keys: list[Node | None], *, has_children: bool
    ) -> None:
        plain = [each for each in keys if each is None or each.type == "property_identifier"]
        self.literal(tag, props, plain, js.IN_JSX | (js.HAS_CHILDREN if has_children else 0))

    def repeats(self, found: Iterable[Repeat]) -> None:
        for node, counts in found:
            if line_of(node) not in self._silenced:
                use = Reference(name_of(node), js.REPEATS, (LIBRARY, counts), line_of(node))
                self.references.append(use._replace(within=self.within))


def _word_for(expected: Expression) -> str:
    """The nearest name that led to a literal's type. Empty after a cast, which excuses any keys."""
    word, part = "", expected
    while part and part[0] != js.CAST:
        if not word and part[0] in (NAME, MEMBER, js.KEY):
            word = part[-1].rpartition(".")[2]
        elif not word and part[0] == js.OBJECT:
            word = part[1].rpartition(".")[2].partition("#")[0]
        part = next((each for each in part[1:] if isinstance(each, tuple)), UNKNOWN)
    return "" if part else "super" if word == js.CONSTRUCTOR_NAME else word
