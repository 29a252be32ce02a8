"""`repotector release`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.cli.visit_option import add_visit_option
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.claim import release
    from repotector.operations.supervise import free_claims, is_persons_act
    from repotector.visits.lookup import chosen_visit

    if options.visit and is_persons_act(workspace, options.visit):
        return free_claims(workspace, options.visit)
    return release(workspace, chosen_visit(workspace, options.visit))


COMMAND = Command(
    TOGETHER, "Give up a visit's claims", run, add_visit_option, examples=("release",)
)
