"""`verify`: picks the checks and contracts to run, and runs them. No tool or hook leads here."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.text import one_line
from repotector.checks.checker import Progress
from repotector.checks.project_check import checks_of
from repotector.checks.runner import is_selected, run_contract
from repotector.operations.decisions.feedback import NOT_RECORDED
from repotector.operations.verify.contracts import bears_on, load_contracts, record_contracts
from repotector.operations.verify.project_checks import record_checks, run_checks
from repotector.operations.verify.report import Plan, RunReport
from repotector.workspace.check_advice import advice_on_checks
from repotector.workspace.records import from_root
from repotector.workspace.workspace import Workspace

_SEE_ALL = "see `repotector verify --dry-run`"


def select(
    workspace: Workspace, names: Sequence[str], scopes: Sequence[str], tags: Sequence[str]
) -> Plan:
    """What to run. An unknown name or tag is an error, and so is an empty selection."""
    contracts, checks = load_contracts(workspace), checks_of(workspace.intent)
    if not (contracts or checks):
        hint = advice_on_checks(workspace) or (
            "list a test command under `checks` in the intent, "
            "or make a contract with `repotector verify new`"
        )
        raise RepotectorError("there is no contract here, and the intent lists no checks", hint)
    wanted = [tag.strip().lower() for each in tags for tag in each.split(",")]
    known = [*(contract.id for contract in contracts), *(check.name for check in checks)]
    _require("check or contract", names, known)
    _require("tag", wanted, [tag for c in contracts for check in c.checks for tag in check.tags])
    paths = [from_root(workspace, scope) for scope in scopes]
    chosen_contracts = [
        contract
        for contract in contracts
        if (not names or contract.id in names)
        and (
            not paths or any(bears_on(contract.scope or (contract.base or "**",), p) for p in paths)
        )
        and (contract.flaws or any(is_selected(check, wanted) for check in contract.checks))
    ]
    chosen_checks = [
        check
        for check in checks
        if not wanted
        and (not names or check.name in names)
        and (not paths or any(bears_on(check.paths or ("**",), path) for path in paths))
    ]
    if not (chosen_contracts or chosen_checks):
        raise RepotectorError("no check matches this selection", _SEE_ALL)
    # One that is asked for by name runs whatever has changed.
    asked = [check._replace(paths=()) if names else check for check in chosen_checks]
    return Plan(chosen_contracts, wanted, asked)


def _require(noun: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            hint = did_you_mean(name, known, _SEE_ALL)
            raise RepotectorError(f'there is no {noun} "{one_line(name)}"', hint)


def verify(
    workspace: Workspace,
    plan: Plan,
    seconds: float,
    form: str,
    report: Callable[[Progress], None],
) -> RunReport:
    """Runs the plan, and enters each run in the register with the tree that it saw."""
    fingerprint = workspace.atlas.fingerprint
    results = run_checks(workspace, plan.checks, report) if plan.checks else []
    runs = [(c, run_contract(c, workspace.repo.root, plan.tags, seconds)) for c in plan.contracts]
    is_recorded = record_checks(workspace, results, fingerprint)
    is_recorded &= record_contracts(workspace, runs, fingerprint)
    workspace.forget_files()
    notes = [] if is_recorded else [f"warning: {NOT_RECORDED}"]
    if workspace.atlas.fingerprint != fingerprint:
        notes.append("warning: files changed during the run, so it is no evidence for the tree")
    return RunReport(runs, results, fingerprint, notes, form)
