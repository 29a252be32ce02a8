"""The sections of a Markdown file, each with the paths, symbols and routes that it names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from repotector.base.text import decode, normalised
from repotector.dna.clause import PATHS, ROUTES, SYMBOLS, TOO_LARGE, Claim, safe_text
from repotector.languages.prose import first_sentence
from repotector.languages.surface.routing import VERBS
from repotector.search.sections import sections_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LINKS = "links"
REQUIREMENT = r"(?i)\brequirement ?:"

_ROUTE = rf"\b({'|'.join(VERBS)}) +(/[\w/{{}}<>:\[\].-]*(?<![.:]))"
_PATH = r"(?:\./)?([\w@+][\w.@+\[\]()-]*(?:/[\w.@+\[\]()-]+)*(?:/|\.[A-Za-z]\w*))(?:[:#][\w-]+)?"
_SYMBOL = r"([A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*)(\([^()]*\))?"
_COMPOUND = r"[a-z0-9]_[a-z]|[a-z0-9][A-Z][a-z]|\.\w+\."
# What is said to be gone, forbidden or only an example is no promise.
_NO_PROMISE = (
    r"(?i)\b(e\.g\.|for (example|instance)|such as|like `|removed|renamed|deprecated|formerly"
    r"|previously|no longer|used to|instead of|never|(do|must|shall|should) not|don't|your)(?!\w)"
)
_MOST_CLAIMS = 40


class Passage(NamedTuple):
    trail: str
    """The headings above it, and its own."""
    anchor: str
    line: int
    opening: str
    claims: list[Claim]
    """What the section names. A symbol keeps its `()`, and a link's target has the kind LINKS."""


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")


def passages_in(data: bytes | None, variant: str) -> list[tuple[object, ...]] | str:
    """Each requirement with its scenarios, and each other section that names something."""
    if data is None:
        return TOO_LARGE
    text = decode(normalised(data)).replace("\N{NO-BREAK SPACE}", " ")
    lines = text.split("\n")
    passages: list[Passage] = []
    for section in sections_of(text):
        body = "\n".join(lines[section.line - 1 : section.end_line])
        is_requirement = re.search(REQUIREMENT, section.trail) is not None
        if not is_requirement and not re.search(r"`|\]\(", body):
            continue
        opening, claims = _read(body, is_requirement)
        above = passages[-1].trail if passages else ""
        if re.search(REQUIREMENT, above) and section.trail.startswith(f"{above} > "):
            passages[-1].claims.extend(claims)
        elif claims or is_requirement:
            trail = safe_text(section.trail)
            passages.append(Passage(trail, section.anchor, section.line, opening, claims))
    return [
        tuple(each._replace(claims=list(dict.fromkeys(each.claims))[:_MOST_CLAIMS]))
        for each in passages
    ]


def _read(body: str, is_requirement: bool) -> tuple[str, list[Claim]]:
    """The section's first sentence, and what it names."""
    opening = ""
    claims: list[Claim] = []
    for before, token in pairwise(_parser().parse(body)):
        if token.type == "inline":
            if not opening and before.type == "paragraph_open":
                opening = first_sentence(_plain_text(token))
            claims += _claims_in(token, is_requirement)
    return opening, [(kind, name) for kind, name in claims if safe_text(name) == name]


def _claims_in(inline: Token, is_requirement: bool) -> Iterator[Claim]:
    children = inline.children or []
    sentences = re.split(r"(?<=[.!?])\s+(?=[A-Z])", inline.content)
    caveats = " ".join(each for each in sentences if re.search(_NO_PROMISE, each))
    not_promised = set(caveats.split("`")[1:-1])
    for child in children:
        if child.type == "code_inline" and child.content not in not_promised:
            yield from _named(child.content)
    for child in children:
        if child.type == "link_open":
            target = unquote(str(child.attrGet("href")).partition("#")[0])
            if re.fullmatch(r"[\w.][\w./@ -]*", target):
                yield LINKS, target
    if is_requirement and not caveats:
        for method, path in re.findall(_ROUTE, _plain_text(inline)):
            yield ROUTES, f"{method} {path}"


def _plain_text(inline: Token) -> str:
    children = inline.children or []
    return "".join(" " if child.type == "softbreak" else child.content for child in children)


def _named(span: str) -> Iterator[Claim]:
    if len(span) > 200:
        return
    if route := re.fullmatch(rf"{_ROUTE}(?:\?\S*)?", span):
        yield ROUTES, f"{route[1]} {route[2]}"
        return
    if path := re.fullmatch(_PATH, span):
        yield PATHS, path[1]
    symbol = re.fullmatch(_SYMBOL, span)
    if symbol and (symbol[2] or re.search(_COMPOUND, span) or re.match(r"[A-Z][a-z]\w*\.", span)):
        yield SYMBOLS, symbol[1].replace("::", ".") + ("()" if symbol[2] else "")
