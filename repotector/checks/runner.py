"""Runs a contract's setup, checks and teardown.

A check passes only if it ran and met every assertion.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from repotector.base.secrets import redact
from repotector.base.text import one_line, visible
from repotector.checks.assertions import Outcome, unmet
from repotector.checks.contract import Check, Contract
from repotector.checks.script import run_script

PASSED, FAILED, SKIPPED, INVALID = "passed", "failed", "skipped", "invalid"

_OUTPUT_SHOWN = 1200

Run = Callable[[str], Outcome]


class StepResult(NamedTuple):
    name: str
    outcome: str
    reasons: tuple[str, ...] = ()
    output: str = ""
    seconds: float = 0


def is_selected(check: Check, tags: Collection[str]) -> bool:
    """Whether a check has one of the tags, if any are given."""
    return not tags or any(tag in tags for tag in check.tags)


def run_contract(
    contract: Contract, root: str, tags: Collection[str], seconds: float
) -> list[StepResult]:
    """Run the contract.

    There is a result for each check, and for a setup or teardown that failed.
    """
    if contract.flaws:
        return [StepResult("contract", INVALID, contract.flaws)]

    def run(script: str) -> Outcome:
        return run_script(script, os.path.join(root, contract.base), seconds)

    steps: list[StepResult] = []
    try:
        steps += _failure_of("setup", contract.setup, run)
        is_set_up = not steps
        for check in contract.checks:
            if is_set_up and is_selected(check, tags):
                steps.append(_run_check(check, run))
            else:
                why = "it has none of the tags" if is_set_up else "the setup failed"
                steps.append(StepResult(check.name, SKIPPED, (why,)))
    finally:
        steps += _failure_of("teardown", contract.teardown, run)
    return steps + [StepResult(each, SKIPPED, ("it needs a reader",)) for each in contract.judged]


def _failure_of(name: str, script: str, run: Run) -> Iterator[StepResult]:
    """Run a setup or a teardown script, and yield a result only if it fails."""
    outcome = run(script) if script else None
    if outcome and (trouble := _trouble(outcome)):
        yield StepResult(name, FAILED, (redact(trouble),), _output(outcome))


def _trouble(outcome: Outcome) -> str:
    return outcome.trouble or (f"the exit status was {outcome.status}" if outcome.status else "")


def _run_check(check: Check, run: Run) -> StepResult:
    start = time.monotonic()
    outcome = run(check.action)
    reasons = [outcome.trouble] if outcome.trouble else list(_unmet_expects(check, outcome, run))
    seconds = round(time.monotonic() - start, 3)
    if not reasons:
        return StepResult(check.name, PASSED, seconds=seconds)
    shown = tuple(one_line(redact(reason), 400) for reason in reasons)
    return StepResult(check.name, FAILED, shown, _output(outcome), seconds)


def _unmet_expects(check: Check, outcome: Outcome, run: Run) -> Iterator[str]:
    for each in check.expects:
        instead = _trouble(run(each.value)) if each.form == "shell" else unmet(each, outcome)
        if instead:
            yield f"expected {each.text}: {instead}"


def _output(outcome: Outcome) -> str:
    streams = {"stdout": outcome.stdout, "stderr": outcome.stderr}
    ends = {name: visible(redact(text))[-_OUTPUT_SHOWN:].strip() for name, text in streams.items()}
    return "\n".join(f"{name}: {line}" for name, end in ends.items() for line in end.splitlines())
