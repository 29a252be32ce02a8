"""Reads Go's types, and the names in them, as expressions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.go import vocabulary as go
from repotector.languages.go.packages import BUILT_IN
from repotector.languages.model.declarations import POSITIONAL, REST, Parameter
from repotector.languages.model.expressions import (
    MEMBER,
    NAME,
    TYPED,
    UNKNOWN,
    Expression,
    bounded,
    last_name,
)
from repotector.languages.model.locals import Locals
from repotector.languages.model.references import READS, Reference
from repotector.languages.nodes import field, first_part, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS = ("pointer_type", "parenthesized_type", "negated_type", "type_elem", "type_constraint")
_LISTS = ("slice_type", "array_type", "implicit_length_array_type")


class TypeReader:
    """A pointer reads as what it points to, since both have the same members."""

    def __init__(self) -> None:
        self.references: list[Reference] = []
        self.locals = Locals()
        self.within = ""

    def value(self, node: Node | None) -> Expression:
        """What an expression gives. The one in a type is an array's length."""
        raise NotImplementedError

    def note(
        self,
        node: Node,
        role: str,
        target: Expression,
        flags: int = 0,
        arguments: tuple[Expression, ...] = (),
    ) -> None:
        if name := last_name(target):
            use = Reference(name, role, target, line_of(node), self.within, flags, arguments)
            self.references.append(use)

    def name(self, node: Node, role: str = READS) -> Expression:
        """What a bare word stands for. Its use is noted, unless the role is empty."""
        word = text_of(node)
        if (held := self.locals.get(word)) is not None:
            return held
        if role and word not in BUILT_IN:
            self.note(node, role, (NAME, word))
        return (NAME, word)

    def member(self, receiver: Expression, node: Node, role: str = READS) -> Expression:
        target = bounded((MEMBER, receiver, text_of(node))) or (MEMBER, UNKNOWN, text_of(node))
        if role:
            self.note(node, role, target)
        return target

    def type(self, node: Node | None) -> Expression:
        """A value of this type."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind in _WRAPPERS:
            choices = [self.type(each) for each in parts(node)]
            return choices[0] if len(choices) == 1 else UNKNOWN
        if kind in _LISTS:
            self.value(field(node, "length"))
            return go.built_in(go.SLICE, self.type(field(node, "element")))
        match kind:
            case "map_type":
                key, value = self.type(field(node, "key")), self.type(field(node, "value"))
                return go.built_in(go.MAP, key, value)
            case "channel_type":
                return go.built_in(go.CHANNEL, self.type(field(node, "value")))
            case "function_type" | "method_elem":
                return function_type(*self.signature(node))
            case "struct_type":
                fields = self.fields(node)
                return (go.RECORD, *((MEMBER, held, name) for name, held, _, _ in fields))
            case "interface_type":
                for each in parts(node):
                    self.type(each)
                return UNKNOWN
        is_generic = kind == "generic_type"
        named = self.type_name((field(node, "type") if is_generic else None) or node)
        arguments = [self.type(each) for each in parts(field(node, "type_arguments"))]
        return named and (TYPED, named, *arguments)

    def type_name(self, node: Node) -> Expression:
        if node.type == "type_identifier":
            return self.name(node)
        if node.type == "qualified_type":
            package, name = node.named_children[0], node.named_children[-1]
            return self.member(self.name(package), name)
        return self.value(node) if node.type.endswith(("expression", "identifier")) else UNKNOWN

    def fields(self, struct: Node) -> Iterator[tuple[str, Expression, Node, bool]]:
        """The name, type and node of each field, and whether it is embedded."""
        for node in parts(first_part(struct)):
            written = field(node, "type")
            held, names = self.type(written), node.children_by_field_name("name")
            yield from ((text_of(name), held, node, False) for name in names)
            if not names:
                yield text_of(written).partition("[")[0].rpartition(".")[2], held, node, True

    def signature(self, node: Node) -> tuple[list[Parameter], list[Parameter]]:
        """The parameters and the results."""
        result = field(node, "result")
        taken = self.parameters(field(node, "parameters"))
        if result is None or result.type == "parameter_list":
            return taken, self.parameters(result)
        return taken, [Parameter("", type=self.type(result))]

    def parameters(self, node: Node | None) -> list[Parameter]:
        listed = []
        for each in parts(node):
            kind = REST if each.type == "variadic_parameter_declaration" else POSITIONAL
            held = self.type(field(each, "type"))
            names = [text_of(name) for name in each.children_by_field_name("name")]
            listed += [Parameter(name, kind, type=held) for name in names or [""]]
        return listed

    def type_parameters(self, node: Node, *, are_arguments: bool) -> None:
        """Binds them. Those of a type stand for its arguments, and the others are unknown."""
        declared = parts(field(node, "type_parameters"))
        names = (name for each in declared for name in each.children_by_field_name("name"))
        for position, name in enumerate(names):
            self.locals.bind(text_of(name), (go.ARGUMENT, position) if are_arguments else UNKNOWN)
        for each in declared:
            self.type(field(each, "type"))


def result_type(results: list[Parameter]) -> Expression:
    types = [each.type for each in results]
    return types[0] if len(types) == 1 else go.built_in(go.RESULTS, *types)


def function_type(taken: list[Parameter], results: list[Parameter]) -> Expression:
    kind = go.VARIADIC_FUNC if taken and taken[-1].kind == REST else go.FUNC
    return go.built_in(kind, result_type(results), *(each.type for each in taken))
