"""Before and after an edit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from repotector.decisions.evidence import text_on_disk
from repotector.guard import claims, edit_checks, hubs, records
from repotector.guard.agent import Worktree, Worktrees
from repotector.guard.event import VISIT, Edit, Notice, Replacement
from repotector.guard.hook_call import Review

_MOST_FILES = 1000
_MOST_STEPS = 200
_LONGEST_RESULT = 4_000_000


class Draft:
    """A file as it is, and as an edit would leave it."""

    def __init__(self, path: str, edit: Edit, source: tuple[Worktree, str]) -> None:
        """`source` is the file that holds the old text: another one, if the edit is a move."""
        self.path = path
        self.deletes = edit.deletes
        self.is_whole = True
        """False if the edit did not fit the file. The texts are then its old and new pieces."""
        self._edit = edit
        self._source = source

    @property
    def before(self) -> str:
        return self._texts[0]

    @property
    def after(self) -> str:
        return self._texts[1]

    @property
    def added(self) -> str:
        """The lines that the file does not have yet."""
        if not self.before:
            return self.after
        old_lines = set(self.before.split("\n"))
        return "\n".join(line for line in self.after.split("\n") if line not in old_lines)

    @cached_property
    def _texts(self) -> tuple[str, str]:
        edit = self._edit
        worktree, path = self._source
        before = _with_lf(text_on_disk(worktree.root, path) or "")
        if edit.deletes or edit.content is not None:
            return before, _with_lf(edit.content or "")
        steps = [
            (_with_lf(old), _with_lf(new), everywhere) for old, new, everywhere in edit.replacements
        ]
        if (after := _applied(steps, before)) is not None:
            return before, after
        self.is_whole = False
        return "\n".join(old for old, _, _ in steps), "\n".join(new for _, new, _ in steps)


def _with_lf(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _applied(steps: list[Replacement], text: str) -> str | None:
    """None if a step does not fit, or if the work would be out of all proportion."""
    if len(steps) > _MOST_STEPS:
        return None
    for old, new, everywhere in steps:
        times = text.count(old) if everywhere and old else 1
        if old not in text or len(text) + times * len(new) > _LONGEST_RESULT:
            return None
        text = text.replace(old, new, times) if old else text + new
    return text


def handle(review: Review) -> None:
    """Check each file of the edit and claim it, or afterwards note what was written."""
    if len(review.event.edits) > _MOST_FILES and review.home:
        review.give_up(review.home, f"the edit has over {_MOST_FILES:,} files")
    for worktree, drafts in _drafts(review.worktrees).items():
        paths = [draft.path for draft in drafts if not draft.path.startswith(".git/")]
        if review.event.is_done:
            review.run(_record_edit, worktree, paths)
            continue
        for check in edit_checks.CHECKS:
            for draft in drafts:
                review.run(check, worktree, draft)
        review.run(records.of_edits, worktree, drafts)
        review.run(claims.holders, worktree, paths)
        if not review.is_refused:
            review.run(_claim, worktree, paths)


def _drafts(worktrees: Worktrees) -> dict[Worktree, list[Draft]]:
    drafts: dict[Worktree, list[Draft]] = {}
    for edit in worktrees.event.edits[:_MOST_FILES]:
        found = worktrees.of_file(edit.file, follows_link=not edit.deletes)
        if found is None:
            continue
        worktree, path = found
        if path:
            source = worktrees.of_file(edit.source) if edit.source else None
            drafts.setdefault(worktree, []).append(Draft(path, edit, source or found))
    return drafts


def _claim(worktree: Worktree, paths: list[str]) -> Iterator[Notice]:
    worktree.register.claims.touch(worktree.visit, paths)
    yield from hubs.dependents(worktree, paths)


def _record_edit(worktree: Worktree, paths: list[str]) -> Iterator[Notice]:
    """The edit was made. If it had been refused, a person has overruled that."""
    from repotector.guard.authorship import note_contents

    visit = worktree.visit
    with worktree.register.transaction:
        worktree.register.claims.touch(visit, paths)
        note_contents(worktree, visit, paths)
        for path in paths:
            if edit_checks.asked_about(path) in worktree.marks(VISIT):
                worktree.mark(edit_checks.ALLOWED, path)
    yield from records.manifest_reminder(paths)
