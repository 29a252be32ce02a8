"""All that is particular to one language's symbols, and what it may ask of the repository."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from repotector.languages.facts import Facts, Resolution
from repotector.languages.model.binding import fit_of
from repotector.languages.model.declarations import (
    ABSTRACT,
    ASYNC,
    CLASS,
    CONSTRUCTOR,
    FUNCTION,
    INFERRED,
    OPEN,
    Declaration,
    Declarations,
)
from repotector.languages.model.expressions import Expression
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import CALLS, Reference
from repotector.languages.model.values import (
    CANNOT_TELL,
    DECLARED,
    FOUND,
    INSTANCE,
    IT_FITS,
    MISSING,
    NO_ANSWER,
    PENDING,
    TYPE,
    UNRESOLVED,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    declared,
)


class Files(Protocol):
    """The part of an atlas that a language may read."""

    def file(self, path: str) -> object | None: ...

    def text(self, path: str) -> str | None: ...

    def facts(self, path: str) -> Facts | None: ...

    def resolution(self, path: str) -> Resolution: ...

    def children(self, folder: str) -> Sequence[str]: ...

    def named(self, name: str) -> Sequence[str]: ...


class Lineage(NamedTuple):
    """A class and all that it inherits from, as instances, in the order that members are sought."""

    classes: tuple[Value, ...]
    libraries: tuple[str, ...] = ()
    """The dotted names of the bases that come from libraries."""
    is_whole: bool = True
    """False if some base could not be resolved."""


class Program(Protocol):
    """One snapshot's symbols. `symbols/program.py` implements it, and remembers its answers."""

    @property
    def files(self) -> Files: ...

    def model(self, path: str) -> FileModel:
        """The declarations of a file. Its references may be left out."""

    def text(self, path: str) -> bytes:
        """The source of a file that has symbols."""

    def resolve(self, expression: Expression, scope: Scope) -> Answer:
        """The definition that the expression ends in."""

    def evaluate(self, expression: Expression, scope: Scope) -> Value | None:
        """What the expression gives. Unlike `resolve`, this reads a variable."""

    def lineage(self, value: Value) -> Lineage: ...

    def subtypes(self, value: Value) -> list[Value] | None:
        """All classes that inherit from this one. None if they are too many to read quickly."""

    def mentioning(self, words: Collection[str], like: str) -> list[str]:
        """The files that spell one of the words, among those in the language of the file `like`."""


