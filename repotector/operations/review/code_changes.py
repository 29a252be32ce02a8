"""The part of a review that follows from the code alone, before and after."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from repotector.atlas.classify import SOURCE
from repotector.atlas.migrations import ChangedMigration
from repotector.atlas.own_imports import lost_own_imports
from repotector.base.packing import code_version, store, stored
from repotector.base.text import some
from repotector.languages.registry import family_of, is_code
from repotector.operations.review import definitions, functions, surface
from repotector.operations.review.branch import Branch
from repotector.symbols.repeats import Function
from repotector.symbols.usage import Usage

# A name that more files import than this is placed by its imports alone.
_MOST_USERS_READ = 100
_SLOTS = 256


class CodeChanges(NamedTuple):
    definitions: Sequence[definitions.Definition] = ()
    routes: Sequence[surface.Route] = ()
    migrations: Sequence[ChangedMigration] = ()
    dependencies: Sequence[surface.Dependency] = ()
    untested: Sequence[functions.Untested] = ()
    duplicates: Sequence[functions.Duplicate] = ()
    new_functions: Sequence[Function] = ()
    incomplete: Sequence[str] = ()

    def to_plain(self) -> tuple[Any, ...]:
        *tables, incomplete = self
        return (*([tuple(row) for row in rows] for rows in tables), incomplete)

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> CodeChanges:
        *tables, incomplete = plain
        rows = ([kind(*row) for row in each] for kind, each in zip(_ROWS, tables, strict=True))
        return cls._make((*rows, incomplete))


_ROWS: tuple[Any, ...] = (
    definitions.Definition,
    surface.Route,
    ChangedMigration,
    surface.Dependency,
    functions.Untested,
    functions.Duplicate,
    Function,
)
"""The type of the rows in each table of `CodeChanges`."""


def code_changes(branch: Branch) -> CodeChanges:
    """What the branch's code shows, before and after.

    It is kept until the files change, as a person, the control room and CI all ask for it.
    """
    workspace = branch.workspace
    slot = zlib.crc32(os.fsencode(branch.side.name)) % _SLOTS
    file = os.path.join(workspace.atlases.folder, f"review-{slot:02x}")
    files = branch.since.commit, branch.snapshot.to_plain(), branch.side.unread, branch.repo.head
    key = code_version("operations/review"), files, workspace.intent.source
    if kept := stored(file, key):
        return CodeChanges.from_plain(kept)
    found = _read(branch)
    store(file, key, found.to_plain())
    return found


def _read(branch: Branch) -> CodeChanges:
    usage = Usage(branch.code, _MOST_USERS_READ)
    changed = definitions.changed_definitions(branch)
    new = functions.new_functions(branch, changed)
    return CodeChanges(
        definitions.public_definitions(branch, changed, usage),
        surface.changed_routes(branch, {each.symbol for each in changed}),
        *surface.migrations_and_dependencies(branch),
        functions.untested_code(branch, changed, usage),
        functions.repeats_in_repository(branch, new, usage),
        new,
        list(_blind_spots(branch, len(changed))),
    )


def _blind_spots(branch: Branch, changed: int) -> Iterator[str]:
    """What could not be seen of this branch. The repository's old gaps are not its business."""
    atlas = branch.code.atlas
    code = [
        file.path
        for file in atlas.files(branch.paths)
        if file.kind == SOURCE and is_code(file.path)
    ]
    if families := set(map(family_of, code)) - {""}:
        yield from lost_own_imports(atlas, families)
    if unparsed := [p for p in code if not family_of(p) or atlas.gaps.get(p, ("", 0))[0]]:
        yield f"definitions were not read, or only in part, in {some(unparsed, 2)}"
    if len(code) > definitions.MOST_FILES or changed > functions.MOST_FUNCTIONS:
        yield f"of its {changed:,} changed definitions, only the gravest were traced"
    if unread := branch.side.unread:
        yield f"uncommitted changes to {some(unread, 2)} could not be read"
