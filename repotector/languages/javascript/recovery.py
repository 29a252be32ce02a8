"""Gets the most out of a file that the grammar rejects, which much valid modern code is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.facts import Import
from repotector.languages.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

# Valid syntax that the grammar lacks, and the byte that overwrites group 1 to hide it. Nothing
# moves, so positions in the tree stay true of the source.
_RESPELLINGS = {
    rb"\bexport\s+(type)\s*\*": b" ",
    rb"\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)": b" ",
    rb"""\bfrom\s*['"][^'"\n]+['"][ \t]*((?:with|assert)\s*\{[^{}]*\})""": b" ",
    rb"\b(export) import\s+[\w$]+\s*=\s*require\b": b" ",
    rb"[<,]\s*((?:in\s+)?out|in)\s+(?=[A-Z]\w*\s*(?:[,>=]|extends\b))": b" ",
    rb"[{,]\s*(type)\s*(?=[,}])": b"_",
    rb"\w(&)(?=[\w.]+[= <])": b"_",  # A bare ampersand in JSX.
    rb"\w<(<[A-Z][^<>()]{0,200}>)\(": b" ",
    rb"(\\)0": b"_",
    # A generic call signature after a member with no semicolon becomes a method.
    rb"[\w>\])}/'](?<!=>)\n++[ \t]*([ \t])<(?=[A-Z\n]|const )": b"_",
    # An import type becomes the plain name `i`, at which `loads` still finds it.
    rb"""\bi(mport\s*\(\s*['"][^'"\n]+['"]\s*(?:,\s*\{[^()]{0,200}\}\s*)?\))""": b" ",
}
_LINK = (
    rb"(?m)^[ \t]*(?:import\s*|(?:import|export)\b[\w$\s,*]{0,200}?(?:\{[^{}]{0,20000}\}\s*)?"
    rb"""from\s*)(['"])[^'"\n]+\1"""
)
_NOT_CODE = ("comment", "string_fragment", "template_string", "jsx_text")


def reparse(source: bytes, first: Node, grammar: str) -> Node:
    """A tree without errors if a respelling gives one, or else the tree that was given."""
    respelt = respell(source)
    # The TSX grammar reads most of Flow.
    attempt = "tsx" if grammar == "javascript" else grammar
    if respelt == source and attempt == grammar:
        return first
    root = parse(respelt, attempt)
    return first if root.has_error else root


def respell(source: bytes) -> bytes:
    respelt = bytearray(source)
    for pattern, filler in _RESPELLINGS.items():
        for match in re.finditer(pattern, source):
            respelt[match.start(1) : match.end(1)] = re.sub(b".", filler, match[1])
    return bytes(respelt)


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
