"""Against a base ref, a change may not loosen what judges it."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.gates.finding import Finding
from repotector.gates.gate import ChangeGate, JudgedChange


def find(change: JudgedChange) -> Iterator[Finding]:
    if not change.is_review:
        return
    from repotector.gates.builtin.secret_hygiene import allows_added
    from repotector.gates.review import NAME, Review

    review = Review(change)
    yield from review.of_intent()
    yield from review.of_baseline()
    yield from review.of_records()
    yield from review.of_new_exemptions()
    yield from review.of_imports_hidden_by_attributes()
    yield from (finding._replace(gate=NAME) for finding in allows_added(change))


GATE = ChangeGate(find)
