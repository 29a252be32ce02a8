"""A Markdown file as front matter and sections."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from repotector.decisions.options.names import words_of
from repotector.decisions.readers.front_matter import split_front_matter
from repotector.decisions.record import FormatError

_MOST_LINES = 20_000
# Where bold lines stand in for headings, only these words tell a section from a part of one.
_SECTION_NAMES = (
    r"status|context.*|background|problem.*|decisions?(?: outcome| drivers)?|consequences"
    r"|(?:considered |other |rejected )?(?:options|alternatives)(?: considered)?|pros and cons.*"
    r"|links|more information|pattern|rule|rationale|reason|why|what changes|purpose|requirements"
    r"|intent|constraints|evolved context"
    r"|assumptions|set ?up|checks|judged invariants.*|failure means|tear ?down"
)
_BOLD_LINE = r"(\*\*|__)(?!(?i:action|expect)\W*$)((?:(?!\1).){1,200})\1:?"
_OPENERS = r"^(?=\\*+(?:#|```|~~~|<))|(?<=<)(?=\\*+!--)"
_ORNAMENTS = r"^(?::\w+:|[\W_])*+(?:\d+(?:\.\d+)*[.)]?\s+)?|\s*\{#[\w-]+\}$"


class Section(NamedTuple):
    level: int
    title: str
    name: str
    """The title in lower case, without emoji and numbering."""
    text: str
    """The text down to the next heading of any level."""
    whole: str
    """The text with all its subsections."""


class Document(NamedTuple):
    fields: dict[str, Any]
    """The front matter."""
    sections: list[Section]
    """The sections in order. The first, of level 0, holds what stands above any heading."""

    def section(self, pattern: str) -> Section | None:
        """The first section below the title whose whole name matches `pattern`."""
        matching = (each for each in self.sections if re.fullmatch(pattern, each.name))
        return min(matching, key=lambda each: (each.level == 1, each.level), default=None)

    def text(self, pattern: str) -> str:
        section = self.section(pattern)
        return without_comments(section.whole) if section else ""

    def under(self, parent: Section | None) -> list[Section]:
        """The sections directly inside `parent`."""
        if parent is None:
            return []
        inside: list[Section] = []
        for section in self.sections[self.sections.index(parent) + 1 :]:
            if section.level <= parent.level:
                break
            if not inside or section.level <= inside[0].level:
                inside.append(section)
        return inside

    @property
    def title(self) -> str:
        return next((section.title for section in self.sections if section.level == 1), "")

    @property
    def preamble(self) -> str:
        return without_comments("\n".join(each.text for each in self.sections if each.level < 2))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable("inline")


def parse_document(text: str) -> Document:
    """The front matter and the sections of a file. Raises FormatError."""
    fields, body = split_front_matter(text)
    lines = body.split("\n")
    if len(lines) > _MOST_LINES:
        raise FormatError(f"it has over {_MOST_LINES:,} lines")
    sections = []
    # Backwards, so that the start of the next heading of each level is known.
    next_start = [len(lines)] * 7
    for level, title, start, end in reversed([(0, "", 0, 0), *_headings(body, lines)]):
        own = lines[end : min(next_start)]
        whole = lines[end : min(next_start[: level + 1])]
        sections.append(Section(level, title, _name(title), "\n".join(own), "\n".join(whole)))
        next_start[level] = start
    return Document(fields, sections[::-1])


class _Heading(NamedTuple):
    level: int
    title: str
    start: int
    end: int


def _headings(body: str, lines: list[str]) -> list[_Heading]:
    tokens = _parser().parse(body)
    headings = [
        _Heading(int(token.tag[1]), _title(inner.content), token.map[0], token.map[1])
        for token, inner in pairwise(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    if all(heading.level != 2 for heading in headings):
        headings += _improvised_headings(tokens, lines)
    return sorted(headings, key=lambda heading: heading.start)


def _improvised_headings(tokens: list[Token], lines: list[str]) -> Iterator[_Heading]:
    """The lines that people use as headings: bold lines, and `##Status` without its space."""
    spans = (token.map for token in tokens if token.type == "paragraph_open" and token.map)
    for number in (number for start, end in spans for number in range(start, end)):
        line = lines[number].rstrip()
        if hashes := re.match(r"(#{1,6})([^\W\d].*)", line):
            yield _Heading(len(hashes[1]), _title(hashes[2]), number, number + 1)
        elif bold := re.fullmatch(_BOLD_LINE, line):
            is_section = re.fullmatch(_SECTION_NAMES, _name(bold[2]))
            level = 2 if is_section else 3 if number > 1 else 1
            yield _Heading(level, _title(bold[2]), number, number + 1)


def _title(written: str) -> str:
    return " ".join(plain(written).split()).rstrip(": ")


def _name(title: str) -> str:
    return " ".join(words_of(re.sub(_ORNAMENTS, "", title[:200])))


def bullets(text: str) -> list[str]:
    """The first paragraph of each item of the outermost lists."""
    tokens = _parser().parse(re.sub(r"(?m)^( *)[\u2022\u2013][ \t]", r"\1- ", text))
    return [
        " ".join(line.strip() for line in tokens[number + 2].content.split("\n"))
        for number, token in enumerate(tokens[:-2])
        if token.type == "list_item_open" and token.level == 1 and tokens[number + 2].content
    ]


def code_in(text: str) -> str:
    """The content of all its fenced and indented blocks."""
    blocks = (token for token in _parser().parse(text) if token.type in ("fence", "code_block"))
    return "".join(token.content for token in blocks).strip("\n")


def without_comments(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).strip()


def as_paragraph(text: str) -> str:
    """The text as one line, escaped so that it cannot open a section, a code block or a comment."""
    return re.sub(_OPENERS, r"\\", " ".join(text.split()))


def from_paragraph(text: str) -> str:
    """The text with the escapes of `as_paragraph` undone."""
    return re.sub(rf"(?:{_OPENERS})\\", "", text)


def plain(text: str) -> str:
    """`text` without comments and the marks of links, emphasis and escapes."""
    text = re.sub(r"!?\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])", r"\1", text)
    text = re.sub(r"\*\*|(?<!\w)__", "", text)
    text = re.sub(
        r"(?<![^\s(])([*_])(?=[\w\[`])([^*\n]{1,300}?)(?<=[^\s/])\1(?![\w/])", r"\2", text
    )
    return without_comments(re.sub(r"\\(?=[^\w\s])", "", text))
