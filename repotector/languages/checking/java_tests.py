"""JUnit 3, 4 and 5, with AssertJ, Truth and Hamcrest."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from repotector.languages.checking.assertions import Claim, claims_of_call
from repotector.languages.checking.tokens import Link, truth_of
from repotector.languages.checking.units import (
    EXPECTED_FAILURE,
    HELPER,
    SETUP,
    SKIP,
    TEST,
    Dialect,
    Hindrance,
    Row,
    Unit,
)
from repotector.languages.nodes import (
    child_of_type,
    descendants,
    field,
    field_text,
    line_of,
    parts,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 10
_CATCHES_FAILURES = r"\b(Throwable|Error|Assertion\w*Error)\b"


class Java(Dialect):
    family = "java"
    calls = ("method_invocation",)
    functions = ("lambda_expression", "method_declaration")

    def is_collected(self, path: str) -> bool:
        return re.search(r"(^|/)Test\w*\.java$|(Tests?|TestCase|IT)\.java$", path) is not None

    def units(self, root: Node, path: str) -> Iterator[Unit]:
        return self._units(root, (), (), is_junit3=False)

    def _units(
        self,
        block: Node | None,
        scope: tuple[str, ...],
        marks: tuple[Hindrance, ...],
        *,
        is_junit3: bool,
    ) -> Iterator[Unit]:
        for node in parts(block):
            modifiers = child_of_type(node, "modifiers")
            annotations = {field_text(it, "name").rpartition(".")[2]: it for it in parts(modifiers)}
            name, own = field_text(node, "name"), marks + tuple(_marks(annotations))
            if node.type in ("class_declaration", "interface_declaration"):
                extends = "TestCase" in field_text(node, "superclass")
                if len(scope) < _DEEPEST:
                    yield from self._units(
                        field(node, "body"), (*scope, name), own, is_junit3=extends
                    )
            elif node.type == "method_declaration":
                is_test = any(re.search("Test(Factory|Template)?$", it) for it in annotations)
                is_test |= is_junit3 and name.startswith("test")
                is_hidden = any(
                    child_of_type(modifiers or node, it) for it in ("private", "static")
                )
                role = TEST if is_test and not is_hidden else HELPER
                if any(each.startswith("Before") for each in annotations):
                    role = SETUP
                tables = tuple(it for word, it in annotations.items() if word.endswith("Source"))
                line, body = line_of(field(node, "name") or node), field(node, "body")
                yield Unit(scope, name, role, line, text_of(node), body, own, tables)

    def claims(self, links: Sequence[Link]) -> list[Claim]:
        name, arguments = links[-1]
        takes = 1 if re.search("(True|False|Null)$", name) else 2
        if name.startswith("assert") and arguments and len(arguments) > takes:
            has_message_first = arguments[0][0][0] == '"' and arguments[-1][0][0] != '"'
            links = [Link(name, arguments[has_message_first:])]  # As JUnit 4 has it.
        return claims_of_call(links)

    def skips(self, links: Sequence[Link]) -> tuple[str, bool] | None:
        for name, arguments in links:
            if re.match("assume([A-Z]|$)", name) and arguments is not None:
                truths = [truth_of(each) for each in arguments]
                return SKIP, (name == "assumeFalse") in truths
        return (SKIP, True) if [link.name for link in links] == ["Assumptions", "abort"] else None

    def swallowed(self, node: Node) -> Node | None:
        for handler in parts(node) if node.type.startswith("try_") else ():
            caught = text_of(child_of_type(handler, "catch_formal_parameter"))
            is_quiet = not re.search(r"\b(throw|assert|fail)", field_text(handler, "body"))
            if re.search(_CATCHES_FAILURES, caught) and is_quiet:
                return field(node, "body")
        return None

    def rows(self, node: Node) -> list[Row]:
        tables = descendants(node, ("element_value_array_initializer",))
        listed = tables if node.type == "annotation" else ()
        return [Row(self.tokens(row), line_of(row)) for table in listed for row in parts(table)]


def _marks(annotations: dict[str, Node]) -> Iterator[Hindrance]:
    for name, node in annotations.items():
        if name.startswith(("Disabled", "Enabled")) or name == "Ignore":
            yield Hindrance(SKIP, line_of(node), name in ("Disabled", "Ignore"))
        elif name == "Test" and re.search(r"enabled *= *false", text_of(node)):
            yield Hindrance(SKIP, line_of(node))
        elif name == "Test" and re.search(r"\bexpected *=", text_of(node)):
            yield Hindrance(EXPECTED_FAILURE, line_of(node))


DIALECT = Java()
