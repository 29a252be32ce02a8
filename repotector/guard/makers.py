"""Remembers which agent made a commit, a stash or a worktree.

Git cannot tell, since all agents commit under the person's name. So the reflogs are compared before
and after a git command. The log is a file of the clone, because it has to outlast the visit.
"""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Collection, Iterable

from repotector.base.files import read_optional, write_cache
from repotector.base.hints import NamedTuple
from repotector.base.text import decode
from repotector.git.location import checked_out_branch
from repotector.guard.agent import Agent
from repotector.workspace.hook_trace import hooks_file

STASH = "refs/stash"

_MOST_ENTRIES = 1000
_MOST_OF_A_COMMAND = "--max-count=100"
_MAKES_NOTHING = ("(start)", "(finish)", "(abort)", "checkout", "reset")


class Maker(NamedTuple):
    visit: str
    branch: str
    """The branch that was checked out."""


def watch(agent: Agent, commands: Collection[str]) -> None:
    """Note where HEAD and the stash stand, before a line with these git commands runs."""
    repo, now, topic = agent.workspace.repo, int(time.time()), _topic(agent)
    agent.clear_flags(topic)
    if {*commands} - {"stash"}:
        agent.set_flag(topic, f"{now} HEAD {repo.head}")
    if {*commands} & {"stash", "rebase", "pull", "merge"}:
        agent.set_flag(topic, f"{now} {STASH} {repo.find_commit(STASH)}")


def settle(agent: Agent) -> None:
    """Credit the agent with the commits and stashes that the line has made."""
    if not (watched := agent.flags(_topic(agent))):
        return
    from repotector.git.history import reflog

    made = []
    for began, ref, tip in map(str.split, watched):
        for commit, moment, reason in reflog(agent.workspace.repo, ref, _MOST_OF_A_COMMAND):
            if commit == tip or moment < int(began):
                break
            action, _, subject = reason.partition(": ")
            is_move = action.endswith(_MAKES_NOTHING) or subject.lower() == "fast-forward"
            if ref == STASH or not is_move:
                made.append(commit)
    record(agent, made)
    agent.clear_flags(_topic(agent))


def record(agent: Agent, names: Iterable[str]) -> None:
    """Credit the agent with these commit ids or worktree roots. A commit keeps its first maker."""
    branch = checked_out_branch(agent.workspace.location) or "HEAD"
    maker = Maker(agent.ensure_visit().id, branch)
    with agent.register.transaction:  # As a lock on the file.
        known = makers(agent)
        if fresh := [name for name in names if name not in known or os.sep in name]:
            entries = [*(known | dict.fromkeys(fresh, maker)).items()][-_MOST_ENTRIES:]
            lines = (f"{each.visit} {each.branch} {name}\n" for name, each in entries)
            write_cache(_file(agent), "".join(lines).encode("utf-8", "replace"))


def makers(agent: Agent) -> dict[str, Maker]:
    """The maker of each recent commit, stash and worktree that an agent made."""
    lines = decode(read_optional(_file(agent)) or b"").splitlines()
    entries = (line.split(" ", 2) for line in lines)
    return {each[2]: Maker(each[0], each[1]) for each in entries if len(each) == 3}


def _topic(agent: Agent) -> str:
    """The topic of the flags that say when this line began, and where a ref stood then."""
    return f"hook making {zlib.crc32(ascii(agent.event.command).encode()):08x}"


def _file(agent: Agent) -> str:
    return hooks_file(agent.workspace.location, "makers-1")
