"""Walks the classes of a Java file, local and anonymous ones too, and declares their members."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from typing import TYPE_CHECKING

from repotector.languages.java import kinds, lombok
from repotector.languages.java.bodies import CLASS_NODES, Bodies
from repotector.languages.java.kinds import library_type, with_dimensions, written_type
from repotector.languages.java.places import Place, type_variables
from repotector.languages.java.syntax import import_of, respell
from repotector.languages.model.declarations import (
    ABSTRACT,
    CLASS,
    CONSTRUCTOR,
    FUNCTION,
    POSITIONAL,
    REST,
    STATIC,
    VARIABLE,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import NAME, TYPED, Expression, last_name
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import CALLS, READS
from repotector.languages.nodes import (
    child_of_type,
    end_line_of,
    field,
    field_text,
    line_of,
    parts,
    text_of,
)
from repotector.languages.parsing import matches, parse

if TYPE_CHECKING:
    from tree_sitter import Node

_MODIFIERS = {"abstract": ABSTRACT, "static": STATIC, "private": kinds.PRIVATE}
_IMPLIED_SUPERCLASS = {
    "enum_declaration": "java.lang.Enum",
    "record_declaration": "java.lang.Record",
    "annotation_type_declaration": "java.lang.annotation.Annotation",
}
_INTERFACES = ("interface_declaration", "annotation_type_declaration")
_FUNCTIONS = (
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "annotation_type_element_declaration",
)


def extract(source: bytes, grammar: str, focus: Focus) -> FileModel:
    root = parse(source, grammar)
    if root.has_error:
        root = parse(respell(source), grammar)
    walk = _Walk(root, grammar, source, focus)
    # A compact source file has members outside any class, and imports all of `java.base`.
    is_whole = not root.has_error and not child_of_type(root, "method_declaration")
    return FileModel(walk.declarations, walk.bodies.references, is_whole=is_whole)


class _Walk:
    def __init__(self, root: Node, grammar: str, source: bytes, focus: Focus) -> None:
        self.declarations: list[Declaration] = []
        imports = [each for each in root.children if each.type == "import_declaration"]
        self.bodies = Bodies(list(map(import_of, imports)), self._class, self._anonymous)
        self._focus = focus
        self._anonymous_count: Counter[str] = Counter()
        found = matches(root, grammar, "queries/java_bodies.scm")
        self._body_starts = sorted(each["body"][0].start_byte for each in found)
        self._generated = lombok.flags_of(source)
        # Any name in the file may depend on its package and its imports.
        header = imports or [each for each in root.children if each.type == "package_declaration"]
        is_covered = bool(header) and focus.covers(1, end_line_of(header[-1]) + 1)
        for node in root.children:
            if node.type in CLASS_NODES:
                self._class(node, Place(is_covered=is_covered))

    def _class(self, node: Node, outer: Place) -> None:
        name = ".".join(filter(None, (outer.within, field_text(node, "name"))))
        body = field(node, "body")
        if body is None:
            return
        outer = type_variables(node, outer)
        is_covered = outer.is_covered or self._focus.covers(line_of(node), line_of(body))
        variables = {each: (NAME, each) for each in outer.variables}
        flags = _flags(node, outer) | self._generated
        if node.type in _INTERFACES:
            flags |= ABSTRACT | kinds.INTERFACE
        if any(each.type == "enum_constant" and field(each, "body") for each in body.children):
            flags |= ABSTRACT
        superclass = parts(field(node, "superclass"))[-1:]
        listed = field(node, "interfaces") or child_of_type(node, "extends_interfaces")
        interfaces = [each for types in parts(listed) for each in parts(types)]
        bases = [written_type(each, variables) for each in (*superclass, *interfaces)]
        if not superclass:
            bases.insert(0, library_type(_IMPLIED_SUPERCLASS.get(node.type, kinds.OBJECT)))
        self._declare(node, name, CLASS, flags, bases=tuple(bases))
        if self._generated & kinds.HAS_ACCESSORS:
            self._generated_by_lombok(node, name)
        place = outer.inside_class(name, bases[0], bool(flags & kinds.INTERFACE))
        place = place._replace(is_covered=is_covered)
        for each in parts(node) if is_covered else ():
            if each.type == "modifiers":
                for annotation in parts(each):
                    self.bodies.annotation(annotation, place, outer)
            elif each.type not in ("identifier", "formal_parameters") and each != body:
                self.bodies.read(each, place if each.type == "type_parameters" else outer)
        if node.type == "record_declaration":
            self._components(node, place)
        if superclass and not child_of_type(body, "constructor_declaration"):
            self._implied_super(node, place)
        self._members(body, place)

    def _generated_by_lombok(self, node: Node, name: str) -> None:
        self.declarations[-1] = self.declarations[-1]._replace(traits=lombok.traits_of(node))
        constructor, flags = f"{name}.{field_text(node, 'name')}", CONSTRUCTOR | kinds.IMPLIED
        for size in sorted(lombok.constructors_of(node)):
            parameters = tuple(Parameter(f"#{at + 1}") for at in range(size))
            self._declare(node, constructor, FUNCTION, flags, parameters=parameters)

    def _anonymous(self, body: Node, base: Expression, outer: Place) -> Expression:
        """Declares the class as `Listener$1`, and gives an instance of it."""
        stem = f"{outer.within}.{last_name(base) or 'Object'}"
        self._anonymous_count[stem] += 1
        name = f"{stem}${self._anonymous_count[stem]}"
        self._declare(body, name, CLASS, self._generated, bases=(base,))
        self._members(body, outer.inside_class(name, base, False)._replace(is_covered=True))
        return (TYPED, (kinds.LOCAL_CLASS, name))

    def _members(self, body: Node, place: Place) -> None:
        for node in parts(body):
            if node.type in CLASS_NODES:
                self._class(node, place)
            elif node.type in _FUNCTIONS:
                self._function(node, place)
            elif node.type in ("field_declaration", "constant_declaration"):
                self._fields(node, place)
            elif node.type == "enum_constant":
                self._constant(node, place)
            elif node.type == "enum_body_declarations":
                self._members(node, place)
            elif self._is_wanted(node, place):
                self.bodies.read(node, place.inside_code(place.within))

    def _is_wanted(self, node: Node, place: Place) -> bool:
        """Whether the code is in focus, or holds a class that has to be declared."""
        if place.is_covered or self._focus.covers(line_of(node), end_line_of(node)):
            return True
        starts = self._body_starts
        return bisect_left(starts, node.start_byte) < bisect_left(starts, node.end_byte)

    def _function(self, node: Node, outer: Place) -> None:
        short_name, body = field_text(node, "name"), field(node, "body")
        name, flags = f"{outer.owner}.{short_name}", _flags(node, outer)
        place = type_variables(node, outer.inside_code(name))
        variables = {each: (NAME, each) for each in place.variables}
        if node.type == "method_declaration" and body is None and outer.is_interface:
            flags |= ABSTRACT
        if "constructor" in node.type:
            flags |= CONSTRUCTOR
        if node.type != "compact_constructor_declaration":
            result = with_dimensions(written_type(field(node, "type"), variables), node)
            parameters = _parameters(node, variables)
            self._declare(node, name, FUNCTION, flags, type=result, parameters=parameters)
        if not self._is_wanted(node, outer):
            return
        self.bodies.read_parts(node, place)
        if flags & kinds.OVERRIDES:
            signature = " ".join(kinds.erasure(it.type) for it in _parameters(node, variables))
            target = (kinds.OVERRIDER, outer.owner, short_name, f"({signature})")
            self.bodies.refer(field(node, "name") or node, short_name, READS, target, place)
        if node.type == "constructor_declaration" and body and not _calls_a_constructor(body):
            self._implied_super(node, place)

    def _implied_super(self, node: Node, place: Place) -> None:
        if place.superclass != library_type(kinds.OBJECT):
            target, at = (kinds.SUPERCLASS, place.owner), field(node, "name") or node
            self.bodies.refer(at, last_name(place.superclass), CALLS, target, place)

    def _fields(self, node: Node, place: Place) -> None:
        flags = _flags(node, place) | (STATIC if place.is_interface else 0)
        held = written_type(field(node, "type"), {each: (NAME, each) for each in place.variables})
        for at, each in enumerate(node.children_by_field_name("declarator")):
            name = f"{place.owner}.{field_text(each, 'name')}"
            self._declare(node, name, VARIABLE, flags, type=with_dimensions(held, each))
            if self._is_wanted(node, place):
                shared = [] if at else [child_of_type(node, "modifiers"), field(node, "type")]
                for part in (*shared, field(each, "value")):
                    self.bodies.read(part, place.inside_code(name))

    def _constant(self, node: Node, outer: Place) -> None:
        name = f"{outer.owner}.{field_text(node, 'name')}"
        short_name = outer.owner.rpartition(".")[2]
        held = (TYPED, (kinds.TYPE_NAME, short_name))
        self._declare(node, name, VARIABLE, STATIC | kinds.ENUM_CONSTANT, type=held)
        if self._is_wanted(node, outer):
            place = outer.inside_code(name)
            given = self.bodies.arguments(node, place)
            self.bodies.refer(node, short_name, CALLS, (kinds.TYPE_NAME, short_name), place, given)
            if body := field(node, "body"):
                self._anonymous(body, held, place)

    def _components(self, record: Node, place: Place) -> None:
        components = _parameters(record, {each: (NAME, each) for each in place.variables})
        name = f"{place.owner}.{field_text(record, 'name')}"
        self._declare(record, name, FUNCTION, CONSTRUCTOR | kinds.IMPLIED, parameters=components)
        for node, each in zip(parts(field(record, "parameters")), components, strict=False):
            name = f"{place.owner}.{each.name}"
            self._declare(node, name, VARIABLE, kinds.PRIVATE, type=each.type)
            self._declare(node, name, FUNCTION, kinds.IMPLIED, type=each.type)
        if place.is_covered:
            self.bodies.read(field(record, "parameters"), place.inside_code(place.owner))

    def _declare(
        self,
        node: Node,
        name: str,
        kind: str,
        flags: int,
        type: Expression = (),
        parameters: tuple[Parameter, ...] = (),
        bases: tuple[Expression, ...] = (),
    ) -> None:
        variables = parts(field(node, "type_parameters")) if not flags & kinds.IMPLIED else []
        names = tuple(text_of(child_of_type(each, "type_identifier")) for each in variables)
        lines = line_of(node), end_line_of(node)
        self.declarations.append(
            Declaration(name, kind, *lines, flags, type, parameters, bases, names)
        )


def _flags(node: Node, outer: Place) -> int:
    modifiers = child_of_type(node, "modifiers")
    flags, is_visible = 0, outer.is_interface
    for each in modifiers.children if modifiers else ():
        flags |= _MODIFIERS.get(each.type, 0)
        is_visible |= each.type in ("public", "protected", "private")
        if each.type == "marker_annotation" and field_text(each, "name") == "Override":
            flags |= kinds.OVERRIDES
    return flags if is_visible else flags | kinds.PACKAGE_PRIVATE


def _parameters(node: Node, variables: dict[str, tuple[str, str]]) -> tuple[Parameter, ...]:
    found = []
    for each in parts(field(node, "parameters")):
        if each.type == "formal_parameter" and field_text(each, "name") != "this":
            held = with_dimensions(written_type(field(each, "type"), variables), each)
            found.append(Parameter(field_text(each, "name"), POSITIONAL, False, held))
        elif each.type == "spread_parameter":
            written, *_, declarator = (it for it in parts(each) if it.type != "modifiers")
            held = library_type(kinds.ARRAY, written_type(written, variables))
            found.append(Parameter(field_text(declarator, "name"), REST, False, held))
    return tuple(found)


def _calls_a_constructor(body: Node) -> bool:
    """A call that follows other statements reaches the grammar respelled, with a `$` for a name."""
    return bool(
        child_of_type(body, "explicit_constructor_invocation")
        or re.search(r"[;}]\s*\$ +\(", text_of(body))
    )
