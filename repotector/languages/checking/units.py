"""The tests and helpers of a file, and what a language must say for their bodies to be read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.checking.assertions import Claim, claims_of_call
from repotector.languages.checking.tokens import Link, Tokens, tokens_of
from repotector.languages.nodes import field, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

TEST, SETUP, HELPER = "test", "setup", "helper"

# What keeps a test or an assertion from failing.
SKIP, EXPECTED_FAILURE, EARLY_RETURN = "skip", "expected-failure", "early-return"
SWALLOWED, CONDITION, FOCUS = "swallowed", "condition", "focus"


class Hindrance(NamedTuple):
    kind: str
    line: int
    is_certain: bool = True
    """False if it holds only under some condition."""


class Row(NamedTuple):
    """One case in the table of a parametrised test."""

    tokens: Tokens
    line: int
    hindrance: Hindrance | None = None


class Unit(NamedTuple):
    """A test, or another function of a file with tests."""

    scope: tuple[str, ...]
    """The classes, modules or `describe` blocks around it."""
    name: str
    role: str
    line: int
    text: str
    """Its source, with its decorators."""
    body: Node | None
    marks: tuple[Hindrance, ...] = ()
    """What its decorators, or those of its scope, do to it."""
    tables: tuple[Node, ...] = ()
    """The decorators and the like that may give it rows."""

    @property
    def has_errors(self) -> bool:
        return self.body is not None and self.body.has_error


class Dialect:
    """One language's test frameworks. The node types are those of its grammar."""

    family = ""
    calls: tuple[str, ...] = ("call_expression",)
    functions: tuple[str, ...] = ()
    branches: tuple[str, ...] = ("if_statement",)
    returns: tuple[str, ...] = ("return_statement",)
    failures: tuple[str, ...] = ("throw_statement",)
    """The statements that fail a test."""
    failing_calls: tuple[str, ...] = ("fail",)

    def units(self, root: Node, path: str) -> Iterator[Unit]:
        raise NotImplementedError

    def is_collected(self, path: str) -> bool:
        """Whether a runner with its usual settings looks for tests in this file."""
        raise NotImplementedError

    def tokens(self, node: Node | None) -> Tokens:
        return tokens_of(text_of(node), self.family)

    def claims(self, links: Sequence[Link]) -> list[Claim]:
        """What a chain of calls asserts."""
        return claims_of_call(links)

    def skips(self, links: Sequence[Link]) -> tuple[str, bool] | None:
        """The kind of hindrance that this call is to what follows, and whether it is certain."""
        return None

    def fails(self, links: Sequence[Link]) -> bool:
        return links[-1].name in self.failing_calls

    def swallowed(self, node: Node) -> Node | None:
        """The part of this node in which a failed assertion does not fail the test."""
        return None

    def rows(self, node: Node) -> list[Row]:
        """The cases that this node lists: one of a unit's `tables`, or a node of its body."""
        return []

    def condition(self, branch: Node) -> Tokens:
        return self.tokens(field(branch, "condition"))
