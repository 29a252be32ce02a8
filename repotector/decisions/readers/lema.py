"""The decision log of lema: one JSON object a line."""

from __future__ import annotations

import json
import zlib

from repotector.base.paths import join
from repotector.base.text import one_line
from repotector.decisions import record as model
from repotector.decisions.readers.dates import iso_date
from repotector.decisions.readers.fields import Fields
from repotector.decisions.readers.statuses import status_of
from repotector.decisions.record import FormatError, Problem, Record

_MOST_LINES = 10_000


def read_lema(path: str, base: str, text: str) -> tuple[list[Record], list[Problem]]:
    """A record for the last line of each id. No person has reviewed them, so they warn at most."""
    if text.count("\n") > _MOST_LINES:
        raise FormatError(f"it has over {_MOST_LINES:,} lines")
    records: dict[str, Record] = {}
    problems = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        fields = Fields(path, base, entry if isinstance(entry, dict) else {})
        title, choice = fields.text("title"), fields.text("chosen")
        if title and choice:
            digest = zlib.crc32(f"{title}{choice}".encode(errors="replace"))
            name = one_line(fields.text("id")) or f"d_{digest:08x}"
            records[name] = Record(
                join(base, name),
                path,
                base,
                model.LEMA,
                status_of(fields.text("status")),
                title=title,
                rule=choice,
                reason=" ".join(fields.texts("rationale", "constraint")),
                consequences=fields.text("consequence"),
                choice=choice,
                enforce=model.WARN,
                rejected=fields.options(),
                keywords=fields.texts("refs"),
                supersedes=fields.texts("supersedes"),
                superseded_by=fields.texts("superseded_by"),
                date=iso_date(fields.text("ts")),
            )
        elif line.strip():
            problems.append(Problem(path, f'line {number} is not JSON with "title" and "chosen"'))
    return list(records.values()), problems
