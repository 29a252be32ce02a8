"""Rust's `#[test]`, the attributes modelled on it, and macros that declare tests."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from repotector.languages.checking.assertions import UNKNOWN, Claim, claims_of_function
from repotector.languages.checking.tokens import Link
from repotector.languages.checking.units import (
    EXPECTED_FAILURE,
    HELPER,
    SKIP,
    TEST,
    Dialect,
    Hindrance,
    Row,
    Unit,
)
from repotector.languages.nodes import field, field_text, line_of, parts, text_of
from repotector.languages.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 10
_TEST = r"#\[(\w+::)*(\w*test|test_case|quickcheck)\b"


class Rust(Dialect):
    family = "rust"
    calls = ("call_expression", "macro_invocation")
    functions = ("closure_expression", "function_item")
    branches = ("if_expression",)
    returns = ("return_expression",)
    failures = ()
    failing_calls = ("panic", "unreachable")

    def is_collected(self, path: str) -> bool:
        return True

    def units(self, root: Node, path: str) -> Iterator[Unit]:
        return self._units(root, (), (), is_for_tests="/tests/" in f"/{path}")

    def _units(
        self, block: Node, scope: tuple[str, ...], marks: tuple[Hindrance, ...], is_for_tests: bool
    ) -> Iterator[Unit]:
        attributes: list[Node] = []
        for node in parts(block):
            if node.type == "inner_attribute_item":
                marks += tuple(_marks(node))
                continue
            if node.type == "attribute_item":
                attributes.append(node)
                continue
            above = "".join(map(text_of, attributes))
            own = marks + tuple(mark for each in attributes for mark in _marks(each))
            name, body, line = field_text(node, "name"), field(node, "body"), line_of(node)
            is_ours = is_for_tests or re.search(r"cfg\((all\()?test\b", above) is not None
            if node.type == "function_item":
                role = TEST if re.search(_TEST, above) else HELPER
                text, tables = above + text_of(node), tuple(attributes)
                # The functions around a module of tests are the code under test.
                if role == TEST or is_ours:
                    yield Unit(scope, name, role, line, text, body, own, tables)
            elif node.type == "mod_item" and body and len(scope) < _DEEPEST:
                yield from self._units(body, (*scope, name), own, is_ours)
            elif node.type == "mod_item" and (is_for_tests or (is_ours and "test" in name)):
                yield Unit(scope, f"mod {name}", TEST, line, text_of(node), None, own)
            elif node.type in ("expression_statement", "macro_invocation"):
                yield from _declared_by_macro(node, scope, own, is_ours)
            attributes = []

    def claims(self, links: Sequence[Link]) -> list[Claim]:
        for name, arguments in links:
            if arguments is not None and "assert" in name:
                return claims_of_function(name, arguments)
        name, arguments = links[0]
        if len(links) == 1 and arguments and re.match("eq|.*_eq$", name):
            return [Claim(UNKNOWN, tuple(" ".join(each) for each in arguments))]
        return []

    def swallowed(self, node: Node) -> Node | None:
        if node.type not in ("let_declaration", "expression_statement"):
            return None
        is_dropped = re.match(r"(let _ = )?[\w:]*catch_unwind\(", text_of(node))
        is_used = re.search(r"\.(unwrap|expect)\w*\([^()]*\);$", text_of(node))
        return parts(node)[-1] if is_dropped and not is_used else None

    def rows(self, node: Node) -> list[Row]:
        is_case = node.type == "attribute_item" and re.match(r"#\[(test_)?case\b", text_of(node))
        return [Row(self.tokens(node), line_of(node))] if is_case else []


def _declared_by_macro(
    node: Node, scope: tuple[str, ...], marks: tuple[Hindrance, ...], is_for_tests: bool
) -> Iterator[Unit]:
    """A test such as `check!(name, …)`. Its arguments are read as those of a call."""
    text = text_of(node)
    found = re.match(r"(\w+)!\(\s*(\w+),", text)
    if found and (is_for_tests or "test" in found[1]):
        call = "\n" * node.start_point[0] + f"fn f() {{ f({text[found.end() :]} }}"
        body = field(parts(parse(call.encode(), "rust"))[0], "body") if "|" in text else None
        yield Unit(scope, found[2], TEST, line_of(node), text, body, marks)


def _marks(attribute: Node) -> Iterator[Hindrance]:
    text, line = re.sub(r"[\s!]", "", text_of(attribute)), line_of(attribute)
    if re.match(r"#\[(ignore\b|cfg_attr\(.*,ignore\b)", text):
        yield Hindrance(SKIP, line, text.startswith("#[ignore"))
    elif text.startswith("#[should_panic"):
        yield Hindrance(EXPECTED_FAILURE, line)
    elif text.startswith("#[cfg(") and text != "#[cfg(test)]":
        yield Hindrance(
            SKIP, line, re.search(r"(?i)any\(\)|\bfalse\b|not\(test\)", text) is not None
        )


DIALECT = Rust()
