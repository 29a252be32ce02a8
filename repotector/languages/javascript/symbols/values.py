"""Reads what a piece of code gives as an expression, and what the locals of a function hold."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import is_load_call
from repotector.languages.javascript.symbols import idioms, scopes
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.scopes import Block, Lazy, bound_by, unknown
from repotector.languages.javascript.symbols.types import (
    Types,
    parameter_nodes,
    pattern_of,
    text_key,
)
from repotector.languages.javascript.symbols.vocabulary import array_of, derived
from repotector.languages.model.declarations import ASYNC
from repotector.languages.model.expressions import (
    AWAIT,
    CALL,
    ELEMENT,
    IMPORT,
    INDEX,
    MEMBER,
    UNKNOWN,
    Expression,
    bounded,
)
from repotector.languages.nodes import child_of_type, field, first_part, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

TRANSPARENT = ("parenthesized_expression", "non_null_expression", "satisfies_expression")
CHOOSING_OPERATORS = ("??", "||")
_PRIMITIVES = frozenset("string number true false template_string unary_expression".split())
_NAMING_A_TYPE = (*scopes.CLASSES, *scopes.TYPE_STATEMENTS, *scopes.NAMESPACES, "enum_declaration")
_MOST_ITEMS = 8
_ASSIGNED = re.compile(rb"(?<![\w$.])([\w$]++)\s*+(?:\|\||\?\?|&&)?=(?![=>])")


class Values:
    def __init__(self, source: bytes, *, is_typed: bool) -> None:
        self.source = source
        self.is_typed = is_typed
        self.types = Types()
        self.tested: dict[str, tuple[Expression, ...]] = {}
        """What the code so far has tested each `a` or `a.b` for, which may narrow its type."""

    def of(self, node: Node | None, block: Block) -> Expression:
        if node is None:
            return UNKNOWN
        held = self.untested(node, block)
        if held and self.tested and node.type in ("identifier", "member_expression", "this"):
            tests = self.tested.get(tested_name(node))
            return js.small((js.NARROWED, held, *tests)) if tests else held
        return held

    def untested(self, node: Node, block: Block) -> Expression:
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier"):
            return block.value(text_of(node))
        if kind == "member_expression":
            # Within `typeof a.b.c`, the grammar gives the inner member as the field `property`.
            receiver, key = self.of(field(node, "object"), block), node.named_children[-1]
            return bounded(derived(MEMBER, receiver, text_of(key)))
        if kind in ("call_expression", "new_expression"):
            return bounded(self._result(node, block))
        if kind in TRANSPARENT:
            return self.of(first_part(node), block)
        if kind in scopes.FUNCTION_VALUES or kind in scopes.FUNCTION_STATEMENTS:
            return self.function(node, block)
        return js.PRIMITIVE if kind in _PRIMITIVES else self._other(node, block)

    def _other(self, node: Node, block: Block) -> Expression:
        match node.type:
            case "this":
                return block.this
            case "super":
                return block.base
            case "null" | "undefined":
                return js.NOTHING
            case "object":
                return self.types.objects.get(node.id, UNKNOWN)
            case "await_expression":
                return derived(AWAIT, self.of(first_part(node), block))
            case "as_expression":
                value, *named = parts(node)
                return self.types.of(named[0], block) if named else self.of(value, block)
            case "subscript_expression":
                whole, index = self.of(field(node, "object"), block), field(node, "index")
                if key := text_key(index):
                    return derived(MEMBER, whole, key)
                is_number = index is not None and text_of(index).isdecimal()
                position = text_of(index)[:4]
                return (
                    derived(js.ITEM, whole, int(position)) if is_number else derived(INDEX, whole)
                )
            case "ternary_expression":
                return self._either(node, ("consequence", "alternative"), block)
            case "binary_expression" if text_of(field(node, "operator")) in CHOOSING_OPERATORS:
                return self._either(node, ("left", "right"), block)
            case "array":
                return self._array(node, block)
            case "type_assertion":
                return self.types.of(first_part(first_part(node)), block)
        return UNKNOWN

    def _either(self, node: Node, sides: tuple[str, str], block: Block) -> Expression:
        return js.small(js.union([self.of(field(node, side), block) for side in sides]))

    def _array(self, node: Node, block: Block) -> Expression:
        items = parts(node)
        if len(items) > _MOST_ITEMS:
            return UNKNOWN
        held = [
            derived(ELEMENT, self.of(first_part(each), block))
            if each.type == "spread_element"
            else self.of(each, block)
            for each in items
        ]
        return js.small(array_of(js.union(held))) if all(held) else UNKNOWN

    def _result(self, node: Node, block: Block) -> Expression:
        call = idioms.call_of(node, self.types.arguments(node, block), block)
        if is_load_call(node):
            module = (IMPORT, text_key(call.first), "") if text_key(call.first) else UNKNOWN
            return (js.BUILTIN, "Promise", module) if call.callee.type == "import" else module
        if (known := idioms.result_of(call, self)) is not None:
            return known
        function = self.of(call.callee, block)
        return derived(js.APPLIED, function, *call.given) if call.given else derived(CALL, function)

    def function(self, node: Node, outer: Block, expected: Expression = UNKNOWN) -> Expression:
        """A function that has no declaration, as a callback or a local one."""
        block = self.entered(node, outer, expected)
        result = self.types.of(field(node, "return_type"), block)
        body = field(node, "body")
        if body and body.type != "statement_block" and not field(node, "return_type"):
            result = derived(js.DOUBTED, self.of(body, block))
        return js.small(self.types.signature(node, block, result, self.function_flags(node)))

    def function_flags(self, node: Node) -> int:
        flags = 0 if self.is_typed else js.UNCHECKED
        if field(node, "return_type"):
            return flags
        return flags | js.UNANNOTATED | (ASYNC if child_of_type(node, "async") else 0)

    def entered(
        self, function: Node, outer: Block, expected: Expression = UNKNOWN, name: str = ""
    ) -> Block:
        """The scope of a function's parameters. `expected` is the type that its place gives it."""
        block = self.types.generic(function, outer, name)
        if function.type in ("function_expression", "generator_function"):
            block.values[text_of(field(function, "name"))] = UNKNOWN
        if function.type not in ("arrow_function", "method_definition", "function_type"):
            block.this = block.base = UNKNOWN
        first = first_part(field(function, "parameters"))
        if first and pattern_of(first).type == "this":
            block.this = self.types.of(field(first, "type"), block)
        for position, node in enumerate(parameter_nodes(function)):
            whole: Lazy = partial(derived, js.ARGUMENT, expected, position)
            if annotation := field(node, "type"):
                whole = partial(self.types.of, annotation, block)
            elif (default := field(node, "value")) and not expected:
                whole = partial(self._default, default, outer)
            pattern = pattern_of(node)
            if pattern.type == "rest_pattern" and annotation:
                pattern = pattern.named_children[-1]
            block.values.update((text_of(it), held) for it, held in bound_by(pattern, whole))
        return block

    def _default(self, value: Node, block: Block) -> Expression:
        """A parameter that has no annotation takes its type from `= new Cart()`."""
        return derived(js.DOUBTED, self.of(value, block)) if value.type == "new_expression" else ()

    def body_scope(self, body: Node, outer: Block) -> Block:
        """The scope of a function's body, which a `var` anywhere in it belongs to."""
        block = Block(outer)
        if self.source.find(b"var ", body.start_byte, body.end_byte) >= 0:
            for statement in scopes.statements_in(body, "variable_declaration"):
                for each in scopes.declarators(statement):
                    names = bound_by(field(each, "name"), unknown)
                    block.values.update((text_of(name), UNKNOWN) for name, _ in names)
        self.bind(body.named_children, block)
        return block

    def bind(self, statements: list[Node], block: Block) -> None:
        """Adds the names that these statements declare."""
        for statement in map(scopes.bare, statements):
            kind = statement.type
            for declarator in scopes.declarators(statement):
                names = self.variables(declarator, block, is_constant=is_constant(statement))
                block.values.update((text_of(name), held) for name, held in names)
                block.note_literal(declarator)
            if using := scopes.disposable(statement):
                name = text_of(field(using, "left"))
                block.values[name] = partial(self.of, field(using, "right"), block)
            elif kind in scopes.FUNCTION_STATEMENTS or kind == "function_signature":
                name = text_of(field(statement, "name"))
                is_overloaded = name in block.values or kind == "function_signature"
                held = UNKNOWN if is_overloaded else partial(self.function, statement, block)
                block.values[name] = held
            elif kind in _NAMING_A_TYPE:
                name = text_of(field(statement, "name"))
                block.types[name] = UNKNOWN
                if kind not in scopes.TYPE_STATEMENTS:
                    block.values[name] = UNKNOWN

    def variables(
        self, declarator: Node, block: Block, *, is_constant: bool
    ) -> Iterator[tuple[Node, Lazy]]:
        whole = partial(self._initial, declarator, block)
        for name, held in bound_by(field(declarator, "name"), whole):
            # In plain JavaScript, a variable may come to hold something of quite another kind.
            is_steady = self.is_typed or is_constant or self._assignments[name.text or b""] < 2
            yield name, held if is_steady else unknown

    def _initial(self, declarator: Node, block: Block) -> Expression:
        if annotation := field(declarator, "type"):
            return self.types.of(annotation, block)
        held = self.of(field(declarator, "value"), block)
        return UNKNOWN if held in (js.NOTHING, array_of(js.NOTHING)) else held

    @cached_property
    def _assignments(self) -> Counter[bytes]:
        return Counter(_ASSIGNED.findall(self.source))


def is_constant(statement: Node) -> bool:
    return statement.children[0].type == "const"


def tested_name(node: Node) -> str:
    """`a.b` for `a?.b` and `a!.b` too. Empty for what is too long to be a plain name."""
    is_short = node.end_byte - node.start_byte < 100
    return text_of(node).replace("?", "").replace("!", "") if is_short else ""
