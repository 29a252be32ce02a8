"""Walks Go's statements and expressions, and notes each use with the type of its receiver."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from repotector.languages.go import vocabulary as go
from repotector.languages.go.packages import BUILT_IN
from repotector.languages.go.types import TypeReader, function_type
from repotector.languages.model.declarations import REST, Parameter
from repotector.languages.model.expressions import (
    CALL,
    INDEX,
    LIBRARY,
    MEMBER,
    NAME,
    TYPED,
    UNKNOWN,
    Expression,
    last_name,
)
from repotector.languages.model.references import BUILDS, CALLS, READS, SPREADS, WRITES, Reference
from repotector.languages.nodes import child_of_type, field, field_text, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SCOPES = frozenset(
    "block if_statement for_statement expression_switch_statement expression_case default_case "
    "communication_case".split()
)
_CALLS = ("call_expression", "type_conversion_expression")
_ARITHMETIC = frozenset("+ - * / % & | ^ &^ << >>".split())


class Walker(TypeReader):
    def __init__(self) -> None:
        super().__init__()
        self._results: list[Parameter] = []

    def body(self, node: Node | None, taken: list[Parameter], results: list[Parameter]) -> None:
        outer, self._results = self._results, results
        with self.locals.block():
            for each in (*taken, *results):
                held = go.built_in(go.SLICE, each.type) if each.kind == REST else each.type
                self.locals.bind(each.name, held)
            for statement in parts(node):
                self.value(statement)
        self._results = outer

    def value(self, node: Node | None) -> Expression:
        """What an expression gives. A statement is only walked."""
        if node is None:
            return UNKNOWN
        if node.type == "identifier":
            return self.name(node)
        if visit := _VISITS.get(node.type):
            return visit(self, node) or UNKNOWN
        if node.type.endswith(("_type", "type_identifier")):
            return self.type(node)
        if node.type in _SCOPES:
            with self.locals.block():
                self._children(node)
        else:
            self._children(node)
        return UNKNOWN

    def variables(self, spec: Node) -> list[tuple[str, Expression]]:
        """Each name that a `var` or `const` line declares, with what it holds."""
        names = [each for each in spec.children_by_field_name("name") if each.is_named]
        written = field(spec, "type")
        wanted = [self.type(written)] * len(names)
        given = self._values(parts(field(spec, "value")), wanted)
        return list(zip(map(text_of, names), wanted if written else given, strict=True))

    def _children(self, node: Node) -> None:
        for child in node.named_children:
            self.value(child)

    def _values(self, nodes: list[Node], wanted: list[Expression]) -> list[Expression]:
        """What each of the places on the left of an assignment is given."""
        is_one_call = len(nodes) == 1 and nodes[0].type == "call_expression"
        if is_one_call and len(wanted) > 1:
            results = self._call(nodes[0], len(wanted))
            given = [results and (go.PART, results, at) for at in range(len(wanted))]
        elif is_one_call:
            given = [self._call(nodes[0], len(wanted))]
        else:
            given = [self.value(each) for each in nodes]
        for node, value, kind in zip(nodes, given, wanted, strict=False):
            self._give(node, value, kind)
        return (given + [UNKNOWN] * len(wanted))[: len(wanted)]

    def _give(self, node: Node, value: Expression, wanted: Expression) -> None:
        """Notes a value that is put in a place whose type may be an interface."""
        name = last_name(value[1] if value[:1] == (go.PART,) else value)
        if name and name not in BUILT_IN and wanted and wanted != value and not _is_built_in(value):
            target = (go.GIVEN, value, wanted)
            self.references.append(Reference(name, go.GIVES, target, line_of(node), self.within))

    def _declaration(self, node: Node) -> None:
        for name, held in self.variables(node):
            self.locals.bind(name, held)

    def _local_type(self, node: Node) -> None:
        name = field_text(node, "name")
        self.locals.bind(name, UNKNOWN)
        with self.locals.block():
            self.type_parameters(node, are_arguments=False)
            held = self.type(field(node, "type"))
        self.locals.bind(name, held if held[:1] == (go.RECORD,) else UNKNOWN)

    def _assignment(self, node: Node) -> None:
        left, right = parts(field(node, "left")), field(node, "right")
        is_declaring = child_of_type(node, ":=") is not None
        wanted = [UNKNOWN if is_declaring else self._written(each) for each in left]
        if node.type == "range_clause":
            collection = self.value(right)
            given = [collection and (go.RANGED, collection, at) for at in range(len(left))]
        else:
            is_list = right is not None and right.type == "expression_list"
            given = self._values(parts(right) if is_list else [right] if right else [], wanted)
        for position, name in enumerate(map(text_of, left if is_declaring else ())):
            # A variable that this block has already is only assigned to, and keeps its type.
            if not self.locals.is_in_block(name):
                self.locals.bind(name, given[position])

    def _written(self, node: Node) -> Expression:
        if node.type == "selector_expression":
            return self._selector(node, WRITES)
        return UNKNOWN if text_of(node) == "_" else self.value(node)

    def _return(self, node: Node) -> None:
        values = [value for each in parts(node) for value in parts(each)]
        self._values(values, [each.type for each in self._results])

    def _type_switch(self, node: Node) -> None:
        with self.locals.block():
            self.value(field(node, "initializer"))
            subject = self.value(field(node, "value"))
            for case in (each for each in parts(node) if each.type.endswith("_case")):
                written = [each for each in case.children_by_field_name("type") if each.is_named]
                types = [self.type(each) for each in written]
                with self.locals.block():
                    held = types[0] if len(types) == 1 else subject
                    self.locals.bind(field_text(node, "alias"), held)
                    for statement in (each for each in parts(case) if each not in written):
                        self.value(statement)

    def _selector(self, node: Node, role: str = READS) -> Expression:
        return self.member(self.value(field(node, "operand")), node.named_children[-1], role)

    def _call(self, node: Node, results_taken: int = 0) -> Expression:
        function, nodes = node.named_children[0], parts(field(node, "arguments"))
        self.value(field(node, "type_arguments"))
        if function.type == "selector_expression":
            callee, place = self._selector(function, ""), function.named_children[-1]
        elif function.type == "identifier":
            callee, place = self.name(function, ""), function
        else:
            callee, place = self.value(function), node
        given = [self.value(each) for each in nodes]
        if given and callee in ((NAME, "make"), (NAME, "new")):
            return given[0] and (TYPED, given[0])
        if given and callee == (NAME, "append"):
            for argument, value in zip(nodes[1:], given[1:], strict=True):
                self._give(argument, value, given[0] and (INDEX, given[0]))
            return given[0]
        if not callee:
            return UNKNOWN
        flags = results_taken * go.RESULT
        if nodes and nodes[-1].type == "variadic_argument":
            flags |= go.ELLIPSIS
        elif len(nodes) == 1 and _bare(nodes[0]).type in _CALLS:
            flags |= SPREADS
        arguments = tuple(given) if flags & SPREADS else (UNKNOWN,) * len(given)
        if callee[0] in (NAME, MEMBER):
            self.note(place, CALLS, callee, flags, arguments)
        for position, argument in enumerate(nodes):
            self._give(argument, given[position], (go.PARAMETER, callee, position))
        return (CALL, callee)

    def _conversion(self, node: Node) -> Expression:
        """`name[key](x)` parses as one too. It then gives nothing that we can follow."""
        self.value(field(node, "operand"))
        wanted = self.type(field(node, "type"))
        return wanted if _is_built_in(wanted) else wanted and (CALL, wanted[1])

    def _assertion(self, node: Node) -> Expression:
        self.value(field(node, "operand"))
        return self.type(field(node, "type"))

    def _composite(self, node: Node) -> Expression:
        built = self.type(field(node, "type"))
        self._literal(node.named_children[-1], built)
        return built

    def _literal(self, node: Node, built: Expression) -> None:
        elements = parts(node)
        if elements and elements[0].type != "keyed_element" and not _is_built_in(built):
            name = last_name(built[1] if built[:1] == (INDEX,) else built)
            counted = (UNKNOWN,) * len(elements)
            use = Reference(name, BUILDS, built, line_of(node), self.within, arguments=counted)
            self.references += [use] if name else []
        for element in elements:
            inner = [each for part in parts(element) for each in parts(part)]
            if element.type != "keyed_element":
                self._element(parts(element)[0], _element_of(built))
            elif inner[0].type == "identifier" and not _is_built_in(built):
                key = (go.KEY, built, text_of(inner[0]))
                self.note(inner[0], WRITES, key)
                self._element(inner[1], (go.KEYED, built, key[2]))
            else:
                self._element(inner[0], built and (go.RANGED, built, 0))
                self._element(inner[1], _element_of(built))

    def _element(self, node: Node, wanted: Expression) -> None:
        if node.type == "literal_value":
            self._literal(node, wanted)
        else:
            self._give(node, self.value(node), wanted)

    def _function(self, node: Node) -> Expression:
        signature = self.signature(node)
        self.body(field(node, "body"), *signature)
        return function_type(*signature)

    def _unary(self, node: Node) -> Expression:
        operand = self.value(field(node, "operand"))
        return operand and (INDEX, operand) if node.children[0].type == "<-" else operand

    def _binary(self, node: Node) -> Expression:
        """A long sum leans to the left, and is walked in a loop."""
        is_arithmetic = field_text(node, "operator") in _ARITHMETIC
        while node.type == "binary_expression":
            self.value(field(node, "right"))
            node = node.named_children[0]
        first = self.value(node)
        return first if is_arithmetic else UNKNOWN

    def _first(self, node: Node) -> Expression:
        """What the first part gives, as in `(a)` and `a[1:]`."""
        values = [self.value(each) for each in parts(node)]
        return values[0]

    def _index(self, node: Node) -> Expression:
        collection = self._first(node)
        return collection and (INDEX, collection)


def _bare(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def _is_built_in(value: Expression) -> bool:
    return value[:1] == (TYPED,) and value[1][:1] == (LIBRARY,)


def _element_of(collection: Expression) -> Expression:
    last: Expression = collection[-1] if _is_built_in(collection) else (INDEX, collection)
    return collection and last


_VISITS: dict[str, Callable[[Walker, Node], Expression | None]] = {
    "assignment_statement": Walker._assignment,
    "binary_expression": Walker._binary,
    "call_expression": Walker._call,
    "composite_literal": Walker._composite,
    "const_spec": Walker._declaration,
    "func_literal": Walker._function,
    "index_expression": Walker._index,
    "parenthesized_expression": Walker._first,
    "range_clause": Walker._assignment,
    "receive_statement": Walker._assignment,
    "return_statement": Walker._return,
    "selector_expression": Walker._selector,
    "short_var_declaration": Walker._assignment,
    "slice_expression": Walker._first,
    "type_alias": Walker._local_type,
    "type_assertion_expression": Walker._assertion,
    "type_conversion_expression": Walker._conversion,
    "type_spec": Walker._local_type,
    "type_switch_statement": Walker._type_switch,
    "unary_expression": Walker._unary,
    "var_spec": Walker._declaration,
}
