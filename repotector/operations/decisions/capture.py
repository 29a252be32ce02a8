"""Writes new records. What an agent writes is always a candidate."""

from __future__ import annotations

import datetime
import os
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER, write_inside
from repotector.base.text import count, fitting, one_line, show_path
from repotector.languages.source_tree import ancestors, join
from repotector.memory import scope
from repotector.memory.evidence import holds_quote
from repotector.memory.layout import CANDIDATE_FOLDER, CONFIRMED_FOLDER
from repotector.memory.likeness import lookalikes
from repotector.memory.proposal import Draft, Given, Proposal, validated
from repotector.memory.readers.sources import is_file_reference
from repotector.memory.record import CANDIDATE, CONFIRMED, GOTCHA, OKF, Record
from repotector.memory.staleness import dead_paths
from repotector.memory.writing import file_name, render
from repotector.operations.decisions.feedback import GAP, RATED
from repotector.operations.decisions.library import (
    find_record,
    from_root,
    layout_of,
    open_library,
    paths_on_disk,
)
from repotector.operations.decisions.view import after_change
from repotector.operations.visiting.register_access import find_visit, record_event
from repotector.operations.visiting.scrubbing import scrubbed, scrubbed_line
from repotector.operations.workspace import Workspace
from repotector.register.events import DECISION

_MOST_AT_DEPART = 20


class Feedback(Given):
    ratings: dict[str, Annotated[int, Field(ge=1, le=10)]] = Field(default_factory=dict)
    missing: str = ""


class Captured(NamedTuple):
    records: list[Record]
    notes: list[str]

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.records]

    def lines(self) -> list[str]:
        written = (f"recorded: {r.id} [{r.label()}] in {show_path(r.path)}" for r in self.records)
        return fitting([*written, *(one_line(note, 300) for note in self.notes)], 5000)

    def text(self) -> str:
        waiting = [record.id for record in self.records if record.status == CANDIDATE]
        step = "It warns from now on, and binds after a person's `repotector decisions promote {}`."
        return "\n".join([*self.lines(), *map(step.format, waiting)])

    def data(self) -> dict[str, Any]:
        rows = [{"id": r.id, "path": r.path, "status": r.status} for r in self.records]
        return {**(rows[0] if len(rows) == 1 else {}), "records": rows, "notes": self.notes}


def record_decisions(
    workspace: Workspace,
    drafts: Sequence[Draft],
    *,
    who: str = "",
    visit: str = "",
    confirm: bool = False,
) -> Captured:
    """All are checked before any is written."""
    known = open_library(workspace).records()
    date, author = datetime.date.today().isoformat(), scrubbed_line(who, 80)
    status = CONFIRMED if confirm else CANDIDATE
    unsigned = [_record(workspace, each, known) for each in drafts]
    new = [each._replace(status=status, date=date, author=author) for each in unsigned]
    paths = []
    for record in new:
        repeated = next((each.path for each in known if _is_repeat(record, each)), "")
        paths.append(
            repeated or write_record(workspace, record, file_name(record.rule, render(record)))
        )
    records = after_change(workspace)
    written = [record for path in paths for record in records if record.path == path]
    for record in written:
        data = {"action": "record", "record": record.id, "chose": one_line(record.rule)}
        record_event(workspace, DECISION, data, visit)
    return Captured(written, list(_flags(workspace, written, records)))


def propose(workspace: Workspace, proposal: Proposal, visit: str) -> Captured:
    visitor = find_visit(workspace, visit)
    draft = Draft(**proposal.model_dump(include=set(Proposal.model_fields)))
    return record_decisions(workspace, [draft], who=visitor.who if visitor else "", visit=visit)


def leave_behind(
    workspace: Workspace,
    *,
    who: str,
    visit: str,
    decisions: Sequence[object] = (),
    feedback: object = None,
) -> Captured:
    """What an agent hands over as it departs."""
    if len(decisions) > _MOST_AT_DEPART:
        raise RepotectorError(f"a visit can leave {_MOST_AT_DEPART} decisions at most")
    drafts = [
        Draft(**validated(Proposal, _spelled_out(each), "a decision").model_dump())
        for each in decisions
    ]
    opinion = validated(
        Feedback,
        {"missing": feedback} if isinstance(feedback, str) else feedback or {},
        "the feedback",
    )
    captured = (
        record_decisions(workspace, drafts, who=who, visit=visit) if drafts else Captured([], [])
    )
    if opinion.ratings:
        known, ratings = open_library(workspace).records(), {}
        for name, score in opinion.ratings.items():
            try:
                ratings[find_record(known, name).id] = score
            except RepotectorError as error:
                captured.notes.append(f"warning: not rated: {error}")
        record_event(workspace, RATED, {"ratings": ratings}, visit)
        captured.notes.append(f"rated: {count(len(ratings), 'record')}")
    if opinion.missing:
        gap = {"text": scrubbed_line(opinion.missing, 500), "who": scrubbed_line(who, 80)}
        record_event(workspace, GAP, gap, visit)
        captured.notes.append("What you found missing is queued for review.")
    return captured


