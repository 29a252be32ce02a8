"""Lists the saved work that exists nowhere else, and puts it back."""

from __future__ import annotations

import os
import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.paths import is_within
from repotector.base.text import count, cut_to_fit, one_line, show_path
from repotector.rescue import copies
from repotector.rescue.copies import GONE, ID_LENGTH, PERSON, UNSURE, Copy
from repotector.rescue.losses import is_wiped, nowhere_else
from repotector.rescue.restoring import Restored, restore
from repotector.rescue.saving import follow_moved_clone
from repotector.rescue.store import Store, StoreError
from repotector.visits.briefing import ago, iso_time
from repotector.workspace.workspace import Workspace

_BUDGET = 6000


class LostWork(NamedTuple):
    copies: list[Copy]
    """The last versions of files first, then the drafts that were replaced; each newest first."""
    here: str
    shows_drafts: bool = False
    is_any_saved: bool = True
    """Whether the store has any copy of the paths that were asked about, lost or not."""

    def text(self) -> str:
        if not self.is_any_saved:
            return (
                f"Nothing to rescue: no copy was saved{' there' if self.shows_drafts else ''}.\n"
                "hint: only an agent's hooks save work, and they leave out ignored and .env files"
            )
        if not self.copies:
            there = " there" if self.shows_drafts else ""
            return f"Nothing to rescue: all that was saved{there} is on disk or in a commit."
        total = count(len(self.copies), "saved version")
        lines = [f"{total} in no commit and not on disk:", *cut_to_fit(self.lines(), _BUDGET)]
        return "\n".join([*lines, "hint: `repotector rescue ID` puts one back"])

    def lines(self) -> list[str]:
        """A line for each file, or for each of its versions if they were asked for."""
        versions = Counter((copy.worktree, copy.path) for copy in self.copies)
        lines, now = [], time.time_ns() // 1_000_000
        for copy in self.copies:
            more = versions.pop((copy.worktree, copy.path), 0) - 1
            if more < 0 and not self.shows_drafts:
                continue
            facts = [f"by {_writer(copy)}", ago(copy.saved // 1_000_000, now)]
            if copy.worktree != self.here:
                state = "" if os.path.isdir(copy.worktree) else "the deleted "
                facts.append(f"in {state}{show_path(copy.worktree)}")
            facts += [] if copy.fate == GONE else ["since rewritten"]
            facts += [f"{more:,} more with its path"] if more > 0 and not self.shows_drafts else []
            lines.append(f"  {copy.id}  {show_path(copy.path)}  {', '.join(facts)}")
        return lines

    def data(self) -> dict[str, Any]:
        return {"copies": list(map(_data, self.copies))}


class Rescued(NamedTuple):
    restored: list[Restored]
    here: str

    def text(self) -> str:
        lines = []
        for _, file, replaced in self.restored:
            kept = f" (what was there is saved as {replaced})" if replaced else ""
            lines.append(f"  {show_path(file.removeprefix(os.path.join(self.here, '')))}{kept}")
        return "\n".join([f"Put back {count(len(lines), 'file')}:", *cut_to_fit(lines, _BUDGET)])

    def data(self) -> dict[str, Any]:
        rows = [
            {**_data(copy), "file": file, "replaced": replaced or None}
            for copy, file, replaced in self.restored
        ]
        return {"copies": rows}


def rescue(
    workspace: Workspace, words: Sequence[str], to: str | None = None, *, together: bool = False
) -> LostWork | Rescued:
    """Restore the copies if `words` are their ids, and otherwise list those under these paths."""
    with closing(Store(workspace.location)) as store:
        with suppress(StoreError):  # A store that takes no writes can still be read.
            follow_moved_clone(store)
        words = [_in_full(workspace, store, word) for word in words]
    ids = [word for word in words if _is_id(workspace, word)]
    if not (ids or to or together):
        return lost_work(workspace, [workspace.relative(word) for word in words])
    if not ids or len(ids) < len(words):
        raise RepotectorError(
            "only ids of copies can be put back", "`repotector rescue PATH` lists a file's ids"
        )
    with closing(Store(workspace.location)) as store:
        wanted = [_copy(store, each) for each in ids]
        if together:
            wanted += [other for copy in wanted for other in _lost_with(workspace, store, copy)]
        folder = os.path.join(workspace.folder, to) if to else None
        once = list({copy.id: copy for copy in wanted}.values())
        return Rescued(restore(store, once, folder), workspace.root)


def lost_work(workspace: Workspace, paths: Sequence[str] = ()) -> LostWork:
    """The copies that exist nowhere else, of all worktrees: under these paths, or anywhere."""
    with closing(Store(workspace.location)) as store:
        saved = copies.select(store, "digest != ''")
        saved = [one for one in saved if any(is_within(one.path, each) for each in paths or [""])]
        lost = nowhere_else(store, workspace.repo, saved)[::-1]
    lost.sort(key=lambda copy: copy.fate != GONE)
    return LostWork(lost, workspace.root, shows_drafts=bool(paths), is_any_saved=bool(saved))


def _in_full(workspace: Workspace, store: Store, word: str) -> str:
    """The id that begins with this word, if just one does and no file has that name."""
    is_file = os.path.lexists(os.path.join(workspace.folder, word))
    if is_file or not re.fullmatch("[0-9a-f]{6,}", word):
        return word
    found = copies.select(store, "id LIKE ? AND digest != ''", f"{word}%")
    return found[0].id if len(found) == 1 else word


def _is_id(workspace: Workspace, word: str) -> bool:
    is_file = os.path.lexists(os.path.join(workspace.folder, word))
    return bool(re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", word)) and not is_file


def _copy(store: Store, copy_id: str) -> Copy:
    for copy in copies.select(store, "id = ? AND digest != ''", copy_id):
        return copy
    raise RepotectorError(f"no copy has the id {copy_id}", "`repotector rescue` lists them")


def _lost_with(workspace: Workspace, store: Store, copy: Copy) -> list[Copy]:
    """The copies that were wiped from the same worktree at the same moment."""
    condition = "worktree = ? AND ended = ? AND digest != ''"
    found = copies.select(store, condition, os.fsencode(copy.worktree), copy.ended)
    wiped = [each for each in found if is_wiped(store, workspace.repo, each)]
    return nowhere_else(store, workspace.repo, wiped)


def _writer(copy: Copy) -> str:
    agent = one_line(copy.who, 40)
    if copy.writer == PERSON:
        return "a person"
    if PERSON in copy.writers:
        return f"{agent} and a person"
    return f"{agent} or a person" if copy.writer.startswith(UNSURE) else agent


def _data(copy: Copy) -> dict[str, Any]:
    return {
        "id": copy.id,
        "path": copy.path,
        "worktree": copy.worktree,
        "saved": iso_time(copy.saved // 1_000_000),
        "who": _writer(copy),
        "visit": None if copy.writer == PERSON else copy.writer.removeprefix(UNSURE),
        "rewritten": copy.fate != GONE,
    }
