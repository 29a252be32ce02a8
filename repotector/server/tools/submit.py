"""The tool that hands a finished branch to the landing queue."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import WRITES, Arguments, Call, Tool


def _submit(call: Call, given: Arguments) -> Result:
    from repotector.operations.land.submit import submit

    return submit(call.workspace, call.visit)


TOOLS = (
    Tool("submit", "Queue your committed branch for landing on main.", Arguments, _submit, WRITES),
)
