"""Resolves expressions in one snapshot, asking each file's language for what is particular."""

from __future__ import annotations

from collections.abc import Collection

from repotector.atlas.atlas import Atlas
from repotector.languages.model import expressions as kinds
from repotector.languages.model.declarations import ALIAS, CLASS, VARIABLE
from repotector.languages.model.expressions import Expression
from repotector.languages.model.extraction import semantics_class
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.semantics import Lineage, Semantics
from repotector.languages.model.values import (
    DECLARED,
    EXTERNAL,
    INSTANCE,
    MODULE,
    NO_ANSWER,
    TYPE,
    Answer,
    Scope,
    Symbol,
    Value,
    declared,
    found,
)
from repotector.languages.registry import extension_of, language_for_extension
from repotector.symbols.hierarchy import Hierarchy
from repotector.symbols.sources import Sources

_DEEPEST = 60


class Program:
    """The symbols of one snapshot. Every question about a definition or a use starts here."""

    def __init__(self, atlas: Atlas, sibling: Program | None = None) -> None:
        """What was read for `sibling`, another snapshot, is not read again."""
        self.files = atlas
        self.sources: Sources = Sources(atlas, sibling.sources if sibling else None)
        self.hierarchy = Hierarchy(self.sources, self.semantics)
        self._semantics: dict[str, Semantics] = {}
        self._answers: dict[tuple[Expression, Scope], Answer] = {}
        self._depth = 0

    def semantics(self, path: str) -> Semantics:
        """The rules of this file's language, which must have a `depth`."""
        language = language_for_extension(extension_of(path))
        if language.module not in self._semantics:
            self._semantics[language.module] = semantics_class(language)(self)
        return self._semantics[language.module]

    def model(self, path: str) -> FileModel:
        return self.sources.model(path)

    def text(self, path: str) -> bytes:
        return self.sources.text(path)

    def mentioning(self, words: Collection[str], like: str) -> list[str]:
        return self.sources.mentioning(words, like)

    def lineage(self, value: Value) -> Lineage:
        return self.hierarchy.lineage(value)

    def subtypes(self, value: Value) -> list[Value] | None:
        return self.hierarchy.subtypes(value)

    def value_of(self, symbol: Symbol) -> Value | None:
        """The definition or module with this identity, if this snapshot has it."""
        if not symbol.name:
            is_there = self.files.file(symbol.path) or self.files.children(symbol.path)
            return Value(MODULE, symbol.path) if is_there else None
        declarations = self.model(symbol.path).named(symbol.name)
        return declared(symbol.path, declarations) if declarations else None

    def resolve(self, expression: Expression, scope: Scope) -> Answer:
        """The definition that the expression ends in: found, missing or unknown."""
        if not expression or self._depth > _DEEPEST:
            return NO_ANSWER
        key = expression, scope
        if key not in self._answers:
            self._answers[key] = NO_ANSWER  # An expression that depends on itself is unknown.
            self._depth += 1
            try:
                self._answers[key] = self._resolve(expression, scope)
            finally:
                self._depth -= 1
        return self._answers[key]

    def evaluate(self, expression: Expression, scope: Scope) -> Value | None:
        """What the expression gives. Unlike `resolve`, this reads a variable."""
        value = self.resolve(expression, scope).value
        if value is None or value.kind != DECLARED:
            return value
        if self._depth > _DEEPEST:
            return None
        if all(each.kind not in (VARIABLE, ALIAS) for each in value.declarations):
            return value
        self._depth += 1
        try:
            return self.semantics(value.path).read(value)
        finally:
            self._depth -= 1

    def _resolve(self, expression: Expression, scope: Scope) -> Answer:
        semantics = self.semantics(scope.path)
        match expression:
            case (kinds.NAME, name):
                return self._type_argument(name, scope) or semantics.lookup(name, scope)
            case (kinds.IMPORT, specifier, name):
                return semantics.imported(specifier, name, scope)
            case (kinds.LIBRARY, name):
                return found(Value(EXTERNAL, library=name))
            case (kinds.MEMBER, (kinds.SUPER, class_name), name):
                return self._from_bases(class_name, name, scope)
            case (kinds.MEMBER, receiver, name):
                owner = self.evaluate(receiver, scope)
                return semantics.member(owner, name) if owner else NO_ANSWER
            case (kinds.SELF | kinds.SELF_TYPE as kind, class_name):
                return found(
                    self._self(class_name, INSTANCE if kind == kinds.SELF else TYPE, scope)
                )
            case (kinds.TYPED, named, *arguments):
                return found(self._instance(named, arguments, scope))
            case (kinds.CALL | kinds.AWAIT | kinds.ELEMENT | kinds.INDEX as kind, inner):
                value = self.evaluate(inner, scope)
                return found(value and _derived(semantics, kind, value))
        return semantics.resolve_own(expression, scope)

    def _self(self, class_name: str, kind: str, scope: Scope) -> Value | None:
        if scope.receiver:
            return scope.receiver._replace(kind=kind)
        value = self.value_of(Symbol(scope.path, class_name))
        value = value or self.evaluate((kinds.NAME, class_name), scope)
        return value._replace(kind=kind, is_exact=False) if value and value.kind == TYPE else None

    def _from_bases(self, class_name: str, name: str, scope: Scope) -> Answer:
        value = self._self(class_name, INSTANCE, Scope(scope.path, scope.within))
        return self.semantics(scope.path).super_member(value, name) if value else NO_ANSWER

    def _instance(self, named: Expression, arguments: list[Expression], at: Scope) -> Value | None:
        value = self.evaluate(named, at)
        if value is None or value.kind not in (TYPE, EXTERNAL, INSTANCE):
            return None
        given = tuple(self.evaluate(each, at) for each in arguments) or value.arguments
        return Value(INSTANCE, value.path, value.declarations, value.library, given)

    def _type_argument(self, name: str, scope: Scope) -> Answer | None:
        """What a type parameter stands for here. None if the name is not one."""
        model, within = self.model(scope.path), scope.within
        if scope.receiver and scope.receiver.path == scope.path:
            own = scope.receiver.declarations
            if own and own[0].owner == within and name in own[0].type_parameters:
                return _argument_for(name, scope.receiver)  # Its bases are being worked out.
        while within:
            for declaration in model.named(within):
                if name not in declaration.type_parameters:
                    continue
                if declaration.kind != CLASS or not scope.receiver:
                    return NO_ANSWER
                classes = self.lineage(scope.receiver).classes
                owner = next((it for it in classes if it.symbol == (scope.path, within)), None)
                return _argument_for(name, owner) if owner else NO_ANSWER
            within = within.rpartition(".")[0]
        return None


def _argument_for(name: str, owner: Value) -> Answer:
    bound = zip(owner.declarations[0].type_parameters, owner.arguments, strict=False)
    return found(dict(bound).get(name))


def _derived(semantics: Semantics, kind: str, value: Value) -> Value | None:
    if kind == kinds.CALL:
        return semantics.result(value)
    if kind == kinds.AWAIT:
        return semantics.awaited(value)
    return semantics.element(value, is_indexed=kind == kinds.INDEX)
