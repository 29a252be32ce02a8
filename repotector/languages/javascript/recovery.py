"""Gets the most out of a file that the grammar rejects, which much valid modern code is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.facts import Import
from repotector.languages.parsing import parse
from repotector.languages.stumbles import Reading, overwriting, read

if TYPE_CHECKING:
    from tree_sitter import Node

# Valid syntax that the grammar lacks, and what overwrites group 1 to hide it.
_RESPELLINGS = {
    rb"\bexport\s+(type)\s*\*": b"",
    rb"\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)": b"",
    rb"""\bfrom\s*['"][^'"\n]+['"][ \t]*((?:with|assert)\s*\{[^{}]*\})""": b"",
    rb"\b(export) import\s+[\w$]+\s*=\s*require\b": b"",
    rb"[<,]\s*((?:in\s+)?out|in)\s+(?=[A-Z]\w*\s*(?:[,>=]|extends\b))": b"",
    rb"[{,]\s*(type)\s*(?=[,}])": b"____",
    rb"\w(&)(?=[\w.]+[= <])": b"_",  # A bare ampersand in JSX.
    rb"\w<(<[A-Z][^<>()]{0,200}>)\(": b"",
    rb"(\\)0": b"_",
    # A generic call signature after a member with no semicolon becomes a method.
    rb"[\w>\])}/'](?<!=>)\n++[ \t]*([ \t])<(?=[A-Z\n]|const )": b"_",
    rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+[\w$]+\s+of\b": b"const",
    rb"(?m)(?:^|[{;)]|static|override|abstract|public|private|protected|readonly)"
    rb"[ \t]*\b(accessor) [#\w$\[]": b"",
    # The type arguments of a tagged template.
    rb"[\w)](<(?:=>|[^<>`]|<(?:=>|[^<>`]|<[^<>`]{0,200}+>){0,500}+>){1,2000}+>)`": b"",
    # After a line with no semicolon, a name that starts with `in` is taken for the operator.
    rb"""[\w>\])}'"](?<!=>)(?:[ \t]*+//.{0,200}+)?\n(?:[ \t]*(?://.*|/\*.*|\*.*)?\n){0,50}+"""
    rb"[ \t]*([ \t])in(?:stanceof)?(?:[_$\d][\w$]*)?\??(?::| =)": b";",
    # Keywords that are also plain names.
    rb"\b(?:abstrac|accesso)([tr])\??:": b"_",
    rb"[\[,]\s*(?:symbol|object|string|number|boolean|any)(\??:)(?=[^][{}()\n]{1,200}\])": b"|",
    rb"\?\.(<[^<>()\n]{1,200}>)\(": b"",
    rb"(?m)^[ \t]+(global) \{": b"",
    rb"\s(&)\s(?=[^<>{}=;|()]{0,200}</)": b"_",
    # An import type becomes the plain name `i`, at which `loads` still finds it.
    rb"""\bi(mport\s*\(\s*['"][^'"\n]+['"]\s*(?:,\s*\{[^()]{0,200}\}\s*)?\))""": b"",
}
_LINK = (
    rb"(?m)^[ \t]*(?:import\s*|(?:import|export)\b[\w$\s,*]{0,200}?(?:\{[^{}]{0,20000}\}\s*)?"
    rb"""from\s*)(['"])[^'"\n]+\1"""
)
_NOT_CODE = ("comment", "string_fragment", "template_string", "jsx_text")


def read_script(source: bytes, grammar: str, *, as_written: bool = False) -> Reading:
    """Parse a script as well as possible.

    JavaScript that fails is tried with the TSX grammar, which reads most of Flow.
    """
    wider_grammar = "tsx" if grammar == "javascript" else ""
    return read(source, grammar, overwriting(_RESPELLINGS), wider_grammar, as_written=as_written)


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
