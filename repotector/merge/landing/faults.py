"""What is wrong with a combination, in one form for the gates and the checks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from repotector.base.secrets import redact
from repotector.base.text import one_line
from repotector.base.verdicts import FAIL
from repotector.checks.checker import Checker
from repotector.checks.failures import new_failures
from repotector.checks.results import CheckResult
from repotector.gates.finding import Finding
from repotector.merge.landing.combining import Combination
from repotector.merge.landing.gating import Gated, Gatekeeper
from repotector.merge.landing.refusals import APPROVAL, CHECK, GATE, UNDECIDED, Problem

_MOST_PROBLEMS = 50


class GateFault(NamedTuple):
    gatekeeper: Gatekeeper
    gated: Gated

    def part_in(self, combination: Combination) -> GateFault | None:
        """The fault as another combination has it. None if it has no part of it."""
        gated = self.gatekeeper.judge(combination.commit)
        sought = {finding.identity for finding in self.findings}
        is_shown = any(finding.identity in sought for finding in gated.objections)
        return self._replace(gated=gated) if is_shown else None

    @property
    def findings(self) -> Sequence[Finding]:
        gated = self.gated
        return (gated.regressions or gated.unsure or gated.holds)[:_MOST_PROBLEMS]

    @property
    def kind(self) -> str:
        return GATE if self.gated.regressions else UNDECIDED if self.gated.unsure else APPROVAL

    @property
    def paths(self) -> set[str]:
        return {path for finding in self.findings for path in (finding.path, *finding.causes)}

    @property
    def problems(self) -> list[Problem]:
        return [Problem(each.text(), redact(each.path), each.line) for each in self.findings]

    @property
    def summary(self) -> str:
        return self.findings[0].text()

    @property
    def fix(self) -> str:
        return one_line(redact(self.findings[0].fix), 300) or "mend what the gates find"


class CheckFault(NamedTuple):
    checker: Checker
    result: CheckResult

    def part_in(self, combination: Combination) -> CheckFault | None:
        """The fault as another combination has it. None if it has no part of it."""
        result = self.checker.part_in(self.result, combination.subject, combination.base)
        return self._replace(result=result) if result else None

    def beyond(self, part: CheckFault) -> CheckFault | None:
        """The failures that `part` does not account for, if they are quick to try again."""
        left = new_failures(self.result.new, part.result.new)
        is_quick = left and self.result.narrowed
        return self._replace(result=self.result.blaming(left)) if is_quick else None

    @property
    def kind(self) -> str:
        return CHECK if self.result.verdict == FAIL else UNDECIDED

    @property
    def paths(self) -> set[str]:
        """The files that fail. If the failures name none, those that the output does."""
        named = {failure.path for failure in self.result.new if failure.path}
        output = self.result.run.output if self.result.run else ""
        return named or set(re.findall(r"[\w./-]+\.[A-Za-z]+", output))

    @property
    def problems(self) -> list[Problem]:
        return [
            Problem(each.text(), each.path, each.line, each.name if each.runner else "")
            for each in self.result.new[:_MOST_PROBLEMS]
        ]

    @property
    def summary(self) -> str:
        verb = " fails" if self.kind == CHECK else ""
        name, reason = self.result.check.name, self.result.reason
        return f'the check "{one_line(name)}"{verb}: {one_line(reason, 400)}'

    @property
    def fix(self) -> str:
        goal = "pass" if self.kind == CHECK else "run to its end"
        return f"make `{one_line(redact(self.result.check.run))}` {goal}"

    @property
    def output(self) -> str:
        return self.result.run.output if self.result.run and not self.result.new else ""


Fault = GateFault | CheckFault
