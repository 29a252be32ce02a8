"""Reads TypeScript's types and signatures as expressions."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import name_of
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.scopes import Block
from repotector.languages.javascript.symbols.vocabulary import derived
from repotector.languages.model.declarations import POSITIONAL, REST, Parameter
from repotector.languages.model.expressions import (
    ELEMENT,
    IMPORT,
    MEMBER,
    NAME,
    UNKNOWN,
    Expression,
    dotted,
)
from repotector.languages.nodes import child_of_type, field, first_part, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TRANSPARENT = frozenset(
    """type_annotation parenthesized_type readonly_type constraint type_predicate_annotation
    asserts_annotation asserts optional_type""".split()
)
_WITHOUT_MEMBERS = ("null", "undefined", "never", "void")
_PRIMITIVES = ("string", "number", "boolean", "bigint", "symbol")


class Types:
    def __init__(self) -> None:
        self.objects: dict[int, Expression] = {}
        """The object types and literals whose members are declared, by the id of their node."""

    def of(self, node: Node | None, block: Block) -> Expression:
        """A value of this type."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind in _TRANSPARENT:
            return self.of(first_part(node), block)
        if kind == "type_identifier":
            held = block.local(text_of(node), is_type=True)
            return (js.TYPE_NAMED, (NAME, text_of(node))) if held is None else held
        if kind in ("predefined_type", "literal_type"):
            return _simple(text_of(node), is_literal=kind == "literal_type")
        if kind == "object_type":
            return self.objects.get(node.id) or self._mapped(node, block)
        if kind == "generic_type":
            named = self.of(field(node, "name"), block)
            return (*named, *self.arguments(node, block)) if named[:1] == (js.TYPE_NAMED,) else ()
        if kind in ("nested_type_identifier", "member_expression"):
            return derived(js.TYPE_NAMED, qualified(node, block))
        if kind == "function_type":
            inner = self.generic(node, block)
            return self.signature(node, inner, self.of(field(node, "return_type"), inner))
        return self._composed(node, block)

    def _composed(self, node: Node, block: Block) -> Expression:
        match node.type:
            case "union_type":
                return js.union([self.of(each, block) for each in operands(node)])
            case "intersection_type":
                return (js.BUILTIN, "&", *(self.of(each, block) for each in operands(node)))
            case "array_type":
                return (js.BUILTIN, "Array", self.of(first_part(node), block))
            case "tuple_type" if b"..." not in (node.text or b""):
                items = (self.of(field(each, "type") or each, block) for each in parts(node))
                return (js.BUILTIN, "Tuple", *items)
            case "lookup_type":
                whole, key = (self.of(each, block) for each in parts(node))
                if key[:1] == (js.TEXT,):
                    return derived(MEMBER, whole, key[1])
                return derived(ELEMENT, whole) if key == js.PRIMITIVE else UNKNOWN
            case "type_query":
                return qualified(node.named_children[-1], block)
            case "type_predicate":
                return (js.GUARD, self.of(field(node, "type"), block))
            case "this_type":
                return derived(js.THIS, block.this)
            case "template_literal_type":
                return js.PRIMITIVE
        return UNKNOWN

    def _mapped(self, node: Node, block: Block) -> Expression:
        """`{[K in keyof T]: …}` has members like those of T. `{[key: string]: T}` is a record."""
        member = first_part(node)
        if member is None or member.type != "index_signature" or len(parts(node)) > 1:
            return UNKNOWN
        clause = child_of_type(member, "mapped_type_clause")
        if clause is None:
            return (js.BUILTIN, "Record", UNKNOWN, self.of(field(member, "type"), block))
        keys = field(clause, "type")
        if keys is None or field(clause, "alias"):
            return UNKNOWN
        if keys.type != "index_type_query":
            record = (js.BUILTIN, "Record", self.of(keys, block), UNKNOWN)
            is_plain = (field(member, "type") or member).type == "type_annotation"
            return record if is_plain else (js.BUILTIN, "Partial", record)
        return (js.BUILTIN, "Mapped", self.of(first_part(keys), block))

    def arguments(self, node: Node, block: Block) -> list[Expression]:
        """The type arguments of a call, a type or a base class."""
        return [self.of(each, block) for each in parts(field(node, "type_arguments"))]

    def generic(self, node: Node, outer: Block, owner: str = "") -> Block:
        """The scope within a declaration, which holds its type parameters."""
        block = Block(outer)
        for position, each in enumerate(parts(field(node, "type_parameters"))):
            held = partial(self._type_parameter, each, block, owner, position)
            block.types[text_of(field(each, "name"))] = held
        return block

    def _type_parameter(self, node: Node, block: Block, owner: str, position: int) -> Expression:
        return (js.TYPE_PARAMETER, self.of(field(node, "constraint"), block), owner, position)

    def parameters(self, function: Node, block: Block) -> tuple[Parameter, ...]:
        found = []
        for node in parameter_nodes(function):
            pattern, annotation = pattern_of(node), field(node, "type")
            kind = REST if pattern.type == "rest_pattern" else POSITIONAL
            held = self.of(annotation, block)
            is_optional = node.type in ("optional_parameter", "assignment_pattern")
            is_optional = is_optional or bool(field(node, "value")) or _may_be_void(annotation)
            found.append(Parameter(parameter_name(node), kind, is_optional, held))
        return tuple(found)

    def signature(self, node: Node, block: Block, result: Expression, flags: int = 0) -> Expression:
        parameters = map(tuple, self.parameters(node, block))
        return (js.SIGNATURE, result, text_of(field(node, "name")), flags, *parameters)


