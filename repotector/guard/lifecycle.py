"""An agent starts, loses its context, or its client exits."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import some
from repotector.guard import hubs, tracking
from repotector.guard.agent import Worktree
from repotector.guard.client_process import client_process
from repotector.guard.event import COMPACT, CONTEXT, NOTE, VISIT, Notice
from repotector.guard.hook_call import Review
from repotector.operations.depart.ending import abandon
from repotector.register.visits import KILLED, Visit
from repotector.visits.arrival import enter, new_visit, reopen

# Topics of marks.
LAST_MESSAGE = "hook last words"
_ROUTE = "hook route"


def start(review: Review) -> None:
    """Open or resume the visit, and brief the agent."""
    if review.home:
        review.run(_brief, review.home, review.event.context_loss)


def compact(review: Review) -> None:
    """No client shows the model an answer to this, so the briefing waits for the next tool."""
    if review.home:
        review.run(_brief, review.home, COMPACT)


def end(review: Review) -> None:
    """Depart every visit of the session."""
    if review.home:
        review.run(_depart_session, review.home)


def _brief(worktree: Worktree, context_loss: str) -> Iterator[Notice]:
    from repotector.operations.handshake import handshake

    if context_loss:
        _forget_context(worktree)
    briefing = worktree.perform(handshake, _who(worktree), _model(worktree), agent_key=worktree.key)
    if briefing.visit:
        worktree.visit = _with_client_process(worktree, briefing.visit)
        worktree.mark(VISIT, hubs.PREPARED)
        if _is_duplicate(worktree):
            return
    again = ", again after compaction" if context_loss == COMPACT else ""
    yield Notice(NOTE, f"this is your handshake{again}.\n{briefing.text()}")
    worktree.perform(hubs.prepare)
    _ = worktree.intent  # Reading it keeps a copy, in case it is broken later.


def _forget_context(worktree: Worktree) -> None:
    for visit in worktree.register.visits.open():
        if visit.agent_key == worktree.key:
            worktree.register.marks.forget(visit.id, CONTEXT)


def _is_duplicate(worktree: Worktree) -> bool:
    """Of two settings files that both report an event, the first to do so is answered."""
    topic = f"{_ROUTE} {worktree.event.name}"
    with worktree.register.transaction:
        if not worktree.marks(topic):
            worktree.mark(topic, worktree.event.route)
    return worktree.event.route not in worktree.marks(topic)


def open_visit(worktree: Worktree) -> Visit:
    """A visit for an agent that has none: it lapsed, departed, or came from another worktree."""
    last = worktree.last_visit
    if last and last.is_open:
        worktree.perform(abandon, last.id, KILLED)
    elif last and last.has_lapsed:
        if lost := worktree.register.claims.of(last, released_too=True):
            names = some(sorted({claim.zone.name for claim in lost}))
            worktree.news.append(f"your visit lapsed, and its claims were released: {names}.")
        return worktree.perform(reopen, last)
    visit = new_visit(worktree.workspace, _who(worktree), _model(worktree), "")
    process = client_process(worktree.event.client)
    return worktree.perform(enter, visit._replace(agent_key=worktree.key, process=process), {})


def _with_client_process(worktree: Worktree, visit_id: str) -> Visit:
    """So that the visit of a killed client ends at once, and not with its lease."""
    process = client_process(worktree.event.client)
    with worktree.register.transaction:
        visit = worktree.register.visits.get(visit_id)
        assert visit is not None
        visit = visit._replace(process=process)
        worktree.register.visits.save(visit)
    return visit


def _who(worktree: Worktree) -> str:
    event = worktree.event
    return f"{event.client} subagent {event.role[:40]}".strip() if event.agent else event.client


def _model(worktree: Worktree) -> str:
    return worktree.event.model[:200]


def _depart_session(worktree: Worktree) -> None:
    for visit in worktree.register.visits.open():
        if worktree.is_same_session(visit):
            depart(worktree, visit, "its client exited")


def depart(worktree: Worktree, visit: Visit, reason: str) -> None:
    """End the visit, with its last message for a summary."""
    tracking.collect(worktree, visit)
    words = "".join(worktree.register.marks.names(visit.id, LAST_MESSAGE))
    worktree.perform(abandon, visit.id, reason, words)
