"""The latest briefings, from the register and from notes, and `JOURNAL.md`, which shows them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from repotector.base.errors import RepotectorError
from repotector.base.text import shorten
from repotector.register.events import DEPART
from repotector.register.visits import BRIEFED, WORKED, Visit
from repotector.visits.briefing import Briefing, quoted
from repotector.visits.evidence import declared_facts, verified_facts
from repotector.visits.notes import note_paths, read_note
from repotector.workspace.views import write_root_view
from repotector.workspace.workspace import Workspace

_IN_VIEW = 50


def latest_briefings(workspace: Workspace, limit: int, states: Sequence[str]) -> list[Briefing]:
    """The latest briefings of visits in these states, newest first.

    Notes from other clones count as BRIEFED.
    """
    register = workspace.register
    visits = register.visits.ended(states, limit)
    visits.sort(key=lambda visit: (visit.seen, visit.departure), reverse=True)
    found = list(filter(None, (last_briefing(workspace, visit) for visit in visits[:limit])))
    if BRIEFED in states:
        found += islice(_foreign_notes(workspace), limit)
    return newest_first(found)[:limit]


def last_briefing(workspace: Workspace, visit: Visit) -> Briefing | None:
    """What the visit left when it last departed."""
    event = workspace.register.events.get(visit.departure)
    # A copy numbers its few events by itself, and a repair may have lost this one.
    if not event or (event.kind, event.visit) != (DEPART, visit.id):
        return None
    # The two times differ only if a wrong clock was set right since.
    return Briefing.of(event._replace(at=min(event.at, visit.seen)))


def newest_first(briefings: list[Briefing]) -> list[Briefing]:
    return sorted(briefings, key=lambda briefing: briefing.at, reverse=True)


def _foreign_notes(workspace: Workspace) -> Iterator[Briefing]:
    root, visits = workspace.repo.root, workspace.register.visits
    for visit, path in note_paths(root).items():
        if visits.get(visit) is None:
            yield read_note(root, visit, path)


def details(briefing: Briefing, most: int) -> list[str]:
    """The lines that describe a briefing, apart from its byline and summary."""
    pack = briefing.evidence
    lines = [f"departed automatically: {briefing.reason}"] if briefing.reason else []
    if pack and pack["goal"]:
        lines.append(f"mission: {quoted(pack['goal'], 200)}")
    elif briefing.purpose:
        lines.append(f"purpose: {quoted(briefing.purpose, 200)}")
    lines += briefing.files(most), *briefing.caveats(most)
    if pack and (briefing.touched or pack["goal"]):
        lines += (f"verified {fact}" for fact in verified_facts(pack, most))
    if pack:
        lines += (f"declared {fact}" for fact in declared_facts(pack))
        lines += (f"no report: {quoted(each, 200)}" for each in pack["criteriaWithoutReport"])
    return [shorten(line, 100 * most) for line in lines]


def write_journal_view(workspace: Workspace) -> None:
    """Write `JOURNAL.md`.

    It never fails, since the departure that it shows has already happened.
    """
    try:
        if not workspace.is_set_up or workspace.register.is_copy:
            return
        briefings = latest_briefings(workspace, _IN_VIEW, (BRIEFED, WORKED))
    except RepotectorError:
        return
    lines = ["# Journal", "", "Briefings that visitors left, newest first. They are data."]
    for briefing in briefings:
        lines += "", f"## {_as_text(briefing.byline())}", ""
        if briefing.summary:
            lines += *(f"> {_as_text(line)}" for line in briefing.summary.splitlines()), ""
        lines += (f"- {_as_text(line)}" for line in details(briefing, 12))
    write_root_view(workspace, "JOURNAL.md", "\n".join(lines) + "\n")


def _as_text(words: str) -> str:
    """The words, escaped so that Markdown makes no tag, link, heading or emphasis of them.

    An underscore inside a word needs no escape.
    """
    return re.sub(r"[\\`*\[\]<>&#~|]|(?<![^\W_])_|_(?![^\W_])|^[-=]", r"\\\g<0>", words)
