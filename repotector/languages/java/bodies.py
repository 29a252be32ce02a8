"""Reads the references in Java code, and follows what its local variables hold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from repotector.languages.facts import Import
from repotector.languages.java import kinds, switches
from repotector.languages.java.kinds import class_named, library_type, with_dimensions, written_type
from repotector.languages.java.places import Local, Place
from repotector.languages.model.expressions import (
    CALL,
    ELEMENT,
    MEMBER,
    SELF,
    TYPED,
    UNKNOWN,
    Expression,
    last_name,
)
from repotector.languages.model.references import CALLS, READS, Reference
from repotector.languages.nodes import child_of_type, field, field_text, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

CLASS_NODES = tuple(
    f"{each}_declaration" for each in ("class", "interface", "enum", "record", "annotation_type")
)
_SCOPES = frozenset(
    "block constructor_body for_statement catch_clause switch_rule static_initializer".split()
)
_SKIPPED = frozenset(
    "line_comment block_comment break_statement continue_statement receiver_parameter".split()
)
_LITERALS = {
    "string_literal": kinds.STRING,
    "character_literal": "char",
    "decimal_integer_literal": "int",
    "decimal_floating_point_literal": "double",
    "true": "boolean",
    "false": "boolean",
}
# On a collection, a stream or an Optional, these hand each element to their lambda.
_TAKING_ELEMENTS = frozenset(
    "forEach filter map flatMap mapToInt mapToLong mapToDouble anyMatch allMatch noneMatch peek "
    "removeIf ifPresent".split()
)
_LARGEST_ARGUMENT, _LARGEST_RECEIVER = 12, 80


class Bodies:
    def __init__(
        self,
        imports: Sequence[Import],
        declare_class: Callable[[Node, Place], None],
        declare_anonymous: Callable[[Node, Expression, Place], Expression],
    ) -> None:
        self.references: list[Reference] = []
        self._imports = {each.binds: (each.specifier,) for each in imports}
        self._wildcards = tuple(sorted(each.specifier for each in imports if each.names))
        self._uses_mockito = any(each.specifier.startswith("org.mockito") for each in imports)
        self._declare_class, self._declare_anonymous = declare_class, declare_anonymous

    def refer(
        self,
        node: Node,
        name: str,
        role: str,
        target: Expression,
        place: Place,
        arguments: tuple[Expression, ...] = (),
        flags: int = 0,
    ) -> None:
        if target and target[0] != MEMBER:
            target = (kinds.IMPORTED, target, *self._imports.get(name, self._wildcards))
        line = line_of(node)
        self.references.append(Reference(name, role, target, line, place.within, flags, arguments))

    def read(self, node: Node | None, place: Place) -> Expression:
        """Notes the references in the node, and gives what it evaluates to."""
        if node is None or (kind := node.type) in _SKIPPED:
            return UNKNOWN
        if kind in _LITERALS:
            return library_type(_LITERALS[kind])
        if reader := _VISITS.get(kind):
            return reader(self, node, place) or UNKNOWN
        if kind in CLASS_NODES:
            self._declare_class(node, place._replace(is_covered=True, is_interface=False))
        else:
            self.read_parts(node, place.inside_code() if kind in _SCOPES else place)
        return UNKNOWN

    def read_parts(self, node: Node, place: Place) -> None:
        name = field(node, "name") or field(node, "key")
        for each in node.named_children:
            if each != name:
                self.read(each, place)

    def arguments(
        self, call: Node, place: Place, element: Expression = UNKNOWN
    ) -> tuple[Expression, ...]:
        return tuple(
            _at_most(self.read(each, place), _LARGEST_ARGUMENT)
            if each.type != "lambda_expression"
            else self._on_lambda_expression(each, place, element)
            for each in parts(field(call, "arguments"))
        )

    def _bind(self, name: Node | None, holds: Expression, place: Place) -> None:
        word = text_of(name)
        if name and word != "_":
            if word in place.locals and place.locals[word].owner == place.owner:
                self.refer(name, word, READS, (kinds.REDECLARED, "local variable", word), place)
            place.locals[word] = Local(holds, place.owner)

    def _declared(self, node: Node | None, place: Place, inferred: Expression) -> Expression:
        if text_of(node) in ("var", "val"):
            return inferred
        self.read(node, place)
        return written_type(node, place.variables)

    def _on_identifier(
        self, node: Node, place: Place, kind: str = kinds.VARIABLE_NAME
    ) -> Expression:
        name = text_of(node)
        if local := place.locals.get(name):
            if local.owner == place.owner:
                return local.holds
            return (kinds.SHADOWED, local.holds, name)
        self.refer(node, name, READS, (kind, name), place)
        return (kind, name)

    def _receiver(self, node: Node | None, place: Place, may_be_package: bool) -> Expression:
        match node and node.type:
            case "identifier" if node:
                is_package = may_be_package and text_of(node)[:1].islower()
                kind = kinds.AMBIGUOUS if is_package else kinds.QUALIFIER
                return self._on_identifier(node, place, kind)
            case "field_access" if node:
                return self._on_field_access(node, place, may_be_package)
            case "super":
                return (TYPED, (kinds.SUPERCLASS, place.owner))
        return self.read(node, place)

    def _on_this(self, node: Node, place: Place) -> Expression:
        return (SELF, place.owner)

    def _on_field_access(
        self, node: Node, place: Place, may_be_package: bool = False
    ) -> Expression:
        name, at = field_text(node, "field"), field(node, "field") or node
        may_be_package |= name[:1].isupper() or name == "this"
        receiver = self._receiver(field(node, "object"), place, may_be_package)
        if name in ("this", "super") or child_of_type(node, "super") not in (None, parts(node)[0]):
            return (TYPED, receiver) if name == "this" else UNKNOWN
        target = (MEMBER, (kinds.VARIABLES_OF, _at_most(receiver, _LARGEST_RECEIVER)), name)
        self.refer(at, name, READS, target, place)
        return target

    def _on_method_invocation(self, node: Node, place: Place) -> Expression:
        name, written = field_text(node, "name"), field(node, "object")
        receiver = _at_most(self._receiver(written, place, False), _LARGEST_RECEIVER)
        if child_of_type(node, "super") not in (None, written):
            receiver = UNKNOWN  # `Base.super.total()`
        self.read(field(node, "type_arguments"), place)
        element = (ELEMENT, receiver) if receiver and name in _TAKING_ELEMENTS else UNKNOWN
        given = self.arguments(node, place, element)
        target: Expression = (kinds.METHOD_NAME, name, *given)
        if written:
            target = (MEMBER, (kinds.METHODS_OF, receiver, *given), name)
        if name != "$":  # A respelled call of a constructor.
            self.refer(field(node, "name") or node, name, CALLS, target, place, given)
        is_stubbing = name == "when" and written and written.type == "method_invocation"
        if self._uses_mockito and given and (name == "verify" or is_stubbing):
            return (kinds.MOCKED, target, given[0])
        return (CALL, target)

    def _on_method_reference(self, node: Node, place: Place) -> None:
        written, last = parts(node)[0], node.children[-1]
        receiver = _at_most(self._receiver(written, place, False), _LARGEST_RECEIVER)
        if last.type == "identifier":
            target = (MEMBER, (kinds.ANY_METHOD_OF, receiver), text_of(last))
            self.refer(last, text_of(last), READS, target, place)

    def _on_object_creation_expression(self, node: Node, place: Place) -> Expression:
        written, body = field(node, "type"), child_of_type(node, "class_body")
        made = written_type(written, place.variables)
        if node.children[0].type == "new":
            self.read(written, place)
        else:  # In `outer.new Inner()`, the class is not sought in this scope.
            self.read(node.children[0], place)
            made = UNKNOWN
        given = self.arguments(node, place)
        if made and written:
            flags = 0 if body else kinds.INSTANTIATES
            self.refer(written, last_name(made), CALLS, made[1], place, given, flags)
        return self._declare_anonymous(body, made, place) if body else made

    def _on_explicit_constructor_invocation(self, node: Node, place: Place) -> None:
        self.read(field(node, "object"), place)
        name, target = last_name(place.superclass), (kinds.SUPERCLASS, place.owner)
        if field_text(node, "constructor") == "this":
            name, target = place.owner.rpartition(".")[2], (kinds.LOCAL_CLASS, place.owner)
        self.refer(node, name, CALLS, target, place, self.arguments(node, place))

    def _on_type_identifier(self, node: Node, place: Place) -> Expression:
        name = text_of(node)
        if name in place.variables or name in ("var", "val"):
            return UNKNOWN
        self.refer(node, name, READS, (kinds.TYPE_NAME, name), place)
        return (kinds.TYPE_NAME, name)

    def _on_scoped_type_identifier(self, node: Node, place: Place) -> Expression:
        outer, last = parts(node)[0], parts(node)[-1]
        if outer.named_child_count or text_of(outer)[:1].isupper():
            self._class_name(outer, place)
        self.refer(last, text_of(last), READS, class_named(node), place)
        return class_named(node)

    def _class_name(self, node: Node, place: Place) -> Expression:
        is_word = node.type == "identifier"
        return self._on_type_identifier(node, place) if is_word else self.read(node, place)

    def annotation(self, node: Node, place: Place, outer: Place | None = None) -> None:
        """That of a class is sought in the `outer` scope, where no nested class can hide it."""
        annotation = self._class_name(field(node, "name") or node.children[0], outer or place)
        for each in parts(field(node, "arguments")):
            name = field_text(each, "key") or "value"
            target = (MEMBER, (kinds.ANY_METHOD_OF, annotation), name)
            self.refer(each, name, READS, target, outer or place)
            self.read(each, place)

    def _on_local_variable_declaration(self, node: Node, place: Place) -> None:
        self.read(child_of_type(node, "modifiers"), place)
        held = self._declared(field(node, "type"), place, UNKNOWN)
        is_inferred = field_text(node, "type") in ("var", "val")
        for each in node.children_by_field_name("declarator"):
            self._bind(field(each, "name"), with_dimensions(held, each), place)
            given = self.read(field(each, "value"), place)
            if is_inferred:
                place.locals[field_text(each, "name")] = Local(given, place.owner)

    def _on_formal_parameter(self, node: Node, place: Place) -> None:
        if field(node, "name") is None:  # A resource that is only named.
            return self.read_parts(node, place)
        self.read(child_of_type(node, "modifiers"), place)
        held = self._declared(field(node, "type"), place, self.read(field(node, "value"), place))
        return self._bind(field(node, "name"), with_dimensions(held, node), place)

    def _on_spread_parameter(self, node: Node, place: Place) -> None:
        written, *_, declarator = (each for each in parts(node) if each.type != "modifiers")
        held = library_type(kinds.ARRAY, self._declared(written, place, UNKNOWN))
        self._bind(field(declarator, "name"), held, place)

    def _on_catch_formal_parameter(self, node: Node, place: Place) -> None:
        caught = parts(child_of_type(node, "catch_type"))
        held = [self._declared(each, place, UNKNOWN) for each in caught]
        self._bind(field(node, "name"), held[0] if len(held) == 1 else UNKNOWN, place)

    def _on_try_with_resources_statement(self, node: Node, place: Place) -> None:
        inside = place.inside_code()
        for each in parts(node):
            self.read(each, inside if each.type in ("resource_specification", "block") else place)

    def _on_enhanced_for_statement(self, node: Node, outer: Place) -> None:
        collection, place = self.read(field(node, "value"), outer), outer.inside_code()
        held = self._declared(field(node, "type"), place, (ELEMENT, collection))
        self._bind(field(node, "name"), with_dimensions(held, node), place)
        self.read(field(node, "body"), place)

    def _on_lambda_expression(
        self, node: Node, outer: Place, element: Expression = UNKNOWN
    ) -> Expression:
        place, written = outer.inside_code(), field(node, "parameters")
        parameters = [written] if written and written.type == "identifier" else parts(written)
        for each in parameters:
            if each.type == "identifier":
                self._bind(each, element if len(parameters) == 1 else UNKNOWN, place)
            else:
                self.read(each, place)
        self.read(field(node, "body"), place)
        return UNKNOWN

    def _on_instanceof_expression(self, node: Node, place: Place) -> None:
        self.read_parts(node, place)
        if name := field_text(node, "name"):
            place.locals[name] = Local(written_type(field(node, "right"), place.variables), "")

    def _on_type_pattern(self, node: Node, place: Place) -> None:
        if len(written := parts(node)) > 1:
            held = self._declared(written[-2], place, UNKNOWN)
            place.locals[text_of(written[-1])] = Local(held, "")

    def _on_record_pattern(self, node: Node, place: Place) -> None:
        self._class_name(parts(node)[0], place)
        self.read(parts(node)[-1], place)

    def _on_switch_expression(self, node: Node, outer: Place) -> None:
        selector, place = self.read(field(node, "condition"), outer), outer.inside_code()
        for group in parts(field(node, "body")):
            inside = place.inside_code() if group.type == "switch_rule" else place
            for each in parts(group):
                for part in parts(each) if each.type == "switch_label" else [each]:
                    if part.type == "identifier":
                        target = (kinds.CASE_LABEL, selector, text_of(part))
                        self.refer(part, text_of(part), READS, target, inside)
                    else:
                        self.read(part, inside)
        for label in switches.repeated_labels(node):
            word = text_of(label)
            self.refer(label, word, READS, (kinds.REDECLARED, "case", word), place)
        if selector and (covered := switches.exhaustive_labels(node)):
            at, switched = (line_of(node), place.within), (kinds.SELECTOR, selector)
            self.references.append(Reference("switch", READS, switched, *at, keywords=covered))

    def _on_labeled_statement(self, node: Node, place: Place) -> None:
        for each in parts(node)[1:]:
            self.read(each, place)

    def _on_parenthesized_expression(self, node: Node, place: Place) -> Expression:
        return self.read(parts(node)[0], place)

    def _on_cast_expression(self, node: Node, place: Place) -> Expression:
        self.read_parts(node, place)
        types = node.children_by_field_name("type")
        return written_type(types[0], place.variables) if len(types) == 1 else UNKNOWN

    def _on_array_access(self, node: Node, place: Place) -> Expression:
        array = self.read(field(node, "array"), place)
        self.read(field(node, "index"), place)
        return (ELEMENT, array)

    def _on_binary_expression(self, node: Node, place: Place) -> None:
        """A long sum is nested to the left, too deeply to recurse."""
        operands = []
        while node.type == "binary_expression" and (left := field(node, "left")):
            operands.append(field(node, "right"))
            node = left
        for each in (node, *reversed(operands)):
            self.read(each, place)


_VISITS: dict[str, Callable[[Bodies, Node, Place], Expression | None]] = {
    "annotation": Bodies.annotation,
    "array_access": Bodies._on_array_access,
    "binary_expression": Bodies._on_binary_expression,
    "cast_expression": Bodies._on_cast_expression,
    "catch_formal_parameter": Bodies._on_catch_formal_parameter,
    "enhanced_for_statement": Bodies._on_enhanced_for_statement,
    "explicit_constructor_invocation": Bodies._on_explicit_constructor_invocation,
    "field_access": Bodies._on_field_access,
    "formal_parameter": Bodies._on_formal_parameter,
    "identifier": Bodies._on_identifier,
    "instanceof_expression": Bodies._on_instanceof_expression,
    "labeled_statement": Bodies._on_labeled_statement,
    "lambda_expression": Bodies._on_lambda_expression,
    "local_variable_declaration": Bodies._on_local_variable_declaration,
    "marker_annotation": Bodies.annotation,
    "method_invocation": Bodies._on_method_invocation,
    "method_reference": Bodies._on_method_reference,
    "object_creation_expression": Bodies._on_object_creation_expression,
    "parenthesized_expression": Bodies._on_parenthesized_expression,
    "record_pattern": Bodies._on_record_pattern,
    "record_pattern_component": Bodies._on_type_pattern,
    "resource": Bodies._on_formal_parameter,
    "scoped_identifier": Bodies._on_scoped_type_identifier,
    "scoped_type_identifier": Bodies._on_scoped_type_identifier,
    "spread_parameter": Bodies._on_spread_parameter,
    "switch_expression": Bodies._on_switch_expression,
    "this": Bodies._on_this,
    "try_with_resources_statement": Bodies._on_try_with_resources_statement,
    "type_identifier": Bodies._on_type_identifier,
    "type_pattern": Bodies._on_type_pattern,
}


def _at_most(expression: Expression, size: int) -> Expression:
    """The expression, or UNKNOWN if it has more parts than are worth following."""
    found = [expression]
    for each in found:
        found += (part for part in each if isinstance(part, tuple))
        if len(found) > size:
            return UNKNOWN
    return expression
