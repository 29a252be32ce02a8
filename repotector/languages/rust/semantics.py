"""Rust's rules for paths, members, calls, literals and traits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from repotector.languages.model.declarations import (
    ABSTRACT,
    ALIAS,
    OPEN,
    Declaration,
    Declarations,
)
from repotector.languages.model.expressions import Expression
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import BUILDS, CALLS, Reference
from repotector.languages.model.semantics import Program, Semantics
from repotector.languages.model.values import (
    CANNOT_TELL,
    DECLARED,
    EXTERNAL,
    FOUND,
    INSTANCE,
    IT_FITS,
    MISSING,
    NO_ANSWER,
    TYPE,
    UNRESOLVED,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    doubted,
    found,
)
from repotector.languages.rust import checks
from repotector.languages.rust import vocabulary as rust
from repotector.languages.rust.members import Members
from repotector.languages.rust.modelling import model_of
from repotector.languages.rust.scopes import Item, Scopes

_MOST_DEREFERENCES = 6
_GIVES = "gives"  # The kind of value that a library's method is. Its one argument is its result.
_CHECKS = {
    CALLS: checks.call,
    BUILDS: checks.literal,
    rust.MATCHES: checks.arms,
    rust.IMPLEMENTS: checks.implementation,
}


class RustSemantics(Semantics):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._scopes = Scopes(program)
        self._members = Members(program, self._scopes)

    @staticmethod
    def extract(source: bytes, grammar: str, focus: Focus) -> FileModel:
        return model_of(source, grammar, focus)

    def lookup(self, name: str, scope: Scope) -> Answer:
        return self._path([name], scope)

    def is_built(self, path: str) -> bool:
        return self._scopes.is_built(path)

    def resolve_own(self, expression: Expression, scope: Scope) -> Answer:
        evaluate = self.program.evaluate
        match expression:
            case (rust.PATH, *words):
                return self._path(words, scope)
            case (rust.START, word):
                return Answer(MISSING) if self._scopes.lacks_module(word, scope) else NO_ANSWER
            case (rust.ARGUMENT, position):
                return found(scope.receiver and _at(scope.receiver, position))
            case (rust.APPLIED, named, *arguments):
                given = tuple(evaluate(each, scope) for each in arguments)
                return found(self._applied(self.program.resolve(named, scope).value, given))
        value = evaluate(expression[1], scope)
        if value is None:
            return NO_ANSWER
        match expression:
            case (rust.KEY, _, name) if value.declarations and value.kind != DECLARED:
                return self._members.key(value, name)
            case (rust.RECEIVER, _):
                is_assumed = value.is_assumed or self._scopes.imports_extension(scope.path)
                return found(value._replace(is_assumed=is_assumed))
            case (rust.VALUE, _):
                is_unit = value.kind == TYPE and not value.declarations[0].flags & rust.TUPLE_LIKE
                return found(
                    self.result(value) if is_unit else value if value.kind == INSTANCE else None
                )
            case (rust.INSIDE, _, position) if value.library in (rust.TUPLE, *rust.FALLIBLE):
                return found(_at(value, position))
            case (rust.INDEXED, _, key):
                return found(self._indexed(value, evaluate(key, scope)))
            case (rust.HANDED, _) if value.library in rust.FALLIBLE | rust.SEQUENCES:
                return found(_at(value, 0))
            case (rust.POINTED, _) if not (value.declarations and self._members.target(value)):
                return found(_at(value, 0) if value.library in rust.POINTERS else value)
        return NO_ANSWER

    def member(self, owner: Value, name: str) -> Answer:
        """A method or a field is sought through pointers and `Deref`, and a path's item is not."""
        first, lack, is_wrapped = owner, None, False
        for _ in range(_MOST_DEREFERENCES):
            answer = self._direct(owner, name)
            if answer.value:
                return answer
            inner = None
            if owner.library in rust.POINTERS and owner.kind == INSTANCE:
                if name in rust.POINTER_METHODS or name in rust.UNIVERSAL:
                    break
                inner, is_wrapped = _at(owner, 0), name[0] != "."
            elif answer.status != MISSING:
                return answer._replace(owner=first) if lack else answer
            elif (
                owner.kind == INSTANCE
                and owner.declarations
                and (alias := self._members.target(owner))
            ):
                lack, inner = answer, self.read(alias)
            else:  # A pointer has methods of its own, and libraries lend it more.
                return doubted(answer) if is_wrapped or first.is_assumed else answer
            if inner is None:
                break
            owner = inner
        return Answer(UNRESOLVED, None, first)

    def own_member(self, owner: Value, name: str) -> Value | None:
        value = super().own_member(owner, name)
        return value if value and value.declarations[0].kind != rust.IMPL else None

    def bases(self, value: Value) -> Iterator[Value | None]:
        """A trait's supertraits."""
        scope = Scope(value.path, value.name)
        return (self.program.evaluate(each, scope) for each in value.declarations[0].bases)

    def result(self, callee: Value) -> Value | None:
        if callee.kind == _GIVES:
            return callee.arguments[0]
        if callee.kind == TYPE and callee.declarations[0].flags & rust.VARIANT:
            return callee.receiver and callee.receiver._replace(kind=INSTANCE)
        return callee if callee.kind == INSTANCE and callee.declarations else super().result(callee)

    def element(self, collection: Value, *, is_indexed: bool) -> Value | None:
        if collection.library in rust.MAPS:
            pair = Value(INSTANCE, library=rust.TUPLE, arguments=collection.arguments)
            return _at(collection, 1) if is_indexed else pair
        return _at(collection, 0) if collection.library in rust.SEQUENCES else None

    def check(self, use: Reference, target: Value, scope: Scope) -> Fit:
        if use.role not in _CHECKS:
            return IT_FITS
        if use.role != CALLS and target.kind == DECLARED:
            target = self.read(target) or target
        if not target.declarations or any(each.flags & OPEN for each in target.declarations):
            return CANNOT_TELL
        model = self.program.model(target.path)
        is_judged = model.is_whole and (use.role == CALLS or target.kind != DECLARED)
        return _CHECKS[use.role](use, target, model) if is_judged else CANNOT_TELL

    def duplicates(self, path: str) -> Iterable[Problem]:
        facts = self.program.files.facts(path)
        modules = Counter(
            it.name for it in (facts.definitions if facts else ()) if it.kind == "module"
        )
        repeated = {name for name, times in modules.items() if times > 1}
        return checks.duplicates(path, self.program.model(path), repeated)

    def shapes_class(self, owner: Value, member: Declaration) -> bool:
        return bool(member.flags & (ABSTRACT | rust.FIELD | rust.VARIANT))

    def implicated(self, symbol: Symbol, before: Declarations, after: Declarations) -> list[Symbol]:
        """A type that no longer implements a trait loses the trait's own methods too."""
        if after or before[0].kind != rust.IMPL or len(before[0].bases) < 2:
            return []
        trait = self._scopes.base(Item(symbol.path, before[0]), 1)
        members = self.program.model(trait.path).members(trait.name) if trait and trait.path else {}
        return [Symbol(symbol.path, each[0].name) for each in members.values()]

    def fulfilled_by(self, symbol: Symbol) -> list[Symbol]:
        named = self.program.model(symbol.path).named(symbol.name)
        items = (Item(symbol.path, each) for each in named if len(each.bases) > 1)
        traits = (self._scopes.base(each, 1) for each in items)
        name = symbol.name.rpartition(".")[2]
        return [Symbol(each.path, f"{each.name}.{name}") for each in traits if each and each.path]

    def may_extend(self, path: str, names: Collection[str]) -> bool:
        """An `impl` names each trait that it has to suit, so no subtype needs to be sought."""
        return False

    def is_common(self, name: str) -> bool:
        return name in rust.COMMON

    def _path(self, words: Sequence[str], scope: Scope) -> Answer:
        """Where a path's start is missing, the reference to that start says so."""
        answer, rest = self._scopes.follow(words, scope)
        for word in rest:
            owner = answer.value
            if owner and owner.kind == DECLARED and owner.declarations[0].kind == ALIAS:
                owner = (meant := self.read(owner)) and meant._replace(kind=TYPE)
            if not owner or owner.kind != TYPE or not owner.declarations:
                return NO_ANSWER
            answer = self._members.find(owner, word)
            if word.islower() and not answer.value and self._scopes.imports_extension(scope.path):
                answer = doubted(answer)
            if (
                word == "default"
                and not answer.value
                and not owner.declarations[0].flags & rust.TRAIT
            ):
                answer = _giving(owner._replace(kind=INSTANCE), owner)
        return answer

    def _indexed(self, collection: Value, key: Value | None) -> Value | None:
        """A key of unknown type may be a range, so we only assume that it gives an element."""
        if key and key.library.startswith("Range"):
            return collection if collection.library == rust.LIST else None
        item = self.element(collection, is_indexed=True)
        return item and item._replace(is_assumed=True)

    def _applied(self, named: Value | None, given: tuple[Value | None, ...]) -> Value | None:
        if named and named.kind == DECLARED and named.declarations[0].kind == ALIAS:
            return self.read(named._replace(receiver=Value(INSTANCE, arguments=given)))
        if named is None or named.kind not in (TYPE, EXTERNAL):
            return None
        return Value(INSTANCE, named.path, named.declarations, named.library, given)

    def _direct(self, owner: Value, name: str) -> Answer:
        if owner.kind not in (TYPE, INSTANCE):
            return NO_ANSWER
        if owner.declarations:
            answer = self._members.find(owner, name)
            return _giving(owner, owner) if name == "clone" and not answer.value else answer
        if owner.library == rust.BOUNDS:
            answers = [self._direct(each, name) if each else NO_ANSWER for each in owner.arguments]
            if hits := [each for each in answers if each.value]:
                return hits[0]
            is_sure = len(answers) == 1 and answers[0].status == MISSING and name[0] != "."
            return answers[0] if is_sure else Answer(UNRESOLVED, None, owner)
        if owner.library == rust.TUPLE and name[1:].isdigit():
            return found(_at(owner, int(name[1:])))._replace(owner=owner)
        gives = rust.SAME if name == "clone" else rust.RESULTS.get((owner.library, name))
        content = _at(owner, 1 if owner.library in rust.MAPS else 0)
        if gives is None:
            return Answer(UNRESOLVED, None, owner)
        wrapped = Value(INSTANCE, library=gives, arguments=(content,))
        return _giving({rust.SAME: owner, rust.CONTENT: content}.get(gives, wrapped), owner)


def _giving(result: Value | None, owner: Value) -> Answer:
    return Answer(FOUND, Value(_GIVES, library=_GIVES, arguments=(result,)), owner)


def _at(value: Value, position: int) -> Value | None:
    return value.arguments[position] if position < len(value.arguments) else None


SEMANTICS = RustSemantics
