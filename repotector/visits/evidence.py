"""The evidence pack: what the machine verified, strictly apart from what the agent declared."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import cut_line, one_line, show_path, some
from repotector.register.visits import Visit
from repotector.visits.attribution import Delta
from repotector.visits.bounds import strays_among
from repotector.workspace.workspace import Workspace

_MOST_REPORTS = 100
_MOST_WEAKENED = 3
_LISTS = (
    ("checksPassed", "checks passed on this tree"),
    ("checksNotPassed", "checks that failed or could not tell"),
    ("contractsPassed", "contracts passed on this tree"),
    ("contractsNotPassed", "contracts that failed or ran only in part"),
    ("offClaim", "off-claim"),
    ("offForbidden", "forbidden"),
)


class Judgement(NamedTuple):
    """The verdict of the gates or of a trial merge, in brief."""

    verdict: str
    headline: str
    regressions: Sequence[dict[str, Any]] = ()
    """The first few, each with its gate, path, line and message."""


class Verified(NamedTuple):
    """What the machine found as a visit ended."""

    gates: Judgement
    merge: Judgement
    contract_runs: Sequence[dict[str, Any]] = ()
    checks: Mapping[str, bool] = {}
    """By name, whether each check that has run on this very tree passed."""
    weakened: Sequence[str] = ()
    """How the visit, in its commits too, made the checks prove less."""


class Reported(NamedTuple):
    """What an agent says of one acceptance criterion."""

    criterion: str
    status: str
    note: str = ""


def declarations(visit: Visit, reports: Sequence[Reported]) -> list[dict[str, str]]:
    """What the agent reported of each acceptance criterion, in the form that is stored.

    A report names its criterion by number, or by its words in any case and spacing.
    """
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
    workspace: Workspace,
    visit: Visit,
    delta: Delta,
    verified: Verified,
    declared: list[dict[str, str]],
) -> dict[str, Any]:
    """The pack as it is stored with a departure."""
    mission = visit.mission or {}
    gates, merge, runs, checks, weakened = verified
    strays = strays_among(delta.touched, [visit], workspace.register.claims)
    reported = {each["criterion"] for each in declared}
    return {
        "goal": mission.get("goal"),
        "machineVerified": {
            "verdict": gates.verdict,
            "gates": gates.headline,
            "regressions": list(gates.regressions),
            "mergeVerdict": merge.verdict,
            "merge": merge.headline,
            "checksPassed": [name for name in checks if checks[name]],
            "checksNotPassed": [name for name in checks if not checks[name]],
            "weakenedChecks": list(weakened),
            "contractsPassed": [run["contract"] for run in runs if run["passed"]],
            "contractsNotPassed": [run["contract"] for run in runs if not run["passed"]],
            "filesTouched": list(delta.touched),
            "offClaim": list(strays.off_claim),
            "offForbidden": list(strays.forbidden),
        },
        "agentDeclared": declared,
        "criteriaWithoutReport": [c for c in mission.get("acceptance", ()) if c not in reported],
    }


def verified_facts(pack: Mapping[str, Any], most: int) -> list[str]:
    verified = pack["machineVerified"]
    weakened = verified.get("weakenedChecks", ())
    return [
        f"gates: {verified['gates']}",
        *map(_regression_fact, verified.get("regressions", ())[:most]),
        f"trial merge: {verified['merge']}",
        *(f"{title}: {some(verified[key], most)}" for key, title in _LISTS if verified.get(key)),
        *(f"weakened: {each}" for each in weakened[:_MOST_WEAKENED]),
        *cut_line(min(len(weakened), _MOST_WEAKENED), len(weakened), "weakened checks"),
    ]


def _regression_fact(found: Mapping[str, Any]) -> str:
    place = show_path(found["path"]) + (f":{found['line']}" if found["line"] else "")
    return one_line(f"regression: {place} [{found['gate']}]", 300)


def declared_facts(pack: Mapping[str, Any]) -> list[str]:
    facts = []
    for each in pack["agentDeclared"]:
        status, criterion, note = each["status"], each["criterion"], each["note"]
        facts.append(f'{status}: "{criterion}" ("{note}")' if note else f'{status}: "{criterion}"')
    return facts
