"""The tool that says what a change could break."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool


class Change(Arguments):
    changedFiles: list[str] = []
    symbol: str = ""
    why: str = ""


def _blast_radius(call: Call, change: Change) -> Result:
    from repotector.operations.blast_radius.radius import blast_radius

    return blast_radius(call.workspace, change.changedFiles, change.symbol, change.why)


TOOLS = (
    Tool(
        "blast_radius",
        "Who uses a change or symbol, and which tests to run. Default: the diff. "
        "why: a file to explain.",
        Change,
        _blast_radius,
    ),
)
