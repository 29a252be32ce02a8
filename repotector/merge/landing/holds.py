"""The findings that hold a branch until a person approves it, where others refuse it."""

from __future__ import annotations

from collections.abc import Iterable

from repotector.gates.approvals import approve, is_approved
from repotector.gates.broken_policy import is_about_broken_policy
from repotector.gates.finding import Finding
from repotector.git.repository import Repository
from repotector.git.snapshot import Change, Snapshot, entry_at

POLICY = "policy"
HOLDING_GATES = ("protected-paths", POLICY, "weakened-checks")
"""The gates whose findings a person may approve. A gate joins them by its name alone."""


def is_hold(finding: Finding) -> bool:
    return finding.gate in HOLDING_GATES and not is_about_broken_policy(finding)


def unapproved(repo: Repository, holds: Iterable[Finding], base: str, merged: str) -> list[Finding]:
    """Those of a merge's holds whose content no person has approved."""
    within = Snapshot(merged)
    return [f for f in holds if not is_approved(repo, *_subject(repo, f, base, merged), within)]


def approve_holds(
    repo: Repository, holds: Iterable[Finding], base: str, merged: str, why: str
) -> None:
    """Approves the content that the merge gives to the files of these findings."""
    for finding in holds:
        approve(repo, *_subject(repo, finding, base, merged), why)


def _subject(repo: Repository, finding: Finding, base: str, merged: str) -> tuple[str, Change]:
    """What an approval of the finding is kept under.

    That is its file's change. If another file caused it, it is the finding itself, since an earlier
    approval of the file's content says nothing about it.
    """
    change = Change(*(entry_at(repo, Snapshot(each), finding.path) for each in (base, merged)))
    return finding.path if change.old != change.new else f"finding {finding.id}", change
