"""Opens all the records of a worktree, and finds the record or the path that a user means."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.text import one_line, some
from repotector.decisions.index import Index
from repotector.decisions.layout import ENDINGS, Layout
from repotector.decisions.links import RecordFinder
from repotector.decisions.opening import disk_layout, open_index
from repotector.decisions.record import CONTRACT, Record
from repotector.decisions.scope import is_glob
from repotector.decisions.staleness import AllPaths, stale_reasons
from repotector.git.paths import remembered_tracked_paths, tracked_paths
from repotector.workspace.workspace import Workspace


def layout_of(workspace: Workspace) -> Layout:
    return disk_layout(workspace.repo.root, workspace.intent.data["decisions"])


def all_bases(workspace: Workspace, layout: Layout) -> list[str]:
    """The root, and each part of a monorepo that keeps records."""
    workspace.look_ahead()
    globs = [f":(icase)*{ending}" for ending in ENDINGS]
    paths = (*remembered_tracked_paths(workspace.repo, *globs), *workspace.snapshot.changes)
    return sorted({"", *(place.base for path in paths if (place := layout.place_of(path)))})


def open_records(workspace: Workspace) -> Index:
    """The index of every record on disk, in all parts of a monorepo."""
    layout = layout_of(workspace)
    return open_index(workspace.repo.location, layout, all_bases(workspace, layout), whole=True)


def own_records(workspace: Workspace) -> list[Record]:
    """The live decisions, conventions and gotchas of this worktree, without mined leads."""
    layout = layout_of(workspace)
    records = open_index(workspace.repo.location, layout, all_bases(workspace, layout)).records()
    live = (each for each in records if each.is_live and not each.is_unseen_lead)
    return [each for each in live if not each.branch and each.kind != CONTRACT]


def find_record(records: Sequence[Record], reference: str) -> Record:
    """The record with this id, file name or ADR number, or the only one whose id starts or ends
    with it."""
    if found := RecordFinder(records).find(reference):
        return found
    part = reference.strip().lower()
    near = [r for r in records if part and (r.id.lower().startswith(part) or r.id.endswith(part))]
    if len(near) == 1:
        return near[0]
    if near:
        ids = one_line(some([record.id for record in near], 5), 500)
        raise RepotectorError(f'"{one_line(reference)}" could mean {ids}', "give the whole id")
    hint = did_you_mean(
        reference[:200], (each.id for each in records), "see `repotector decisions list`"
    )
    raise RepotectorError(f'there is no record "{one_line(reference)}"', hint)


def from_root(workspace: Workspace, given: str) -> str:
    """A user's path or glob, made relative to the root.

    A glob with no folder in it is left as it is, and matches at any depth.
    """
    if given.startswith("!"):
        return "!" + from_root(workspace, given[1:])
    return given if is_glob(given) and "/" not in given else workspace.relative(given)


def paths_on_disk(workspace: Workspace) -> AllPaths:
    """A function that lists the worktree's files when first called, since few questions need
    them."""

    @cache
    def all_paths() -> list[str]:
        changes = workspace.snapshot.changes
        paths = {*tracked_paths(workspace.repo), *changes}
        return [path for path in paths if path not in changes or changes[path].new]

    return all_paths


def staleness(workspace: Workspace, records: Sequence[Record]) -> dict[str, list[str]]:
    """Why each stale record is stale, by its id."""
    return stale_reasons(workspace.repo, records, paths_on_disk(workspace))
