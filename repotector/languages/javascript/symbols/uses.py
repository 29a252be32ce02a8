"""Collects the references that the walk comes across."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.javascript.nodes import name_of
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.repeats import Repeat
from repotector.languages.javascript.symbols.scopes import Block, imported_by, key_of, member_key
from repotector.languages.javascript.symbols.types import operands, text_key
from repotector.languages.javascript.symbols.values import Values
from repotector.languages.model.expressions import (
    IMPORT,
    LIBRARY,
    MEMBER,
    NAME,
    UNKNOWN,
    Expression,
)
from repotector.languages.model.references import (
    BINDS,
    BUILDS,
    CALLS,
    GUARDED,
    IMPORTS,
    READS,
    SPREADS,
    SPREADS_NAMED,
    TENTATIVE,
    WRITES,
    Reference,
)
from repotector.languages.nodes import (
    child_of_type,
    end_line_of,
    field,
    first_part,
    line_of,
    parts,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_SILENCER = re.compile(rb"@ts-(?:ignore|expect-error).*+\n(?:[ \t]*+(?://.*+)?\n)*+")
_ENUM_KEY = re.compile(r"\[([\w$]+\.[\w$]+)\]")
_EXPECTED_TO_THROW = re.compile(
    rb"(?s)\bexpect\(\s*(?:async )?\(\) =>(?:(?!expect\().){0,600}?\)\s*\.(?:rejects\.)?toThrow"
)
_WHOLE_MODULE = re.compile(rb"\*\s*as\s+([\w$]+)\s+from\b")
_TESTED_NAME = re.compile(rb"\btypeof\s+([\w$]+)\s*[!=]=")


class Keys(NamedTuple):
    """What an object or a JSX element is made of."""

    written: list[Node]
    spreads: tuple[Expression, ...]


def keys_of(values: Values, literal: Node, block: Block) -> Keys:
    members = parts(literal)
    spreads = (first_part(each) for each in members if each.type == "spread_element")
    written = [member_key(each) or each for each in members if each.type != "spread_element"]
    return Keys(written, tuple(values.of(each, block) for each in spreads))


def attributes_of(values: Values, attributes: list[Node], block: Block) -> Keys:
    firsts = [each for each in map(first_part, attributes) if each]
    spreads = (first_part(each) for each in firsts if each.type == "spread_element")
    written = [each for each in firsts if each.type == "property_identifier"]
    return Keys(written, tuple(values.of(each, block) for each in spreads))


class Uses:
    def __init__(self, source: bytes, *, is_typed: bool) -> None:
        self.references: list[Reference] = []
        self.within = ""
        self._source = source
        self._everywhere = 0 if is_typed else js.UNTYPED | TENTATIVE
        self._maybe_absent = {each.decode() for each in _TESTED_NAME.findall(source)}
        throwing = _EXPECTED_TO_THROW.finditer(source) if b"toThrow" in source else ()
        self._throwing = [offset for each in throwing for offset in each.span()]
        """Where the code starts and ends that a test expects to throw, maybe at its arguments."""
        modules = () if is_typed else _WHOLE_MODULE.findall(source)
        self._modules = {(NAME, each.decode()) for each in modules}
        """Those whose members `broken-imports` leaves alone, as plain JavaScript may probe them."""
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
        if self._source.startswith(b"import(", node.start_byte):
            return  # `recovery` has left only its first letter, which looks like a name.
        arguments = parts(field(call, "arguments"))
        plain = [each for each in arguments if each.type != "spread_element"]
        flags |= self._everywhere | (SPREADS if len(plain) < len(arguments) else 0)
        flags |= js.UNTYPED if bisect_left(self._throwing, node.start_byte) % 2 else 0
        line = line_of(node)
        if self._silenced:
            at = bisect_left(self._silenced, line_of(call or node))
            if at < len(self._silenced) and self._silenced[at] <= end_line_of(call or node):
                flags |= GUARDED
        given = (UNKNOWN,) * len(plain)
        self.references.append(
            Reference(name, role, target, line, self.within, flags, given, keywords)
        )
        if self._modules and target[:1] == (MEMBER,) and target[1] in self._modules:
            export = (js.EXPORT, *target[1:])
            self.references.append(Reference(name, READS, export, line, self.within, flags))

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
            self.add(target[-1].rpartition(".")[2], READS, target, node, js.BY_KEY)

    def binds(self, block: Block, node: Node) -> None:
        line = line_of(node)
        self.references += (
            Reference(name, BINDS, UNKNOWN, line, self.within, GUARDED) for name in block.values
        )

    def imports(self, statement: Node) -> None:
        specifier = name_of(field(statement, "source"))
        for alias, name in imported_by(statement):
            word = text_of(alias) if name in ("", "default") else name
            self.add(word, IMPORTS, (IMPORT, specifier, name), alias)

    def literal(self, node: Node, expected: Expression, keys: Keys, flags: int = 0) -> None:
        """An object whose place gives it a type."""
        named = [(each, key_of(each)) for each in keys.written if key_of(each)]
        for key, name in named if not flags & js.MAY_HAVE_MORE else ():
            self.add(name, WRITES, (js.KEY, expected, name), key, GUARDED)
        computed = (_ENUM_KEY.fullmatch(text_of(it)) for it in keys.written if not key_of(it))
        words = (*(name for _, name in named), *(each[1] for each in computed if each))
        flags |= SPREADS_NAMED if len(words) < len(keys.written) or not all(keys.spreads) else 0
        if word := _word_for(expected):
            self.add(word, BUILDS, (js.HELD, expected), node, flags, None, words)
            self.references[-1] = self.references[-1]._replace(arguments=keys.spreads)

    def picks(self, node: Node, picked: Expression) -> None:
        """The keys in `Pick<Whole, "a" | "b">`."""
        if len(picked) != 4:
            return
        _, _, whole, _ = picked
        keys = parts(field(node, "type_arguments"))[-1]
        for each in operands(keys) if keys.type == "union_type" else [keys]:
            if each.type == "literal_type":
                self.quoted(whole, each.children[0])

    def overrides(self, member: Node, base: Expression) -> None:
        """A member that says `override` needs one to override."""
        key = member_key(member) if child_of_type(member, "override_modifier") else None
        if key and key_of(key) and base:
            self.add(key_of(key), READS, (MEMBER, base, key_of(key)), key)

    def quoted(self, owner: Expression, key: Node) -> None:
        """A member that a string names."""
        if name := text_key(key):
            self.add(name, READS, (MEMBER, owner, name), key, js.BY_KEY)
            self.add(name, READS, (js.EXPORT, owner, name), key)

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
