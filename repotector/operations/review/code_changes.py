"""The part of a review that follows from the code alone, before and after."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from repotector.atlas.gaps import gap_reasons
from repotector.atlas.migrations import ChangedMigration
from repotector.base.text import some
from repotector.languages.registry import family_of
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
    incomplete = gap_reasons(branch.code.atlas, branch.paths)
    is_wide = sum(map(bool, map(family_of, branch.paths))) > definitions.MOST_FILES
    if is_wide or len(changed) > functions.MOST_FUNCTIONS:
        incomplete.append("it is too large for every definition to be traced")
    if unread := branch.side.unread:
        incomplete.append(f"uncommitted changes to {some(unread, 2)} could not be read")
    return CodeChanges(
        definitions.public_definitions(branch, changed, usage),
        surface.changed_routes(branch, {each.symbol for each in changed}),
        *surface.migrations_and_dependencies(branch),
        functions.untested_code(branch, changed, usage),
        functions.repeats_in_repository(branch, new, usage),
        new,
        incomplete,
    )
