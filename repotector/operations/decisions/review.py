"""What only a person does: promote, demote, reject, retire and rewrite.

No MCP tool leads here.
"""

from __future__ import annotations

import hashlib
import os
import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import contained, read_inside, write_inside
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import decode_path, encode_path, one_line, show_path
from repotector.decisions.layout import CANDIDATE_FOLDER, CONFIRMED_FOLDER, REJECTED_FOLDER, name_of
from repotector.decisions.readers.reading import read_records
from repotector.decisions.record import CONFIRMED, CONTRACT, OKF, RETIRED, Problem, Record
from repotector.decisions.store import is_taken
from repotector.decisions.writing import with_fields
from repotector.operations.decisions.entries import within_budget
from repotector.operations.decisions.feedback import GAP_PREFIX, close_gap
from repotector.operations.decisions.lint import problems_with
from repotector.operations.decisions.view import after_change
from repotector.register.events import DECISION
from repotector.workspace.records import find_record, layout_of, open_records
from repotector.workspace.register_access import record_event
from repotector.workspace.workspace import Workspace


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
                if record.gates_edits:
                    lines.append("  An agent must read it before a first edit.")
                lines += (f"  ! {one_line(note, 250)}" for note in record.notes)
        return "\n".join(within_budget(lines))

    def data(self) -> dict[str, Any]:
        keys = ("id", "path", "status", "version")
        rows = [{key: getattr(record, key) for key in keys} for record in self.records]
        return {"action": self.action, "records": rows, "gaps": list(self.gaps)}


def promote(workspace: Workspace, references: Sequence[str]) -> Reviewed:
    """Moves each file to the confirmed folder, with its bytes unchanged."""
    records = _editable(workspace, references)
    return _finish(workspace, "promoted", _move(workspace, records, CONFIRMED_FOLDER))


def demote(workspace: Workspace, references: Sequence[str]) -> Reviewed:
    """Undoes a promotion or a rejection: each file is a candidate again, with the same bytes."""
    records = _editable(workspace, references)
    return _finish(workspace, "demoted", _move(workspace, records, CANDIDATE_FOLDER))


def reject(workspace: Workspace, references: Sequence[str]) -> Reviewed:
    """Moves each candidate aside, so that it is not suggested again. A gap's id closes that gap."""
    gaps = [each for each in references if re.fullmatch(rf"{GAP_PREFIX}\d+", each)]
    records = _editable(workspace, [each for each in references if each not in gaps])
    for record in records:
        if _subfolder(record) == CONFIRMED_FOLDER:
            raise RepotectorError(f"{record.id} is no candidate", "`decisions retire` ends it")
    for gap in gaps:
        close_gap(workspace, gap)
    moved = _move(workspace, records, REJECTED_FOLDER)
    return _finish(workspace, "rejected", moved)._replace(gaps=gaps)


def retire(workspace: Workspace, references: Sequence[str], because: str = "") -> Reviewed:
    """Ends confirmed records. Each file stays, so that what it superseded stays superseded."""
    root, records = workspace.repo.root, _editable(workspace, references)
    for record in records:
        if _subfolder(record) != CONFIRMED_FOLDER:
            raise RepotectorError(f"{record.id} is not confirmed", "`decisions reject` ends it")
    fields = {"status": "deprecated"}
    if because:
        fields["retired_because"] = scrubbed_line(because, 500)
    files = {r.path: _retired(workspace, r, fields) for r in records if r.status != RETIRED}
    for path, data in files.items():
        write_inside(root, path, data)
    return _finish(workspace, "retired", [record.path for record in records])


def file_version(data: bytes) -> str:
    """Unlike a record's own version, it also covers the words that no reader takes in."""
    return hashlib.sha256(data).hexdigest()[:12]


