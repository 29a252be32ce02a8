"""The verdicts that a handshake, a mission and a departure report, each in one line."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import one_line
from repotector.register.events import CHECK, VERIFICATION
from repotector.register.visits import Visit
from repotector.visits.attribution import Delta, before_visit
from repotector.visits.evidence import Judgement, Verified
from repotector.workspace.register_access import has_worktree
from repotector.workspace.workspace import Workspace

_MOST_REGRESSIONS = 10
_MOST_WEAKENED = 100


def gates_judgement(workspace: Workspace, *, with_debt: bool = True) -> Judgement:
    """The gates' verdict on the worktree, or why there is none. It does not fail.

    Without debt, it does not count old findings or skipped files either.
    """
    from repotector.operations.gates.report import each_gate_first
    from repotector.operations.gates.uncommitted import judge_worktree

    def run() -> Judgement:
        report = judge_worktree(workspace)
        if not with_debt:
            report = report._replace(verdict=report.verdict._replace(debt=[], skipped=[]))
        headline = "; ".join(filter(None, (report.headline(), report.policy_fault)))
        named = each_gate_first(report.verdict.regressions, _MOST_REGRESSIONS)
        return Judgement(
            report.verdict.outcome, headline, [_in_brief(each.data()) for each in named]
        )

    return _or_unknown(run)


def _in_brief(finding: dict[str, Any]) -> dict[str, Any]:
    place = {key: finding[key] for key in ("gate", "path", "line")}
    return {**place, "message": one_line(finding["message"], 300)}


def merge_judgement(workspace: Workspace, *, is_quick: bool = False) -> Judgement:
    """The verdict on merging this worktree with the others, or why there is none.

    It does not fail.
    """
    from repotector.operations.merge_check.check import merge_check, quick_merge_check

    def run() -> Judgement:
        quick = partial(quick_merge_check, with_integration=True)
        report = (quick if is_quick else merge_check)(workspace)
        return Judgement(report.verdict, report.headline())

    return _or_unknown(run)


def verdicts_at_departure(
    workspace: Workspace, visit: Visit, delta: Delta, *, is_quick: bool
) -> Verified:
    """The verdicts for a visit that changed `delta`. With no change or mission, none is run."""
    if not has_worktree(workspace, visit):
        where = "in another clone" if visit.is_remote else "gone"
        unknown = Judgement("unknown", f"unknown (its worktree is {where})")
        return Verified(unknown, unknown)
    if delta.touched or visit.mission:
        gates, merge = gates_judgement(workspace), merge_judgement(workspace, is_quick=is_quick)
    else:
        gates = merge = Judgement("unknown", "not run (the visit changed nothing)")
    weakened = weakened_by(workspace, visit, delta) if delta.touched else []
    return Verified(gates, merge, contract_runs(workspace), check_runs(workspace), weakened)


def weakened_by(workspace: Workspace, visit: Visit, delta: Delta) -> list[str]:
    """What `weakened-checks` finds in all that the visit changed, or why it could not tell."""
    from repotector.gates.builtin.weakened_checks import NAME
    from repotector.gates.gate import gate_names
    from repotector.gates.judge import judge
    from repotector.gates.policies import policy_on_disk

    found: list[str] = []

    def run() -> Judgement:
        before, others = before_visit(workspace, visit, {*delta.touched}), {*gate_names()} - {NAME}
        policy = policy_on_disk(workspace.repo)
        verdict = judge(workspace.atlases, workspace.atlas, [before], policy, without=others)
        ours = (each for each in verdict.regressions + verdict.warnings if each.gate == NAME)
        found.extend(one_line(f"{each.place}: {each.reason}", 240) for each in ours)
        return Judgement(verdict.outcome, "")

    failure = _or_unknown(run).headline
    return [failure] if failure else found[:_MOST_WEAKENED]


def _or_unknown(run: Callable[[], Judgement]) -> Judgement:
    """What `run` gives, or `unknown` with the cause if it fails.

    A visit must open and end whatever state the repository is in.
    """
    try:
        return run()
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        cause = "; ".join(filter(None, (error.message, error.hint)))
    except OSError as error:
        cause = error.strerror or str(error)
    return Judgement("unknown", f"unknown ({one_line(cause, 240)})")


def contract_runs(workspace: Workspace) -> list[dict[str, Any]]:
    """The runs of `verify` on the tree as it is now. The list is empty if they cannot be read."""
    if not workspace.register.events.latest(1, VERIFICATION):
        return []  # Most visits need not pay for the import.
    from repotector.operations.verify.contracts import verified_runs

    try:
        return verified_runs(workspace)
    except CorruptCacheError:
        raise
    except RepotectorError:
        return []


def check_runs(workspace: Workspace) -> dict[str, bool]:
    """The same for the project's checks: by name, whether each passed."""
    if not workspace.register.events.latest(1, CHECK):
        return {}
    from repotector.operations.verify.project_checks import checks_on_this_tree

    return checks_on_this_tree(workspace.tolerating_broken_intent())