def _spelled_out(decision: object) -> object:
    if not isinstance(decision, str):
        return decision
    chose, _, because = decision.partition(" because ")
    return {"chose": chose.rstrip(", "), "because": because}


def write_record(workspace: Workspace, record: Record, name: str) -> str:
    shelf = CONFIRMED_FOLDER if record.status == CONFIRMED else CANDIDATE_FOLDER
    path = join(record.base, f"{layout_of(workspace).roots[0]}/{shelf}/{name}.md")
    write_inside(workspace.repo.root, path, render(record).encode("utf-8", "replace"))
    return path


def nearest_base(workspace: Workspace, paths: Sequence[str]) -> str:
    """The deepest folder with a store of its own that holds all of `paths`."""
    root, store = workspace.repo.root, layout_of(workspace).roots[0]
    marks = ("",) if store == OWN_FOLDER else (CONFIRMED_FOLDER, CANDIDATE_FOLDER)
    shared = (
        os.path.commonpath(list(map(scope.stem_of, paths))) if paths else workspace.relative(".")
    )
    bases = ancestors(shared.replace(os.sep, "/"))
    homes = (b for b in bases if any(os.path.isdir(os.path.join(root, b, store, m)) for m in marks))
    return next(homes, "")


def _record(workspace: Workspace, draft: Draft, known: Sequence[Record]) -> Record:
    def ids(references: str | list[str]) -> tuple[str, ...]:
        return tuple(find_record(known, each).id for each in _listed(references))

    try:
        paths = tuple(
            filter(None, (scope.from_root(from_root(workspace, p), "") for p in draft.paths))
        )
    except ValueError as error:
        raise RepotectorError(one_line(str(error))) from None
    evidence = tuple((workspace.relative(each.path), each.quote) for each in draft.evidence)
    for path, quote in evidence:
        if not holds_quote(workspace.repo.root, path, quote):
            raise RepotectorError(f"the quote is not in {show_path(path)}", "copy it exactly")
        if scrubbed(quote, len(quote) * 2) != quote:
            raise RepotectorError(f"the quote from {show_path(path)} holds a secret", "quote less")
    options = [
        o.partition(": ")[::2] if isinstance(o, str) else (o.option, o.why)
        for o in _listed(draft.over)
    ]
    supersedes = ids(draft.supersedes)
    replaced = [record for record in known if record.id in supersedes]
    # A successor holds where its predecessor did, unless it says otherwise.
    if not paths and replaced and all(record.scope for record in replaced):
        paths = tuple(dict.fromkeys(path for record in replaced for path in record.scope))
    base = nearest_base(workspace, paths or [record.base for record in replaced])
    rule = scrubbed_line(draft.chose, 2000)
    if not rule:
        raise RepotectorError("a record needs a rule or a choice")
    return Record(
        "",
        "",
        base,
        kind=draft.kind,
        title=scrubbed_line(draft.title),
        rule=rule,
        reason=scrubbed_line(draft.because, 4000),
        scope=paths,
        severity=draft.severity,
        confidence=draft.confidence,
        enforce=draft.enforce,
        on_read=draft.on_read,
        rejected=tuple((scrubbed_line(name), scrubbed_line(why, 500), ()) for name, why in options),
        evidence=evidence,
        sources=tuple(
            workspace.relative(each) if is_file_reference(each) else scrubbed_line(each)
            for each in draft.sources
        ),
        keywords=tuple(map(scrubbed_line, draft.keywords)),
        supersedes=supersedes,
        depends_on=ids(draft.depends_on),
        related=ids(draft.related),
    )


def _listed(given: Any) -> list[Any]:
    return list(filter(None, given if isinstance(given, list) else [given]))


def _is_repeat(new: Record, old: Record) -> bool:
    """The very same words again, as when a call is retried or repeated at depart."""
    is_ours = old.format == OKF and not old.branch and old.status in (new.status, CONFIRMED)
    resigned = old._replace(date=new.date, author=new.author)
    return is_ours and old.rule == new.rule and render(resigned) == render(new)


def _flags(
    workspace: Workspace, written: Sequence[Record], records: Sequence[Record]
) -> Iterable[str]:
    by_id, all_paths = {record.id: record for record in records}, paths_on_disk(workspace)
    for record in written:
        yield from (f"warning: {record.id} {note}" for note in record.notes)
        dead = dead_paths(workspace.repo.root, record, all_paths)
        yield from (f"warning: in the scope of {record.id}, {reason}" for reason in dead)
        for old in (by_id[each] for each in record.supersedes):
            stays = f"{old.id} stays in force until a person promotes {record.id}"
            yield stays if old.is_live else f"superseded: {old.id}"
        if record.kind == GOTCHA and not record.scope:
            yield f"warning: {record.id} names no paths, so no edit will bring it up"
    for one, other, verb in lookalikes(records):
        if one in written or other in written:
            new, old = (one, other) if one in written else (other, one)
            yield f"warning: {new.id} {verb} {old.id}; both are kept"