def rewrite(workspace: Workspace, reference: str, text: str, version: str) -> Reviewed:
    """Replace a record's text, keeping its BOM and line ends.

    `version` is the `file_version` of the text that was last seen.
    """
    (record,) = _editable(workspace, [reference])
    old = read_inside(workspace.repo.root, record.path) or b""
    if file_version(old) != version:
        raise RepotectorError(
            f"{record.id} has changed since it was opened", "read what changed, and save again"
        )
    data = _encoded(text)
    data = data.replace(b"\n", b"\r\n") if b"\r\n" in old else data
    data = BOM_UTF8 + data if old.startswith(BOM_UTF8) else data
    _write_if_sound(workspace, record.path, data, old)
    return _finish(workspace, "edited", [record.path], [record])


def restore(workspace: Workspace, former_path: str, text: str) -> Reviewed:
    """Writes a candidate under the name of a record that went while a person was editing it."""
    place = layout_of(workspace).place_of(former_path)
    if not place or place.format != OKF or ".." in former_path.split("/"):
        raise RepotectorError(f"{show_path(former_path)} is no place for a record")
    path = _moved_to(former_path, CANDIDATE_FOLDER)
    if is_taken(workspace.repo.root, path):
        raise RepotectorError(f"{show_path(path)} exists already", "rename or remove it")
    _write_if_sound(workspace, path, _encoded(text), None)
    return _finish(workspace, "restored", [path])


def _encoded(text: str) -> bytes:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").encode("utf-8", "replace")


def _write_if_sound(workspace: Workspace, path: str, data: bytes, old: bytes | None) -> None:
    """Refuses what `decisions lint` would. A fault that `old` had too is not held against it."""

    def faults(text: bytes) -> list[Problem]:
        records, problems = _read(workspace, path, text)
        return [*problems, *problems_with(workspace, path, records)]

    known = faults(old) if old else []
    if problems := [each for each in faults(data) if each not in known]:
        reasons = "; ".join(each.message for each in problems)
        raise RepotectorError(one_line(f"{name_of(path)} was not saved: {reasons}", 500))
    write_inside(workspace.repo.root, path, data)


def _editable(workspace: Workspace, references: Sequence[str]) -> list[Record]:
    known = open_records(workspace).records()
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


def _subfolder(record: Record) -> str:
    return record.path.split("/")[-2]


def _moved_to(path: str, subfolder: str) -> str:
    store, _, name = path.rsplit("/", 2)
    return f"{store}/{subfolder}/{name}"


def _move(workspace: Workspace, records: Sequence[Record], subfolder: str) -> list[str]:
    root = workspace.repo.root
    targets = {}
    for record in records:
        targets[record.path] = target = _moved_to(record.path, subfolder)
        if target != record.path and is_taken(root, target):
            raise RepotectorError(f"{show_path(target)} exists already", "rename one of the two")
        if record.status != CONFIRMED and _subfolder(record) not in (
            CANDIDATE_FOLDER,
            REJECTED_FOLDER,
        ):
            raise RepotectorError(f"{record.id} is {record.status}", "add a new record instead")
    for path, target in targets.items():
        os.makedirs(os.path.dirname(contained(root, target)), exist_ok=True)
        os.rename(os.path.join(root, path), contained(root, target))
    return list(targets.values())


def _retired(workspace: Workspace, record: Record, fields: dict[str, str]) -> bytes:
    """The record's file with `fields` set. Raises if anything else would then read differently."""
    old = read_inside(workspace.repo.root, record.path) or b""
    new = encode_path(with_fields(decode_path(old), fields))
    before, _ = _read(workspace, record.path, old)
    after, _ = _read(workspace, record.path, new)
    expected = [each._replace(status=RETIRED, version="") for each in before]
    if [each._replace(version="") for each in after] != expected:
        raise RepotectorError(
            f"the front matter of {show_path(record.path)} cannot be changed safely",
            "write `status: deprecated` into it yourself",
        )
    return new


def _read(workspace: Workspace, path: str, data: bytes) -> tuple[list[Record], list[Problem]]:
    place = layout_of(workspace).place_of(path)
    assert place
    return read_records(path, place, data)


def _finish(
    workspace: Workspace, action: str, paths: Sequence[str], replaced: Sequence[Record] = ()
) -> Reviewed:
    records = [record for record in after_change(workspace, replaced) if record.path in paths]
    for record in records:
        record_event(workspace, DECISION, {"action": action, "record": record.id})
    return Reviewed(action, records)