class Semantics(ABC):
    """A language's rules over one snapshot. The defaults suit a plain language with classes.

    Answer MISSING or BREAKS only when certain, since commits are blocked on it.
    """

    writing_declares = False
    """Whether assigning to a member that does not exist creates it."""

    needs_imports = False
    """Whether a type is known only in the files that import its own, at any remove."""

    def __init__(self, program: Program) -> None:
        self.program = program

    @staticmethod
    @abstractmethod
    def extract(source: bytes, grammar: str, focus: Focus) -> FileModel:
        """Every declaration outside function bodies, and at least the references in focus."""

    @abstractmethod
    def lookup(self, name: str, scope: Scope) -> Answer:
        """What a name that is not local means here, followed through imports to its definition.

        MISSING means undefined. An import that leads nowhere is UNRESOLVED, because
        `broken-imports` reports it.
        """

    def is_built(self, path: str) -> bool:
        """False for a file that no build compiles, which may be a sample of broken code."""
        return True

    def imported(self, specifier: str, name: str, scope: Scope) -> Answer:
        """Resolves an IMPORT expression."""
        return NO_ANSWER

    def resolve_own(self, expression: Expression, scope: Scope) -> Answer:
        """Resolves an expression of a kind that this language added."""
        return NO_ANSWER

    def member(self, owner: Value, name: str) -> Answer:
        """What `owner.name` means. Override it for modules."""
        if owner.kind not in (TYPE, INSTANCE) or not owner.declarations:
            return NO_ANSWER
        lineage = self.program.lineage(owner)
        value = self.inherited(lineage.classes, name, owner)
        return Answer(FOUND, value, owner) if value else self.absent(owner, name, lineage)

    def super_member(self, owner: Value, name: str) -> Answer:
        """What `super.name` means in the class `owner`."""
        lineage = self.program.lineage(owner)
        value = self.inherited(lineage.classes[1:], name, owner)
        return Answer(FOUND, value, owner) if value else self.absent(owner, name, lineage)

    def absent(self, owner: Value, name: str, lineage: Lineage) -> Answer:
        """The answer for a member that no class of the lineage declares.

        Override it for what every object has, and for the library classes that you know.
        """
        is_closed = lineage.is_whole and not lineage.libraries and not self.is_open(lineage)
        return Answer(MISSING if is_closed else UNRESOLVED, None, owner)

    def own_member(self, owner: Value, name: str) -> Value | None:
        """A member that the class itself declares. Override it if other files can add members."""
        declarations = self.program.model(owner.path).members(owner.name).get(name)
        return declared(owner.path, declarations) if declarations else None

    def inherited(self, classes: Iterable[Value], name: str, receiver: Value) -> Value | None:
        """The member from the first of these classes that declares it."""
        for each in classes:
            if value := self.own_member(each, name):
                return value._replace(receiver=receiver, is_assumed=receiver.is_assumed)
        return None

    def is_open(self, lineage: Lineage) -> bool:
        """Whether one of the classes may have members that we cannot see."""
        return any(
            not self.program.model(each.path).is_whole
            or any(declaration.flags & OPEN for declaration in each.declarations)
            for each in lineage.classes
        )

    def bases(self, value: Value) -> Iterator[Value | None]:
        """The direct bases of a class. Override it if they can be declared apart from it."""
        for declaration in value.declarations:
            scope = Scope(value.path, declaration.owner, value)
            yield from (self.program.evaluate(base, scope) for base in declaration.bases)

    def read(self, variable: Value) -> Value | None:
        """What a variable holds, or an alias stands for."""
        value = self._declared_type(variable)
        is_inferred = any(each.flags & INFERRED for each in variable.declarations)
        if value and (variable.is_assumed or (is_inferred and variable.receiver)):
            return value._replace(is_assumed=True)
        return value

    def result(self, callee: Value) -> Value | None:
        """What calling it gives."""
        if callee.kind == TYPE:
            return callee._replace(kind=INSTANCE, receiver=None)
        if not _are_plain_functions(callee):
            return None
        value = self._declared_type(callee)
        value = value and value._replace(is_assumed=value.is_assumed or callee.is_assumed)
        return Value(PENDING, arguments=(value,)) if callee.declarations[0].flags & ASYNC else value

    def element(self, collection: Value, *, is_indexed: bool) -> Value | None:
        """What a loop over it gives, or else `collection[key]`."""
        return None

    def awaited(self, value: Value) -> Value | None:
        return value.arguments[0] if value.kind == PENDING else None

    def check(self, use: Reference, target: Value, scope: Scope) -> Fit:
        """Whether a use suits what it was found to mean. Override it for constructors."""
        if use.role != CALLS:
            return IT_FITS
        if not _are_plain_functions(target):
            return CANNOT_TELL
        return fit_of(use, target, (each.parameters for each in target.declarations))

    def unimplemented(self, value: Value) -> Iterable[Problem]:
        """What a class lacks of its interfaces and abstract bases."""
        return ()

    def duplicates(self, path: str) -> Iterable[Problem]:
        """The names that this file defines again, where that is an error or replaces the first."""
        return ()

    def shapes_class(self, owner: Value, member: Declaration) -> bool:
        """Whether adding, changing or removing this member can break code that does not name it.

        That holds for a constructor, a field that literals must give, and an abstract member. The
        uses of its class and of the subclasses are then checked again.
        """
        is_shaping = bool(member.flags & (ABSTRACT | CONSTRUCTOR))
        return member.kind != CLASS and (member.kind != FUNCTION or is_shaping)

    def implicated(self, symbol: Symbol, before: Declarations, after: Declarations) -> list[Symbol]:
        """Other definitions whose uses this change can break, though they do not name `symbol`."""
        return []

    def fulfilled_by(self, symbol: Symbol) -> list[Symbol]:
        """The methods of interfaces that this one implements, though no base shows it."""
        return []

    def burdens_carriers(self, before: Sequence[Declaration], after: Sequence[Declaration]) -> bool:
        """Whether the change can break code that names only something whose type is made of it.

        Where a literal takes its type from its place, `send({…})` breaks if `Options` grows.
        """
        return False

    def also_meant(self, value: Value) -> Iterable[Symbol]:
        """The other definitions that a use of this one may mean, as with a member of a union."""
        return ()

    def may_extend(self, path: str, names: Collection[str]) -> bool:
        """Whether a file that spells one of these class names may declare a subtype of it.

        Ruling a file out from its facts saves parsing it in the search for subtypes.
        """
        return True

    def is_common(self, name: str) -> bool:
        """Whether the language's own types have such a member, so that a guess by name is idle."""
        return False

    def confirms_loss(self, earlier: Semantics, use: Reference, scope: Scope) -> bool:
        """Whether a use that worked in an earlier snapshot, and is in doubt now, is broken.

        Override it where unseen code may well have taken the place of what the use meant.
        """
        return True

    def _declared_type(self, value: Value) -> Value | None:
        first = value.declarations[0]
        if any(each.type != first.type or each.kind != first.kind for each in value.declarations):
            return None
        return self.program.evaluate(first.type, Scope(value.path, first.name, value.receiver))


def _are_plain_functions(value: Value) -> bool:
    return value.kind == DECLARED and all(
        each.kind == FUNCTION and not each.flags & OPEN for each in value.declarations
    )
