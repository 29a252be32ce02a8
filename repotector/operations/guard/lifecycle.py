"""An agent starts, loses its context, or its client exits."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import some
from repotector.operations.guard import hubs, windows
from repotector.operations.guard.client_process import client_process
from repotector.operations.guard.event import COMPACT
from repotector.operations.guard.hearing import Hearing
from repotector.operations.guard.post import Post
from repotector.operations.guard.remark import CONTEXT, NOTE, VISIT, Remark
from repotector.operations.visiting.arrival import enter, new_visit, reopen
from repotector.operations.visiting.ending import abandon
from repotector.register.visits import KILLED, SILENT, Visit

LAST_WORDS, _ROUTE = "hook last words", "hook route"


def start(hearing: Hearing) -> None:
    if hearing.home:
        hearing.run(_brief, hearing.home, hearing.event.amnesia)


def compact(hearing: Hearing) -> None:
    """No client shows the model an answer to this, so the briefing waits for the next tool."""
    if hearing.home:
        hearing.run(_brief, hearing.home, COMPACT)


def end(hearing: Hearing) -> None:
    if hearing.home:
        hearing.run(_depart_session, hearing.home)


def _brief(post: Post, amnesia: str) -> Iterator[Remark]:
    from repotector.operations.visiting.handshake import handshake

    if amnesia:
        _lapse_context(post)
    briefing = post.perform(
        lambda workspace: handshake(workspace, _who(post), _model(post), agent_key=post.key)
    )
    if briefing.visit:
        post.visit = _watched(post, briefing.visit)
        post.mark(VISIT, hubs.PREPARED)
        if _is_echo(post):
            return
    opening = "this is your handshake" + (", again after compaction" if amnesia == COMPACT else "")
    yield Remark(NOTE, f"{opening}.\n{briefing.text()}")
    post.perform(hubs.prepare)
    _ = post.intent  # Reading it keeps a copy, in case it is broken later.


def _lapse_context(post: Post) -> None:
    for visit in post.register.visits.open():
        if visit.agent_key == post.key:
            post.register.marks.forget(visit.id, CONTEXT)


def _is_echo(post: Post) -> bool:
    """Of two settings files that both report an event, the first to do so is answered."""
    topic = f"{_ROUTE} {post.event.name}"
    with post.register.transaction:
        if not post.marks(topic):
            post.mark(topic, post.event.route)
    return post.event.route not in post.marks(topic)


def open_visit(post: Post) -> Visit:
    """For an agent that acts without one: it lapsed, departed, or came from another worktree."""
    workspace, last = post.workspace, post.last_visit
    if last and last.is_open:
        post.perform(lambda workspace: abandon(workspace, last.id, KILLED))
    elif last and last.why_ended == SILENT:
        if lost := post.register.claims.of(last, released_too=True):
            names = some(sorted({claim.zone.name for claim in lost}))
            post.news.append(f"your visit lapsed, and its claims were released: {names}.")
        return post.perform(lambda workspace: reopen(workspace, last))
    visit = new_visit(workspace, _who(post), _model(post), "")._replace(
        agent_key=post.key, process=client_process(post.event.client)
    )
    return post.perform(lambda workspace: enter(workspace, visit, {}))


def _watched(post: Post, visit_id: str) -> Visit:
    """So that the visit of a killed client ends at once, and not with its lease."""
    with post.register.transaction:
        visit = post.register.visits.get(visit_id)
        assert visit is not None
        visit = visit._replace(process=client_process(post.event.client))
        post.register.visits.save(visit)
    return visit


def _who(post: Post) -> str:
    event = post.event
    return f"{event.client} subagent {event.role[:40]}".strip() if event.agent else event.client


def _model(post: Post) -> str:
    return post.event.model[:200]


def _depart_session(post: Post) -> None:
    for visit in post.register.visits.open():
        if post.is_kin(visit):
            depart(post, visit, "its client exited")


def depart(post: Post, visit: Visit, reason: str) -> None:
    """Its last message stands in for a summary."""
    windows.collect(post, visit)
    words = "".join(post.register.marks.names(visit.id, LAST_WORDS))
    post.perform(lambda workspace: abandon(workspace, visit.id, reason, words))
