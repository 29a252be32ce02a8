"""Against a base ref, a change may not loosen what judges it."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.gates.finding import Finding
from repotector.gates.gate import ChangeGate, JudgedChange


def find(change: JudgedChange) -> Iterator[Finding]:
    if not change.is_review:
        return
    from repotector.gates.builtin.secret_hygiene import allows_added
    from repotector.gates.policy_changes import NAME, PolicyChanges

    changes = PolicyChanges(change)
    yield from changes.of_intent()
    yield from changes.of_baseline()
    yield from changes.of_records()
    yield from changes.of_new_exemptions()
    yield from changes.of_imports_hidden_by_attributes()
    yield from (finding._replace(gate=NAME) for finding in allows_added(change))


GATE = ChangeGate(find)
