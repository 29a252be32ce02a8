"""Tools that read the atlas."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool


def _city_map(call: Call, arguments: Arguments) -> Result:
    from repotector.operations.city_map import city_map

    return city_map(call.workspace)


TOOLS = (Tool("city_map", "The repository on one screen.", Arguments, _city_map),)
