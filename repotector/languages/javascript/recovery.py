"""Gets the most out of a file that the grammar rejects, which much valid modern code is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.facts import Import
from repotector.languages.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

# Valid syntax that the grammar lacks. Group 1 is blanked; nothing moves, so positions stay true.
_UNKNOWN_SYNTAX = (
    rb"\bexport\s+(type)\s*\*",
    rb"\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)",
    rb"""\bfrom\s*['"][^'"\n]+['"][ \t]*((?:with|assert)\s*\{[^{}]*\})""",
    rb"\b(export)\s+import\s+[\w$]+\s*=\s*require\b",
    rb"[<,]\s*((?:in\s+)?out|in)\s+[A-Z]\w*\s*(?:[,>=]|extends\b)",
)
# An import type becomes the plain name `i`, where `loads` still finds it.
_IMPORT_TYPE = rb"""\bi(mport\s*\(\s*['"][^'"\n]+['"]\s*(?:,\s*\{[^()]{0,200}\}\s*)?\))"""
_LINK = (
    rb"(?m)^[ \t]*(?:import\s*|(?:import|export)\b[\w$\s,*]{0,200}?(?:\{[^{}]{0,20000}\}\s*)?"
    rb"""from\s*)(['"])[^'"\n]+\1"""
)
_NOT_CODE = ("comment", "string_fragment", "template_string", "jsx_text")


def reparse(source: bytes, first: Node, grammar: str) -> Node:
    """A tree without errors if a respelling gives one, or else the tree that was given."""
    respelt = source
    for pattern in (*_UNKNOWN_SYNTAX, _IMPORT_TYPE):
        respelt = re.sub(pattern, _blank_group, respelt)
    # The TSX grammar reads most of Flow.
    attempt = "tsx" if grammar == "javascript" else grammar
    if respelt == source and attempt == grammar:
        return first
    root = parse(respelt, attempt)
    return first if root.has_error else root


def _blank_group(match: re.Match[bytes]) -> bytes:
    start, end = (position - match.start() for position in match.span(1))
    return match[0][:start] + re.sub(rb"[^\n]", b" ", match[1]) + match[0][end:]


def lost_statements(
    source: bytes, root: Node, known: list[Import]
) -> Iterator[tuple[Node, int, bytes]]:
    """Import statements that an error swallowed, each parsed alone, with its line and its text."""
    lines = {each.line for each in known}
    line, offset = 1, 0
    for match in re.finditer(_LINK, source):
        line += source.count(b"\n", offset, match.start())
        offset = match.start()
        leaf = root.descendant_for_byte_range(offset, offset + 1)
        if line not in lines and not (leaf and leaf.type in _NOT_CODE):
            yield parse(match[0], "typescript").children[0], line, match[0]
