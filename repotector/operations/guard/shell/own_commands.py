"""Ties the `repotector` commands in a shell call to the agent, which they cannot see."""

from repotector.operations.guard.client_process import launcher
from repotector.operations.guard.hearing import Hearing
from repotector.operations.guard.post import Post
from repotector.operations.guard.shell.programs import Run
from repotector.operations.guard.shell.syntax import UNKNOWN
from repotector.operations.visiting.caller import Call, announce, digests, withdraw

_EXPANDING = (UNKNOWN, *"*?[{~")


def hear(hearing: Hearing, runs: list[Run]) -> None:
    by_post: dict[Post, list[Run]] = {}
    for run in runs:
        is_elsewhere = run.arguments[:1] == ["-C"] and run.operands
        if post := hearing.posts.at(run.file(run.operands[0]) if is_elsewhere else run.folder):
            by_post.setdefault(post, []).append(run)
    for post, theirs in by_post.items():
        if hearing.event.is_done:
            withdraw(post.location, hearing.event.command, post.key)
        elif hearing.may_run:
            hearing.run(_announce, post, theirs)


def _announce(post: Post, runs: list[Run]) -> None:
    client = post.event.client
    call = Call(post.visit.agent_key, client, launcher(client), list(map(_words, runs)))
    announce(post.location, post.event.command, call)


def _words(run: Run) -> tuple[list[int], bool]:
    literal = [word for word in run.arguments if not any(sign in word for sign in _EXPANDING)]
    return digests(literal), literal == run.arguments
