"""Reads Rust's paths, types and patterns as expressions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from repotector.languages.model.expressions import MEMBER, UNKNOWN, Expression, dotted, last_name
from repotector.languages.model.locals import Locals
from repotector.languages.model.references import (
    BUILDS,
    CALLS,
    GUARDED,
    READS,
    SPREADS,
    SPREADS_NAMED,
    Reference,
)
from repotector.languages.nodes import child_of_type, field, field_text, line_of, parts, text_of
from repotector.languages.rust import vocabulary as rust

if TYPE_CHECKING:
    from tree_sitter import Node

_WORDS = ("identifier", "type_identifier", "self", "super", "crate")
_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish", "generic_function")
_BOUNDS = ("abstract_type", "dynamic_type", "bounded_type", "trait_bounds")
_INSIDE = {"Some": 0, "Ok": 0, "Err": 1}


class TypeReader:
    """A reference reads as what it refers to, since both have the same members."""

    def __init__(self) -> None:
        self.references: list[Reference] = []
        self.locals = Locals()
        """Variables and inner items. Types and modules have `::` before their names."""
        self.within = ""
        self.flags = 0
        """Those of every reference that is noted here."""
        self.has_inner_glob = False

    def value(self, node: Node | None) -> Expression:
        raise NotImplementedError

    def note(self, node: Node, role: str, target: Expression, flags: int = 0, **more: Any) -> None:
        if name := last_name(target).lstrip("."):
            place = line_of(field(node, "name") or node), self.within
            self.references.append(
                Reference(name, role, target, *place, flags | self.flags, **more)
            )

    def path(self, node: Node | None, *, is_type: bool = False) -> Expression:
        """What a path names. The uses of its start are noted, and that of the whole is not."""
        if node is None:
            return UNKNOWN
        if node.type in _WORDS:
            word = text_of(node)
            held = self.locals.get(f"::{word}" if is_type or word == "Self" else word)
            is_hidden = self.has_inner_glob and word not in ("crate", "super", "self")
            return held if held is not None else UNKNOWN if is_hidden else (rust.PATH, word)
        if node.type in _GENERIC:
            self._arguments(node)
            return self.path(node.named_children[0], is_type=is_type)
        if node.type not in _SCOPED:
            self.type(node)
            return UNKNOWN
        before, name = field(node, "path"), field_text(node, "name")
        start = self.path(before, is_type=True) if before else (rust.PATH, "")
        if before and start[:1] == (rust.PATH,):
            is_module = len(start) == 2 and not start[1][:1].isupper()
            self.note(before, READS, (rust.START, start[1]) if is_module else start)
        return (*start, name) if start[:1] == (rust.PATH,) else dotted(start, [name])

    def type(self, node: Node | None) -> Expression:
        """A value of this type."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "reference_type":
            return self.type(field(node, "type"))
        if kind == "array_type":
            self.value(field(node, "length"))
            return rust.library(rust.LIST, self.type(field(node, "element")))
        if kind == "tuple_type":
            return rust.library(rust.TUPLE, *map(self.type, parts(node)))
        if kind in _BOUNDS:
            bounds = (self.type(each) for each in parts(node) if each.type != "lifetime")
            return rust.library(rust.BOUNDS, *bounds)
        if kind in (*_WORDS, *_SCOPED, "generic_type"):
            written = node.named_children[0] if kind == "generic_type" else node
            named = self.path(written, is_type=True)
            if named[:1] != (rust.PATH,):
                self._arguments(node)
                return UNKNOWN if named[:1] == (MEMBER,) else named
            # After a type, the last word is an associated type, which many traits may lend.
            is_associated = len(named) > 2 and named[-2][:1].isupper()
            self.note(written, READS, named, GUARDED if is_associated else 0)
            return UNKNOWN if is_associated else (rust.APPLIED, named, *self._arguments(node))
        if kind == "block":
            self.value(node)
        elif kind not in ("lifetime", "macro_invocation", "attribute_item", "use_bounds"):
            for each in parts(node):
                if each != field(node, "name") and each != field(node, "pattern"):
                    self.type(each)
        return UNKNOWN

    def generics(self, node: Node, *, are_bounded: bool) -> None:
        """Binds an item's type parameters: to their bounds inside it, and else to nothing."""
        declared = [each for each in parts(field(node, "type_parameters")) if field(each, "name")]
        for each in declared:
            self.hide(field_text(each, "name"))
        predicates = parts(child_of_type(node, "where_clause"))
        bounds: dict[str, list[Expression]] = {field_text(each, "name"): [] for each in declared}
        for each in (*declared, *predicates):
            name = field_text(each, "name") or field_text(each, "left")
            bounds.get(name, []).extend(self.type(field(each, "bounds"))[2:])
        for name, traits in bounds.items() if are_bounded else ():
            self.locals.bind(f"::{name}", rust.library(rust.BOUNDS, *traits) if traits else UNKNOWN)

    def hide(self, name: str, held: Expression = UNKNOWN) -> None:
        """Makes a name local, both as a value and as a type."""
        self.locals.bind(name, held)
        self.locals.bind(f"::{name}", held)

    def pattern(self, node: Node | None, held: Expression) -> Expression:
        """Binds what the pattern takes from a value. Gives the path that it starts with, if any."""
        if node is None:
            return UNKNOWN
        inner = parts(node)
        match node.type:
            case "identifier" | "self" | "shorthand_field_identifier":
                if text_of(node)[
                    0
                ].isupper():  # It is a constant if there is one, or else a variable.
                    self.note(node, READS, self.path(node), GUARDED)
                    return UNKNOWN
                self.locals.bind(text_of(node), held)
            case "scoped_identifier":
                self.note(node, READS, named := self.path(node))
                return named
            case "tuple_struct_pattern":
                return self._tuple_struct(inner[0], node, held)
            case "struct_pattern":
                return self._struct(inner[0], inner[1:])
            case "tuple_pattern":
                for position, each in enumerate(_elements(node)):
                    is_placed = held and not child_of_type(node, "remaining_field_pattern")
                    self.pattern(each, (rust.INSIDE, held, position) if is_placed else UNKNOWN)
            case "macro_invocation":
                self.hide_words(node)
            case "ref_pattern" | "mut_pattern" | "reference_pattern":
                return self.pattern(inner[-1], held) if inner else UNKNOWN
            case _:
                for each in inner:
                    self.pattern(each, UNKNOWN)
        return UNKNOWN

    def hide_words(self, call: Node) -> None:
        """A macro may declare any word that it is given."""
        for word in set(re.findall(r"\w+", text_of(call.children[-1]))) - {"self", "Self"}:
            self.hide(word)

    def _tuple_struct(self, written: Node, node: Node, held: Expression) -> Expression:
        named, elements = self.path(written), _elements(node)[1:]
        listed = [each for each in elements if each.type != "remaining_field_pattern"]
        flags = SPREADS if len(listed) < len(elements) else 0
        self.note(written, CALLS, named, flags, arguments=(UNKNOWN,) * len(listed))
        for position, each in enumerate(listed):
            if len(named) == 2 and named[1] in _INSIDE:
                self.pattern(each, held and (rust.INSIDE, held, _INSIDE[named[1]]))
            else:
                self.pattern(each, UNKNOWN if flags else (rust.KEY, named, str(position)))
        return named

    def _struct(self, written: Node, fields: list[Node]) -> Expression:
        named = self.path(written, is_type=True)
        listed = [each for each in fields if each.type == "field_pattern"]
        names = tuple(field_text(each, "name") for each in listed)
        has_rest = any(each.type == "remaining_field_pattern" for each in fields)
        self.note(written, BUILDS, named, SPREADS_NAMED if has_rest else 0, keywords=names)
        for name, each in zip(names, listed, strict=True):
            self.note(each, READS, key := (rust.KEY, named, name))
            self.pattern(field(each, "pattern") or field(each, "name"), key)
        return named

    def _arguments(self, node: Node) -> list[Expression]:
        given = parts(field(node, "type_arguments"))
        return [self.type(each) for each in given if each.type != "lifetime"]


def _elements(node: Node) -> list[Node]:
    """The parts of a pattern, with each `_`, which has no name in the grammar."""
    return [it for it in node.children if it.type == "_" or (it.is_named and not it.is_extra)]
