"""pytest and unittest."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.checking.tokens import Link, Tokens, chain_of, inside, split, truth_of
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
from repotector.languages.nodes import child_of_type, field, field_text, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 10
_CATCHES_FAILURES = r"\b(AssertionError|(Base)?Exception)\b"
_SETUP_NAME = r"(async)?set_?up"
_MODULE_SKIP = r"(\w+ = )?pytest\.(importor)?skip\(|raise (unittest\.)?SkipTest"
_ALIAS = r"(?m)^(\w+) = (?:pytest\.mark|unittest)\.(skip\w*|xfail)\b"


class _File(NamedTuple):
    bases: set[str]
    """The names that its classes inherit from."""
    aliases: dict[str, str]
    """The marks that it gives names of its own."""


class Python(Dialect):
    family = "python"
    calls = ("call", "raise_statement")
    functions = ("function_definition", "lambda")
    failures = ()

    def is_collected(self, path: str) -> bool:
        return re.search(r"(^|/)test[^/]*$|_tests?\.py$", path) is not None

    def units(self, root: Node, path: str) -> Iterator[Unit]:
        bases = re.findall(r"(?m)^[ \t]*class \w+\(([^():]*)", text_of(root))
        aliases = dict(re.findall(_ALIAS, text_of(root)))
        file = _File(set(re.findall(r"\w+", " ".join(bases))), aliases)
        return self._units(root, (), (), file, runs=True)

    def _units(
        self,
        block: Node,
        scope: tuple[str, ...],
        marks: tuple[Hindrance, ...],
        file: _File,
        *,
        runs: bool,
    ) -> Iterator[Unit]:
        statements = list(_statements(block))
        marks += tuple(mark for each in statements for mark in self._marks_of_statement(each))
        definitions = [(each, field(each, "definition") or each) for each in statements]
        to_come = Counter(
            field_text(it, "name") for each, it in definitions if each.parent == block
        )
        for whole, definition in definitions:
            name, body = field_text(definition, "name"), field(definition, "body")
            if body is None or not name:
                continue
            decorators = tuple(each for each in whole.named_children if each.type == "decorator")
            own = marks + tuple(mark for each in decorators for mark in self._marks(each, file))
            to_come[name] -= whole.parent == block
            is_live = runs and to_come[name] <= 0  # A later definition replaces it.
            if definition.type == "function_definition":
                role = _role(name, " ".join(map(text_of, decorators)), is_live=is_live)
                line = line_of(definition)
                yield Unit(scope, name, role, line, text_of(whole), body, own, decorators)
            elif len(scope) < _DEEPEST:
                is_suite = (
                    name.startswith("Test")
                    or name in file.bases
                    or "Mixin" in name
                    or "Base" in name
                )
                has_base = field_text(definition, "superclasses") not in ("", "()", "(object)")
                # pytest passes over a plain class that has a constructor.
                is_suite = is_suite and "__init__" not in (
                    field_text(it, "name") for it in parts(body)
                )
                is_live = is_live and bool(is_suite or has_base)
                yield from self._units(body, (*scope, name), own, file, runs=is_live)

    def _marks_of_statement(self, node: Node) -> Iterator[Hindrance]:
        if node.type.endswith("definition"):
            return
        text = text_of(node)
        if text.startswith("pytestmark"):
            value = self.tokens(node)[2:]
            for each in split(inside(value) or value):
                yield from _mark(each, line_of(node))
        elif re.match(r"__test__ *= *False", text):
            yield Hindrance(SKIP, line_of(node))
        elif re.match(_MODULE_SKIP, text):
            is_plain = node.start_point[1] == 0 and "importorskip" not in text
            yield Hindrance(SKIP, line_of(node), is_plain)

    def _marks(self, decorator: Node, file: _File) -> Iterator[Hindrance]:
        if aliased := file.aliases.get(text_of(decorator)[1:]):
            kind = EXPECTED_FAILURE if aliased == "xfail" else SKIP
            yield Hindrance(kind, line_of(decorator), aliased == "skip")
        elif re.match(r"(?i)@[\w.]*(skip|fail|flaky)", text_of(decorator)):
            yield from _mark(self.tokens(decorator)[1:], line_of(decorator))

    def tokens(self, node: Node | None) -> Tokens:
        tokens = super().tokens(node)
        return tokens[1:] if tokens[:1] == ("raise",) else tokens

    def skips(self, links: Sequence[Link]) -> tuple[str, bool] | None:
        name = links[-1].name
        if name in ("skipTest", "SkipTest"):
            return SKIP, True
        if len(links) == 1 or links[0].name == "pytest":
            kinds = {"skip": SKIP, "importorskip": SKIP, "xfail": EXPECTED_FAILURE}
            if name in kinds and len(links) < 3:
                return kinds[name], name != "importorskip"
        return None

    def fails(self, links: Sequence[Link]) -> bool:
        is_ours = links[0].name in ("self", "pytest") and len(links) == 2
        return links[-1].name == "AssertionError" or (is_ours and links[-1].name == "fail")

    def swallowed(self, node: Node) -> Node | None:
        if node.type == "with_statement":
            clause = text_of(child_of_type(node, "with_clause"))
            catches = rf"suppress\([^()]*{_CATCHES_FAILURES}|aises\(AssertionError"
            return field(node, "body") if re.search(catches, clause) else None
        for handler in parts(node) if node.type == "try_statement" else ():
            caught, _, reaction = text_of(handler).partition(":")
            is_caught = caught.strip() == "except" or re.search(_CATCHES_FAILURES, caught)
            is_quiet = not re.search(r"\b(raise|assert|self\.assert|fail)", reaction)
            if handler.type == "except_clause" and is_caught and is_quiet:
                return field(node, "body")
        return None

    def rows(self, node: Node) -> list[Row]:
        if node.type == "for_statement" and "assert" in field_text(node, "body"):
            table = field(node, "right")
            is_listed = table is not None and table.type in ("list", "tuple")
            return [self._row(each) for each in parts(table)] if is_listed else []
        if node.type != "decorator" or "parametrize" not in text_of(node):
            return []
        arguments = parts(field(parts(node)[0], "arguments"))
        if len(arguments) < 2 or arguments[1].type not in ("list", "tuple"):
            return []
        return [self._row(each) for each in parts(arguments[1])]

    def _row(self, node: Node) -> Row:
        """A case reads the same with and without `pytest.param` around it."""
        tokens, line = self.tokens(node), line_of(node)
        links = chain_of(tokens)
        if not links or links[-1].name != "param":
            return Row(inside(tokens) or tokens if node.type == "tuple" else tokens, line)
        arguments = links[-1].arguments or ()
        values = [token for each in arguments if each[1:2] != ("=",) for token in (",", *each)]
        marks = (inside(each[2:]) or each[2:] for each in arguments if each[0] == "marks")
        found = (mark for each in marks for one in split(each) for mark in _mark(one, line))
        return Row(tuple(values[1:]), line, next(found, None))


def _statements(block: Node) -> Iterator[Node]:
    """The statements of a module or a class, and those under its `if` and `try` statements."""
    pending = parts(block)[::-1]
    while pending:
        node = pending.pop()
        if node.type in ("if_statement", "try_statement", "block") or node.type.endswith("_clause"):
            pending += parts(node)[::-1]
        else:
            yield node


def _role(name: str, decorators: str, *, is_live: bool) -> str:
    if re.match(_SETUP_NAME, name.lower()) or "autouse=True" in decorators:
        return SETUP
    is_fixture = re.search(r"@(pytest\.)?fixture\b", decorators)
    return TEST if is_live and name.startswith("test") and not is_fixture else HELPER


def _mark(tokens: Tokens, line: int) -> Iterator[Hindrance]:
    links = chain_of(tokens)
    name, arguments = links[-1] if links else Link("", None)
    first = next((each for each in arguments or () if each[1:2] != ("=",)), None)
    if name in ("xfail", "expectedFailure"):
        yield Hindrance(EXPECTED_FAILURE, line, first is None or truth_of(first) is True)
    elif name == "flaky":
        yield Hindrance(EXPECTED_FAILURE, line, is_certain=False)
    elif name.lower().startswith("skip"):
        always = name == "skip" or truth_of(first or ()) is ("unless" not in name.lower())
        yield Hindrance(SKIP, line, always)


DIALECT = Python()
