"""Protected files change only with a person's approval."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.gates.approvals import is_approved
from repotector.gates.finding import Finding
from repotector.gates.gate import ChangeGate, Step
from repotector.intent.intent import INTENT_PATH

NAME = "protected-paths"

_LOCAL_FIX = "undo it, or have a person approve it with `repotector accept PATH --why ...`"
_REVIEW_FIX = "undo it, or have a maintainer approve the change (`--approved`)"


def find(step: Step) -> Iterator[Finding]:
    protected, location = step.scene.intent.protected, step.scene.atlas.repo.location
    intent_change = step.changes.get(INTENT_PATH)
    is_set_up = intent_change is not None and intent_change.old is None
    is_day_one = not step.is_review and (is_set_up or step.parents[0].snapshot.commit is None)
    for path, (old, new) in step.changes.items():
        if path not in protected or (is_day_one and old is None):
            continue
        if step.is_review or not is_approved(location, path):
            deed = "added" if old is None else "deleted or moved" if new is None else "changed"
            fix = _REVIEW_FIX if step.is_review else _LOCAL_FIX
            yield Finding(
                NAME,
                "protected",
                path,
                "",
                int(new is not None),
                f"a protected path was {deed}",
                fix,
            )


GATE = ChangeGate(find)
