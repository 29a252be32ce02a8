"""A run of contracts as JUnit XML."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from repotector.base.text import one_line, visible
from repotector.checks.contract import Contract
from repotector.checks.runner import FAILED, INVALID, PASSED, SKIPPED, StepResult

_TAGS = {FAILED: "failure", INVALID: "error", SKIPPED: "skipped"}


def as_junit(runs: Sequence[tuple[Contract, list[StepResult]]]) -> str:
    """A suite for each contract, and a case for each of its steps."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    suites = Element("testsuites", _totals([step for _, steps in runs for step in steps]))
    for contract, steps in runs:
        name = one_line(contract.id)
        suite = SubElement(suites, "testsuite", _totals(steps), name=name)
        for step in steps:
            names = {"classname": name, "name": one_line(step.name), "time": str(step.seconds)}
            case = SubElement(suite, "testcase", names)
            if step.outcome != PASSED:
                message = one_line("; ".join(step.reasons), 1000)
                means = contract.failure_means if step.outcome == FAILED else ()
                detail = SubElement(case, _TAGS[step.outcome], message=message)
                detail.text = visible("\n".join([step.output, *means]))
    indent(suites)
    # XML has no spelling for these two.
    return tostring(suites, encoding="unicode").translate({0xFFFE: None, 0xFFFF: None})


def _totals(steps: Sequence[StepResult]) -> dict[str, str]:
    counts = Counter(step.outcome for step in steps)
    return {
        "tests": str(len(steps)),
        "failures": str(counts[FAILED]),
        "errors": str(counts[INVALID]),
        "skipped": str(counts[SKIPPED]),
    }
