"""Finds a Java class's fields, nested types and methods, and says when one is surely missing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from repotector.languages.java import kinds, library, lombok
from repotector.languages.java.overloads import misfit
from repotector.languages.java.packages import Packages
from repotector.languages.model.declarations import (
    CLASS,
    CONSTRUCTOR,
    FUNCTION,
    OPEN,
    STATIC,
    Declaration,
)
from repotector.languages.model.expressions import UNKNOWN
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    ALWAYS,
    FOUND,
    IF_IT_WORKED,
    MISSING,
    UNRESOLVED,
    Answer,
    Value,
    declared,
)

Arguments = Sequence[Value | None]


class Members:
    def __init__(self, program: Program, packages: Packages) -> None:
        self._program = program
        self._packages = packages

    def find(
        self,
        owner: Value,
        name: str,
        kind: str,
        given: Arguments | None = None,
        *,
        only_inherited: bool = False,
    ) -> Answer:
        """The member of this kind. Of a method's overloads, those that suit what is `given`.

        With `only_inherited`, what the class's bases keep to themselves is passed over.
        """
        if kind == CLASS and (own := self._own(owner, name, kind)):
            return Answer(FOUND, declared(owner.path, own), owner)  # Its bases may name it.
        homes = list(self.declaring(owner, name, kind, only_inherited=only_inherited))
        is_known = self._is_in_a_library(owner, name) or self.may_be_generated(owner, name, kind)
        is_doubted = bool(self.unseen_bases(owner))
        if not homes:
            counts = IF_IT_WORKED if is_doubted else ALWAYS
            return Answer(UNRESOLVED if is_known else MISSING, None, owner, counts)
        value, is_assumed = homes[0], owner.is_assumed
        if given is not None:
            fitting = self._fitting(homes, given)
            if fitting is None and is_known:
                return Answer(UNRESOLVED, None, owner)
            value = fitting or value
            # An overload that we cannot see may be the one that is meant.
            is_assumed |= (is_known or is_doubted) and (bool(given) or fitting is None)
        is_inherited = (value.path, value.declarations[0].owner) != owner.symbol
        if kind == FUNCTION and is_inherited and self.may_be_generated(owner, name, kind):
            # A generated override may give a subclass of what the base's method gives.
            untyped = (each._replace(type=UNKNOWN) for each in value.declarations)
            value = value._replace(declarations=tuple(untyped))
        if kind != CLASS:
            value = value._replace(receiver=owner, is_assumed=is_assumed)
        return Answer(FOUND, value, owner)

    def declaring(
        self, owner: Value, name: str, kind: str, *, only_inherited: bool = False
    ) -> Iterator[Value]:
        """What each class of the lineage declares by this name. Classes precede interfaces."""
        own, *bases = self._program.lineage(owner).classes
        for each in (own, *sorted(bases, key=is_interface)):
            found = self._own(each, name, kind)
            if each is not own and only_inherited:
                found = tuple(it for it in found if self._is_inherited(it, each, owner))
            if found:
                yield declared(each.path, found)

    def unseen_bases(self, owner: Value) -> set[str]:
        """The bases whose members we do not know."""
        lineage = self._program.lineage(owner)
        unseen = {each for each in lineage.libraries if each not in library.MEMBERS}
        return unseen if lineage.is_whole else {*unseen, ""}

    def may_be_generated(self, owner: Value, name: str, kind: str) -> bool:
        """Whether Lombok, an aspect or code that did not parse may supply the member."""
        return self._packages.has_aspects or any(
            own.flags & OPEN
            or len(each.declarations) > 1
            or not model.is_whole
            or lombok.may_add(own.name, own.flags, model.members(own.name), name, kind)
            for each in self._program.lineage(owner).classes
            for own, model in [(each.declarations[0], self._program.model(each.path))]
        )

    def _is_in_a_library(self, owner: Value, name: str) -> bool:
        bases = (kinds.OBJECT, *self._program.lineage(owner).libraries)
        return any(name in library.MEMBERS.get(each, ()) for each in bases)

    def _own(self, owner: Value, name: str, kind: str) -> tuple[Declaration, ...]:
        found = self._program.model(owner.path).members(owner.name).get(name, ())
        return tuple(each for each in found if each.kind == kind and not each.flags & CONSTRUCTOR)

    def _is_inherited(self, member: Declaration, base: Value, heir: Value) -> bool:
        if member.flags & kinds.PACKAGE_PRIVATE:
            return self._packages.of(base.path) == self._packages.of(heir.path)
        is_utility = member.kind == FUNCTION and member.flags & STATIC and is_interface(base)
        return not (member.flags & kinds.PRIVATE or is_utility)

    def _fitting(self, homes: list[Value], given: Arguments) -> Value | None:
        """The nearest overloads that may fit. Their result is unknown if others may fit better."""
        fitting = [
            (home, each)
            for home in homes
            for each in home.declarations
            if not misfit(self._program, home.path, each, given)
        ]
        if not fitting:
            return None
        nearest, first = fitting[0]
        chosen = tuple(each for home, each in fitting if home is nearest)
        if any(
            home is not nearest and not self._replaces(nearest, first, home, each)
            for home, each in fitting
        ):
            chosen = tuple(each._replace(type=UNKNOWN) for each in chosen)
        return nearest._replace(declarations=chosen)

    def _replaces(self, home: Value, method: Declaration, base: Value, other: Declaration) -> bool:
        """Whether a call that may mean either gives what `method` gives."""
        if method.type == other.type:
            return True
        owner = declared(home.path, self._program.model(home.path).named(method.owner))
        ancestors = {each.symbol for each in self._program.lineage(owner).classes}
        return (base.path, other.owner) in ancestors and kinds.may_override(method, other)


def is_interface(value: Value) -> bool:
    return bool(value.declarations[0].flags & kinds.INTERFACE)
