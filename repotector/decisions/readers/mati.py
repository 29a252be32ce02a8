"""The gotchas, decisions and notes in mati's JSON export."""

from __future__ import annotations

import json
from datetime import UTC, datetime
from typing import Any

from repotector.decisions import record as model
from repotector.decisions.readers.fields import Fields
from repotector.decisions.record import FormatError, Problem, Record

_KINDS = {"gotcha": model.GOTCHA, "decision": model.DECISION, "dev_note": model.CONVENTION}


def read_mati(name: str, data: bytes) -> tuple[list[Record], list[Problem]]:
    """The records of an export, each with its key in mati as its id."""
    try:
        written = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"it is not JSON: {error}") from None
    entries = written.get("records") if isinstance(written, dict) else written
    if not isinstance(entries, list):
        raise FormatError("it is not a list of records")
    records, problems = [], []
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("key"), str):
            problems.append(Problem(name, f'entry {number} has no "key"'))
        elif _kind(entry["key"]) and str(entry.get("lifecycle") or "active").lower() == "active":
            payload = entry["payload"] if isinstance(entry.get("payload"), dict) else {}
            values = entry | {key: value for key, value in payload.items() if value is not None}
            fields = Fields(f"{name} ({entry['key']})", "", values)
            record = _record(entry["key"], values, fields)
            if record.rule:
                records.append(record)
                problems += fields.problems
            else:
                problems.append(Problem(name, f"entry {number} is empty"))
    return records, problems


def _kind(key: str) -> str:
    return _KINDS.get(key.partition(":")[0], "")


def _date(seconds: object) -> str:
    if not isinstance(seconds, int) or not 0 < seconds < 2**34:
        return ""
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def _record(key: str, values: dict[str, Any], fields: Fields) -> Record:
    source = fields.text("source")
    # mati confirms what it mines from history by itself, and here only a person does that.
    is_confirmed = values.get("confirmed", source == "developer_manual") is True
    return Record(
        key,
        "",
        status=model.CONFIRMED if is_confirmed and source != "static_analysis" else model.CANDIDATE,
        kind=_kind(key),
        rule=fields.text("rule") or fields.text("summary") or fields.text("value"),
        reason=fields.text("reason", "rationale"),
        scope=tuple(filter(None, map(fields.located, fields.texts("affected_files")))),
        severity=fields.choice(
            "severity" if "severity" in values else "priority", model.SEVERITIES, "normal"
        ),
        on_read=not {"crown-jewel", "sandbox-deny-read"}.isdisjoint(fields.texts("tags")),
        sources=fields.texts("ref_url"),
        keywords=fields.texts("tags"),
        date=_date(values.get("created_at")),
    )
