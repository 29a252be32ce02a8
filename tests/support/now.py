"""Now, and the visits behind it, without the cost of starting the command each time."""

import json

from repotector.operations.now.report import now
from repotector.workspace.workspace import Workspace
from tests.faults.harness import succeed


def ask(repo, operation, *arguments, **named):
    with Workspace(str(repo.path)) as workspace:
        return operation(workspace, *arguments, **named)


def needs(repo):
    return [(each["kind"], each["title"]) for each in ask(repo, now).data()["needs"]]


def need(repo, kind):
    (only,) = (each for each in ask(repo, now).data()["needs"] if each["kind"] == kind)
    return only


def agent_on(repo, branch, *mission):
    """A new worktree with a visit, whose id is its `visit`."""
    worktree = repo.add_worktree(f"../{branch.replace('/', '-')}", branch)
    worktree.visit = json.loads(succeed(worktree, "handshake", "--who", "ada", "--json"))["visit"]
    if mission:
        succeed(worktree, "mission", *mission, "--acceptance", "green", "--visit", worktree.visit)
    return worktree
