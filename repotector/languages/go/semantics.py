"""Go's rules for names, members, calls, literals and interfaces."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from repotector.languages.go import checks, interfaces
from repotector.languages.go import vocabulary as go
from repotector.languages.go.modelling import model_of
from repotector.languages.go.scopes import Scopes
from repotector.languages.model.declarations import OPEN, REST, VARIABLE, Declaration, Declarations
from repotector.languages.model.expressions import Expression
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import BUILDS, CALLS, Reference
from repotector.languages.model.semantics import Program, Semantics
from repotector.languages.model.values import (
    DECLARED,
    EXTERNAL,
    FOUND,
    INSTANCE,
    IT_FITS,
    MISSING,
    MODULE,
    NO_ANSWER,
    TYPE,
    UNRESOLVED,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    declared,
    doubted,
    found,
)

_DEEPEST = 10
_RECORD = "struct "


class GoSemantics(Semantics):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._scopes = Scopes(program)

    @staticmethod
    def extract(source: bytes, grammar: str, focus: Focus) -> FileModel:
        return model_of(source, grammar, focus)

    def lookup(self, name: str, scope: Scope) -> Answer:
        return self._scopes.lookup(scope.path, name)

    def imported(self, specifier: str, name: str, scope: Scope) -> Answer:
        return found(self._scopes.imported(scope.path, specifier))

    def resolve_own(self, expression: Expression, scope: Scope) -> Answer:
        evaluate = self.program.evaluate
        match expression:
            case (go.ARGUMENT, position):
                return found(scope.receiver and _at(scope.receiver.arguments, position))
            case (go.RECORD, *fields):
                names = " ".join(name for _, _, name in fields)
                types = tuple(evaluate(held, scope) for _, held, _ in fields)
                return found(Value(INSTANCE, library=_RECORD + names, arguments=types))
            case (go.GIVEN, given, wanted):
                kind = evaluate(wanted, scope)
                is_worth_it = kind is not None and interfaces.is_interface(kind)
                pair = (evaluate(given, scope) if is_worth_it else None), kind
                return found(Value(go.GIVEN, arguments=pair))
            case (go.KEY | go.KEYED, built, name):
                return self._key(expression, evaluate(built, scope), name, scope)
            case (kind, inner, position) if value := evaluate(inner, scope):
                if kind == go.PART:
                    return found(
                        _at(value.arguments, position) if value.library == go.RESULTS else None
                    )
                take = self._ranged if kind == go.RANGED else self._parameter
                return found(take(value, position))
        return NO_ANSWER

    def member(self, owner: Value, name: str) -> Answer:
        if owner.kind == MODULE:
            value = self._scopes.definition(owner.path, name)
            return (
                Answer(FOUND, value, owner) if value else self._scopes.lack(owner.path, name, owner)
            )
        if owner.kind == EXTERNAL:
            return Answer(FOUND, Value(EXTERNAL, library=f"{owner.library}.{name}"), owner)
        if owner.library.startswith(_RECORD):
            fields = dict(zip(owner.library.split()[1:], owner.arguments, strict=False))
            return found(fields.get(name))._replace(owner=owner if name in fields else None)
        if owner.kind not in (TYPE, INSTANCE) or not owner.declarations:
            return Answer(UNRESOLVED, None, owner)
        return self._promoted(owner, name)

    def own_member(self, owner: Value, name: str) -> Value | None:
        return self._scopes.definition(owner.path, f"{owner.name}.{name}")

    def bases(self, value: Value) -> Iterator[Value | None]:
        """What it embeds. For `type A B`, that is B, whose fields it has."""
        yield from super().bases(value)
        if value.declarations[0].type:
            yield self._defined_as(value)

    def result(self, callee: Value) -> Value | None:
        if callee.kind == TYPE or callee.kind == DECLARED:
            return super().result(callee)
        function = self.underlying(callee)
        return function.arguments[0] if function.library in (go.FUNC, go.VARIADIC_FUNC) else None

    def element(self, collection: Value, *, is_indexed: bool) -> Value | None:
        if collection.kind != INSTANCE:
            return None
        plain = self.underlying(collection)
        return plain.arguments[-1] if plain.library in (go.SLICE, go.MAP, go.CHANNEL) else None

    def underlying(self, value: Value) -> Value:
        """The struct, interface or built-in type that a named type is made from, if we can tell."""
        for _ in range(_DEEPEST):
            if value.kind != INSTANCE or not value.declarations:
                break
            if (inner := self._defined_as(value)) is None:
                break
            value = inner
        return value

    def check(self, use: Reference, target: Value, scope: Scope) -> Fit:
        if use.role == go.GIVES:
            return interfaces.check(self, use, *target.arguments)
        if use.role == BUILDS:
            return checks.literal(self.program, use, self.underlying(target))
        if use.role != CALLS:
            return IT_FITS
        held = self.program.evaluate(use.target, scope)
        return checks.call(self.program, use, target, held and self.underlying(held), scope)

    def duplicates(self, path: str) -> Iterable[Problem]:
        return self._scopes.duplicates(path)

    def shapes_class(self, owner: Value, member: Declaration) -> bool:
        """A literal without keys has to give every field."""
        return member.kind == VARIABLE

    def implicated(self, symbol: Symbol, before: Declarations, after: Declarations) -> list[Symbol]:
        return list(interfaces.implicated(self, symbol, before, after))

    def fulfilled_by(self, symbol: Symbol) -> list[Symbol]:
        return list(interfaces.fulfilled_by(self, symbol))

    def may_extend(self, path: str, names: Collection[str]) -> bool:
        """No use of a type breaks because one that it embeds has changed, unless it names that."""
        return False

    def is_common(self, name: str) -> bool:
        return name in go.COMMON

    def _promoted(self, owner: Value, name: str) -> Answer:
        """The shallowest member of that name. A library lends none that is not exported."""
        level, seen = [owner], {owner.symbol}
        is_open = is_lent = False
        lack = self._scopes.lack(owner.path, name, owner)
        while level:
            for each in level:
                if value := self.own_member(each, name):
                    if is_open or is_lent:
                        value = _opened(value)
                    receiver = each._replace(kind=owner.kind)
                    return Answer(FOUND, value._replace(receiver=receiver), owner)
            if is_lent:
                break
            is_open |= any(not self._is_closed(each, name) for each in level)
            bases = [base for each in level for base in self.bases(each)]
            is_open |= not all(bases)
            is_lent = any(_may_lend(base.library, name) for base in bases if base and base.library)
            level = [it for it in bases if it and it.declarations and it.symbol not in seen]
            seen.update(each.symbol for each in level)
            if any(self._scopes.lack(it.path, name, it).counts != lack.counts for it in level):
                lack = doubted(lack)
        return Answer(UNRESOLVED, None, owner) if is_open or is_lent else lack

    def _is_closed(self, value: Value, name: str) -> bool:
        """Whether we see all that is declared on this type, under this name."""
        package = self._scopes.package(value.path)
        # A method may be declared on an alias of the type.
        rivals = (
            Symbol(path, full.partition(".")[0])
            for path, full, _ in package.members.get(f".{name}", ())
        )
        owners = (self._scopes.definition(*each) for each in rivals)
        return (
            not value.declarations[0].flags & OPEN
            and self.program.model(value.path).is_whole
            and name not in package.unread_words
            and all(it and it.kind == TYPE and it.symbol != value.symbol for it in owners)
        )

    def _key(self, key: Expression, built: Value | None, name: str, scope: Scope) -> Answer:
        """A word before a colon names a field in a struct, and a constant in a map or an array."""
        plain = built and self.underlying(built)
        if plain is None:
            return NO_ANSWER
        if plain.library in (go.SLICE, go.MAP):
            if key[0] == go.KEYED:
                return found(plain.arguments[-1])
            return found(self.lookup(name, scope).value)
        answer = self.member(plain, name)
        is_struct = plain.declarations and plain.declarations[0].flags & go.STRUCT
        is_lent = answer.status == UNRESOLVED and is_struct and self._is_closed(plain, name)
        if is_lent and not self._scopes.promotes_keys(scope.path):
            return Answer(MISSING, None, plain)  # What a library lends cannot be a key.
        return answer

    def _ranged(self, collection: Value, position: int) -> Value | None:
        plain = self.underlying(collection)
        if plain.library == go.SLICE:
            return plain.arguments[0] if position else None
        is_known = plain.library in (go.MAP, go.CHANNEL, "iter.Seq", "iter.Seq2")
        return _at(plain.arguments, position) if is_known else None

    def _parameter(self, callee: Value, position: int) -> Value | None:
        if callee.kind == TYPE:
            return self.result(callee)
        if callee.kind != DECLARED:
            function = self.underlying(callee)
            return _at(function.arguments, position + 1) if function.library == go.FUNC else None
        first = callee.declarations[0]
        taken = first.parameters[position:][:1] or [p for p in first.parameters if p.kind == REST]
        if not taken or first.flags & OPEN or (callee.receiver and callee.receiver.kind == TYPE):
            return None
        return self.program.evaluate(taken[0].type, Scope(callee.path, first.name, callee.receiver))

    def _defined_as(self, value: Value) -> Value | None:
        return self.program.evaluate(
            value.declarations[0].type, Scope(value.path, value.name, value)
        )


def _at(values: tuple[Value | None, ...], position: int) -> Value | None:
    return values[position] if position < len(values) else None


def _opened(value: Value) -> Value:
    """The same member, for when one that we cannot see may hide it."""
    first = value.declarations[0]
    return declared(value.path, (first._replace(flags=first.flags | OPEN, type=()),))


def _may_lend(library: str, name: str) -> bool:
    if library.startswith(_RECORD):
        return True
    if library in go.LIBRARY_MEMBERS:
        return name in go.LIBRARY_MEMBERS[library].split()
    is_built_in = "." not in library or library == go.VARIADIC_FUNC
    return not is_built_in and (name[0].isupper() or library.startswith("C."))


SEMANTICS = GoSemantics
