"""What only a person does: promote, reject, retire and rewrite. No MCP tool leads here."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import contained, read_inside, write_inside
from repotector.base.text import decode_path, encode_path, one_line, show_path
from repotector.memory.layout import CANDIDATE_FOLDER, CONFIRMED_FOLDER, REJECTED_FOLDER
from repotector.memory.readers.reading import read_records
from repotector.memory.record import CONFIRMED, CONTRACT, OKF, RETIRED, Record
from repotector.memory.writing import as_yaml
from repotector.operations.decisions.feedback import GAP_PREFIX, close_gap
from repotector.operations.decisions.library import find_record, layout_of, open_library
from repotector.operations.decisions.view import after_change
from repotector.operations.visiting.register_access import record_event
from repotector.operations.visiting.scrubbing import scrubbed_line
from repotector.operations.workspace import Workspace
from repotector.register.events import DECISION


class Reviewed(NamedTuple):
    action: str
    records: list[Record]
    gaps: Sequence[str] = ()

    def text(self) -> str:
        lines = [f"closed: {gap}" for gap in self.gaps]
        for record in self.records:
            lines.append(f"{self.action}: {one_line(record.id)}, in {show_path(record.path)}")
            if record.status == CONFIRMED:
                lines += (f"  It supersedes {one_line(old)}." for old in record.supersedes)
                lines += ["  An agent must read it before a first edit."] * record.gates_edits
                lines += (f"  ! {one_line(note, 250)}" for note in record.notes)
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        rows = [{"id": r.id, "path": r.path, "status": r.status} for r in self.records]
        return {"action": self.action, "records": rows, "gaps": list(self.gaps)}


def promote(workspace: Workspace, references: Sequence[str]) -> Reviewed:
    records = _editable(workspace, references)
    return _finish(workspace, "promoted", _move(workspace, records, CONFIRMED_FOLDER))


def reject(workspace: Workspace, references: Sequence[str]) -> Reviewed:
    """The file is kept, so that the same thing is not suggested again. A gap's id closes it."""
    gaps = [each for each in references if re.fullmatch(rf"{GAP_PREFIX}\d+", each)]
    records = _editable(workspace, [each for each in references if each not in gaps])
    for record in records:
        if _shelf(record) == CONFIRMED_FOLDER:
            raise RepotectorError(f"{record.id} is no candidate", "`decisions retire` ends it")
    for gap in gaps:
        close_gap(workspace, gap)
    moved = _move(workspace, records, REJECTED_FOLDER)
    return _finish(workspace, "rejected", moved)._replace(gaps=gaps)


def retire(workspace: Workspace, references: Sequence[str], because: str = "") -> Reviewed:
    """The file stays where it is, so that what it superseded stays superseded."""
    root, records = workspace.repo.root, _editable(workspace, references)
    for record in records:
        if _shelf(record) != CONFIRMED_FOLDER:
            raise RepotectorError(f"{record.id} is not confirmed", "`decisions reject` ends it")
    fields = {"status": "deprecated"} | (
        {"retired_because": scrubbed_line(because, 500)} if because else {}
    )
    for record in (each for each in records if each.status != RETIRED):
        text = decode_path(read_inside(root, record.path) or b"")
        write_inside(root, record.path, encode_path(_with_fields(text, fields)))
    return _finish(workspace, "retired", [record.path for record in records])


def rewrite(workspace: Workspace, reference: str, text: str, version: str) -> Reviewed:
    """Replace a record's file. `version` is the one that the person was looking at."""
    (record,) = _editable(workspace, [reference])
    if record.version != version:
        raise RepotectorError(f"{record.id} has changed since it was opened", "open it again")
    place, data = layout_of(workspace).place_of(record.path), text.encode("utf-8", "replace")
    assert place
    if problems := read_records(record.path, place, data)[1]:
        raise RepotectorError(one_line(f"{record.id} was not saved: {problems[0].message}"))
    write_inside(workspace.repo.root, record.path, data)
    return _finish(workspace, "edited", [record.path], [record])


def _editable(workspace: Workspace, references: Sequence[str]) -> list[Record]:
    known = open_library(workspace).records()
    records = list(dict.fromkeys(find_record(known, each) for each in references))
    for record in records:
        if record.branch:
            raise RepotectorError(
                f"{one_line(record.id)} is on branch {one_line(record.branch)}", "merge it first"
            )
        if record.format != OKF or record.kind == CONTRACT:
            raise RepotectorError(
                f"{one_line(record.id)} is read in place from {show_path(record.path)}",
                "edit that file, or supersede it with `repotector decisions add --supersedes`",
            )
    return records


def _shelf(record: Record) -> str:
    return record.path.split("/")[-2]


def _move(workspace: Workspace, records: Sequence[Record], shelf: str) -> list[str]:
    root, targets = workspace.repo.root, {}
    for record in records:
        store, _, name = record.path.rsplit("/", 2)
        targets[record.path] = target = f"{store}/{shelf}/{name}"
        if target != record.path and os.path.lexists(contained(root, target)):
            raise RepotectorError(f"{show_path(target)} exists already", "rename one of the two")
        if record.status != CONFIRMED and _shelf(record) not in (CANDIDATE_FOLDER, REJECTED_FOLDER):
            raise RepotectorError(f"{record.id} is {record.status}", "add a new record instead")
    for path, target in targets.items():
        os.makedirs(os.path.dirname(contained(root, target)), exist_ok=True)
        os.rename(os.path.join(root, path), contained(root, target))
    return list(targets.values())


def _with_fields(text: str, fields: dict[str, str]) -> str:
    """Every other byte stays as it was."""
    newline = "\r\n" if "\r\n" in text else "\n"
    added = as_yaml(fields).replace("\n", newline)
    found = re.match(r"(?s)(\ufeff?\s*---[ \t]*\r?\n)((?:.*?\n)??)(?=---|\.\.\.)", text)
    if found is None:
        return f"---{newline}{added}---{newline}{text.removeprefix(chr(0xFEFF))}"
    kept = re.sub(rf"(?im)^(?:{'|'.join(fields)})[ \t]*:.*\n", "", found[2])
    return found[1] + kept + added + text[found.end() :]


def _finish(
    workspace: Workspace, action: str, paths: Sequence[str], replaced: Sequence[Record] = ()
) -> Reviewed:
    records = [record for record in after_change(workspace, replaced) if record.path in paths]
    for record in records:
        record_event(workspace, DECISION, {"action": action, "record": record.id})
    return Reviewed(action, records)
