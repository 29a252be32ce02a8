"""A register's history as a file, to move it from one store to another.

The file is JSON Lines: a header, then one row a line.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.secrets import redact_json
from repotector.base.text import count, one_line, show_path, some
from repotector.register.audit import audit_log
from repotector.register.history import COLUMNS, Adopted, History, adopt, read_history, rename_clone
from repotector.register.soundness import is_sound
from repotector.register.team import clone_id, repository_id
from repotector.workspace.exports import write_export
from repotector.workspace.register_access import connect_now
from repotector.workspace.workspace import Workspace

FORMAT = "repotector-register"
FORMAT_VERSION = 1
STREAM = "-"
_LARGEST = 500_000_000


class Exported(NamedTuple):
    file: str
    events: int
    visits: int

    def text(self) -> str:
        amounts = f"{count(self.events, 'event')} and {count(self.visits, 'visit')}"
        return f"exported: {amounts} to {show_path(self.file)}"

    def data(self) -> dict[str, Any]:
        return self._asdict()


class Imported(NamedTuple):
    new: Adopted
    offered: int

    def text(self) -> str:
        events, visits, lost_claims = self.new
        known = f"{self.offered - events:,} were here already"
        lines = [f"imported: {count(events, 'event')} ({known}) and {count(visits, 'visit')}"]
        if lost_claims:
            names = one_line(some(lost_claims, 8), 400)
            lines.append(f"warning: the claims of {names} clashed with others, and were released")
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        events, visits, lost_claims = self.new
        known = self.offered - events
        return {"events": events, "visits": visits, "outclaimed": lost_claims, "known": known}


def export_history(workspace: Workspace, given: str) -> Exported | None:
    """Writes the whole history to a file or, with STREAM, as the output."""
    connect_now(workspace)
    register, location = workspace.register, workspace.repo.location
    audit = audit_log(register.events)
    if audit.problem:
        # An import links the events afresh, which would hide it.
        raise RepotectorError(
            f"nothing was exported, because event {audit.events + 1} {audit.problem}",
            "restore the register from a backup, or run `repotector register --repair`",
        )
    history = read_history(register.backend)
    if not register.is_shared and history["visits"]:
        history = rename_clone(history, "", clone_id(location))
    rows = [
        {"table": table, **_redacted(table, row)} for table in COLUMNS for row in history[table]
    ]
    header = {"format": FORMAT, "version": FORMAT_VERSION, "repository": repository_id(location)}
    lines = ({**header, "sha256": _checksum(rows)}, *rows)
    text = "".join(json.dumps(line) + "\n" for line in lines)
    if given == STREAM:
        sys.stdout.write(text)
        return None
    write_export(workspace, given, text.encode(), f'"format": "{FORMAT}"')
    return Exported(given, len(history["events"]), len(history["visits"]))


def _redacted(table: str, row: dict[str, Any]) -> dict[str, Any]:
    """The row with secrets redacted, since claims name files whose names may hold a key.

    Events are left as they are, because they must never change.
    """
    if table == "events":
        return row
    return {name: redact_json(x) if _is_json(x) else x for name, x in row.items()}


def _is_json(value: object) -> bool:
    return isinstance(value, str) and value.startswith(('"', "[", "{"))


def import_history(workspace: Workspace, given: str) -> Imported:
    """Adds what is new in an export: all of it or, on any error, nothing."""
    location = workspace.repo.location
    if given == STREAM:
        name, source = "the input", sys.stdin.buffer.read(_LARGEST + 1)
    else:
        with open(os.path.join(workspace.folder, given), "rb") as stream:
            name, source = show_path(given), stream.read(_LARGEST + 1)
    history = parse_export(source, name, repository_id(location))
    connect_now(workspace)
    register = workspace.register
    if not register.is_shared:
        history = rename_clone(history, clone_id(location), "")
    return Imported(adopt(register, history), len(history["events"]))


def parse_export(source: bytes, name: str, repository: str) -> History:
    """The rows of a whole and unchanged export of this repository."""
    again = "make it with `repotector register --export FILE`"
    if len(source) > _LARGEST:
        raise RepotectorError(f"{name} is over {_LARGEST // 10**6} MB, so nothing was imported")
    try:
        text = source.decode(json.detect_encoding(source))
        if "\n<<<<<<< " in f"\n{text}":
            raise RepotectorError(
                f"{name} holds conflict markers, so nothing was imported",
                "import the whole file of each side, one after the other",
            )
        header, *rows = (json.loads(line) for line in text.splitlines() if line.strip())
        if header["format"] != FORMAT:
            raise ValueError
        if header["version"] > FORMAT_VERSION:
            raise RepotectorError(f"a later Repotector wrote {name}", "upgrade Repotector")
        if header["sha256"] != _checksum(rows):
            raise RepotectorError(f"{name} was edited or cut short, so nothing was imported", again)
        if header["repository"] not in (repository, ""):
            raise RepotectorError(
                f"{name} is the history of another repository", "its id is not the intent's"
            )
        return _sound_history(rows)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise RepotectorError(f"{name} is not a whole export of a register", again) from None


def _sound_history(rows: list[dict[str, Any]]) -> History:
    history = {
        table: [{key: row[key] for key in columns} for row in rows if row["table"] == table]
        for table, columns in COLUMNS.items()
    }
    if not all(is_sound(row) for table in history.values() for row in table):
        raise ValueError
    return history


def _checksum(rows: list[dict[str, Any]]) -> str:
    return hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()
