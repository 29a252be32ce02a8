"""Metatron's `context.md`."""

from __future__ import annotations

import re
import zlib

from repotector.base.paths import join
from repotector.base.text import one_line
from repotector.decisions import record as model
from repotector.decisions.readers.dates import iso_date
from repotector.decisions.readers.markdown import Document, bullets
from repotector.decisions.record import Record


def read_context(path: str, base: str, document: Document) -> list[Record]:
    """A convention for each constraint and each dated observation. They only inform."""
    observed = document.text("evolved context")
    statements = [
        *filter(None, [document.text("intent")]),
        *bullets(document.text("constraints")),
        *(bullets(observed) or re.findall(r"(?m)^\[[^\]\n]*\d{4}.+", observed)),
    ]
    records = []
    for statement in statements:
        dated = re.match(r"\[([\w ,./-]{8,20})(?<=\d)\](?!\()\s*", statement)
        rule = statement[dated.end() :] if dated else statement
        name = join(base, f"context-{zlib.crc32(rule.encode()):08x}")
        record = Record(name, path, base, model.CONTEXT, model.CONFIRMED, model.CONVENTION)
        date = iso_date(dated[1]) if dated else ""
        records.append(record._replace(title=one_line(rule, 80), rule=rule, date=date))
    return records
