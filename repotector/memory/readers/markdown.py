"""A Markdown file as front matter and sections."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt

from repotector.memory.record import FormatError

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE
)
_FRONT_MATTER_LIMIT = 20_000
# Every scalar stays a string: other loaders read the ADR number 0012 as octal, and `no` as false.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Section(NamedTuple):
    level: int
    title: str
    text: str
    """Down to the next heading of any level."""
    whole: str
    """With its subsections."""


class Document(NamedTuple):
    fields: dict[str, Any]
    """The front matter, with its keys in lower case and `_` for `-`."""
    sections: list[Section]
    """The first, of level 0, is what stands above any heading."""

    def section(self, pattern: str) -> Section | None:
        """The first below the title whose whole heading matches, in any case."""
        matching = (each for each in self.sections if re.fullmatch(pattern, each.title, re.I))
        return min(matching, key=lambda each: (each.level == 1, each.level), default=None)

    def text(self, pattern: str) -> str:
        section = self.section(pattern)
        return without_comments(section.whole) if section else ""

    def under(self, parent: Section | None) -> list[Section]:
        """The sections directly inside `parent`."""
        inside: list[Section] = []
        for section in self.sections[self.sections.index(parent) + 1 :] if parent else ():
            if parent and section.level <= parent.level:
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


def split_front_matter(text: str) -> tuple[str, str]:
    found = _FRONT_MATTER.match(text)
    if found is None and text.lstrip().startswith("---\n"):
        raise FormatError("its front matter has no closing ---")
    return (found[1], text[found.end() :]) if found else ("", text)


def parse_document(text: str) -> Document:
    front_matter, body = split_front_matter(text)
    return Document(_fields(front_matter), sections_of(body))


def _fields(front_matter: str) -> dict[str, Any]:
    if len(front_matter) > _FRONT_MATTER_LIMIT:
        raise FormatError(f"its front matter is over {_FRONT_MATTER_LIMIT:,} characters")
    try:
        fields = yaml.load(front_matter, _LOADER) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 2}" if mark else ""
        cause = getattr(error, "problem", None) or "it cannot be read"
        if cause.startswith("mapping values"):
            cause = "put quotes around a value that holds a colon"
        raise FormatError(f"its front matter is not valid YAML{where}: {cause}") from None
    if not isinstance(fields, dict):
        raise FormatError("its front matter is not a list of `key: value` lines")
    return {key.lower().replace("-", "_"): value for key, value in fields.items()}


def sections_of(body: str) -> list[Section]:
    lines, tokens = body.split("\n"), _parser().parse(body)
    headings = [(0, "", 0, 0)]
    headings += [
        (int(token.tag[1]), tokens[number + 1].content, token.map[0], token.map[1])
        for number, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    sections = []
    # Backwards, so that the start of the next heading of each level is known.
    next_start = [len(lines)] * 7
    for level, title, start, end in reversed(headings):
        text, whole = (lines[end:stop] for stop in (min(next_start), min(next_start[: level + 1])))
        sections.append(Section(level, plain(title).rstrip(":"), "\n".join(text), "\n".join(whole)))
        next_start[level] = start
    return sections[::-1]


def bullets(text: str) -> list[str]:
    """The first paragraph of each item of the outermost lists."""
    tokens = _parser().parse(text)
    return [
        " ".join(line.strip() for line in tokens[number + 2].content.split("\n"))
        for number, token in enumerate(tokens[:-2])
        if token.type == "list_item_open" and token.level == 1 and tokens[number + 2].content
    ]


def code_blocks(text: str) -> list[str]:
    blocks = (token for token in _parser().parse(text) if token.type in ("fence", "code_block"))
    return [token.content for token in blocks]


def without_comments(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).strip()


def plain(text: str) -> str:
    """Without the marks of links, emphasis and escapes."""
    text = re.sub(r"!?\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])", r"\1", text)
    text = re.sub(r"\*\*|(?<!\w)__", "", text)
    text = re.sub(
        r"(?<![^\s(])([*_])(?=[\w\[`])([^*\n]{1,300}?)(?<=[^\s/])\1(?![\w/])", r"\2", text
    )
    return without_comments(re.sub(r"\\(?=[^\w\s])", "", text))
