"""Finds the comment that describes a definition or a file, in any comment syntax."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages import prose
from repotector.languages.nodes import last_line_of, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MARKERS = re.compile(
    r"^[ \t]*(?:/\*+!?|//[/!]?|\*+(?!/)|#+|--+ ?[|^]?|\{- ?\|?|@(?:module)?doc\s+(?:~[sS])?\"+)"
    r"|(?:\*+/|-\}|\"\"\")[ \t]*$|</?(?:summary|p)>|[@\\]brief\b",
    re.MULTILINE,
)
_INLINE_TAG = re.compile(r"\{@\w+\s+#?([^}]*)\}|<see\w* \w+=\"([^\"]*)\" ?/>")
_TAG_OR_DIRECTIVE = re.compile(
    r"^\s*(?:@\w|<(?:param|typeparam|returns|remarks|inheritdoc)|go:\w|\+build|nolint"
    r"|frozen_string_literal|typed:|:nodoc:).*",
    re.MULTILINE,
)
_LICENCE = re.compile(r"copyright|licen[sc]e|SPDX-|\(c\)|\AThis file is part of", re.IGNORECASE)


class DocComments:
    def __init__(self, source: bytes, comments: list[Node], annotations: list[Node]) -> None:
        def starts_line(node: Node) -> bool:
            column = node.start_point[1]
            return column < 200 and not source[node.start_byte - column : node.start_byte].strip()

        self._comments = {last_line_of(node): node for node in comments if starts_line(node)}
        self._annotations = {last_line_of(node): line_of(node) for node in annotations}

    def above(self, line: int) -> str:
        return prose.first_sentence(_plain(self._block(self._past_annotations(line - 1))))

    def header(self, first_definition: int) -> str:
        """The first of the opening comments that is neither a licence nor a definition's own."""
        limit = self._past_annotations(first_definition - 1)
        starts = {line_of(node) for node in self._comments.values()}
        ends = sorted(end for end in self._comments if end < limit and end + 1 not in starts)
        for end in ends[:3]:
            text = _plain(self._block(end))
            purpose = prose.header_purpose(text)
            if purpose[:1].isalnum() and not _LICENCE.search(purpose):
                return purpose
        return ""

    def _past_annotations(self, line: int) -> int:
        while line in self._annotations:
            line = self._annotations[line] - 1
        return line

    def _block(self, last_line: int) -> str:
        texts: list[str] = []
        while node := self._comments.get(last_line):
            texts.append(text_of(node).rstrip())
            last_line = line_of(node) - 1
        return "\n".join(reversed(texts))


def _plain(comment: str) -> str:
    if not comment:
        return ""
    text = _TAG_OR_DIRECTIVE.sub("", _MARKERS.sub("", comment[:1500]))
    text = _INLINE_TAG.sub(lambda tag: tag[1] or tag[2] or "", text)
    return "\n".join(map(str.strip, text.splitlines()))
