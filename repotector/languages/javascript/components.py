"""Finds the scripts in a Vue, Svelte or Astro component."""

from __future__ import annotations

import re

from repotector.base.text import decode
from repotector.languages.facts import Import

FORMATS = ("vue", "svelte", "astro")

_FRONT_MATTER = rb"(?s)\s*---(.*?)\n[ \t]*---"
# Each branch may end with the file, so that an unclosed one is not searched again and again.
_BLOCK = (
    rb"(?s)<!--.*?(?:-->|\Z)|<(?P<tag>script|style)(?=[\s>])"
    rb"""(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^>])*+)"""
    rb"(?:(?<=/)>|>(?P<body>.*?)(?:</(?P=tag)|\Z)|\Z)"
)
_ATTRIBUTE = r"""\s(lang|src|type)\s*=\s*["']?([^"'\s]*)"""
_SCRIPT_TYPES = ("module", "text/javascript", "application/javascript", "text/typescript", "ts")
_GRAMMARS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}


def scripts_of(source: bytes, component_format: str) -> tuple[bytes, str, list[Import]]:
    """The scripts alone, each on its own lines; their grammar; and the files named by `src`."""
    is_astro = component_format == "astro"
    grammar = "typescript" if is_astro else "javascript"
    front = re.match(_FRONT_MATTER, source) if is_astro else None
    spans = [front.span(1)] if front else []
    linked, line, counted = [], 1, 0
    for block in re.compile(_BLOCK).finditer(source, front.end() if front else 0):
        line += source.count(b"\n", counted, block.start())
        counted = block.start()
        attributes = dict(re.findall(_ATTRIBUTE, decode(block["attributes"] or b"")))
        if attributes.get("src", "").startswith((".", "@", "~")):
            linked.append(Import(attributes["src"], line))
        is_script = block["tag"] == b"script" and attributes.get("type", "module") in _SCRIPT_TYPES
        if is_script and block["body"]:
            spans.append(block.span("body"))
            grammar = _GRAMMARS.get(attributes.get("lang", ""), grammar)
    return _only(source, spans), grammar, linked


def _only(source: bytes, spans: list[tuple[int, int]]) -> bytes:
    pieces, offset = [], 0
    for start, end in spans:
        gap = b"\n" * source.count(b"\n", offset, start)
        if not gap and offset:
            gap = b";"  # Two scripts on one line.
        pieces.append(gap + source[start:end])
        offset = end
    return b"".join(pieces)
