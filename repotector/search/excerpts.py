"""The text that a hit's reference stands for."""

from __future__ import annotations

import re
from itertools import takewhile

from repotector.atlas.atlas import Atlas
from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.paths import is_env_file
from repotector.base.secrets import redact_file
from repotector.base.text import one_line, shorten, show_path, visible
from repotector.languages.facts import Definition
from repotector.search.content import MARKDOWN
from repotector.search.hits import Excerpt, Hit
from repotector.search.indexing import content_scan
from repotector.search.sections import Section, lines_of

_LINES_WITHOUT_A_DEFINITION = 40
_LONGEST_LINE = 2000


def sections(atlas: Atlas, path: str) -> list[Section]:
    file = atlas.file(path)
    if file is None or file.language != MARKDOWN:
        return []
    _, passages = atlas.scan(content_scan(), {path: MARKDOWN})[path]
    return [Section(*passage[:4]) for passage in passages]


def section_hit(path: str, section: Section) -> Hit:
    return Hit("section", path, section.line, section.trail, anchor=section.anchor)


def symbol_hit(path: str, found: Definition) -> Hit:
    return Hit(found.kind, path, found.line, found.name, found.signature, found.purpose)


def excerpt(atlas: Atlas, reference: str) -> Excerpt | None:
    """The text at a reference such as `path#anchor` or `path:line`.

    None if it names no known file.
    """
    parts = re.fullmatch(r"(?s)(?:\./)?(.+)(?:#(.+)|:([0-9]{1,9}))", reference)
    file = atlas.file(parts[1]) if parts else None
    text = atlas.text(file.path) if file else None
    if parts is None or file is None or text is None:
        return None
    path, anchor, line = parts.groups()
    if not file.language or is_env_file(path):
        refusal = f"{show_path(path)} is of a kind that is not read, and may hold credentials"
        raise RepotectorError(refusal, "open the file itself")
    hit, end = _at_anchor(atlas, path, anchor) if anchor else _at_line(atlas, path, int(line))
    lines = lines_of(redact_file(path, text).rstrip())[hit.line - 1 : end]
    if not lines:
        raise RepotectorError(f"{show_path(path)} has no line {hit.line}")
    return Excerpt(hit, [shorten(visible(line), _LONGEST_LINE) for line in lines])


def _at_anchor(atlas: Atlas, path: str, anchor: str) -> tuple[Hit, int]:
    known = {section.anchor: section for section in sections(atlas, path)}
    if section := known.get(anchor.lower()):
        later = (each for each in known.values() if each.line > section.line)
        inside = takewhile(lambda each: each.trail.startswith(f"{section.trail} > "), later)
        return section_hit(path, section), max(each.end_line for each in (section, *inside))
    missing = f'{show_path(path)} has no section "{one_line(anchor)}"'
    raise RepotectorError(missing, did_you_mean(anchor, known))


def _at_line(atlas: Atlas, path: str, line: int) -> tuple[Hit, int]:
    """The innermost definition or section around the line."""
    facts = atlas.facts(path)
    around = [
        *((symbol_hit(path, each), each.end_line) for each in (facts.definitions if facts else ())),
        *((section_hit(path, each), each.end_line) for each in sections(atlas, path)),
    ]
    around = [(hit, end) for hit, end in around if hit.line <= line <= end]
    plain = Hit("file", path, max(line, 1)), line + _LINES_WITHOUT_A_DEFINITION - 1
    return max(around, key=lambda pair: (pair[0].line, pair[1]), default=plain)
