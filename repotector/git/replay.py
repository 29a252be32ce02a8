"""Whether a file's change is nothing but known edits, merged into it as git merges them."""

from __future__ import annotations

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from repotector.git.process import GitError
from repotector.git.repository import Repository, TooLargeError
from repotector.git.snapshot import Change, Entry, MissingBlobError, Snapshot, read_blob

_MOST_MERGES = 24


class _Version(NamedTuple):
    mode: str
    text: bytes


def is_made_of(repo: Repository, within: Snapshot, change: Change, edits: Sequence[Change]) -> bool:
    """Whether some of `edits`, merged in turn and with no conflict, make this change.

    `within` holds the contents that git does not have yet. The search is bounded, so with very
    many edits it can miss a way, but it never claims one that it did not carry out.
    """
    edits = _with_chains(edits)
    if change in edits:
        return True

    @cache
    def version(entry: Entry | None) -> _Version | None:
        if entry and entry.is_file:
            with suppress(MissingBlobError, TooLargeError):
                return _Version(entry.mode, read_blob(repo, within, entry.oid))
        return None

    start, goal = map(version, change)
    if start is None or goal is None:
        return False
    steps = [
        (old, new) for edit in edits if (old := version(edit.old)) and (new := version(edit.new))
    ]
    return _can_reach(repo, start, goal, steps)


def _with_chains(edits: Sequence[Change]) -> list[Change]:
    """The edits, plus one combined edit for each chain in which one starts where the last ended."""
    found = list(dict.fromkeys(edits))
    for run in found:  # It grows while it is walked.
        longer = dict.fromkeys(Change(run.old, each.new) for each in edits if each.old == run.new)
        found += [each for each in longer if each not in found]
    return [each for each in found if each.old != each.new]


def _can_reach(
    repo: Repository, start: _Version, goal: _Version, steps: list[tuple[_Version, _Version]]
) -> bool:
    """Whether merging some of `steps` into `start` gives `goal`.

    Each merge costs a process, so the steps that bring the text nearest to the goal are tried
    first.
    """
    lines = cache(lambda version: Counter([*version.text.splitlines(), version.mode]))

    def distance(state: _Version, old: _Version, new: _Version) -> int:
        surplus = lines(state) + lines(new)
        surplus.subtract(lines(goal) + lines(old))
        return sum(map(abs, surplus.values()))

    def moves(state: _Version) -> Iterator[tuple[int, _Version, _Version, _Version]]:
        return ((distance(state, *step), state, *step) for step in steps)

    seen, pending = {start}, list(moves(start))
    for _ in range(_MOST_MERGES):
        if not pending:
            break
        move = min(pending)
        pending.remove(move)
        merged = _merged(repo, *move[1:])
        if merged == goal:
            return True
        if merged and merged not in seen:
            seen.add(merged)
            pending += moves(merged)
    return False


def _merged(repo: Repository, ours: _Version, base: _Version, theirs: _Version) -> _Version | None:
    """The three-way merge of a file. None for a conflict, or a binary file that both changed."""
    mode = theirs.mode if ours.mode == base.mode else ours.mode
    if base.text in (ours.text, theirs.text):
        return _Version(mode, theirs.text if ours.text == base.text else ours.text)
    with tempfile.TemporaryDirectory(prefix="repotector-replay-") as folder:
        files = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for file, version in zip(files, (ours, base, theirs), strict=True):
            with open(file, "wb") as stream:
                stream.write(version.text)
        try:
            return _Version(mode, repo.run("merge-file", "--stdout", *files))
        except GitError:
            return None
