"""Metatron's `context.md`, openspec's specs and changes, and lema's log."""

from __future__ import annotations

import json
import re
import zlib

from repotector.base.text import one_line
from repotector.languages.source_tree import folder_of, join
from repotector.memory import record as model
from repotector.memory.readers.alternatives import rejected_options
from repotector.memory.readers.fields import Fields
from repotector.memory.readers.markdown import Document, bullets, plain
from repotector.memory.record import Problem, Record

_LEMA_STATUSES = {"proposed": model.CANDIDATE, "superseded": model.SUPERSEDED}


def read_context(path: str, base: str, document: Document) -> list[Record]:
    """Each constraint and each dated observation is a convention that informs."""
    observed = document.text("evolved context")
    statements = [
        *filter(None, [document.text("intent")]),
        *bullets(document.text("constraints")),
        *(bullets(observed) or re.findall(r"(?m)^\[\d{4}-.+", observed)),
    ]
    records = []
    for statement in statements:
        dated = re.match(r"\[(\d{4}-\d\d-\d\d)\]\s*", statement)
        rule = statement[dated.end() :] if dated else statement
        name = join(base, f"context-{zlib.crc32(rule.encode()):08x}")
        record = Record(name, path, base, model.CONTEXT, model.CONFIRMED, model.CONVENTION)
        date = dated[1] if dated else ""
        records.append(record._replace(title=one_line(rule, 80), rule=rule, date=date))
    return records


def read_openspec(path: str, base: str, document: Document) -> list[Record]:
    area, _, name = folder_of(path).removeprefix(join(base, "openspec/")).partition("/")
    is_spec = path.lower().endswith("/spec.md")
    # A change holds copies of the specs that it would alter.
    if is_spec != (area == "specs"):
        return []
    is_done = is_spec or name.startswith("archive/")
    name = name.removeprefix("archive/")
    rule = plain(document.text("requirements" if is_spec else "what changes|decisions?|approach"))
    date = re.match(r"\d{4}-\d\d-\d\d", name)
    record = Record(
        join(base, f"openspec/{area[:-1]}/{name}"),
        path,
        base,
        model.OPENSPEC,
        model.CONFIRMED if is_done else model.CANDIDATE,
        title=document.title or name,
        rule=rule or plain(document.preamble) or document.title or name,
        reason=plain(document.text("purpose|why|context")),
        consequences=plain(document.text("impact|risks.*")),
        choice=document.title or name,
        enforce=model.WARN,
        rejected=tuple(rejected_options(document, "")),
        date=date[0] if date else "",
    )
    return [record]


def read_lema(path: str, base: str, text: str) -> tuple[list[Record], list[Problem]]:
    """The last line of an id wins. No person has reviewed these, so they warn at most."""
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
            name = (
                fields.text("id")
                or f"d_{zlib.crc32(f'{title}{choice}'.encode(errors='replace')):08x}"
            )
            records[name] = Record(
                join(base, name),
                path,
                base,
                model.LEMA,
                _LEMA_STATUSES.get(fields.text("status"), model.CONFIRMED),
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
                date=fields.text("ts")[:10],
            )
        elif line.strip():
            problems.append(Problem(path, f'line {number} is not JSON with "title" and "chosen"'))
    return list(records.values()), problems
