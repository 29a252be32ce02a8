"""The tests after which a value may have members that its declared type lacks.

The flow of control is not followed. A test holds for the rest of its outermost function, and only
ever adds to what the value may be.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.idioms import called_name, callee_of
from repotector.languages.javascript.symbols.scopes import Block
from repotector.languages.javascript.symbols.values import Values, tested_name
from repotector.languages.model.expressions import CALL, UNKNOWN, Expression
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import CALLS, GUARDED, WRITES
from repotector.languages.nodes import end_line_of, field, first_part, line_of, parent_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

SOUNDS_LIKE_A_TEST = re.compile(
    r"_*(?:is|are|has(?=.)|assert|check|ensure|expect(?=.)|invariant|validate|every)(?![a-z])", re.A
)
_CONDITIONS = (
    "parenthesized_expression",
    "unary_expression",
    "binary_expression",
    "ternary_expression",
)
_TESTABLE = ("identifier", "member_expression", "this", "non_null_expression")
_MOST_TESTS, _LONGEST_ASSERTION = 12, 300
_HAS_A_FUNCTION = re.compile(rb"=>|\bfunction\b")


def in_turn(values: Values, body: Node, focus: Focus) -> Iterator[Node]:
    """The top-level statements to visit, each with the tests that hold for it.

    What a short `if` or call has tested holds for the rest of the file, so it is always visited.
    """
    lasting: dict[str, tuple[Expression, ...]] = {}
    for each in body.named_children:
        is_short = each.end_byte - each.start_byte <= _LONGEST_ASSERTION
        may_assert = is_short and each.type in ("if_statement", "expression_statement")
        if may_assert or focus.covers(line_of(each), end_line_of(each)):
            values.tested = dict(lasting)
            yield each
            if may_assert and not _HAS_A_FUNCTION.search(values.source, *each.byte_range):
                lasting = values.tested


def note_call(values: Values, call: Node, arguments: list[Node], block: Block) -> None:
    callee = callee_of(call)
    name = called_name(callee)
    subjects = [each for each in arguments[:3] if each.type in _TESTABLE]
    if SOUNDS_LIKE_A_TEST.match(name):
        subjects += filter(None, [field(callee, "object")])
    elif not subjects or _holder_kind(call) not in (*_CONDITIONS, "expression_statement"):
        return
    test = (js.TESTED_BY, values.untested(callee, block), name)
    if test[1] or SOUNDS_LIKE_A_TEST.match(name):
        for each in subjects:
            _note(values, each, test)


def note_operator(values: Values, node: Node, operator: str, block: Block) -> None:
    if operator == "instanceof":
        _note(values, field(node, "left"), js.derived(CALL, values.of(field(node, "right"), block)))
    elif operator == "in":
        _note(values, field(node, "right"), UNKNOWN)


def where_true(values: Values, condition: Node | None, outer: Block) -> Block:
    """The scope after `if (a instanceof B)`, where a local of no known type has one."""
    test = first_part(condition)
    if text_of(field(test, "operator")) != "instanceof":
        return outer
    name, block = text_of(field(test, "left")), Block(outer)
    if outer.local(name) == UNKNOWN:
        made = js.derived(CALL, values.of(field(test, "right"), outer))
        block.values[name] = js.derived(js.DOUBTED, made)
    return block


def _note(values: Values, subject: Node | None, test: Expression) -> None:
    if subject and (name := tested_name(subject)):
        tests = values.tested.get(name, ())
        if test not in tests:
            values.tested[name] = (*tests, test) if len(tests) < _MOST_TESTS else (UNKNOWN,)


def guard_of(member: Node, role: str) -> int:
    """GUARDED if plain JavaScript is ready for the member to be absent, or is creating it."""
    holder = parent_of(member)
    if role == WRITES or holder is None:
        return GUARDED
    is_optional = any(each.type in ("optional_chain", "?.") for each in holder.children)
    is_logical = text_of(field(holder, "operator")) in ("", "!", "typeof", "&&", "||", "??")
    is_tested = role != CALLS and holder.type in _CONDITIONS and is_logical
    return GUARDED if is_optional or is_tested else 0


def _holder_kind(node: Node) -> str:
    holder = parent_of(node)
    return holder.type if holder else ""
