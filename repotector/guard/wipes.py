"""Saves the other worktrees before a command, and tells its agent afterwards what it wiped."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Iterator

from repotector.base.files import remove_quietly, write_cache
from repotector.base.hints import TYPE_CHECKING
from repotector.base.packing import pack, read_packed
from repotector.base.text import one_line, some
from repotector.git.location import Location, locate
from repotector.guard.agent import Agent
from repotector.guard.event import NOTE, Notice
from repotector.guard.hook_call import HookCall
from repotector.workspace.hook_trace import hooks_file

if TYPE_CHECKING:
    from repotector.rescue.copies import Copy

_REMOVERS = frozenset(("rm", "/bin/rm", "mv", "rmdir", "remove-item"))
_MOST_IDS = 8
_LONGEST_COMMAND = 3600 * 1_000_000_000


def handle(call: HookCall) -> None:
    """Run after the command's own checks, which have saved each worktree that it names."""
    agents = list(call.agents.by_root.values())
    if call.event.is_done:
        if agents and os.path.exists(_file(agents[0])):
            call.run(_report, agents[0])
    elif agents and call.may_run:
        written = [agent for agent in agents if agent.may_write]
        # A command that removes a folder around other worktrees writes in none of them.
        if written or not _REMOVERS.isdisjoint(call.event.command.lower().split()):
            call.run(_watch, agents[0], written)


def forget_old_watches(agent: Agent) -> None:
    """Remove the notes of commands whose end no hook reported, as when the person said no."""
    from repotector.rescue.files import changed_at

    folder = os.path.dirname(_file(agent))
    for entry in list(os.scandir(folder)) if os.path.isdir(folder) else ():
        if changed_at(entry.path) < time.time_ns() - _LONGEST_COMMAND:
            remove_quietly(entry.path)


def _file(agent: Agent) -> str:
    number = zlib.crc32(ascii((agent.key, agent.event.command)).encode())
    return hooks_file(agent.workspace.location, "watches", f"{number:08x}")


def _watch(agent: Agent, written: list[Agent]) -> None:
    from repotector.guard.saving import at_risk, save_others

    found = agent.uncommitted().values()
    unsaved = [tuple(copy) for copy in found if not copy.digest and copy.mode]
    reached, more = at_risk(agent)
    named = [each.workspace.location for each in written]
    save_others(agent, [other for other in (*reached, *more) if other not in named])
    here = agent.workspace.location
    watched = [tuple(each) for each in {*named, *reached} if each.common_dir == here.common_dir]
    write_cache(_file(agent), pack((time.time_ns(), watched, unsaved)))


def _report(agent: Agent) -> Iterator[Notice]:
    from repotector.guard.saving import save_others
    from repotector.rescue import copies

    watch = read_packed(_file(agent))
    remove_quietly(_file(agent))
    if not watch:
        return
    began, watched = watch[0], [Location(*each) for each in watch[1]]
    if agent.workspace.location in watched:
        agent.uncommitted()
    save_others(agent, [each for each in watched if each != agent.workspace.location])
    fates = copies.REPLACED, copies.GONE
    ended = copies.select(
        agent.saved_work, "fate IN (?, ?) AND saved < ? AND ended > ?", *fates, began, began
    )
    roots = {each.root for each in watched}
    ended = [copy for copy in ended if copy.worktree in roots or not os.path.isdir(copy.worktree)]
    yield from notices(agent, ended, "command")
    yield from _of_unsaved(agent, [copies.Copy(*each) for each in watch[2]])


def _of_unsaved(agent: Agent, unsaved: list[Copy]) -> Iterator[Notice]:
    """A note if some of these files, which could not be copied, were others' and are gone."""
    gone = [copy for copy in unsaved if not os.path.lexists(os.path.join(copy.worktree, copy.path))]
    if not gone:
        return
    from repotector.rescue.saving import size_and_time

    present = {size_and_time(copy.signature) for copy in agent.uncommitted().values()}
    gone = [copy for copy in gone if size_and_time(copy.signature) not in present]
    if theirs := _of_others(agent, gone):
        files = one_line(some(sorted(copy.path for copy in theirs), _MOST_IDS), 900)
        text = f"your command removed uncommitted files that are not yours: {files}.\n"
        yield Notice(NOTE, f"{text}Large files and .env files have no saved copy. Tell the person.")


def notices(agent: Agent, ended: list[Copy], action: str) -> Iterator[Notice]:
    """A note if some of these copies, which the action took off the disk, were others' work."""
    if wiped := _wiped(agent, _of_others(agent, ended)):
        yield Notice(NOTE, _text(wiped, action, agent.event.folder))


def _of_others(agent: Agent, ended: list[Copy]) -> list[Copy]:
    """The copies that hold another's work, unless that other has merely edited the file again."""
    from repotector.rescue.copies import REPLACED, UNSURE, current_in

    def is_ours(writer: str) -> bool:
        if writer not in known:
            visit = agent.register.visits.get(writer.removeprefix(UNSURE))
            known[writer] = bool(visit and visit.agent_key == agent.key)
        return known[writer]

    known: dict[str, bool] = {}
    roots = {copy.worktree for copy in ended}
    now = {root: current_in(agent.saved_work, root) for root in roots}
    theirs = []
    for copy in ended:
        successor = now[copy.worktree].get(copy.path) if copy.fate == REPLACED else None
        if not all(map(is_ours, copy.writers)) and (not successor or is_ours(successor.writer)):
            theirs.append(copy)
    return theirs


def _wiped(agent: Agent, theirs: list[Copy]) -> list[Copy]:
    if not theirs:
        return []
    from repotector.rescue.losses import is_wiped, nowhere_else

    store, repo = agent.saved_work, agent.workspace.repo
    return nowhere_else(store, repo, [copy for copy in theirs if is_wiped(store, repo, copy)])


def _text(wiped: list[Copy], action: str, folder: str) -> str:
    home = locate(os.path.realpath(folder))
    names = (
        copy.path if home and copy.worktree == home.root else os.path.join(copy.worktree, copy.path)
        for copy in wiped
    )
    files = one_line(some(sorted(names), _MOST_IDS), 900)
    if len(wiped) <= _MOST_IDS:
        arguments = " ".join(copy.id for copy in wiped)
    else:
        one_of_each = {(copy.worktree, copy.ended): copy.id for copy in wiped}
        arguments = " ".join([*one_of_each.values(), "--together"])
    return (
        f"your {action} wiped uncommitted work that is not yours: {files}.\n"
        f"It was saved first. Unless the person wanted it gone, run `repotector rescue {arguments}`"
        " to put it back, and tell them."
    )
