"""Reads the body of a test: what it asserts, and what keeps each assertion from failing."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.checking.assertions import CASE, UNKNOWN, Claim, claims_of_condition
from repotector.languages.checking.tokens import (
    Link,
    Tokens,
    chain_of,
    is_literal,
    split,
    truth_of,
)
from repotector.languages.checking.units import (
    CONDITION,
    EARLY_RETURN,
    SWALLOWED,
    Dialect,
    Hindrance,
    Row,
    Unit,
)
from repotector.languages.nodes import end_line_of, field, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 80
# These are as often the code under test, so they count only where their result is not used.
_MAY_ASSERT = re.compile(r"(?i)_*(check|verify|ensure|compare|must|(run_?)?test)")
_BLOCKS = ("block", "statement_block", "statement_list")


class Assertion(NamedTuple):
    text: str
    """Its tokens, with a space between them."""
    line: int
    claim: Claim
    hindrance: Hindrance | None = None
    is_part: bool = False
    """Whether its statement makes other claims too. `text` then has only its subjects."""


class Body(NamedTuple):
    assertions: list[Assertion]
    ending: Hindrance | None
    """What keeps it from running to its end."""
    called: set[str]


def read_body(unit: Unit, dialect: Dialect, asserts: Callable[[str], bool]) -> Body:
    """What the body of a test or helper asserts.

    `asserts` tells whether a name is that of a helper with assertions.
    """
    reader = _Reader(dialect, asserts)
    for table in unit.tables:
        reader.add_rows(dialect.rows(table))
    if unit.body:
        reader.read(unit.body, _Place())
    ending, statements = reader.ending, parts(unit.body)
    if ending and ending.kind == EARLY_RETURN and ending.line >= end_line_of(statements[-1]):
        ending = None  # Nothing comes after it.
    return Body(reader.assertions, ending, reader.called)


def stronger(one: Hindrance | None, other: Hindrance | None) -> Hindrance | None:
    return other if other and (one is None or other.is_certain > one.is_certain) else one


class _Place(NamedTuple):
    """What surrounds a node."""

    hindrance: Hindrance | None = None
    is_conditional: bool = False
    call_start: int = -1
    """Where the enclosing call starts. A call that starts there too is a link of its chain."""
    depth: int = 0


class _Reader:
    def __init__(self, dialect: Dialect, asserts: Callable[[str], bool]) -> None:
        self.assertions: list[Assertion] = []
        self.called: set[str] = set()
        self.ending: Hindrance | None = None
        self._dialect = dialect
        self._asserts = asserts
        self._asserted_before_branch = 0

    def add_rows(self, rows: list[Row]) -> None:
        for tokens, line, hindrance in rows:
            self.assertions.append(Assertion(" ".join(tokens), line, Claim(CASE), hindrance))

    def read(self, node: Node, place: _Place, *, is_statement: bool = False) -> None:
        dialect, kind = self._dialect, node.type
        if place.depth > _DEEPEST or not (node.named_child_count or kind in dialect.returns):
            return
        place = place._replace(depth=place.depth + 1)
        if kind in dialect.branches:
            self._branch(node, place)
        elif kind in dialect.functions:
            ending = self.ending
            self._children(node, place._replace(is_conditional=False))
            self.ending = ending
        elif kind in dialect.returns:
            self._children(node, place)
            self._return(node, place)
        elif kind in dialect.failures and "AssertionError" in text_of(node):
            self._add(dialect.tokens(node), node, [Claim(UNKNOWN)], place)
        elif kind == "assert_statement":
            condition = dialect.tokens(parts(node)[0])
            self._add(condition, node, claims_of_condition(condition), place)
        elif node.start_byte != place.call_start and (kind in dialect.calls or is_statement):
            self._call(node, place, is_statement=is_statement)
        else:
            self.add_rows(dialect.rows(node))
            self._children(node, place)

    def _children(self, node: Node, place: _Place) -> None:
        swallowed = self._dialect.swallowed(node)
        if re.search("case|catch|except|match_arm|switch", node.type):
            place = place._replace(is_conditional=True)
        for child in node.named_children:
            inner = place
            if child == swallowed:
                inner = place._replace(hindrance=Hindrance(SWALLOWED, line_of(node)))
            self.read(child, inner, is_statement=self._is_statement(child, node))

    def _is_statement(self, child: Node, parent: Node) -> bool:
        """Whether the child is a chain whose result is not used. Chai's may end in a property."""
        is_chain = child.type in (*self._dialect.calls, "member_expression")
        return is_chain and parent.type in ("expression_statement", *_BLOCKS)

    def _call(self, node: Node, place: _Place, *, is_statement: bool) -> None:
        tokens = self._dialect.tokens(node)
        links = chain_of(tokens)
        self.called.update(link.name for link in links if link.arguments is not None)
        if links and (skip := self._dialect.skips(links)):
            kind, is_certain = skip
            self._end(Hindrance(kind, line_of(node), is_certain and not place.is_conditional))
        elif links:
            self._add(tokens, node, self._claims(links, is_statement=is_statement), place)
        self._children(node, place._replace(call_start=node.start_byte))

    def _claims(self, links: list[Link], *, is_statement: bool) -> list[Claim]:
        if claims := self._dialect.claims(links):
            return claims
        name, arguments = links[-1]
        is_own = len(links) == 1 or (len(links) == 2 and links[0].name in ("self", "this"))
        is_helper = is_statement and (_MAY_ASSERT.match(name) or (is_own and self._asserts(name)))
        if arguments is not None and (is_helper or self._dialect.fails(links)):
            return [Claim(UNKNOWN, tuple(" ".join(it) for it in arguments if not is_literal(it)))]
        return []

    def _branch(self, node: Node, place: _Place) -> None:
        condition, body = self._dialect.condition(node), field(node, "consequence")
        others = node.children_by_field_name("alternative")
        if body is None:
            return
        if self._fails(body):
            self._add(condition, node, claims_of_condition(condition, negated=True), place)
        else:
            truth = truth_of(split(condition, ("and", "&&"))[0]) if condition else None
            inner = place._replace(is_conditional=place.is_conditional or not truth_of(condition))
            if truth is False or not (others or truth):
                hindrance = Hindrance(CONDITION, line_of(node), truth is False)
                inner = inner._replace(hindrance=stronger(place.hindrance, hindrance))
            self._asserted_before_branch = len(self.assertions)
            self.read(body, inner)
        for other in others:
            self.read(other, place._replace(is_conditional=True))

    def _fails(self, body: Node) -> bool:
        """Whether a statement of this very block fails the test."""
        statements = [body]
        for each in statements:
            if each.type in (*_BLOCKS, "expression_statement"):
                statements += parts(each)
            elif each.type in self._dialect.failures:
                return True
            elif each.type in self._dialect.calls:
                links = chain_of(self._dialect.tokens(each))
                if links and self._dialect.fails(links):
                    return True
        return False

    def _return(self, node: Node, place: _Place) -> None:
        value = self._dialect.tokens(node)[1:]
        is_bare = is_literal(value) or "".join(value) in ("Ok(())", "done()")
        # A branch that asserts and then returns is one of several outcomes, and no way out.
        is_outcome = place.is_conditional and len(self.assertions) > self._asserted_before_branch
        if is_bare and not is_outcome:
            self._end(Hindrance(EARLY_RETURN, line_of(node), not place.is_conditional))

    def _end(self, hindrance: Hindrance) -> None:
        self.ending = stronger(self.ending, hindrance)

    def _add(self, tokens: Tokens, node: Node, claims: list[Claim], place: _Place) -> None:
        hindrance = stronger(self.ending, place.hindrance)
        for claim in claims:
            # The claims of one statement may come and go one by one.
            text = " ".join(tokens) if len(claims) == 1 else " , ".join(claim.subjects)
            line, is_part = line_of(node), len(claims) > 1
            self.assertions.append(Assertion(text, line, claim, hindrance, is_part))