def qualified(node: Node, block: Block) -> Expression:
    """What `a.b.c` or `import("a").b` names."""
    text = text_of(node)
    if text.startswith("import("):
        specifier, _, rest = text[len("import(") :].partition(")")
        return dotted((IMPORT, specifier.strip("'\" "), ""), rest.split(".")[1:])
    first, *names = (each.strip() for each in text.split("."))
    if not all(each.replace("$", "_").isidentifier() for each in (first, *names)):
        return UNKNOWN
    start = block.this if first == "this" else block.value(first)
    return dotted(start, names) if start else UNKNOWN


def operands(node: Node) -> list[Node]:
    """The parts of a union or an intersection, which the grammar nests to the left."""
    found: list[Node] = []
    pending = [node]
    while pending:
        each = pending.pop()
        if each.type == node.type:
            pending += reversed(parts(each))
        else:
            found.append(each)
    return found


def parameter_nodes(function: Node) -> list[Node]:
    """The function's parameters, without the one that only gives `this` a type."""
    only = field(function, "parameter")
    listed = [only] if only else parts(field(function, "parameters"))
    return [each for each in listed if pattern_of(each).type not in ("this", "decorator")]


def pattern_of(parameter: Node) -> Node:
    return parameter.child_by_field_name("pattern") or parameter


def parameter_name(parameter: Node) -> str:
    pattern = pattern_of(parameter)
    pattern = field(pattern, "left") or pattern
    return text_of(pattern) if pattern.type == "identifier" else "{…}"


def _may_be_void(annotation: Node | None) -> bool:
    """A parameter that accepts `void` may be left out."""
    inner = first_part(annotation)
    choices = operands(inner) if inner and inner.type == "union_type" else [inner]
    return any(it and it.type == "predefined_type" and it.text == b"void" for it in choices)


def _simple(text: str, *, is_literal: bool) -> Expression:
    if text in _WITHOUT_MEMBERS:
        return js.NOTHING
    if text[:1] in "'\"":
        return js.PRIMITIVE if "\\" in text else (js.TEXT, text[1:-1])
    return js.PRIMITIVE if is_literal or text in _PRIMITIVES else UNKNOWN


def text_key(node: Node | None) -> str:
    """The text of a string literal. Empty for any other node."""
    return name_of(node) if node is not None and node.type == "string" else ""
