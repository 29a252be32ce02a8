"""Parses a file so that a syntax error costs only the part that could not be read.

Valid syntax that a grammar is known to lack is respelt. Any other error is confined to its own
declaration, which is reported as unread. No byte ever moves, so positions stay true of the source.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.facts import PARSED, PARTIAL, Facts
from repotector.languages.parsing import is_cut_short, parse

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]
Respeller = Callable[[bytes], bytes]

_DECLARATION = (
    rb"(?m)^(?:@|#\[|(?:abstract|async|class|const|declare|def|enum|export|fn|from|func|function"
    rb"|impl|import|interface|let|mod|pub|public|static|struct|trait|type|use|var)\b)"
)
_DECORATORS = (b"@", b"#[")
_LONG_QUOTES = (b"`", b'"""', b"'''")
_CLASS_BODIES = ("class_body", "interface_body")


class Reading(NamedTuple):
    source: bytes
    root: Node
    unread: tuple[Span, ...] = ()
    """The parts of the source that the tree may not show truly."""

    def unread_text(self) -> bytes:
        return b"\n".join(self.source[start:end] for start, end in self.unread)

    def noted_in(self, facts: Facts) -> Facts:
        """The facts, with what is known of the unread parts."""
        if not self.unread:
            return facts._replace(state=PARSED)
        words = re.findall(r"[\w$]+", self.unread_text().decode("utf-8", "replace"))
        lines: list[int] = []
        line, offset = 1, 0
        for edge in (edge for start, end in self.unread for edge in (start, max(start, end - 1))):
            line += self.source.count(b"\n", offset, edge)
            lines.append(line)
            offset = edge
        return facts._replace(
            state=PARTIAL,
            unread_words=tuple(sorted(set(words))),
            unread_lines=tuple(zip(lines[::2], lines[1::2], strict=True)),
        )


def read(
    source: bytes,
    grammar: str,
    respell: Respeller,
    wider_grammar: str = "",
    *,
    as_written: bool = False,
) -> Reading:
    """The best tree that can be had. `wider_grammar` is tried on what `grammar` rejects.

    `as_written`, a node that was respelt still has its text from the source.
    """
    text, root = source, parse(source, grammar)
    if is_cut_short(root, source):
        return Reading(source, root, ((0, len(source)),))
    if not root.has_error:
        return Reading(source, root)
    respelt = respell(source)
    attempts = [grammar] if respelt != source else []
    for attempt in filter(None, (*attempts, wider_grammar)):
        other = parse(respelt, attempt, source if as_written else b"")
        if not other.has_error:
            return Reading(source, other)
        if not is_cut_short(other, respelt) and _damage(other) < _damage(root):
            text, root, grammar = respelt, other, attempt
    if blanked := list(_failing_pieces(text, root, grammar)):
        rest = bytearray(text)
        for start, end in blanked:
            rest[start:end] = re.sub(rb"[^\n]", b" ", text[start:end])
        root = parse(bytes(rest), grammar)
        if is_cut_short(root, bytes(rest)):
            blanked = [(0, len(source))]
    spans = [*blanked, *_damaged(root, is_class_a_scope=grammar == "java")]
    return Reading(source, root, _merged(spans, source))


def overwriting(fillers: Mapping[bytes, bytes]) -> Respeller:
    """A respeller that writes each filler over group 1 of its pattern, and pads it with spaces."""

    def respell(source: bytes) -> bytes:
        text = bytearray(source)
        for pattern, filler in fillers.items():
            for match in re.finditer(pattern, source):
                start, end = match.span(1)
                text[start:end] = filler + re.sub(b".", b" ", match[1][len(filler) :])
        return bytes(text)

    return respell


def _damage(root: Node) -> int:
    return sum(end - start for start, end in _damaged(root, is_class_a_scope=True))


def _damaged(parent: Node, is_class_a_scope: bool = False) -> Iterator[Span]:
    """The declarations that hold an error, or with `is_class_a_scope`, the members that do."""
    if parent.is_error:
        yield parent.byte_range
        return
    children = parent.children
    for node, following in zip(children, [*children[1:], None], strict=False):
        if not node.has_error:
            continue
        faulty = [child for child in node.children if child.has_error]
        if node.is_error:
            # It may have taken the first words of what follows, or turned code into a string.
            has_quote = any(child.type in ("`", '"', "string_start") for child in node.children)
            yield node.start_byte, (parent if has_quote else following or node).end_byte
        elif is_class_a_scope and len(faulty) == 1 and faulty[0].type in _CLASS_BODIES:
            yield from _damaged(faulty[0])
        else:
            yield (parent if node.is_missing else node).byte_range


def _failing_pieces(text: bytes, root: Node, grammar: str) -> Iterator[Span]:
    """Where an error swallowed several declarations, those that also fail when parsed alone."""
    for start, end in _merged(list(_damaged(root)), text):
        edges = _declaration_starts(text, root, start, end)
        if len(edges) > 1:
            pieces = pairwise((*edges, end))
            yield from ((a, b) for a, b in pieces if parse(text[a:b] + b"\n", grammar).has_error)


def _declaration_starts(text: bytes, root: Node, start: int, end: int) -> list[int]:
    """The unindented lines that open a declaration, but for those in a string or a comment."""
    starts, previous = [start], start
    open_quotes: set[bytes] = set()
    for match in re.compile(_DECLARATION).finditer(text, start + 1, end):
        here = match.start()
        open_quotes ^= {quote for quote in _LONG_QUOTES if text.count(quote, previous, here) % 2}
        leaf = root.descendant_for_byte_range(here, here + 1)
        is_text = open_quotes or (leaf and ("string" in leaf.type or "comment" in leaf.type))
        if not is_text and not text.startswith(_DECORATORS, previous):
            starts.append(here)
        previous = here
    return starts


def _merged(spans: list[Span], text: bytes) -> tuple[Span, ...]:
    """The spans in order, each widened to the start of its line, and joined where they overlap."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        reached = merged[-1][1] if merged else 0
        start = text.rfind(b"\n", max(reached - 1, 0), start) + 1
        if merged and start < reached:
            merged[-1] = merged[-1][0], max(reached, end)
        else:
            merged.append((start, end))
    return tuple(merged)
