"""The gates as a tool."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool


def _quality_gates(call: Call, arguments: Arguments) -> Result:
    from repotector.operations.gates.uncommitted import quality_gates

    return quality_gates(call.workspace)


TOOLS = (
    Tool("quality_gates", "Judge the worktree. Only regressions fail.", Arguments, _quality_gates),
)
