"""Ties the `repotector` commands in a shell call to the agent, which they cannot see."""

from repotector.guard.agent import Worktree
from repotector.guard.client_process import launcher
from repotector.guard.hook_call import Review
from repotector.shell.programs import Run
from repotector.shell.syntax import TOP_LEVEL, UNKNOWN
from repotector.visits.caller import Call, announce, digests, withdraw

_EXPANDING = (UNKNOWN, TOP_LEVEL, *"*?[{~")


def handle(review: Review, runs: list[Run]) -> None:
    """Announce these commands before they run, and withdraw that afterwards."""
    by_worktree: dict[Worktree, list[Run]] = {}
    for run in runs:
        is_elsewhere = run.arguments[:1] == ["-C"] and run.operands
        folder = run.file(run.operands[0]) if is_elsewhere else run.folder
        if worktree := review.worktrees.at(folder):
            by_worktree.setdefault(worktree, []).append(run)
    for worktree, theirs in by_worktree.items():
        if review.event.is_done:
            withdraw(worktree.location, review.event.command, worktree.key)
        elif review.may_run:
            review.run(_announce, worktree, theirs)


def _announce(worktree: Worktree, runs: list[Run]) -> None:
    client = worktree.event.client
    call = Call(worktree.visit.agent_key, client, launcher(client), list(map(_words, runs)))
    announce(worktree.location, worktree.event.command, call)


def _words(run: Run) -> tuple[list[int], bool]:
    literal = [word for word in run.arguments if not any(sign in word for sign in _EXPANDING)]
    return digests(literal), literal == run.arguments
