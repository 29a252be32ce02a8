"""Finds the blocking records that a change deletes or weakens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from repotector.base.text import one_line, some
from repotector.decisions.index import ClosedOption, Index
from repotector.decisions.layout import bases_of
from repotector.decisions.options.names import key_of
from repotector.decisions.record import ASK, BLOCK, CONFIRMED, ENFORCEMENTS, Record
from repotector.decisions.scope import is_glob
from repotector.decisions.stored import stored_index, stored_layout
from repotector.git.renames import find_renames
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, entries_in
from repotector.intent.intent import Intent


class Weakened(NamedTuple):
    path: str
    id: str
    how: str
    """The words that follow the id in a message, such as "is deleted"."""


def weakened_records(
    repo: Repository,
    before: Snapshot,
    after: Snapshot,
    changed_paths: Collection[str],
    old_intent: Intent,
    new_intent: Intent,
) -> list[Weakened]:
    """Each blocking record of `before` that has less force in `after`, and how."""
    old_layout = stored_layout(repo, before, old_intent)
    new_layout = stored_layout(repo, after, new_intent)
    touched = [p for p in changed_paths if old_layout.place_of(p) or new_layout.place_of(p)]
    if old_layout == new_layout and not touched:
        return []
    old = stored_index(repo, before, old_layout, bases_of(touched))
    new = stored_index(repo, after, new_layout, bases_of(touched))
    was_closed, is_closed = _closed(old), _closed(new)
    now = {each.id: each for each in sorted(new.records(), key=lambda r: r.status == CONFIRMED)}
    found: list[Weakened] = []
    for record in old.records():
        blocks_options = record.on_reopening in (ASK, BLOCK) and was_closed[record.id]
        if record.status != CONFIRMED or not (record.gates_edits or blocks_options):
            continue
        successor = now.get(record.id)
        losses = list(_losses(record, successor))
        if successor and not losses:
            if lost := _uncovered(repo, before, after, record, successor):
                losses.append(f"no longer covers {some(lost)}")
            if lost := sorted(_opened(was_closed, is_closed, record.id)):
                losses.append(f"no longer closes {one_line(some(lost))}")
        found += (Weakened(record.path, record.id, how) for how in losses)
    return found


_Closed = dict[str, dict[str, tuple[str, ClosedOption]]]
"""For each record's id and each key: the name that it closes, with the closed option."""


def _closed(index: Index) -> _Closed:
    closed: _Closed = defaultdict(dict)
    for closed_option, record in index.rulings():
        for name in closed_option.names:
            closed[record.id][key_of(name)] = name, closed_option
    return closed


def _opened(before: _Closed, after: _Closed, record: str) -> Iterator[str]:
    for key, (name, old) in before[record].items():
        _, new = after[record].get(key, (name, None))
        if new is None or set(new.reopened_in) - set(old.reopened_in):
            yield name


def _losses(old: Record, new: Record | None) -> Iterator[str]:
    strength = ENFORCEMENTS.index
    if new is None:
        yield "is deleted, unreadable, or outside the folders that are read"
    elif new.status != CONFIRMED:
        yield f"is no longer confirmed but {new.status}"
    elif old.gates_edits and strength(new.on_edit) < strength(old.on_edit):
        yield "no longer stops a first edit"
    elif strength(new.on_reopening) < strength(old.on_reopening):
        yield f"is lowered from {old.on_reopening} to {new.on_reopening}"
    elif old.gates_reads and not new.gates_reads:
        yield "no longer gates reads"
    elif overruled := sorted(set(new.overruled_in) - set(old.overruled_in)):
        yield f"is overruled in {some(overruled)}"
    elif old.gates_edits and " ".join(old.rule.split()) not in " ".join(new.rule.split()):
        yield "has its rule reworded"


def _uncovered(
    repo: Repository, before: Snapshot, after: Snapshot, old: Record, new: Record
) -> list[str]:
    """The paths that left the record's scope, except files that are gone or that it followed to
    a new name."""
    if not new.scope:
        return list(old.scope) if old.gates_edits else []
    if not old.scope:
        return ["the whole repository"]
    excluded = [each[1:] for each in new.scope if each[0] == "!" and each not in old.scope]
    dropped = [each for each in old.scope if each[0] != "!" and each not in new.scope]
    globs = [each for each in dropped if is_glob(each)]
    files = entries_in(repo, before, [each for each in dropped if not is_glob(each)])
    moves = {old: new for new, old in find_renames(repo, before, after).items()} if files else {}
    remaining = entries_in(repo, after, [moves.get(path, path) for path in files])
    return excluded + [path for path in (*globs, *remaining) if not new.applies_to(path)]
