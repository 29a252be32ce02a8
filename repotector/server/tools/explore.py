"""Tools that read the atlas."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool


class Changed(Arguments):
    changedFiles: list[str] = []


def _city_map(call: Call, arguments: Arguments) -> Result:
    from repotector.operations.city_map import city_map

    return city_map(call.workspace)


def _blast_radius(call: Call, arguments: Changed) -> Result:
    from repotector.operations.blast_radius import blast_radius

    return blast_radius(call.workspace, arguments.changedFiles)


TOOLS = (
    Tool("city_map", "The repository on one screen.", Arguments, _city_map),
    Tool(
        "blast_radius",
        "What a change could break, and which tests to run. Default: the current diff.",
        Changed,
        _blast_radius,
    ),
)
