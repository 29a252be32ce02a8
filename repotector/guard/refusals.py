"""Logs refusals in the register, and tells a refused agent how to go on."""

import zlib
from collections.abc import Sequence

from repotector.base.hints import Any
from repotector.base.secrets import redact
from repotector.base.text import one_line
from repotector.guard.agent import Agent
from repotector.guard.event import ASK, DENY_THEN_ASK, TURN_END, VISIT, Event, Notice
from repotector.register import events

_MOST_ENTERED = 50


def enter(agent: Agent, refusals: Sequence[Notice], repeated: set[str]) -> None:
    """Log each refusal once. Add to `repeated` the texts of those that the agent has had before."""
    event = agent.event
    agent.keep_visit_open()
    with agent.register.transaction:
        for number, notice in enumerate(refusals):
            name = f"refused {zlib.crc32(ascii((notice.text, event.command)).encode()):08x}"
            # A client that reads two settings files fires twice, and that is no second try.
            if not agent.set_flag(VISIT, f"{name} by {event.route}"):
                repeated.add(notice.text)
            is_first_shown = bool(notice.once) and agent.set_flag(notice.topic, notice.once)
            is_new = agent.set_flag(VISIT, name) or is_first_shown
            if is_new and (number < _MOST_ENTERED or notice.record):
                _append(agent, notice, is_first_shown)


def _append(agent: Agent, notice: Notice, is_first_shown: bool) -> None:
    visit, log = agent.ensure_visit(), agent.register.events
    data: dict[str, Any] = {"who": visit.who, "paths": list(notice.paths[:20])}
    if notice.record:
        data["record"] = notice.record
    # The further lines may quote source code, which a team's register must not hold.
    reason = one_line(redact(notice.text.partition("\n")[0]), 300)
    refusal = {**data, "hook": agent.event.kind, "reason": reason}
    log.append(events.REFUSAL, refusal, visit.user, visit.id)
    if is_first_shown and notice.record:
        receipt = {**data, "version": notice.once.rpartition("@")[2]}
        log.append("receipt", receipt, visit.user, visit.id)


def needs_only_a_yes(refusals: Sequence[Notice], repeated: set[str]) -> bool:
    """Whether a person's consent would lift all of these refusals."""
    return all(
        each.level == ASK or (each.level == DENY_THEN_ASK and each.text in repeated)
        for each in refusals
    )


def next_steps(event: Event, refusals: Sequence[Notice]) -> list[str]:
    """The closing lines of a denial."""
    if event.kind == TURN_END:
        return ["Fix this, or tell the person why not. You will not be held for it again."]
    levels = {each.level for each in refusals}
    if event.can_ask:
        retry = "If the person ordered just this, try again and they will be asked."
        return [retry] if DENY_THEN_ASK in levels else []
    ways = dict.fromkeys(each.by_hand for each in refusals if each.by_hand)
    opening = "Stop and tell the person." if ASK in levels else "If the person ordered this, stop."
    return [f"{opening} They can {'; and '.join(list(ways)[:4])}."] if ways else []
