"""The lines that use changed definitions, those that are gone included."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from repotector.languages.model.references import IMPORTS
from repotector.languages.model.values import Symbol
from repotector.languages.registry import symbol_family
from repotector.symbols.checking import resolve_use
from repotector.symbols.code import Code
from repotector.symbols.edits import ADDED, REMOVED, Changed
from repotector.symbols.places import CERTAIN, GUESSED, IMPORT, THROUGH_BASE, Place
from repotector.symbols.usage import Usage
from repotector.symbols.users import is_guess

_SUREST_FIRST = (CERTAIN, THROUGH_BASE, IMPORT, GUESSED)


class User(NamedTuple):
    path: str
    line: int
    of: Changed
    kind: str
    """How sure it is, as in `places.py`."""


def changed_users(
    changed: list[Changed],
    usage: Usage,
    edited: Collection[str],
    restored: Callable[[set[str]], Code],
) -> list[User]:
    """The lines that use the `changed` definitions.

    `restored` gives the code with some files as they were, where lost names still resolve.
    """
    bereft = {each.symbol.path for each in changed if each.how == REMOVED}
    former = Usage(restored(bereft)) if bereft else usage
    users: list[User] = []
    for each in changed:
        if each.how == ADDED:
            continue
        if each.how != REMOVED:
            found = usage.of(each.symbol)
        elif symbol_family(each.symbol.path):
            found = list(_unresolved_now(each.symbol, former, usage, bereft))
        else:
            found = list(_unlinked_now(each.symbol, former, usage, bereft, edited))
        ranked = sorted(found, key=lambda place: _SUREST_FIRST.index(place.kind), reverse=True)
        kinds = {(place.path, place.line): place.kind for place in ranked}
        users += (User(path, line, each, kind) for (path, line), kind in kinds.items())
    return users


def _unresolved_now(gone: Symbol, former: Usage, usage: Usage, bereft: set[str]) -> Iterator[Place]:
    """The former uses that now lead to no definition. In `bereft` files their lines have moved."""
    places, program = former.of(gone), usage.code.program
    kinds = {(place.path, place.line): place.kind for place in places}
    paths = sorted({place.path for place in places if usage.code.atlas.file(place.path)})
    served = set()
    for path, reference in usage.spelled(former.candidates(gone)[0], paths):
        answer = resolve_use(program, path, reference)
        if answer.value and answer.value.declarations:
            if reference.name == gone.name.rpartition(".")[2] or "." not in gone.name:
                served.add((path, reference.line))
        elif path in bereft and reference.role != IMPORTS and not answer.value:
            yield Place(path, reference.line, GUESSED if is_guess(reference, answer) else CERTAIN)
    served_files = {path for path, _ in served}
    for (path, line), kind in kinds.items():
        is_served = path in served_files if kind == IMPORT else (path, line) in served
        if path not in bereft and not is_served:
            yield Place(path, line, kind)


def _unlinked_now(
    gone: Symbol, former: Usage, usage: Usage, bereft: set[str], edited: Collection[str]
) -> Iterator[Place]:
    """Leaves out what now finds the name in another file, or in its own, where it is private."""
    found = {*usage.of(gone), *(place for place in former.of(gone) if place.path not in bereft)}
    homes = [path for path in edited if path != gone.path and usage.code.defines(path, gone.name)]
    served = {place for home in homes for place in usage.of(Symbol(home, gone.name))}
    is_private = usage.code.defines(*gone)
    return (place for place in found - served if not (is_private and place.path == gone.path))
