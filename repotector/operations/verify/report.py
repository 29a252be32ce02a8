"""What `verify` would run and what came of it, as text, JSON and JUnit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from repotector.base.secrets import redact
from repotector.base.text import one_line, show_path
from repotector.base.verdicts import EXIT_STATUS, FAIL, PASS, UNKNOWN
from repotector.checks.contract import Contract
from repotector.checks.project_check import ProjectCheck
from repotector.checks.results import CheckResult
from repotector.checks.runner import FAILED, INVALID, PASSED, SKIPPED, StepResult, is_selected
from repotector.intent import INTENT_PATH
from repotector.operations.decisions.entries import within_budget
from repotector.operations.verify.junit import as_junit

_TEXT_LIMIT = 7500


class Scaffolded(NamedTuple):
    path: str

    def text(self) -> str:
        return f"created: {show_path(self.path)}\nIts one check fails until you write a real one."

    def data(self) -> dict[str, Any]:
        return self._asdict()


class Plan(NamedTuple):
    contracts: list[Contract]
    tags: Sequence[str]
    checks: list[ProjectCheck]

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[UNKNOWN if any(each.flaws for each in self.contracts) else PASS]

    def text(self) -> str:
        """Everything that would run.

        It is never cut short, since a person reviews a contract by it.
        """
        lines = (line for contract in self.contracts for line in self._lines(contract))
        checks = (line for check in self.checks for line in _check_lines(check))
        return "\n".join(["dry run: nothing was executed", *checks, *lines])

    def _lines(self, contract: Contract) -> Iterator[str]:
        yield f"{one_line(contract.id)} ({show_path(contract.path)}):"
        yield from (f"  invalid: {one_line(flaw, 300)}" for flaw in contract.flaws)
        yield from (f"  assumes: {one_line(each)}" for each in contract.assumptions)
        yield from _script_lines("setup", contract.setup)
        for check in (each for each in contract.checks if is_selected(each, self.tags)):
            tags = f" [tags: {', '.join(check.tags)}]" if check.tags else ""
            yield from _script_lines(f"check: {check.name}{tags}", check.action)
            yield from (f"    expect {show_path(redact(each.text))}" for each in check.expects)
        yield from _script_lines("teardown", contract.teardown)

    def data(self) -> dict[str, Any]:
        contracts = [
            {
                "contract": contract.id,
                "path": contract.path,
                "problems": contract.flaws,
                "setup": contract.setup,
                "checks": [
                    {
                        "name": check.name,
                        "tags": check.tags,
                        "action": check.action,
                        "expect": [each.text for each in check.expects],
                    }
                    for check in contract.checks
                    if is_selected(check, self.tags)
                ],
                "teardown": contract.teardown,
            }
            for contract in self.contracts
        ]
        return {
            "dryRun": True,
            "contracts": contracts,
            "checks": [c._asdict() for c in self.checks],
        }


def _check_lines(check: ProjectCheck) -> list[str]:
    scripts = [*_script_lines("setup", check.setup), *_script_lines("run", check.run)]
    return [f"{one_line(check.name)} (a check in the intent):", *scripts]


def _script_lines(title: str, script: str) -> list[str]:
    # Redacted here, since a key may not be recognised once its lines are split and quoted.
    commands = [f"    $ {show_path(line.expandtabs())}" for line in redact(script).split("\n")]
    return [f"  {one_line(title)}", *commands] if script else []


class RunReport(NamedTuple):
    runs: list[tuple[Contract, list[StepResult]]]
    checks: list[CheckResult]
    fingerprint: str
    notes: list[str]
    form: str

    @property
    def counts(self) -> Counter[str]:
        return Counter(step.outcome for _, steps in self._suites for step in steps)

    @property
    def _suites(self) -> list[tuple[Contract, list[StepResult]]]:
        """The runs, with the project's checks as the steps of one more contract."""
        checks = (Contract("checks", INTENT_PATH, "", ()), list(map(_as_step, self.checks)))
        return [checks, *self.runs] if self.checks else self.runs

    @property
    def verdict(self) -> str:
        counts = self.counts
        if counts[FAILED]:
            return FAIL
        has_result = counts[PASSED] or (self.checks and not self.runs)
        return PASS if has_result and not counts[INVALID] else UNKNOWN

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    def text(self) -> str:
        if self.form == "junit":
            return as_junit(self._suites)
        counts = ", ".join(f"{number:,} {outcome}" for outcome, number in self.counts.items())
        worst_first = sorted(self.runs, key=lambda run: not _went_wrong(run[1]))
        lines = [line for result in self.checks for line in result.lines()]
        lines += (line for run in worst_first for line in _run_lines(*run))
        return "\n".join(
            [f"verdict: {self.verdict} ({counts})", *within_budget(lines, _TEXT_LIMIT), *self.notes]
        )

    def data(self) -> dict[str, Any]:
        contracts = [
            {
                "contract": contract.id,
                "path": contract.path,
                "checks": [step._asdict() for step in steps],
                "failureMeans": contract.failure_means if _went_wrong(steps) else (),
            }
            for contract, steps in self.runs
        ]
        counts = {outcome: self.counts[outcome] for outcome in (PASSED, FAILED, SKIPPED, INVALID)}
        return {
            "verdict": self.verdict,
            **counts,
            "fingerprint": self.fingerprint,
            "checks": [result.data() for result in self.checks],
            "contracts": contracts,
            "notes": self.notes,
        }


def _as_step(result: CheckResult) -> StepResult:
    outcome = {PASS: PASSED, FAIL: FAILED, UNKNOWN: INVALID}.get(result.verdict, SKIPPED)
    output, seconds = (result.run.output, result.run.seconds) if result.run else ("", 0)
    return StepResult(result.check.name, outcome, (result.reason,), output, seconds)


def _went_wrong(steps: Iterable[StepResult]) -> bool:
    return any(step.outcome in (FAILED, INVALID) for step in steps)


def _run_lines(contract: Contract, steps: Sequence[StepResult]) -> Iterator[str]:
    yield f"{one_line(contract.id)}:"
    for step in steps:
        yield f"  {step.outcome:<8}{one_line(step.name)}"
        yield from (f"    {one_line(reason, 400)}" for reason in step.reasons)
        yield from (f"    | {line}" for line in step.output.splitlines()[-12:])
    if any(step.outcome == FAILED for step in steps):
        yield from (f"  Failure means: {one_line(each, 400)}" for each in contract.failure_means)
