"""Lints, runs and scaffolds verification contracts. No MCP tool or hook leads to a run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.files import write_inside
from repotector.base.paths import join
from repotector.base.text import one_line, show_path
from repotector.checks.contract import Contract, parse_contract, template
from repotector.checks.runner import PASSED, SKIPPED, is_selected, run_contract
from repotector.decisions import disk
from repotector.decisions.layout import CONTRACT_FOLDER
from repotector.decisions.loading import read_record_file
from repotector.decisions.readers.okf import id_of
from repotector.decisions.record import FormatError, Problem, Record
from repotector.decisions.scope import closeness, scope_rules
from repotector.decisions.store import is_taken, nearest_base
from repotector.decisions.writing import is_portable_name
from repotector.operations.decisions.feedback import NOT_RECORDED, events_of
from repotector.operations.decisions.lint import Linted, lint_records
from repotector.operations.verify.report import Plan, RunReport, Scaffolded
from repotector.register.events import VERIFICATION, Event
from repotector.workspace.records import all_bases, from_root, layout_of
from repotector.workspace.register_access import record_event
from repotector.workspace.workspace import Workspace


def load_contracts(workspace: Workspace) -> list[Contract]:
    """Every contract on disk. One that cannot be read has that as its flaw."""
    root, layout = workspace.repo.root, layout_of(workspace)
    contracts = []
    listing = disk.list_files(root, layout, all_bases(workspace, layout))
    for path in sorted(disk.paths_in(listing)):
        if (place := layout.place_of_listed(path)) and place.subfolder == CONTRACT_FOLDER:
            try:
                contracts.append(parse_contract(path, place.base, read_record_file(root, path)))
            except FormatError as error:
                name = id_of(path, place.base) or path
                contracts.append(Contract(name, path, place.base, (str(error),)))
    return contracts


def lint_contracts(workspace: Workspace) -> Linted:
    """What is wrong with the contracts, without running any."""
    contracts = load_contracts(workspace)
    paths = {contract.path for contract in contracts}
    problems = {Problem(each.path, flaw) for each in contracts for flaw in each.flaws}
    shared = lint_records(workspace).problems
    problems |= {Problem(each.path, each.message) for each in shared if each.path in paths}
    return Linted(len(contracts), sorted(problems), noun="contract")


def select(
    workspace: Workspace, names: Sequence[str], scopes: Sequence[str], tags: Sequence[str]
) -> Plan:
    """The contracts to run. An unknown name or tag is an error, and so is an empty selection."""
    contracts = load_contracts(workspace)
    if not contracts:
        raise RepotectorError("there is no contract here", "make one with `repotector verify new`")
    wanted = [tag.strip().lower() for each in tags for tag in each.split(",")]
    _require("contract", names, [contract.id for contract in contracts])
    _require("tag", wanted, [tag for c in contracts for check in c.checks for tag in check.tags])
    paths = [from_root(workspace, scope) for scope in scopes]
    chosen = [
        contract
        for contract in contracts
        if (not names or contract.id in names)
        and (not paths or any(_bears_on(contract, path) for path in paths))
        and (contract.flaws or any(is_selected(check, wanted) for check in contract.checks))
    ]
    if not chosen:
        raise RepotectorError(
            "no check matches this selection", "see `repotector verify --dry-run`"
        )
    return Plan(chosen, wanted)


def _require(noun: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            hint = did_you_mean(name, known, "see `repotector verify --dry-run`")
            raise RepotectorError(f'there is no {noun} "{one_line(name)}"', hint)


def _bears_on(contract: Contract, path: str) -> bool:
    scope = contract.scope or (contract.base or "**",)
    return closeness(Record("", "", scope=scope, scope_rules=scope_rules(scope)), path) > 0


def verify(workspace: Workspace, plan: Plan, seconds: float, form: str = "text") -> RunReport:
    """Runs the plan, and enters each run in the register with the tree that it saw."""
    fingerprint = workspace.atlas.fingerprint
    runs = [(c, run_contract(c, workspace.repo.root, plan.tags, seconds)) for c in plan.contracts]
    is_recorded = True
    for contract, steps in runs:
        outcomes = {step.name: step.outcome for step in steps if step.outcome != SKIPPED}
        run = {"contract": contract.id, "version": contract.version, "fingerprint": fingerprint}
        is_recorded &= record_event(workspace, VERIFICATION, run | {"steps": outcomes})
    workspace.forget_files()
    notes = [] if is_recorded else [f"warning: {NOT_RECORDED}"]
    if workspace.atlas.fingerprint != fingerprint:
        notes.append("warning: files changed during the run, so it is no evidence for the tree")
    return RunReport(runs, fingerprint, notes, form)


def verified_runs(workspace: Workspace) -> list[dict[str, Any]]:
    """For each contract run on the tree as it is now: whether every check last passed."""
    events = events_of(workspace, VERIFICATION)
    current = [each for each in events if each.data["fingerprint"] == workspace.atlas.fingerprint]
    if not current:
        return []
    found = []
    for contract in load_contracts(workspace):
        key = contract.id, contract.version
        runs = [each for each in current if (each.data["contract"], each.data["version"]) == key]
        if runs:
            found.append(_evidence(contract, runs))
    return found


def _evidence(contract: Contract, runs: Sequence[Event]) -> dict[str, Any]:
    """`runs` are newest first. Several runs of different tags may cover the checks between them."""
    latest = {name: outcome for run in runs[::-1] for name, outcome in run.data["steps"].items()}
    passed = [check.name for check in contract.checks if latest.get(check.name) == PASSED]
    is_clean = set(runs[0].data["steps"].values()) == {PASSED}
    return {
        "contract": contract.id,
        "scope": ", ".join(contract.scope),
        "passed": is_clean and len(passed) == len(contract.checks),
        "checks": passed,
        "at": runs[0].at,
    }


def new_contract(workspace: Workspace, name: str, scope: str) -> Scaffolded:
    """Scaffolds a contract whose one check fails."""
    name = name.removesuffix(".md")
    if not is_portable_name(name):
        raise RepotectorError(f'"{one_line(name)}" cannot name a contract', "try checkout-flow")
    area = from_root(workspace, scope)
    base, store = (
        nearest_base(workspace.root, layout_of(workspace), [area]),
        layout_of(workspace).roots[0],
    )
    path = join(base, f"{store}/{CONTRACT_FOLDER}/{name}.md")
    if is_taken(workspace.repo.root, path):
        raise RepotectorError(f"{show_path(path)} exists already", "edit it, or pick another name")
    write_inside(workspace.repo.root, path, template(area or ".").encode("utf-8", "replace"))
    return Scaffolded(path)
