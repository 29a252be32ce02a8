"""What earlier visitors left unfinished, until a later one finishes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, some
from repotector.dna.clause import safe_text, stable_id
from repotector.operations.decisions.feedback import events_of
from repotector.operations.whats_next.suggestion import CERTAIN, DERIVED, Suggestion
from repotector.register.visits import BRIEFED, WORKED
from repotector.search.words import stems
from repotector.visits.briefing import Briefing, iso_time, quoted
from repotector.visits.journal_view import latest_briefings
from repotector.workspace.register_access import record_event
from repotector.workspace.workspace import Workspace

CRITERION, THREAD = "mission", "depart"

_THREAD_CLOSED = "thread-closed"
_BRIEFINGS = 50
_OPEN = (
    r"(?i)\b(todo|to do|fixme|pending|unfinished|incomplete|wip|stub(bed|s)?|not yet|yet to"
    r"|remain(s|ing)|follow[- ]?ups?|still (needs?|missing|open|broken|fails?|failing|to)"
    r"|needs? to be|left (to|for|undone|open)|(is|are) (left|next|missing)|next steps?"
    r"|not (done|implemented|finished|tested)|(did not|didn't) (get to|finish))\b|^(next|left)\b"
)
_CLOSED = (
    r"(?i)\b(nothing|no|none)\b(\s+\w+){0,2}\s+(left|pending|remain|todo|follow|next)"
    r"|^(\w+ )?(finished|completed|implemented|resolved|removed|replaced|fixed|closed|did) the "
    r"(\w+ )?(todo|pending|remaining|stub|unfinished|follow)"
)
_FILLER_WORDS = r"(?i)\b(add|implement|write|fix|still)\b"
# Once this share of a thread's words recurs in a later report of work, that report answers it.
_ENOUGH_SHARED = 0.6


class _Thread(NamedTuple):
    suggestion: Suggestion
    words: set[str]
    """The stems by which a later report is taken to answer it. If empty, only its id closes it."""


def open_threads(workspace: Workspace) -> list[Suggestion]:
    """The threads and criteria that nobody has finished, or closed since they were last raised."""
    events = reversed(events_of(workspace, _THREAD_CLOSED))
    closed = {name: iso_time(event.at) for event in events for name in event.data["threads"]}
    return [
        each for each in _unfinished(workspace) if each.evidence["ts"] > closed.get(each.id, "")
    ]


def close_threads(workspace: Workspace, names: Sequence[str]) -> None:
    """Closes threads and criteria of the journal. Other suggestions go when their cause does."""
    known = {each.id for each in open_threads(workspace)}
    if unknown := [name for name in names if name not in known]:
        raise RepotectorError(
            f'"{one_line(unknown[0])}" is no open thread or criterion',
            "see `repotector whats-next`",
        )
    if not record_event(workspace, _THREAD_CLOSED, {"threads": list(names)}):
        raise RepotectorError(
            "the register could not record this, so nothing was closed", "see `repotector register`"
        )


def _unfinished(workspace: Workspace) -> list[Suggestion]:
    """What no later visit has finished: criteria first, and the newest of each first."""
    threads: dict[str, _Thread] = {}
    for briefing in reversed(latest_briefings(workspace, _BRIEFINGS, (BRIEFED, WORKED))):
        sentences = [each.strip("-* ") for each in re.split(r"(?<=[.;!?])\s|\n", briefing.summary)]
        unfinished = [each for each in sentences if _is_open(each)]
        threads = _unanswered(threads, briefing, set(sentences), set(unfinished))
        for thread in reversed([*_threads(briefing, unfinished), *_criteria(briefing)]):
            threads.pop(thread.suggestion.id, None)  # Raised again, it becomes the newest.
            threads[thread.suggestion.id] = thread
        threads |= {each.id: _Thread(each, set()) for each in _left_behind(workspace, briefing)}
    newest_first = [thread.suggestion for thread in reversed(threads.values())]
    return sorted(newest_first, key=lambda each: each.source != CRITERION)


def _unanswered(
    threads: dict[str, _Thread], briefing: Briefing, sentences: set[str], unfinished: set[str]
) -> dict[str, _Thread]:
    """The threads that this briefing neither names by id nor reports as done."""
    declared = briefing.evidence["agentDeclared"] if briefing.evidence else ()
    done = {each["criterion"] for each in declared if each["status"] == "done"}
    reports = [stems(each) for each in (sentences | done) - unfinished]
    named = {*re.findall(r"NEXT-\w+", " ".join(sentences - unfinished)), *map(_id, done)}
    return {
        name: thread
        for name, thread in threads.items()
        if name not in named and not any(_answers(report, thread.words) for report in reports)
    }


def _is_open(sentence: str) -> bool:
    return bool(re.search(_OPEN, sentence)) and not re.search(_CLOSED, sentence)


def _answers(report: set[str], words: set[str]) -> bool:
    return bool(words) and len(report & words) >= _ENOUGH_SHARED * len(words)


def _id(words: str) -> str:
    return stable_id("NEXT", words.casefold())


def _threads(briefing: Briefing, sentences: list[str]) -> Iterator[_Thread]:
    for sentence in sentences:
        subject = re.sub(_FILLER_WORDS, "", re.sub(_OPEN, "", sentence))
        title = f"Open thread: {quoted(sentence, 200)}"
        yield _Thread(_suggestion(briefing, _id(sentence), THREAD, title), stems(subject))


def _criteria(briefing: Briefing) -> Iterator[_Thread]:
    """A thread for each criterion that is not done.

    Only a report on it or its id closes it, and similar words in a summary do not.
    """
    if pack := briefing.evidence:
        statuses = dict.fromkeys(pack["criteriaWithoutReport"], "unreported")
        statuses |= {each["criterion"]: each["status"] for each in pack["agentDeclared"]}
        for criterion, status in statuses.items():
            if status != "done":
                title = f"Criterion {status.replace('_', ' ')}: {quoted(criterion, 200)}"
                confidence = DERIVED if status == "unreported" else CERTAIN
                found = _suggestion(briefing, _id(criterion), CRITERION, title)
                yield _Thread(found._replace(confidence=confidence), set())


def _left_behind(workspace: Workspace, briefing: Briefing) -> Iterator[Suggestion]:
    changes = workspace.snapshot.changes
    if briefing.reason and (paths := [path for path in briefing.unfinished if path in changes]):
        title = f"Left uncommitted by a visit that was cut short: {safe_text(some(paths))}"
        yield _suggestion(briefing, _id(briefing.visit), THREAD, title)


def _suggestion(briefing: Briefing, name: str, source: str, title: str) -> Suggestion:
    evidence = {"visit": briefing.visit, "who": briefing.who, "ts": briefing.at}
    return Suggestion(name, source, title, f"{briefing.byline()}, visit {briefing.visit}", evidence)
