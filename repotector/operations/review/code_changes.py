"""The part of a review that follows from the code alone, before and after."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repotector.atlas.classify import SOURCE
from repotector.atlas.migrations import ChangedMigration
from repotector.atlas.own_imports import lost_own_imports
from repotector.base.text import some
from repotector.languages.registry import CODE, family_of, language_of
from repotector.operations.review import definitions, functions, surface
from repotector.operations.review.branch import Branch
from repotector.symbols.repeats import Function
from repotector.symbols.usage import Usage

# A name that more files import than this is placed by its imports alone.
_MOST_USERS_READ = 100


class CodeChanges(NamedTuple):
    definitions: Sequence[definitions.Definition] = ()
    routes: Sequence[surface.Route] = ()
    migrations: Sequence[ChangedMigration] = ()
    dependencies: Sequence[surface.Dependency] = ()
    untested: Sequence[functions.Untested] = ()
    duplicates: Sequence[functions.Duplicate] = ()
    new_functions: Sequence[Function] = ()
    incomplete: Sequence[str] = ()


def code_changes(branch: Branch) -> CodeChanges:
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
        if file.kind == SOURCE and (language := language_of(file.path)) and language.role == CODE
    ]
    if families := set(map(family_of, code)) - {""}:
        yield from lost_own_imports(atlas, families)
    if unparsed := [p for p in code if not family_of(p) or atlas.gaps.get(p, ("", 0))[0]]:
        yield f"definitions were not read, or only in part, in {some(unparsed, 2)}"
    if len(code) > definitions.MOST_FILES or changed > functions.MOST_FUNCTIONS:
        yield f"of its {changed:,} changed definitions, only the gravest were traced"
    if unread := branch.side.unread:
        yield f"uncommitted changes to {some(unread, 2)} could not be read"
