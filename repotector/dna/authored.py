"""Clauses that people wrote: in a `.psx` mirror, or in the intent."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.files import read_inside
from repotector.base.text import one_line, visible
from repotector.dna.clause import CLAIM_KINDS, INTENT, PSX, Claim, Clause, safe_text, stable_id
from repotector.intent import INTENT_PATH
from repotector.intent.intent import Intent

_MIRRORS = (".psx/dna/head.json", ".psx/dna.json")
_LISTS = {
    "clauses": "feature",
    "requirements": "feature",
    "boundedContexts": "boundary",
    "bounded_contexts": "boundary",
}
_TEXTS = ("text", "statement", "description", "title", "name")
_SIZE_LIMIT = 5_000_000
_LONGEST_NAME = 1000


def read_mirror(root: str) -> tuple[str, bytes] | None:
    """The path and content of the `.psx` mirror. From disk, as git often ignores it."""
    found = ((path, read_inside(root, path)) for path in _MIRRORS)
    return next(((path, data) for path, data in found if data is not None), None)


def authored_clauses(mirror: tuple[str, bytes] | None, intent: Intent) -> list[Clause] | None:
    """The mirror's clauses, or else the intent's. None where nobody wrote any."""
    if mirror is None:
        return _clauses(intent.data["clauses"], "feature", INTENT, INTENT_PATH) or None
    path, data = mirror
    if len(data) > _SIZE_LIMIT:
        raise _unreadable(path, f"it is over {_SIZE_LIMIT:,} bytes")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _unreadable(path, str(error)) from None
    if not isinstance(document, dict):
        raise _unreadable(path, "it is not a JSON object")
    for key, kind in _LISTS.items():
        if document.get(key):
            return _clauses(document[key], kind, PSX, path)
    purposes = [document[key] for key in ("intent", "domain", "description") if document.get(key)]
    return _clauses(purposes[:1], "invariant", PSX, path)


def _clauses(items: Any, kind: str, origin: str, path: str) -> list[Clause]:
    if not isinstance(items, list):
        raise _unreadable(path, "its clauses are not a list")
    clauses = []
    for number, item in enumerate(items, 1):
        written = item if isinstance(item, dict) else {"text": item}
        text = next((written[key] for key in _TEXTS if written.get(key)), written.get("id"))
        if not isinstance(text, str):
            raise _unreadable(path, f'clause {number} has no "text"')
        claims = list(dict.fromkeys(_claims(written.get("claims") or {}, path, number)))
        name = one_line(str(written.get("id") or stable_id("DNA", text)), 80)
        own_kind = one_line(str(written.get("kind") or kind), 40)
        clauses.append(Clause(name, own_kind, safe_text(text), claims, origin, path))
    for name, uses in Counter(clause.id for clause in clauses).items():
        if uses > 1:
            raise _unreadable(path, f'{uses} clauses have the id "{name}"')
    return clauses


def _claims(written: Any, path: str, number: int) -> Iterator[Claim]:
    if not isinstance(written, dict):
        raise _unreadable(path, f'the "claims" of clause {number} are not an object')
    for kind, given in written.items():
        if kind not in CLAIM_KINDS:
            # A mirror is another tool's, and may claim what we cannot check.
            if path == INTENT_PATH:
                hint = did_you_mean(kind, CLAIM_KINDS, f"use {', '.join(CLAIM_KINDS)}")
                raise RepotectorError(f'{path}: clause {number} claims "{one_line(kind)}"', hint)
            continue
        if not given:
            continue
        for name in given if isinstance(given, list) else [given]:
            if isinstance(name, dict) and "path" in name:
                name = f"{name.get('method', '')} {name['path']}"
            if not isinstance(name, str) or not name.strip():
                raise _unreadable(path, f'the "{kind}" of clause {number} are not all names')
            if len(name) > _LONGEST_NAME:
                raise _unreadable(
                    path, f"clause {number} claims a name of {len(name):,} characters"
                )
            yield kind, visible(name).strip()


def _unreadable(path: str, cause: str) -> RepotectorError:
    return RepotectorError(f"the clauses in {path} cannot be read: {cause}", "mend that file")
