"""Finds signs that the code has moved on from a record.

A stale record is labelled, and still enforced.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence

from repotector.base.text import decode, show_path
from repotector.decisions.evidence import lost_evidence, text_on_disk
from repotector.decisions.record import Record
from repotector.decisions.scope import is_file_reference, is_glob, required_texts, scope_rules
from repotector.git.file_history import last_commits
from repotector.git.repository import Repository, TooLargeError
from repotector.intent.globs import Globs

_MOST_LOST = 0.5
_FEWEST_LINES = 5

AllPaths = Callable[[], Sequence[str]]


def stale_reasons(
    repo: Repository, records: Sequence[Record], all_paths: AllPaths
) -> dict[str, list[str]]:
    """Why each stale record is stale, by its id."""
    own = [record for record in records if record.is_live and not record.branch]
    written_at = last_commits(repo, [record.path for record in own if _files(repo.root, record)])
    reasons = {
        record.id: [
            *dead_paths(repo.root, record, all_paths),
            *lost_evidence(repo.root, record),
            *_rewritten(repo, record, written_at.get(record.path)),
        ]
        for record in own
    }
    return {record: found for record, found in reasons.items() if found}


def _named(record: Record) -> list[str]:
    paths = (*record.scope, *filter(is_file_reference, record.sources))
    return [path for path in dict.fromkeys(paths) if path[0] != "!"]


def _files(root: str, record: Record) -> list[str]:
    return [path for path in _named(record) if os.path.isfile(os.path.join(root, path))]


def dead_paths(root: str, record: Record, all_paths: AllPaths) -> Iterator[str]:
    """A sentence for each path or glob of the record that matches nothing."""
    for path in _named(record):
        if is_glob(path):
            matcher = Globs(scope_rules([path]))
            likely = (
                each for text in required_texts([path]) for each in all_paths() if text in each
            )
            if not any(each in matcher for each in likely):
                yield f"no file matches {show_path(path)}"
        elif not os.path.lexists(os.path.join(root, path)):
            yield f"{show_path(path)} is missing"


def _rewritten(repo: Repository, record: Record, commit: str | None) -> Iterator[str]:
    """A sentence for each of the record's files that was mostly rewritten since the record's
    last commit. Reviewing the record and committing a change to it so makes it fresh again."""
    if not commit:
        return
    former = {new: old for old, new in record.moved}
    for path in _files(repo.root, record):
        old_path = former.get(path, path)
        try:
            then = repo.read_blob(f"{commit}:{old_path}") if old_path.isprintable() else None
        except TooLargeError:
            continue
        before, now = _lines(decode(then or b"")), _lines(text_on_disk(repo.root, path) or "")
        lost = len(before - now) / len(before) if len(before) >= _FEWEST_LINES else 0
        if lost > _MOST_LOST:
            yield f"{lost:.0%} of {show_path(path)} has changed"


def _lines(text: str) -> set[str]:
    return {"".join(line.split()) for line in text.splitlines()} - {""}
