"""Protected files change only with a person's approval."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.gates.finding import BLOCKS, WARNS, Finding
from repotector.gates.gate import ChangeGate, JudgedChange
from repotector.git.snapshot import Entry
from repotector.intent import INTENT_PATH

NAME = "protected-paths"

_LOCAL_FIX = "undo it, or have a person approve it with `repotector accept PATH --why ...`"
REVIEW_FIX = "undo it, or have a maintainer approve the change (`--approved`)"


def find(change: JudgedChange) -> Iterator[Finding]:
    protected, is_day_one = change.tree.intent.protected, _is_day_one(change)
    paths = [path for path in change.changes if path in protected]
    if is_day_one:
        paths = [path for path in paths if change.changes[path].old]
    if paths and not change.is_review:
        paths = _not_allowed_here(change, paths)
    effect = WARNS if is_day_one else BLOCKS
    fix = REVIEW_FIX if change.is_review else _LOCAL_FIX
    for path in paths:
        old, new = change.changes[path]
        message = f"a protected path was {_what_happened(old, new)}"
        yield Finding(NAME, "protected", path, "", 1 if new else 0, message, fix, effect)


def _not_allowed_here(change: JudgedChange, paths: list[str]) -> list[str]:
    from repotector.gates.protection import LocalRules

    atlas = change.tree.atlas
    rules = LocalRules(atlas.repo, change.tree.intent)
    return [path for path in paths if not rules.allow(path, change.changes[path], atlas.snapshot)]


def _what_happened(old: Entry | None, new: Entry | None) -> str:
    if old is None:
        return "added"
    return "changed" if new else "deleted or moved"


def _is_day_one(change: JudgedChange) -> bool:
    """Whether this is the first commit or the one that adds the intent, before which nothing was
    protected."""
    intent = change.changes.get(INTENT_PATH)
    adds_intent = intent is not None and intent.old is None
    return not change.is_review and (adds_intent or change.parents[0].snapshot.commit is None)


GATE = ChangeGate(find)
