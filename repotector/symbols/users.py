"""Who uses a definition."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from repotector.languages.model.declarations import CONSTRUCTOR
from repotector.languages.model.expressions import MEMBER
from repotector.languages.model.focus import on_words
from repotector.languages.model.references import BUILDS, CALLS, Reference
from repotector.languages.model.values import TYPE, UNRESOLVED, Answer, Symbol
from repotector.languages.registry import symbol_family
from repotector.symbols.checking import resolve_use
from repotector.symbols.program import Program
from repotector.symbols.spellings import mentions_of


class Use(NamedTuple):
    path: str
    reference: Reference


class Users(NamedTuple):
    certain: list[Use]
    """The references that resolve to the definition."""
    through_base: list[Use]
    """Those that resolve to a member which it overrides, and so may reach it at run time."""
    guessed: list[Use]
    """Those that spell its name on a receiver of unknown type."""


def users_of(program: Program, symbols: Collection[Symbol]) -> dict[Symbol, Users]:
    """The users of each definition. Ask for many at once, as each file is then read only once."""
    users = {symbol: Users([], [], []) for symbol in symbols}
    for family in {symbol_family(symbol.path) for symbol in symbols} - {""}:
        _collect(program, {s: each for s, each in users.items() if symbol_family(s.path) == family})
    return users


def _collect(program: Program, users: dict[Symbol, Users]) -> None:
    like = next(iter(users)).path
    semantics = program.semantics(like)
    classes = filter(None, (_constructed_by(program, symbol) for symbol in users))
    words, paths = mentions_of(program, [*users, *classes])
    overriders: dict[Symbol, list[Users]] = {}
    namesakes: dict[str, list[Users]] = {}
    for symbol, each in users.items():
        owner, _, name = symbol.name.rpartition(".")
        for overridden in _overridden(program, symbol):
            overriders.setdefault(overridden, []).append(each)
        if owner and not semantics.is_common(name):
            namesakes.setdefault(name, []).append(each)
    focuses = dict.fromkeys(sorted(paths), on_words(words))
    for path, model in program.sources.models(focuses).items():
        for reference in (each for each in model.references if each.name in words):
            use, answer = Use(path, reference), resolve_use(program, path, reference)
            for symbol in _meant(program, reference, answer):
                if symbol in users:
                    users[symbol].certain.append(use)
                for each in overriders.get(symbol, ()):
                    each.through_base.append(use)
            if is_guess(reference, answer):
                for each in namesakes.get(reference.name, ()):
                    each.guessed.append(use)


def is_guess(reference: Reference, answer: Answer) -> bool:
    """Whether the reference takes a member from a receiver of unknown type."""
    is_member = reference.target[:1] == (MEMBER,)
    return is_member and answer.status == UNRESOLVED and answer.owner is None


def _meant(program: Program, reference: Reference, answer: Answer) -> list[Symbol]:
    """The definition that a reference resolves to. Calling a class uses its constructor too."""
    value = answer.value
    if value is None or not value.declarations:
        return []
    if value.kind == TYPE and reference.role in (CALLS, BUILDS):
        for each in program.lineage(value).classes:
            members = program.model(each.path).members(each.name).values()
            if names := [it[0].name for it in members if it[0].flags & CONSTRUCTOR]:
                return [value.symbol, *(Symbol(each.path, name) for name in names)]
    return [value.symbol]


def _constructed_by(program: Program, symbol: Symbol) -> Symbol | None:
    declarations = program.model(symbol.path).named(symbol.name)
    is_constructor = any(each.flags & CONSTRUCTOR for each in declarations)
    return Symbol(symbol.path, declarations[0].owner) if is_constructor else None


def _overridden(program: Program, symbol: Symbol) -> list[Symbol]:
    owner_name, _, name = symbol.name.rpartition(".")
    owner = program.value_of(Symbol(symbol.path, owner_name))
    if owner is None or owner.kind != TYPE or _constructed_by(program, symbol):
        return []
    own_member = program.semantics(symbol.path).own_member
    members = (own_member(base, name) for base in program.lineage(owner).classes[1:])
    return [member.symbol for member in members if member]
