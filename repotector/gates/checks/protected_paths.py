"""Protected files change only with a person's approval."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.gates.approvals import is_approved
from repotector.gates.finding import BLOCKS, WARNS, Finding
from repotector.gates.gate import ChangeGate, Step
from repotector.git.snapshot import Entry
from repotector.intent.intent import INTENT_PATH

NAME = "protected-paths"

_LOCAL_FIX = "undo it, or have a person approve it with `repotector accept PATH --why ...`"
_REVIEW_FIX = "undo it, or have a maintainer approve the change (`--approved`)"


def find(step: Step) -> Iterator[Finding]:
    protected = step.scene.intent.protected
    location = step.scene.atlas.repo.location
    is_day_one = _is_day_one(step)
    effect = WARNS if is_day_one else BLOCKS
    fix = _REVIEW_FIX if step.is_review else _LOCAL_FIX
    for path, (old, new) in step.changes.items():
        if path not in protected or (is_day_one and old is None):
            continue
        if step.is_review or not is_approved(location, path):
            message = f"a protected path was {_what_happened(old, new)}"
            yield Finding(NAME, "protected", path, "", 1 if new else 0, message, fix, effect)


def _what_happened(old: Entry | None, new: Entry | None) -> str:
    if old is None:
        return "added"
    return "changed" if new else "deleted or moved"


def _is_day_one(step: Step) -> bool:
    """The first commit, or the one that adds the intent. Nothing was protected before it."""
    intent = step.changes.get(INTENT_PATH)
    adds_intent = intent is not None and intent.old is None
    return not step.is_review and (adds_intent or step.parents[0].snapshot.commit is None)


GATE = ChangeGate(find)
