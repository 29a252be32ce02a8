"""`repotector city-map`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.city_map import city_map

    return city_map(workspace)


COMMAND = Command(
    EXPLORE,
    "See the repository on one screen",
    run,
    examples=("city-map",),
)
