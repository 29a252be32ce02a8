"""Who uses a definition."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from repotector.languages.model.declarations import CONSTRUCTOR, VARIABLE
from repotector.languages.model.expressions import MEMBER, SUPER
from repotector.languages.model.references import BUILDS, CALLS, Reference
from repotector.languages.model.values import INSTANCE, TYPE, UNRESOLVED, Answer, Symbol
from repotector.symbols.checking import resolve_use
from repotector.symbols.program import Program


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


def sort_uses(
    program: Program, symbols: Collection[Symbol], uses: Iterable[Use]
) -> dict[Symbol, Users]:
    """Which of these references use which of these definitions, all in one language."""
    users = {symbol: Users([], [], []) for symbol in symbols}
    overriders: dict[Symbol, list[Symbol]] = {}
    namesakes: dict[str, list[Users]] = {}
    for symbol, each in users.items():
        owner, _, name = symbol.name.rpartition(".")
        for inherited in overridden(program, symbol):
            overriders.setdefault(inherited, []).append(symbol)
        if owner and not program.semantics(symbol.path).is_common(name):
            namesakes.setdefault(name, []).append(each)
    for use in uses:
        path, reference = use
        answer = resolve_use(program, path, reference)
        for symbol in _meant(program, reference, answer):
            if symbol in users:
                users[symbol].certain.append(use)
            for overrider in overriders.get(symbol, ()):
                if _may_dispatch(program, reference, answer, overrider):
                    users[overrider].through_base.append(use)
        if is_guess(reference, answer):
            for each in namesakes.get(reference.name, ()):
                each.guessed.append(use)
    return users


def _may_dispatch(program: Program, use: Reference, answer: Answer, overrider: Symbol) -> bool:
    """Whether the receiver may be of the overrider's class. One of a sibling class cannot."""
    receiver = answer.owner
    if receiver is None or not receiver.declarations:
        return True
    if receiver.is_exact or (use.target[0] == MEMBER and use.target[1][:1] == (SUPER,)):
        return False
    owner = program.value_of(Symbol(overrider.path, overrider.name.rpartition(".")[0]))
    return owner is None or any(e.symbol == receiver.symbol for e in program.lineage(owner).classes)


def is_guess(reference: Reference, answer: Answer) -> bool:
    """Whether the reference takes a member from a receiver of unknown type."""
    is_member = reference.target[:1] == (MEMBER,)
    return is_member and answer.status == UNRESOLVED and answer.owner is None


def _meant(program: Program, reference: Reference, answer: Answer) -> Iterator[Symbol]:
    """The definition that a reference resolves to.

    Building an object uses its constructor too, and the fields that it is given by name.
    """
    value = answer.value
    if value is None or not value.declarations:
        return
    yield value.symbol
    yield from program.semantics(value.path).also_meant(value)
    if value.kind != TYPE or reference.role not in (CALLS, BUILDS):
        return
    classes, semantics = program.lineage(value).classes, program.semantics(value.path)
    for each in classes:
        members = program.model(each.path).members(each.name).values()
        if names := [it[0].name for it in members if it[0].flags & CONSTRUCTOR]:
            yield from (Symbol(each.path, name) for name in names)
            if reference.role == CALLS:
                return  # Its keywords are the constructor's parameters.
            break
    for keyword in reference.keywords:
        field = semantics.inherited(classes, keyword, value._replace(kind=INSTANCE))
        if field and (reference.role == BUILDS or field.declarations[0].kind == VARIABLE):
            yield field.symbol


def is_built_by_name(program: Program, symbol: Symbol) -> bool:
    """Whether this is a constructor, which its users call by the name of its class."""
    declarations = program.model(symbol.path).named(symbol.name)
    return any(each.flags & CONSTRUCTOR for each in declarations)


def overridden(program: Program, symbol: Symbol) -> list[Symbol]:
    """The members of the same name in the bases of its class."""
    owner_name, _, name = symbol.name.rpartition(".")
    owner = program.value_of(Symbol(symbol.path, owner_name))
    if owner is None or owner.kind != TYPE or is_built_by_name(program, symbol):
        return []
    own_member = program.semantics(symbol.path).own_member
    members = (own_member(base, name) for base in program.lineage(owner).classes[1:])
    return [member.symbol for member in members if member]
