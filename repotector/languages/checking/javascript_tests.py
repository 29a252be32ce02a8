"""Jest, Vitest and Mocha, and the runners that share their words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from repotector.languages.checking.assertions import Claim, claims_of_call, claims_of_function
from repotector.languages.checking.tokens import Link, truth_of
from repotector.languages.checking.units import (
    CONDITION,
    EXPECTED_FAILURE,
    FOCUS,
    HELPER,
    SETUP,
    SKIP,
    TEST,
    Dialect,
    Hindrance,
    Row,
    Unit,
)
from repotector.languages.nodes import field, field_text, first_part, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 60
_DECLARES = re.compile(
    r"(?:Deno\.|t\.|test\.(?=describe|before))?(?P<prefix>[xf]?)"
    r"(?:(?P<group>describe|context|suite)|(?P<setup>before(?:Each|All)?)|it|test|specify)"
    r"(?P<modifiers>(?:\s*\.(?:skip|only|todo|fixme|fails|failing|each|for|concurrent|sequential"
    r"|serial|skipIf|runIf)\b(?s:[(`<].*)?)*)"
)
_MODIFIERS = {
    **dict.fromkeys(("x", "skip", "todo", "fixme", "skipIf", "runIf"), SKIP),
    **dict.fromkeys(("fails", "failing"), EXPECTED_FAILURE),
    **dict.fromkeys(("f", "only"), FOCUS),
}
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_REACTS = r"\b(throw|expect|assert|should|fail|reject)\b|\bdone\(\w"
_TAP = r"ok|notOk|true|false|truthy|falsy|is|not|same|match|throws|rejects|error|\w*[eE]qual"


class JavaScript(Dialect):
    family = "javascript"
    functions = _FUNCTIONS

    def is_collected(self, path: str) -> bool:
        named = r"[._-](test|spec|cy|e2e)s?(-d)?\.\w+$|(^|/)(tests?|spec)\.\w+$|(^|/)__tests__/"
        return re.search(named, path) is not None

    def units(self, root: Node, path: str) -> Iterator[Unit]:
        return self._units(root, (), (), 0)

    def _units(
        self, parent: Node, scope: tuple[str, ...], marks: tuple[Hindrance, ...], depth: int
    ) -> Iterator[Unit]:
        for node in parent.named_children if depth < _DEEPEST else ():
            if node.type == "call_expression":
                callee = re.sub(r"""\[["'](\w+)["']\]""", r".\1", field_text(node, "function"))
                if declares := _DECLARES.fullmatch(callee):
                    yield from self._declared(node, declares, scope, marks, depth)
                    continue
            elif node.type == "return_statement" and scope and not node.named_child_count:
                marks += (Hindrance(SKIP, line_of(node)),)
            elif body := _body_of_helper(node):
                name = field_text(node, "name")
                inner = list(self._units(body, (*scope, name), marks, depth + 1))
                if any(unit.role == TEST for unit in inner):
                    yield from inner
                else:
                    yield Unit(scope, name, HELPER, line_of(node), text_of(node), body)
                continue
            own = marks
            if node.type == "if_statement" and truth_of(self.condition(node)) is False:
                own += (Hindrance(CONDITION, line_of(node)),)
            yield from self._units(node, scope, own, depth + 1)

    def _declared(
        self,
        call: Node,
        declares: re.Match[str],
        scope: tuple[str, ...],
        marks: tuple[Hindrance, ...],
        depth: int,
    ) -> Iterator[Unit]:
        arguments, line = parts(field(call, "arguments")), line_of(call)
        if not arguments:
            return
        function = next((each for each in arguments if each.type in _FUNCTIONS), None)
        name = "" if arguments[0] == function else text_of(arguments[0]).strip("\"'`")
        marks += tuple(self._marks(declares, arguments, line))
        callee = field(call, "function")
        tables = (callee,) if callee and callee.type == "call_expression" else ()
        if declares["group"]:
            body = field(function, "body")
            yield from self._units(body, (*scope, name), marks, depth + 1) if body else ()
        elif declares["setup"]:
            body = field(function, "body")
            yield Unit(scope, declares["setup"], SETUP, line, text_of(call), body)
        else:
            if len(arguments) == 1 and "string" in arguments[0].type:
                marks += (Hindrance(SKIP, line),)  # Mocha calls such a test pending.
            body = field(function, "body") or field(call, "arguments")
            if body and body.type != "statement_block":
                body = body.parent
            yield Unit(scope, name, TEST, line, text_of(call), body, marks, tables)

    def _marks(
        self, declares: re.Match[str], arguments: list[Node], line: int
    ) -> Iterator[Hindrance]:
        modifiers = re.findall(r"\.(\w+)(\(\w+\))?", declares["modifiers"][:200])
        for word, given in ((declares["prefix"], ""), *modifiers):
            if word in _MODIFIERS:
                always = not word.endswith("If") or truth_of((given[1:-1],)) is (word == "skipIf")
                yield Hindrance(_MODIFIERS[word], line, always)
        for option in (it for each in arguments if each.type == "object" for it in parts(each)):
            word, truth = field_text(option, "key"), truth_of(self.tokens(field(option, "value")))
            if len(word) > 1 and word in _MODIFIERS and truth is not False:
                yield Hindrance(_MODIFIERS[word], line, truth is True)

    def claims(self, links: Sequence[Link]) -> list[Claim]:
        if len(links) == 2 and links[0].name == "t" and re.fullmatch(_TAP, links[1].name):
            return claims_of_function(links[1].name, links[1].arguments or ())
        return claims_of_call(links)

    def skips(self, links: Sequence[Link]) -> tuple[str, bool] | None:
        name, arguments = links[-1]
        is_context = links[0].name in ("this", "t", "ctx", "context", "test", "skip")
        if name in ("skip", "fixme") and is_context and len(links) <= 2 and arguments is not None:
            return SKIP, not arguments or arguments[0][0][0] == '"'
        return None

    def swallowed(self, node: Node) -> Node | None:
        if node.type == "try_statement":
            handler, tried = field(node, "handler"), field(node, "body")
        elif node.type == "expression_statement":
            # Nobody waits for the outcome of such an assertion.
            call = first_part(node)
            is_late = re.match(r"(?s)expect\(.*\)\s*\.(resolves|rejects)\.", text_of(call))
            return call if is_late else None
        elif node.type == "call_expression":
            tried = field(node, "function")
            handler = field(node, "arguments") if field_text(tried, "property") == "catch" else None
            handler = handler if "{" in text_of(handler) else None
        else:
            return None
        return tried if handler and not re.search(_REACTS, text_of(handler)) else None

    def rows(self, node: Node) -> list[Row]:
        callee = field(node, "function") if node.type == "call_expression" else None
        if field_text(callee, "property") in ("each", "for"):
            given = parts(field(node, "arguments"))
        elif node.type == "for_in_statement" and re.search("expect|assert", text_of(node)):
            given = parts(node)
        else:
            return []
        tables = (each for each in given if each.type == "array")
        return [Row(self.tokens(row), line_of(row)) for table in tables for row in parts(table)]


def _body_of_helper(node: Node) -> Node | None:
    function = field(node, "value") if node.type == "variable_declarator" else node
    is_named = function and function.type in _FUNCTIONS and field(node, "name")
    return field(function, "body") if is_named else None


DIALECT = JavaScript()
