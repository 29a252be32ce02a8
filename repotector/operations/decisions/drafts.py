"""Turns what a person or an agent gave into a record: checked, resolved and without secrets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.paths import is_env_file
from repotector.base.scrubbing import scrubbed, scrubbed_line
from repotector.base.text import one_line, show_path
from repotector.decisions import scope
from repotector.decisions.evidence import holds_quote
from repotector.decisions.proposal import Draft, Rejected
from repotector.decisions.record import Evidence, Option, Record
from repotector.decisions.scope import is_file_reference
from repotector.decisions.store import nearest_base
from repotector.workspace.records import find_record, from_root, layout_of
from repotector.workspace.workspace import Workspace


def record_of(workspace: Workspace, draft: Draft, known: Sequence[Record]) -> Record:
    """A record with no file yet. Raises for a bad path, a made-up quote or an unknown link."""

    def ids(references: str | list[str]) -> tuple[str, ...]:
        return tuple(find_record(known, each).id for each in _listed(references))

    paths, evidence = _scope(workspace, draft), _evidence(workspace, draft)
    supersedes = ids(draft.supersedes)
    replaced = [record for record in known if record.id in supersedes]
    # A successor holds where its predecessor did, unless it says otherwise.
    if not paths and replaced and all(record.scope for record in replaced):
        paths = tuple(dict.fromkeys(path for record in replaced for path in record.scope))
    near = paths or [record.base for record in replaced]
    here = "" if near else workspace.relative(".")
    base = nearest_base(workspace.root, layout_of(workspace), near, here)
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
        rejected=tuple(map(_option, _listed(draft.over))),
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


def _option(given: str | Rejected) -> Option:
    if isinstance(given, str):
        name, _, why = given.partition(": ")
    else:
        name, why = given.option, given.why
    return scrubbed_line(name), scrubbed_line(why, 500), ()


def _scope(workspace: Workspace, draft: Draft) -> tuple[str, ...]:
    try:
        paths = [scope.from_root(from_root(workspace, each), "") for each in draft.paths]
    except ValueError as error:
        raise RepotectorError(one_line(str(error))) from None
    return tuple(filter(None, paths))


def _evidence(workspace: Workspace, draft: Draft) -> tuple[Evidence, ...]:
    evidence = tuple((workspace.relative(each.path), each.quote) for each in draft.evidence)
    for path, quote in evidence:
        if is_env_file(path):
            raise RepotectorError(f"{show_path(path)} is never quoted", "quote code instead")
        if not holds_quote(workspace.repo.root, path, quote):
            raise RepotectorError(f"the quote is not in {show_path(path)}", "copy it exactly")
        if scrubbed(quote, len(quote) * 2) != quote:
            raise RepotectorError(f"the quote from {show_path(path)} holds a secret", "quote less")
    return evidence


def _listed(given: Any) -> list[Any]:
    return list(filter(None, given if isinstance(given, list) else [given]))
