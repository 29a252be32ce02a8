"""The lines that use changed definitions, those that are gone included."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from repotector.symbols.by_name.changes import ADDED, REMOVED, Changed
from repotector.symbols.by_name.code import Code, Symbol
from repotector.symbols.by_name.uses import Use, Uses


class User(NamedTuple):
    path: str
    line: int
    of: Changed
    is_import: bool


def users_of(
    changed: list[Changed],
    uses: Uses,
    edited: Collection[str],
    restored: Callable[[set[str]], Code],
) -> list[User]:
    """`restored` gives the code with some files as they were, where lost names still resolve."""
    bereft = {each.symbol.path for each in changed if each.how == REMOVED}
    former = Uses(restored(bereft)) if bereft else uses
    users: list[User] = []
    for each in changed:
        found: Collection[Use] = () if each.how == ADDED else uses.of(each.symbol)
        if each.how == REMOVED:
            found = {*found, *(use for use in former.of(each.symbol) if use.path not in bereft)}
            found = _still_lacking(found, each.symbol, uses, edited)
        places = {(use.path, use.line): use.is_import for use in sorted(found, reverse=True)}
        users += (User(path, line, each, is_import) for (path, line), is_import in places.items())
    return users


def _still_lacking(found: set[Use], gone: Symbol, uses: Uses, edited: Collection[str]) -> set[Use]:
    """Leaves out what now finds the name in another file, or in its own, where it is private."""
    homes = [path for path in edited if path != gone.path and uses.code.defines(path, gone.name)]
    served = {use for home in homes for use in uses.of(Symbol(home, gone.name))}
    is_private = uses.code.defines(*gone)
    return {use for use in found - served if not (is_private and use.path == gone.path)}
