"""Go's `testing`, with testify and quicktest."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from repotector.languages.checking.assertions import (
    UNKNOWN,
    Claim,
    claims_of_call,
    claims_of_function,
)
from repotector.languages.checking.tokens import Link
from repotector.languages.checking.units import HELPER, SKIP, TEST, Dialect, Hindrance, Row, Unit
from repotector.languages.nodes import field, field_text, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TEST_NAME = r"(Test|Fuzz)(?![a-z])"
_TESTERS = ("t", "tb", "tt", "c", "b", "f", "s", "suite")


class Go(Dialect):
    family = "go"
    functions = ("func_literal",)
    failures = ()
    failing_calls = ("Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")

    def is_collected(self, path: str) -> bool:
        return re.search(r"(^|/)[^_./][^/]*_test\.go$", path) is not None

    def units(self, root: Node, path: str) -> Iterator[Unit]:
        marks = tuple(_marks_of_file(root))
        for node in root.named_children:
            name, text = field_text(node, "name"), text_of(node)
            if node.type in ("function_declaration", "method_declaration"):
                is_example = name.startswith("Example") and re.search(
                    r"(?i)// *(\w+ )?output:", text
                )
                is_test = is_example or (re.match(_TEST_NAME, name) and name != "TestMain")
                scope = tuple(re.findall(r"\w+", field_text(node, "receiver"))[-1:])
                role, body = TEST if is_test else HELPER, field(node, "body")
                yield Unit(scope, name, role, line_of(node), text, body, marks if is_test else ())
            elif node.type == "var_declaration" and (specs := parts(node)):
                yield Unit((), field_text(specs[0], "name"), HELPER, line_of(node), text, node)

    def claims(self, links: Sequence[Link]) -> list[Claim]:
        name, arguments = links[-1]
        if arguments is None:
            return []
        is_given_tester = arguments[:1] in [((each,),) for each in _TESTERS]
        if links[0].name in ("assert", "require") or any(it.name == "Require" for it in links):
            return claims_of_function(name.removesuffix("f"), arguments[is_given_tester:])
        if name == "Check" and links[0].name in (*_TESTERS, "qt"):
            return claims_of_function(name, arguments)
        if is_given_tester and name.lower().startswith(("assert", "expect")):
            return [Claim(UNKNOWN, tuple(" ".join(each) for each in arguments[1:]))]
        return claims_of_call(links)

    def skips(self, links: Sequence[Link]) -> tuple[str, bool] | None:
        is_skip = links[-1].name in ("Skip", "Skipf", "SkipNow") and links[0].name in _TESTERS
        return (SKIP, True) if is_skip else None

    def fails(self, links: Sequence[Link]) -> bool:
        return links[0].name == "panic" or (links[0].name in _TESTERS and super().fails(links))

    def rows(self, node: Node) -> list[Row]:
        if node.type != "composite_literal":
            return []
        if not re.match(r"(\[\.*\]|map\[\w+\])\*?(struct|(?i:\w*(test|case)))", text_of(node)):
            return []
        return [Row(self.tokens(each), line_of(each)) for each in parts(field(node, "body"))]


def _marks_of_file(root: Node) -> Iterator[Hindrance]:
    """A build constraint, and a `TestMain` that never runs the tests."""
    for node in root.named_children:
        text = text_of(node)
        if node.type == "comment" and text.startswith("//go:build"):
            yield Hindrance(SKIP, line_of(node), bool(re.match(r"\S+ (ignore|never)\b", text)))
        elif found := re.match(r"func TestMain\((\w+) ", text):
            is_run = re.search(rf"\b{found[1]}\b", field_text(node, "body"))
            if not is_run:
                yield Hindrance(SKIP, line_of(node))


DIALECT = Go()
