"""Loads, lints and scaffolds verification contracts, and keeps their runs as evidence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.files import write_inside
from repotector.base.paths import join
from repotector.base.text import one_line, show_path
from repotector.checks.contract import Contract, parse_contract, template
from repotector.checks.runner import PASSED, SKIPPED, StepResult
from repotector.decisions import disk
from repotector.decisions.layout import CONTRACT_FOLDER
from repotector.decisions.loading import read_record_file
from repotector.decisions.readers.okf import id_of
from repotector.decisions.record import FormatError, Problem, Record
from repotector.decisions.scope import closeness, scope_rules
from repotector.decisions.store import is_taken, nearest_base
from repotector.decisions.writing import is_portable_name
from repotector.operations.decisions.feedback import events_of
from repotector.operations.decisions.lint import Linted, lint_records
from repotector.operations.verify.report import Scaffolded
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


def bears_on(scope: tuple[str, ...], path: str) -> bool:
    """Whether something with these globs as its scope is about this file or folder."""
    return closeness(Record("", "", scope=scope, scope_rules=scope_rules(scope)), path) > 0


def record_contracts(
    workspace: Workspace, runs: Sequence[tuple[Contract, list[StepResult]]], fingerprint: str
) -> bool:
    """Enters the runs in the register, for the tree with this fingerprint. False if it fails."""
    is_recorded = True
    for contract, steps in runs:
        outcomes = {step.name: step.outcome for step in steps if step.outcome != SKIPPED}
        run = {"contract": contract.id, "version": contract.version, "fingerprint": fingerprint}
        is_recorded &= record_event(workspace, VERIFICATION, run | {"steps": outcomes})
    return is_recorded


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
    """What these runs, newest first, prove of a contract.

    Several runs of different tags may cover its checks between them.
    """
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
