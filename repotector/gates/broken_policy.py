"""What a broken intent or baseline means for a verdict. No setting or approval turns this off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.gates.baseline import BASELINE_PATH, DamagedBaselineError
from repotector.gates.effective_intent import (
    BARE_INTENT,
    UNAVAILABLE,
    stored_intent,
    written_intent,
)
from repotector.gates.finding import BLOCKS, UNSURE, WARNS, Finding
from repotector.gates.gate import JudgedTree
from repotector.gates.policies import stored_baseline
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, entry_at
from repotector.intent import INTENT_PATH, LaterFormatError
from repotector.intent.intent import Intent

_GATE, _RULE = "policy", "unreadable"


def broken_policy(tree: JudgedTree, parents: Sequence[Snapshot]) -> Iterator[Finding]:
    """Findings for an unreadable intent or baseline.

    A change that breaks one is blocked. A change that finds it broken already gets a warning, or an
    `unknown` verdict.
    """
    repo, snapshot = tree.atlas.repo, tree.atlas.snapshot
    intent, baseline = tree.intent, tree.baseline

    def is_changed(path: str) -> bool:
        if parents[0].commit == snapshot.commit and path not in snapshot.changes:
            return False
        now = entry_at(repo, snapshot, path)
        return all(entry_at(repo, parent, path) != now for parent in parents)

    if is_changed(INTENT_PATH):
        yield from _of_changed_intent(repo, snapshot, parents[0])
    elif error := intent.stands_in_for:
        is_known = intent.source != BARE_INTENT and not isinstance(error, LaterFormatError)
        yield _finding(INTENT_PATH, error, WARNS if is_known else UNSURE)
    if is_changed(BASELINE_PATH):
        try:
            stored_baseline(repo, snapshot)
        except RepotectorError as error:
            is_damaged = isinstance(error, DamagedBaselineError)
            yield _finding(BASELINE_PATH, error, BLOCKS if is_damaged else UNSURE)
    elif baseline.stands_in_for:
        yield _finding(BASELINE_PATH, baseline.stands_in_for, UNSURE)


def is_about_broken_policy(finding: Finding) -> bool:
    return (finding.gate, finding.rule) == (_GATE, _RULE)


def _of_changed_intent(repo: Repository, snapshot: Snapshot, parent: Snapshot) -> Iterator[Finding]:
    try:
        new = written_intent(repo, snapshot)
    except RepotectorError as error:
        is_broken = not isinstance(error, (LaterFormatError, *UNAVAILABLE))
        yield _finding(INTENT_PATH, error, BLOCKS if is_broken else UNSURE)
        return
    if new and new.data["canonRules"]:
        with suppress(*UNAVAILABLE):
            yield from _of_new_patterns(stored_intent(repo, parent), new)


def _of_new_patterns(old: Intent | None, new: Intent) -> Iterator[Finding]:
    """A finding for each new canon rule whose pattern is invalid, and which so checks nothing."""
    from repotector.gates.canon_patterns import PatternError, violations

    known = [(rule["pattern"], rule["flags"]) for rule in old.data["canonRules"]] if old else []
    for rule in new.data["canonRules"]:
        if (rule["pattern"], rule["flags"]) not in known:
            try:
                violations([rule], "")
            except PatternError as error:
                yield _finding(INTENT_PATH, error, BLOCKS)._replace(subject=rule["id"])


def _finding(path: str, error: RepotectorError, effect: str) -> Finding:
    holds = "; the last readable one holds" if effect == WARNS else ""
    fix = error.hint or "mend it, or restore it from git"
    return Finding(_GATE, _RULE, path, "", 0, error.message + holds, fix, effect)
