"""The evidence pack: what the machine verified, strictly apart from what the agent declared."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import one_line, some
from repotector.intent.zones import Zone, inside
from repotector.operations.decisions.served import contract_runs, is_candidate_record
from repotector.register.visits import Visit
from repotector.visits.attribution import Delta
from repotector.workspace.register_access import has_worktree
from repotector.workspace.workspace import Workspace

_MOST_REPORTS = 100
_LISTS = (
    ("contractsPassed", "contracts passed on this tree"),
    ("contractsNotPassed", "contracts that failed or ran only in part"),
    ("offClaim", "off-claim"),
    ("offForbidden", "forbidden"),
)


class Check(NamedTuple):
    verdict: str
    headline: str


class Reported(NamedTuple):
    """What an agent says of one acceptance criterion."""

    criterion: str
    status: str
    note: str = ""


def gates_check(workspace: Workspace) -> Check:
    """The gates' verdict on the worktree, or why there is none. It does not fail."""
    from repotector.operations.gates.uncommitted import judge_worktree

    def run() -> Check:
        report = judge_worktree(workspace)
        headline = "; ".join(filter(None, (report.headline(), report.policy_fault)))
        return Check(report.verdict.outcome, headline)

    return _or_unknown(run)


def trial_merge_check(workspace: Workspace) -> Check:
    """The same for merging this worktree with the others."""
    from repotector.operations.merge_check.check import merge_check

    def run() -> Check:
        report = merge_check(workspace)
        return Check(report.verdict, report.headline())

    return _or_unknown(run)


class Checks:
    """The slow part of a pack. Visits that leave one worktree together share it."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @cached_property
    def results(self) -> tuple[Check, Check, list[dict[str, Any]]]:
        workspace = self.workspace
        return gates_check(workspace), trial_merge_check(workspace), contract_runs(workspace)


def _or_unknown(run: Callable[[], Check]) -> Check:
    """A visit opens and ends whatever state the repository is in."""
    try:
        return run()
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        cause = "; ".join(filter(None, (error.message, error.hint)))
    except OSError as error:
        cause = error.strerror or str(error)
    return Check("unknown", f"unknown ({one_line(cause, 240)})")


def declarations(visit: Visit, reports: Sequence[Reported]) -> list[dict[str, str]]:
    """A report names its criterion by number, or by its words in any case and spacing."""
    if len(reports) > _MOST_REPORTS:
        raise RepotectorError(f"an acceptance report holds at most {_MOST_REPORTS} criteria")
    criteria = visit.mission["acceptance"] if visit.mission else []
    known = {str(number): each for number, each in enumerate(criteria, 1)}
    known |= {each.casefold(): each for each in criteria}
    declared = {}
    for given, status, note in reports:
        words = scrubbed_line(given, 300)
        criterion = known.get(words.casefold(), words)
        declared[criterion] = {
            "criterion": criterion,
            "status": status,
            "note": scrubbed_line(note, 300),
            "source": "agent-declared",
        }
    return list(declared.values())


def evidence_pack(
    checks: Checks, visit: Visit, delta: Delta, declared: list[dict[str, str]]
) -> dict[str, Any]:
    """The pack as it is stored with a departure."""
    mission = visit.mission or {}
    runs: list[dict[str, Any]] = []
    if not has_worktree(checks.workspace, visit):
        where = "in another clone" if visit.is_remote else "gone"
        gates = merge = Check("unknown", f"unknown (its worktree is {where})")
    elif delta.touched or mission:
        gates, merge, runs = checks.results
    else:
        gates = merge = Check("unknown", "not run (the visit changed nothing)")
        runs = contract_runs(checks.workspace)
    claims = checks.workspace.register.claims
    claimed = [each.zone for each in claims.of(visit, released_too=True)]
    on_claim = {*inside(claimed, delta.touched), *filter(is_candidate_record, delta.touched)}
    is_bound = bool(claimed or mission.get("claimPaths"))
    forbidden = [Zone.from_plain(zone) for zone in mission.get("forbiddenZones", ())]
    reported = {each["criterion"] for each in declared}
    return {
        "goal": mission.get("goal"),
        "machineVerified": {
            "verdict": gates.verdict,
            "gates": gates.headline,
            "mergeVerdict": merge.verdict,
            "merge": merge.headline,
            "contractsPassed": [run["contract"] for run in runs if run["passed"]],
            "contractsNotPassed": [run["contract"] for run in runs if not run["passed"]],
            "filesTouched": list(delta.touched),
            "offClaim": [path for path in delta.touched if is_bound and path not in on_claim],
            "offForbidden": inside(forbidden, delta.touched),
        },
        "agentDeclared": declared,
        "criteriaWithoutReport": [c for c in mission.get("acceptance", ()) if c not in reported],
    }


def verified_facts(pack: Mapping[str, Any], most: int) -> list[str]:
    verified = pack["machineVerified"]
    return [
        f"gates: {verified['gates']}",
        f"trial merge: {verified['merge']}",
        *(f"{title}: {some(verified[key], most)}" for key, title in _LISTS if verified.get(key)),
    ]


def declared_facts(pack: Mapping[str, Any]) -> list[str]:
    facts = []
    for each in pack["agentDeclared"]:
        status, criterion, note = each["status"], each["criterion"], each["note"]
        facts.append(f'{status}: "{criterion}" ("{note}")' if note else f'{status}: "{criterion}"')
    return facts
