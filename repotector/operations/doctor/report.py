"""Runs every check, and reports the outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import one_line
from repotector.operations.doctor import agents, commits, graph, policy, program, store
from repotector.operations.doctor.check import AMBER, GREEN, RED, Check
from repotector.operations.result import Verdicts
from repotector.workspace.workspace import Workspace

# One that raises RepotectorError is red, with the error's hint as its fix.
CHECKERS: dict[str, Callable[[Workspace], Iterable[Check]]] = {
    "command": program.command,
    "intent": policy.intent,
    "gates": policy.gates,
    "checks": policy.checks,
    "imports": graph.imports,
    "git-hooks": commits.git_hooks,
    "ci": commits.ci,
    "mcp": program.server,
    "agents": agents.wiring,
    "hook-failures": agents.failures,
    "lock": policy.lock,
    "register": store.register,
    "decisions": policy.decisions,
}


class Diagnosis(NamedTuple):
    checks: list[Check]

    @property
    def exit_status(self) -> int:
        return int(any(check.status == RED for check in self.checks))

    @property
    def verdicts(self) -> Verdicts:
        return {f"  {GREEN}": "pass", f"  {AMBER}": "unknown", f"  {RED}": "fail"}

    def text(self) -> str:
        statuses = [check.status for check in self.checks]
        tally = ", ".join(f"{statuses.count(s)} {s}" for s in (RED, AMBER, GREEN) if s in statuses)
        lines = [f"verdict: {'fail' if self.exit_status else 'pass'} ({tally})"]
        width = max(len(check.id) for check in self.checks)
        for check in self.checks:
            lines.append(f"  {check.status:5}  {check.id:{width}}  {one_line(check.detail, 240)}")
            if check.fix:
                lines.append(f"{'':{width + 11}}fix: {one_line(check.fix, 600)}")
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        checks = [check._asdict() | {"ok": check.status != RED} for check in self.checks]
        return {"verdict": "fail" if self.exit_status else "pass", "checks": checks}


def doctor(workspace: Workspace) -> Diagnosis:
    workspace.look_ahead()
    checks: list[Check] = []
    for name, checker in CHECKERS.items():
        try:
            checks += checker(workspace)
        except CorruptCacheError:
            raise
        except RepotectorError as error:
            checks.append(Check(name, RED, error.message, error.hint or "mend it, and ask again"))
    return Diagnosis(checks)
