"""The migrations that a change touches, and the faults that it brings to their order."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from repotector.atlas.blob_cache import Scan
from repotector.atlas.file_view import ADDED, EDITED, REMOVED, FileView
from repotector.base.paths import folder_of
from repotector.languages.migrations import alembic, django, numbered
from repotector.languages.migrations.fault import Fault
from repotector.languages.migrations.file_names import DECISION, NUMBERED, PYTHON, sequence_kind
from repotector.languages.migrations.scripts import ALEMBIC, DJANGO, Script, stored_script

SCRIPTS = Scan("migration", stored_script, if_missing=())


class ChangedMigration(NamedTuple):
    path: str
    tool: str
    change: str
    """ADDED, REMOVED or EDITED."""


def changed_migrations(before: FileView, now: FileView) -> list[ChangedMigration]:
    """The migrations that differ between a view and the atlas that it is seen through."""
    old, new = (_tools(view, before.differing) for view in (before, now))
    return [
        ChangedMigration(
            path, tool, REMOVED if path not in new else EDITED if path in old else ADDED
        )
        for path, tool in sorted((old | new).items())
        if tool != DECISION
    ]


def new_faults(now: FileView, parents: Sequence[FileView]) -> Iterator[Fault]:
    """The faults that `now` has and that no parent has, or has as badly."""
    views = [now, *parents]
    changed = {path for parent in parents for path in parent.differing}
    # What only one side of a merge touched is as that side left it.
    tools = set.intersection(
        *({t for view in (now, p) for t in _tools(view, p.differing).values()} for p in parents)
    )
    for tool in tools & {DJANGO, ALEMBIC}:
        yield from _not_in_parents(now, _script_faults(views, tool))
    if tools - {DJANGO, ALEMBIC}:
        found = [list(numbered.faults(_numbered_like(view, changed))) for view in views]
        yield from _not_in_parents(now, found)


def _tools(view: FileView, paths: Iterable[str]) -> dict[str, str]:
    """The tool of each migration or decision record among the paths."""
    kinds = {path: sequence_kind(path) for path in paths}
    scripts = _scripts(view, (path for path, kind in kinds.items() if kind == PYTHON))
    others = (path for path, kind in kinds.items() if kind in (NUMBERED, DECISION))
    tools = {p: each.tool for p in others for each in numbered.numbers_of(p) if view.is_file(p)}
    return tools | {path: script.tool for path, script in scripts.items()}


def _scripts(view: FileView, paths: Iterable[str]) -> dict[str, Script]:
    return {path: Script._make(row) for path, row in view.scan(SCRIPTS, paths).items() if row}


def _script_faults(views: list[FileView], tool: str) -> list[list[Fault]]:
    """The faults of each view. Any app or version folder may depend on another, so all are read."""
    everything = (_scripts(view, filter(sequence_kind, view.named("*.py"))) for view in views)
    scripts = [{path: s for path, s in each.items() if s.tool == tool} for each in everything]
    if tool == ALEMBIC:
        ever = {path: script for each in scripts for path, script in each.items()}
        return [list(alembic.faults(*pair, ever)) for pair in zip(views, scripts, strict=True)]
    apps = [django.apps_of(*pair) for pair in zip(views, scripts, strict=True)]
    all_apps = [app for each in apps for app in each]
    return [list(django.faults(*pair, all_apps)) for pair in zip(views, apps, strict=True)]


def _numbered_like(view: FileView, changed: Collection[str]) -> set[str]:
    """The files that may share a series with a changed one."""
    extensions = {p.rpartition(".")[2] for p in changed if sequence_kind(p) in (NUMBERED, DECISION)}
    if extensions & {"sql", "java", "kt"}:
        extensions |= {"sql", "java", "kt"}
    return {p for each in extensions for p in view.named(f"*.{each}") if sequence_kind(p)}


def _not_in_parents(now: FileView, found: list[list[Fault]]) -> Iterator[Fault]:
    """`found` has the faults of `now`, and then those of each parent."""
    own, *earlier = found
    for fault in own:
        if any(_is_covered(fault, olds, now) for olds in earlier):
            continue
        is_habit = all(any(old.series == fault.series for old in olds) for olds in earlier)
        if fault.may_be_custom and is_habit and not fault.doubt:
            fault = fault._replace(doubt="older numbers here are repeated too")
        yield fault


def _is_covered(fault: Fault, earlier: list[Fault], now: FileView) -> bool:
    """Whether an earlier state had the fault, in the same folder or in one that has moved."""
    return any(
        (old.rule, old.subject) == (fault.rule, fault.subject)
        and len(old.paths) >= len(fault.paths)
        and (old.series == fault.series or not now.children(folder_of(old.paths[0])))
        for old in earlier
    )
