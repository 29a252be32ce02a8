"""Tries every protection, and reports the health of each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import one_line
from repotector.operations.doctor import agents, commits, graph, policy, program, store
from repotector.operations.doctor.health import AMBER, GREEN, RED, Health
from repotector.operations.result import Verdicts
from repotector.workspace.workspace import Workspace

# One that raises RepotectorError is red, with the error's hint as its fix.
PROTECTIONS: dict[str, Callable[[Workspace], Iterable[Health]]] = {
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
    protections: list[Health]

    @property
    def exit_status(self) -> int:
        return int(any(each.status == RED for each in self.protections))

    @property
    def verdicts(self) -> Verdicts:
        return {f"  {GREEN}": "pass", f"  {AMBER}": "unknown", f"  {RED}": "fail"}

    def text(self) -> str:
        statuses = [each.status for each in self.protections]
        tally = ", ".join(f"{statuses.count(s)} {s}" for s in (RED, AMBER, GREEN) if s in statuses)
        lines = [f"verdict: {'fail' if self.exit_status else 'pass'} ({tally})"]
        width = max(len(each.id) for each in self.protections)
        for each in self.protections:
            lines.append(f"  {each.status:5}  {each.id:{width}}  {one_line(each.detail, 240)}")
            if each.fix:
                lines.append(f"{'':{width + 11}}fix: {one_line(each.fix, 600)}")
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        found = [each._asdict() | {"ok": each.status != RED} for each in self.protections]
        return {"verdict": "fail" if self.exit_status else "pass", "checks": found}


def doctor(workspace: Workspace) -> Diagnosis:
    workspace.look_ahead()
    found: list[Health] = []
    for name, examine in PROTECTIONS.items():
        try:
            found += examine(workspace)
        except CorruptCacheError:
            raise
        except RepotectorError as error:
            found.append(Health(name, RED, error.message, error.hint or "mend it, and ask again"))
    return Diagnosis(found)
