"""Which words a reference has to spell for changed definitions to be able to break it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from repotector.languages.model.declarations import ALIAS, CLASS, FUNCTION
from repotector.languages.model.expressions import spells
from repotector.languages.model.references import Reference
from repotector.languages.model.values import TYPE, Symbol, Value
from repotector.symbols.changes import ChangedDefinition
from repotector.symbols.checking import is_named
from repotector.symbols.program import Program
from repotector.symbols.ripples import holder_of, ripples_of
from repotector.symbols.spellings import mentions_of

_MOST_CARRYING_FILES = 150


class Endangered(NamedTuple):
    words: set[str]
    """A reference that spells one of these has to be checked."""
    paths: set[str]
    """The files that may hold such a reference."""
    classes: set[str]
    """The short names of the classes that may no longer implement what they should."""
    receivers: set[str]
    """Those of the words that may now give another type. One that is gone gives none."""

    def threatens(self, use: Reference) -> bool:
        """Whether the reference spells a word, as its name or on the way to its receiver."""
        return is_named(use, self.words) or bool(
            self.receivers and spells(use.target, self.receivers)
        )


def endangered_by(before: Program, after: Program, changes: list[ChangedDefinition]) -> Endangered:
    """The words that a reference has to spell for these changes to break it.

    The changes are all in one language. Those of a usual edit endanger no word.
    """
    named: list[Symbol] = []
    reshaped: dict[Symbol, Value] = {}
    classes: set[str] = set()
    for change in changes:
        path, name = change.symbol
        declaration = (change.after or change.before)[0]
        owner = after.value_of(Symbol(path, declaration.owner)) if declaration.owner else None
        classes.add((declaration.owner or name).rpartition(".")[2])
        named += after.semantics(path).implicated(*change)
        if change.is_compatible:
            continue
        if change.before or (owner and _overrides_otherwise(after, owner, change)):
            named.append(change.symbol)
        is_old_class = owner and owner.kind == TYPE and before.value_of(owner.symbol)
        if owner and is_old_class and _reshapes(after, owner, change):
            reshaped[owner.symbol] = owner
        value = after.value_of(change.symbol)
        if value and change.before and declaration.kind in (CLASS, ALIAS):
            named += _members_lost(before, after, change.symbol)
            if value.kind == TYPE:
                reshaped[value.symbol] = value
    family = [*reshaped.values(), *after.hierarchy.all_subtypes(list(reshaped.values()))]
    named += (each.symbol for each in family)
    classes |= _short_names({each.symbol for each in family})  # A default export has no word.
    named += _carriers(after, changes)
    words, paths = mentions_of(after, named, before.files)
    words |= {_module_name(it.path) for it in named if after.files.file(it.path) is None}
    gone = {it for it in named if _is_a_lost_member(after, it)}
    spent = _short_names(gone) - _short_names(set(named) - gone)
    return Endangered(words, paths, classes | words, words - spent)


def _carriers(program: Program, changes: list[ChangedDefinition]) -> set[Symbol]:
    """The definitions that take or give a changed type, in a language where that is enough."""
    burdened = {
        holder_of(program, each.symbol)
        for each in changes
        if not each.is_compatible
        and program.semantics(each.symbol.path).burdens_carriers(each.before, each.after)
    } - {each.symbol for each in changes if not each.before}
    mentions = mentions_of(program, burdened)
    ripples = ripples_of(program, mentions, _MOST_CARRYING_FILES, with_holders=True)
    return burdened | ripples.carriers


def _short_names(symbols: set[Symbol]) -> set[str]:
    return {each.name.rpartition(".")[2] for each in symbols}


def _is_a_lost_member(program: Program, symbol: Symbol) -> bool:
    """Whether its class is still there, and neither declares nor inherits it."""
    owner_name, _, name = symbol.name.rpartition(".")
    owner = program.value_of(Symbol(symbol.path, owner_name))
    if owner is None or owner.kind != TYPE:
        return False
    return not (
        program.semantics(symbol.path).own_member(owner, name) or _inherited(program, owner, name)
    )


def _reshapes(after: Program, owner: Value, change: ChangedDefinition) -> bool:
    """Whether the change can break code that names only the class, or one of its subclasses."""
    semantics = after.semantics(owner.path)
    if any(semantics.shapes_class(owner, each) for each in (*change.before, *change.after)):
        return True
    # Removing an implementation lays bare the abstract member that it overrode.
    bare = None if change.after else _inherited(after, owner, change.before[0].short_name)
    return bare is not None and any(semantics.shapes_class(owner, it) for it in bare.declarations)


def _overrides_otherwise(program: Program, owner: Value, change: ChangedDefinition) -> bool:
    """Whether a new method hides an inherited one that took other arguments."""
    new = change.after[0]
    if owner.kind != TYPE or new.kind != FUNCTION:
        return False
    hidden = _inherited(program, owner, new.short_name)
    if hidden is None or not hidden.declarations:
        return False
    return hidden.declarations[0].parameters != new.parameters


def _inherited(program: Program, owner: Value, name: str) -> Value | None:
    """A member of the class's bases. Unlike `super_member`, this never sets out to prove a lack."""
    return program.semantics(owner.path).inherited(program.lineage(owner).classes[1:], name, owner)


def _members_lost(before: Program, after: Program, symbol: Symbol) -> Iterator[Symbol]:
    """The members of the ancestors that a class no longer has."""
    kept = {each.symbol for each in _ancestry(after, symbol)}
    for ancestor in _ancestry(before, symbol):
        if ancestor.symbol not in kept:
            members = before.model(ancestor.path).members(ancestor.name).values()
            yield from (Symbol(ancestor.path, each[0].name) for each in members)


def _ancestry(program: Program, symbol: Symbol) -> tuple[Value, ...]:
    value = program.value_of(symbol)
    if value and value.kind != TYPE:
        value = program.semantics(symbol.path).read(value)
    return program.lineage(value).classes if value and value.kind == TYPE else ()


def _module_name(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
