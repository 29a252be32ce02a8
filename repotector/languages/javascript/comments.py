"""Reads what a file or a declaration is for out of the comments above it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages import prose
from repotector.languages.nodes import end_line_of, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MARKERS = re.compile(r"(?m)\A/\*[*!]*|\*+/\Z|^[ \t]*(?:///?|\*+(?!/))")
_FILE_TAG = re.compile(r"@(?:file(?:overview)?|overview|description|summary|packageDocumentation)")
_BLOCK_TAG = re.compile(r"(?m)^[ \t]*@[a-z]")
_TYPE_TAG = rb"@(?:typedef|callback)((?:[^@*]|\*(?!/)|(?<=['\"])@)*+)"
_DIRECTIVES = ("'use ", '"use ')
_TOOL_NOTE = re.compile(
    r"/[/*]+\s*(?:eslint|prettier-|biome-|oxlint|tslint|istanbul |[cv]8 |@ts-|#|globals? |<ref)"
)


def documented(parent: Node) -> Iterator[tuple[Node, int, list[Node]]]:
    """Each child with its first line, decorators included, and the comments just above it."""
    comments: list[Node] = []
    start = previous_end = 0
    for node in parent.named_children:
        line = line_of(node)
        if comments and not start and end_line_of(comments[-1]) < line - 1:
            comments = []
        if node.type == "decorator":
            start = start or line
        elif node.type != "comment":
            yield node, start or line, comments
            comments, start, previous_end = [], 0, end_line_of(node)
        elif line > previous_end:
            comments.append(node)


def purpose_of(comments: list[Node]) -> str:
    texts = [text for text in map(text_of, comments) if not _TOOL_NOTE.match(text)]
    if not texts:
        return ""
    blocks = [text for text in texts if text.startswith("/*")]
    text = _MARKERS.sub("", (blocks[-1] if blocks else "\n".join(texts))[:1000])
    return prose.header_purpose(_BLOCK_TAG.split(_FILE_TAG.sub("", text), maxsplit=1)[0])


def jsdoc_types(source: bytes) -> list[str]:
    """The types that comments define, which a module exports. It may name a few words too many."""
    tags = re.findall(_TYPE_TAG, source) if b"/**" in source else ()
    return [name.decode() for tag in tags for name in re.findall(rb"(?:^|\})[\s*]*([\w$]+)", tag)]


def file_purpose(root: Node) -> str:
    """The first opening comment that is no licence and no note to a tool."""
    group: list[Node] = []
    for node in root.children:
        if group and not (_is_line_comment(node) and line_of(node) == end_line_of(group[-1]) + 1):
            if purpose := purpose_of(group):
                return purpose
            group = []
        if node.type == "comment":
            group.append(node)
        elif node.type != "hash_bang_line" and not text_of(node).startswith(_DIRECTIVES):
            return ""
    return purpose_of(group)


def _is_line_comment(node: Node) -> bool:
    return node.type == "comment" and text_of(node).startswith("//")
