"""What the register alone shows to need a person: who is blocked or silent, and the queue."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from repotector.base.text import count, show_path, some
from repotector.intent.zones import Zone
from repotector.operations.land import queue_state as states
from repotector.operations.land.queue_state import QueueState, queue_state
from repotector.operations.now import need
from repotector.operations.now.agents import Agent, agents_at_work, named_with
from repotector.operations.now.need import Need, command_line, could_not_tell
from repotector.register.claims import Claim, clashing
from repotector.register.events import REFUSAL, Event
from repotector.visits.briefing import quoted
from repotector.visits.departure import kept_summary
from repotector.workspace.workspace import Workspace

_LATEST_REFUSALS = 300
_MINUTE = 60_000
# An agent that has worked on for this long since a refusal has found something else to do.
_MOVED_ON = 10 * _MINUTE
# One that has done nothing for this long since a refusal is likely to be waiting for its person.
_STOPPED = 2 * _MINUTE


class Block(NamedTuple):
    agent: Agent
    holder: Agent
    claims: list[Claim]
    """Those of the holder's claims that are in the agent's way."""

    def data(self) -> dict[str, Any]:
        paths = [claim.zone.name for claim in self.claims]
        by = {"holder": self.holder.visit.id, "heldBy": self.holder.visit.who}
        return {"agent": self.agent.visit.id, "who": self.agent.visit.who, **by, "paths": paths}


class Roster(NamedTuple):
    now: int
    agents: list[Agent]
    blocks: list[Block]
    queue: QueueState
    needs: list[Need]

    def data(self) -> dict[str, Any]:
        return {
            "agents": [each.data() for each in self.agents],
            "blocks": [each.data() for each in self.blocks],
            "queue": self.queue.data(),
            "needs": [each.data() for each in self.needs],
        }


def roster(workspace: Workspace) -> Roster:
    agents, register = agents_at_work(workspace), workspace.register
    now, queue = register.now(), queue_state(workspace)
    last = {each.visit: each for each in register.events.latest(_LATEST_REFUSALS, REFUSAL)[::-1]}
    refused = [(each, last[each.visit.id]) for each in agents if each.visit.id in last]
    blocks = [block for each in refused for block in _blocks(workspace, *each, agents)]
    needs = list(map(_blocked, blocks))
    explained = {block.agent.visit.id for block in blocks}
    for agent, refusal in refused:
        if agent.visit.id not in explained and _has_stopped(agent, refusal, now):
            needs.append(_stopped(agent, refusal))
            explained.add(agent.visit.id)
    silent = (each for each in agents if each.is_silent and each.visit.id not in explained)
    needs += (_silent(workspace, each, now) for each in silent if _has_task_in_hand(each, queue))
    needs += _of_queue(queue)
    if register.is_copy:
        needs.append(could_not_tell("the team's register is unreachable", "check the connection"))
    return Roster(now, agents, blocks, queue, needs)


def _blocks(
    workspace: Workspace, agent: Agent, refusal: Event, agents: Sequence[Agent]
) -> Iterator[Block]:
    """The others who still hold what the agent was last refused."""
    if agent.visit.seen - refusal.at > _MOVED_ON:
        return
    is_edit = "hook" in refusal.data
    wanted = []
    for name in map(str, refusal.data.get("paths", ())):
        with suppress(ValueError):
            wanted.append(Zone.of_file(name) if is_edit else _zone(name, workspace.root))
    # A hook refuses for many reasons. If a claim is the reason, it names the claim's visit.
    reason = str(refusal.data.get("reason"))
    for other in agents:
        if other is not agent and (not is_edit or f"visit {other.visit.id}," in reason):
            held = clashing(other.claims, wanted) or clashing(
                other.edited if is_edit else [], wanted
            )
            if held := [claim for claim in held if claim.since <= refusal.at]:
                yield Block(agent, other, held)


def _zone(name: str, root: str) -> Zone:
    """For `shop/models.py:Cart`, the zone of that definition."""
    path, colon, definition = name.rpartition(":")
    is_definition = colon and all(map(str.isidentifier, definition.split(".")))
    return Zone.of_definition(path, definition, root) if is_definition else Zone.parse(name, root)


def _name(agent: Agent) -> str:
    return named_with(agent.where, [agent.visit.who])


def _blocked(block: Block) -> Need:
    agent, holder, claims = block
    held, visit = some([show_path(claim.zone.name) for claim in claims]), holder.visit
    why = f", for {quoted(claims[0].purpose, 120)}" if claims[0].purpose else ""
    quiet = " It has gone silent." if holder.is_silent else ""
    found = Need(
        need.BLOCKED,
        f"{_name(agent)} is blocked by {_name(holder)}",
        "wait for the lease to end",
        f"{visit.who} {'has changed' if claims[0].soft else 'holds'} {held}{why}.{quiet}",
        about={"agent": visit.id or agent.visit.id, "blocked": agent.visit.id},
    )
    if not visit.id:
        return found
    only = [word for claim in claims if not claim.soft for word in ("--only", claim.zone.name)]
    return found._replace(
        next_step="let it wait, or free the claim",
        command=command_line("release", "--visit", visit.id, *only),
    )


def _has_stopped(agent: Agent, refusal: Event, now: int) -> bool:
    is_by_hook = "hook" in refusal.data and "(visit " not in str(refusal.data.get("reason"))
    return is_by_hook and agent.visit.seen <= refusal.at and now - refusal.at > _STOPPED


def _stopped(agent: Agent, refusal: Event) -> Need:
    return Need(
        need.BLOCKED,
        f"{_name(agent)} has stopped at a refusal",
        "answer it in its client",
        str(refusal.data.get("reason")),
        about={"agent": agent.visit.id},
    )


def _has_task_in_hand(agent: Agent, queue: QueueState) -> bool:
    """A session that is merely left open needs nobody, nor does one that has submitted its work."""
    is_submitted = any(entry.visit == agent.visit.id for entry in queue.entries)
    return bool(agent.claims or agent.edited or agent.visit.mission) and not is_submitted


def _silent(workspace: Workspace, agent: Agent, now: int) -> Need:
    visit = agent.visit
    facts = []
    if agent.claims:
        facts.append(f"It holds {some([show_path(each.zone.name) for each in agent.claims])}.")
    if last_words := kept_summary(workspace, visit):
        facts.append(f"It last said {quoted(last_words, 200)}")
    return Need(
        need.SILENT,
        f"{_name(agent)} has been silent for {count((now - visit.seen) // _MINUTE, 'minute')}",
        "see whether its client waits for you, or end its visit",
        " ".join(facts),
        command=command_line("depart", "--visit", visit.id),
        about={"agent": visit.id},
    )


def _of_queue(queue: QueueState) -> Iterator[Need]:
    for entry in queue.entries:
        state, name = queue.state_of(entry), show_path(entry.branch)
        if entry.refusal is None or state == states.CHECKING:
            continue
        if state == states.AWAITS_APPROVAL:
            yield awaiting_approval(entry.branch, entry.refusal["reason"])
            continue
        first: dict[str, Any] = next(iter(entry.refusal.get("problems", ())), {})
        yield Need(
            need.REFUSED,
            f"{name} was refused" if state == states.REFUSED else f"{name} could not land yet",
            entry.refusal["remedy"],
            entry.refusal["reason"],
            first.get("path", ""),
            first.get("line", 0),
            about={"branch": entry.branch},
        )
    waiting = [each.branch for each in queue.entries if queue.state_of(each) == states.QUEUED]
    if waiting and not queue.landers:
        yield Need(
            need.UNSERVED,
            "Nothing is serving the landing queue",
            "run this in a terminal",
            f"Waiting to land: {some(list(map(show_path, waiting)))}",
            command=command_line("land", "--watch"),
        )


def awaiting_approval(branch: str, reason: str) -> Need:
    return Need(
        need.APPROVAL,
        f"{show_path(branch)} waits for your approval",
        "read the change, and approve it if it is right",
        reason,
        command=command_line("accept", "--branch", branch, "--why", "REASON"),
        about={"branch": branch},
    )
