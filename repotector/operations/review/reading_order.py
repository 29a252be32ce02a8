"""The files of a branch to read first, each with its reasons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from repotector.atlas.classify import SOURCE
from repotector.atlas.file_view import ADDED as NEW
from repotector.base.text import count, some
from repotector.operations.review.decisions import APPLIES
from repotector.operations.review.findings import GUARDED, WEAKENED, Findings
from repotector.symbols.edits import ADDED, BODY, REMOVED

_MOST_FILES, _MOST_REASONS, _MOST_ALIKE = 10, 2, 2
_VERBS = {REMOVED: "removes", BODY: "changes", ADDED: "adds"}


class Reading(NamedTuple):
    path: str
    reason: str


def reading_order(found: Findings) -> list[Reading]:
    """The gravest reason ranks a file, so that many small ones never outweigh it."""
    changed = {file.path for file in found.files}
    reasons: dict[str, dict[str, float]] = {}
    for path, weight, reason in (*_objections(found), *_risks(found), *_definitions(found)):
        if path in changed:
            reasons.setdefault(path, {}).setdefault(reason, weight)

    def gravest_first(path: str) -> list[str]:
        return sorted(reasons[path], key=reasons[path].__getitem__, reverse=True)

    ranked = sorted(reasons, key=lambda p: sorted(reasons[p].values(), reverse=True), reverse=True)
    readings = [Reading(path, "; ".join(gravest_first(path)[:_MOST_REASONS])) for path in ranked]
    # Fifty files with one and the same reason must not crowd out the rest.
    given: Counter[str] = Counter()
    turns = {}
    for each in readings:
        turns[each] = given[each.reason] // _MOST_ALIKE
        given[each.reason] += 1
    return sorted(readings, key=turns.__getitem__)[:_MOST_FILES]


def _objections(found: Findings) -> Iterator[tuple[str, float, str]]:
    prospect = found.prospect
    yield from ((each.path, 100, "weakens a check") for each in found.of_gates(WEAKENED))
    for each in prospect.gated.regressions:
        yield from ((path, 90, f"fails {each.gate}") for path in (each.path, *each.causes))
    yield from ((path, 85, "forbidden by its mission") for path in found.authorship.forbidden)
    yield from (
        (each.path, 80, "needs approval") for each in prospect.gated.holds if each.gate in GUARDED
    )
    yield from ((path, 75, f"conflicts with {found.base}") for path in prospect.conflicts)
    for collision in found.collisions:
        yield from ((p, 45, f"conflicts with {collision.target}") for p in collision.conflicts)


def _risks(found: Findings) -> Iterator[tuple[str, float, str]]:
    code = found.code
    for migration in code.migrations:
        weight = 55 if migration.change == NEW else 70
        yield migration.path, weight, f"{migration.change} migration"
    for manifest in dict.fromkeys(each.manifest for each in code.dependencies):
        names = [d.name for d in code.dependencies if (d.manifest, d.change) == (manifest, NEW)]
        yield manifest, *((50, f"adds {some(names, 2)}") if names else (12, "changes dependencies"))
    for route in code.routes[:50]:
        if route.change != "edited":
            yield route.path, 35 if route.change == NEW else 62, f"{route.change} {route.route}"
    yield from ((each.path, 40, "repeats other code") for each in code.duplicates)
    yield from ((each.path, 30, "has code that no test reaches") for each in code.untested)
    yield from ((path, 25, "outside its claims") for path in found.authorship.outside_claims)
    for decision in found.decisions:
        if decision.change == APPLIES:
            yield from ((path, 20, f"under decision {decision.id}") for path in decision.files)
        else:
            yield decision.path, 22 if decision.change == NEW else 65, f"{decision.change} decision"
    yield from ((f.path, 5, "new code") for f in found.files if (f.change, f.kind) == (NEW, SOURCE))


def _definitions(found: Findings) -> Iterator[tuple[str, float, str]]:
    """One reason for each file: its gravest definition, which comes first."""
    told = set()
    for each in found.code.definitions:
        if each.path not in told:
            told.add(each.path)
            users = len({path for path, _ in each.users})
            weight = {ADDED: 8, BODY: 10}.get(each.change, 60 if users else 28)
            reason = f"{_VERBS.get(each.change, 'changes the signature of')} {each.symbol}"
            whose = "whose class is " if each.by_imports and "." in each.symbol else ""
            used = f", {whose}used by {count(users, 'other file')}" if users else ""
            yield each.path, weight + 9 * users / (users + 5), reason + used
