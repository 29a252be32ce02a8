"""A Markdown document as sections, one a heading."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Section(NamedTuple):
    anchor: str
    """As GitHub makes it. Empty for the text above the first heading."""
    trail: str
    """The headings above it, and its own."""
    line: int
    end_line: int


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt().disable(["inline", "text_join"])


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def sections_of(text: str) -> list[Section]:
    lines = lines_of(text)
    # Front matter would read as a heading underlined with dashes.
    skipped = lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
    tokens = _parser().parse("\n" * skipped + "\n".join(lines[skipped:]))
    starts = [("", "", 1)]
    above: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open" and opening.map:
            title = re.sub(
                r"\]\([^)]*\)|<[^<>]*>|\{#[^{}]*\}|[`*\[]", "", content.content[:300]
            ).strip()
            above = {tag: above[tag] for tag in above if tag < opening.tag} | {opening.tag: title}
            slug = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            anchor = f"{slug}-{taken[slug]}" if taken[slug] else slug
            taken[slug] += 1
            starts.append((anchor, " > ".join(above.values()), opening.map[0] + 1))
    ends = [line - 1 for _, _, line in starts[1:]] + [len(lines)]
    sections = [Section(*start, end) for start, end in zip(starts, ends, strict=True)]
    return [each for each in sections if "".join(lines[each.line - 1 : each.end_line]).strip()]
