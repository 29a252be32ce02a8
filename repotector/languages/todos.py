"""Comments that say that something is left to do."""

from __future__ import annotations

import re

from repotector.base.text import decode, normalised
from repotector.languages.parsing import parse
from repotector.languages.prose import first_sentence
from repotector.languages.registry import language_for_extension

# The word opens its comment or its line, so that talk about a TODO is none.
_NOTE = rb"(?m)(?:#|//|/\*|--|^[ \t]*\*?)[ \t*/!@]{0,8}(?P<note>(?:TODO|FIXME|HACK|XXX)\b.{0,300})"
_WORD = rb"TODO|FIXME|HACK|XXX"
_MARKUP = ("vue", "svelte", "astro")
_MOST = 50


def todos_in(data: bytes | None, extension: str) -> list[tuple[int, str]]:
    """The line and the text of each TODO comment in a blob."""
    source = normalised(data or b"")
    notes = list(re.finditer(_NOTE, source))[:_MOST] if re.search(_WORD, source) else []
    grammar = language_for_extension(extension).grammar
    if notes and grammar and grammar not in _MARKUP:
        root = parse(source, grammar)
        starts = (each.start("note") for each in notes)
        places = (root.descendant_for_byte_range(start, start + 1) for start in starts)
        kept = zip(notes, places, strict=True)
        notes = [note for note, place in kept if place and "comment" in place.type]
    return [(source.count(b"\n", 0, note.start("note")) + 1, _words(note)) for note in notes]


def _words(note: re.Match[bytes]) -> str:
    return first_sentence(re.sub(r"(\*/|-->).*", "", decode(note["note"])))
