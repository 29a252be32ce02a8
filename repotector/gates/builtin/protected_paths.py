"""Protected files change only with a person's approval."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.gates.finding import BLOCKS, WARNS, Finding
from repotector.gates.gate import ChangeGate, Step
from repotector.git.snapshot import Entry
from repotector.intent import INTENT_PATH

NAME = "protected-paths"

_LOCAL_FIX = "undo it, or have a person approve it with `repotector accept PATH --why ...`"
_REVIEW_FIX = "undo it, or have a maintainer approve the change (`--approved`)"


def find(step: Step) -> Iterator[Finding]:
    protected, is_day_one = step.scene.intent.protected, _is_day_one(step)
    paths = [path for path in step.changes if path in protected]
    if is_day_one:
        paths = [path for path in paths if step.changes[path].old]
    if paths and not step.is_review:
        paths = _not_allowed_here(step, paths)
    effect = WARNS if is_day_one else BLOCKS
    fix = _REVIEW_FIX if step.is_review else _LOCAL_FIX
    for path in paths:
        old, new = step.changes[path]
        message = f"a protected path was {_what_happened(old, new)}"
        yield Finding(NAME, "protected", path, "", 1 if new else 0, message, fix, effect)


def _not_allowed_here(step: Step, paths: list[str]) -> list[str]:
    from repotector.gates.protection import LocalRules

    atlas = step.scene.atlas
    rules = LocalRules(atlas.repo, step.scene.intent)
    return [path for path in paths if not rules.allow(path, step.changes[path], atlas.snapshot)]


def _what_happened(old: Entry | None, new: Entry | None) -> str:
    if old is None:
        return "added"
    return "changed" if new else "deleted or moved"


def _is_day_one(step: Step) -> bool:
    """Whether this is the first commit or the one that adds the intent, before which nothing was
    protected."""
    intent = step.changes.get(INTENT_PATH)
    adds_intent = intent is not None and intent.old is None
    return not step.is_review and (adds_intent or step.parents[0].snapshot.commit is None)


GATE = ChangeGate(find)
