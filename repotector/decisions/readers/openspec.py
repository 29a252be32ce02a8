"""The specs and changes of openspec."""

from __future__ import annotations

import re

from repotector.base.paths import folder_of, join
from repotector.decisions import record as model
from repotector.decisions.readers.alternatives import rejected_options
from repotector.decisions.readers.markdown import Document, plain
from repotector.decisions.record import Record


def read_openspec(path: str, base: str, document: Document) -> list[Record]:
    """The record in an openspec file.

    A spec or an archived change is confirmed, and a change under way is a candidate.
    """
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
