"""Finds the fields, variants and associated items of Rust's types, or proves one absent."""

from __future__ import annotations

from repotector.languages.model.declarations import OPEN, Declaration
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    FOUND,
    INSTANCE,
    MISSING,
    UNRESOLVED,
    Answer,
    Symbol,
    Value,
    declared,
    doubted,
)
from repotector.languages.rust import vocabulary as rust
from repotector.languages.rust.scopes import Item, Scopes, is_item


class Members:
    def __init__(self, program: Program, scopes: Scopes) -> None:
        self._program, self._scopes = program, scopes
        self._answers: dict[tuple[Symbol, str], Answer] = {}
        self._traits: dict[Symbol, list[Value | None]] = {}

    def find(self, owner: Value, name: str) -> Answer:
        """A member of a type of the repository. A field's name starts with a dot."""
        key = owner.symbol, name
        if key not in self._answers:
            self._answers[key] = Answer(UNRESOLVED)
            is_field = name.startswith(".")
            self._answers[key] = (
                self._field(owner, name[1:]) if is_field else self._item(owner, name)
            )
        status, value, _, counts = self._answers[key]
        return Answer(status, value and value._replace(receiver=owner), owner, counts)

    def key(self, owner: Value, name: str) -> Answer:
        """A field as a literal names it, where no `Deref` can lend one."""
        if fields := self._own(owner, name, rust.FIELD):
            return Answer(FOUND, declared(owner.path, fields)._replace(receiver=owner), owner)
        is_sure = (
            not _flags(owner) & (OPEN | rust.TRAIT) and self._program.model(owner.path).is_whole
        )
        return Answer(MISSING if is_sure else UNRESOLVED, None, owner)

    def traits(self, owner: Value) -> list[Value | None]:
        """The traits that a type implements. None stands for anything that we cannot see."""
        if owner.symbol not in self._traits:
            self._traits[owner.symbol] = [
                None if it.declaration.flags & OPEN else self._scopes.base(it, 1)
                for it in self._scopes.blocks(owner)
            ]
        return self._traits[owner.symbol]

    def target(self, owner: Value) -> Value | None:
        """The alias `Target` of the type's `Deref`, if it has one."""
        items = self._scopes.namesakes("Target", self._scopes.beside(owner))
        for each in filter(None, items):
            if self._scopes.is_for(each, owner):
                return declared(each.path, (each.declaration,))._replace(receiver=owner)
        return None

    def _own(self, owner: Value, name: str, flag: int) -> tuple[Declaration, ...]:
        named = self._program.model(owner.path).members(owner.name).get(name, ())
        return tuple(each for each in named if each.flags & flag)

    def _field(self, owner: Value, name: str) -> Answer:
        answer = self.key(owner, name)
        if answer.status == MISSING and self._is_extended(owner):
            return Answer(UNRESOLVED) if _flags(owner) & rust.DERIVES_MORE else doubted(answer)
        return answer

    def _item(self, owner: Value, name: str) -> Answer:
        if variants := self._own(owner, name, rust.VARIANT):
            return Answer(FOUND, declared(owner.path, variants))
        is_trait = _flags(owner) & rust.TRAIT
        if not is_trait and (value := self._implemented(owner, name)):
            return Answer(FOUND, value)
        traits = [owner] if is_trait else self.traits(owner)
        lineages = [self._program.lineage(each) for each in traits if each and each.declarations]
        for trait in (each for lineage in lineages for each in lineage.classes):
            named = self._program.model(trait.path).members(trait.name).get(name, ())
            if items := tuple(each for each in named if is_item(each) and not each.bases):
                return Answer(FOUND, declared(trait.path, items))
        if _flags(owner) & OPEN or not self._program.model(owner.path).is_whole:
            return Answer(UNRESOLVED)
        if _flags(owner) & rust.ENUM and name[0].isupper() and not name.isupper():
            is_lent = any(self._scopes.namesakes(name, self._scopes.beside(owner)))
            return Answer(UNRESOLVED if is_lent else MISSING)
        libraries = [each.library for each in traits if each and each.library]
        libraries += (name for lineage in lineages for name in lineage.libraries)
        is_closed = (
            all(traits)
            and all(
                it.is_whole and not any(_flags(c) & OPEN for c in it.classes) for it in lineages
            )
            and all(_lacks(library, name) for library in libraries)
        )
        if not is_closed or name in rust.UNIVERSAL or self._is_extended(owner):
            return Answer(UNRESOLVED)
        if self._may_be_lent(owner, name):
            return Answer(UNRESOLVED)
        is_doubted = is_trait or not rust.MUCH_EXTENDED.isdisjoint(libraries)
        return doubted(Answer(MISSING)) if is_doubted else Answer(MISSING)

    def _implemented(self, owner: Value, name: str) -> Value | None:
        """The items of that name in the type's `impl` blocks. Rivals elsewhere make them OPEN."""
        namesakes = self._scopes.namesakes(name, self._scopes.beside(owner))
        items = [each for each in namesakes if each and self._scopes.is_for(each, owner)]
        if not items:
            return None
        own = tuple(each.declaration for each in items if each.path == items[0].path)
        if len(own) < len(items) or name in rust.UNIVERSAL - {"from", "default", "fmt"}:
            own = tuple(each._replace(flags=each.flags | OPEN) for each in own)
        return declared(items[0].path, own)

    def _is_extended(self, owner: Value) -> bool:
        """Whether a derive or a macro may give it members."""
        return bool(_flags(owner) & rust.DERIVES_MORE) or self._scopes.is_given_to_macro(owner)

    def _may_be_lent(self, owner: Value, name: str) -> bool:
        """Whether an item of that name stands anywhere but in an `impl` for some other type."""
        paths = self._program.mentioning([name], owner.path)
        return any(
            not each or self._is_loose(each, owner) for each in self._scopes.namesakes(name, paths)
        )

    def _is_loose(self, item: Item, owner: Value) -> bool:
        path, declaration = item
        if not declaration.bases:
            return bool(self._program.model(path).named(declaration.owner))  # It is a trait's.
        own = self._scopes.base(item, 0)
        is_other = own is not None and own.kind == INSTANCE and own.symbol != owner.symbol
        return not (own and is_other and own.declarations)


def _flags(value: Value) -> int:
    return value.declarations[0].flags


def _lacks(trait: str, name: str) -> bool:
    """Whether a library's trait surely has no such method."""
    if trait in rust.ITERATOR_TRAITS:
        return name not in rust.ITERATOR_METHODS and not name.startswith(("is_sorted", "try_"))
    return trait in rust.PLAIN_TRAITS
