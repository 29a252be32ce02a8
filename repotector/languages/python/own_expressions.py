"""Resolves the kinds of expression that Python adds to the symbol model."""

from __future__ import annotations

import builtins

from repotector.base.paths import folder_of, join
from repotector.languages.model.declarations import INFERRED
from repotector.languages.model.expressions import CALL, MEMBER, Expression
from repotector.languages.model.semantics import Semantics
from repotector.languages.model.values import (
    FOUND,
    INSTANCE,
    MISSING,
    NO_ANSWER,
    TYPE,
    Answer,
    Scope,
    Value,
    doubted,
    found,
)
from repotector.languages.python import (
    alchemy,
    calls,
    containers,
    generics,
    modules,
    orm,
    relations,
)
from repotector.languages.python import vocabulary as py
from repotector.languages.python.libraries import is_enum, libraries_of

_QUERIES = (orm.QUERY, alchemy.ROWS)


def resolve(semantics: Semantics, expression: Expression, scope: Scope) -> Answer:
    program = semantics.program
    match expression:
        case (py.PACKAGE, specifier, _):
            return modules.top_package(program, scope.path, specifier)
        case (py.ON_PATH, name):
            return modules.on_path(program, name)
        case (py.ORM_FIELD, source, name):
            return orm.queried_field(semantics, source, name, scope)
        case (py.ORM_GIVEN, source, name):
            return orm.given_field(semantics, source, name, scope)
        case (py.ORM_LISTED, host, source, name):
            return orm.listed_field(semantics, host, source, name, scope)
        case (py.PATCHED, owner, name):
            answer = program.resolve((MEMBER, owner, name), scope)
            # `mock` lets a test patch a built-in name into any module.
            return NO_ANSWER if answer.status == MISSING and hasattr(builtins, name) else answer
        case (py.KEY, receiver, name):
            return _key(semantics, program.evaluate(receiver, scope), name)
    return found(_value(semantics, expression, scope))


def _value(semantics: Semantics, expression: Expression, scope: Scope) -> Value | None:
    program = semantics.program
    match expression:
        case (py.CALL_ON_CLASS, callee, first):
            return generics.made_from(semantics, callee, first, scope)
        case (py.SESSION_CALL, plain, first, name):
            is_call = plain[:1] in ((CALL,), (py.CALL_ON_CLASS,))
            callee = program.evaluate(plain[1], scope) if is_call else None
            is_ours = callee is not None and bool(callee.declarations)
            rows = None if is_ours else alchemy.started(program, name, first, scope)
            return rows or program.evaluate(plain, scope)
        case (py.LABELLED, label, name):
            return relations.labelled_model(program, label, name, scope.path)
        case (py.PARAMETER, callee, place):
            return calls.class_taken(program, program.evaluate(callee, scope), place)
        case (py.FIXTURE, name):
            return _fixture(semantics, name, scope)
        case (py.ITEM, whole, place):
            return containers.item_of(program.evaluate(whole, scope), place)
        case (kind, inner) if value := program.evaluate(inner, scope):
            return _derived(kind, value)
    return None


def _derived(kind: str, value: Value) -> Value | None:
    if kind == py.CLASS_OF and value.declarations:
        return value._replace(kind=TYPE)
    if kind == py.ROW_OF and value.kind == alchemy.ROWS:
        return value.arguments[0]
    if kind == py.REFINED and value.kind in _QUERIES:
        return value._replace(arguments=value.arguments[:1])
    if kind == py.SLICE and (value.kind in _QUERIES or containers.is_sequence(value)):
        return containers.list_of(next(iter(value.arguments), None))
    return None


def _key(semantics: Semantics, owner: Value | None, name: str) -> Answer:
    """The key of a TypedDict, or the name of an enum's member."""
    if owner is None or not owner.declarations:
        return NO_ANSWER
    lineage = semantics.program.lineage(owner)
    if owner.kind == TYPE and is_enum(libraries_of(lineage)):
        return doubted(semantics.member(owner, name))
    if owner.kind != INSTANCE or not calls.is_typed_dict(semantics.program, owner):
        return NO_ANSWER
    if value := semantics.inherited(lineage.classes, name, owner):
        return Answer(FOUND, value, owner)
    return Answer(MISSING, None, owner) if lineage.is_whole else NO_ANSWER


def _fixture(semantics: Semantics, name: str, scope: Scope) -> Value | None:
    """What the nearest fixture of this name gives: in the test's module, or in a `conftest.py`."""
    program, paths, folder = semantics.program, [scope.path], scope.path
    while folder:
        folder = folder_of(folder)
        paths += filter(program.files.file, [join(folder, "conftest.py")])
    owner = program.model(scope.path).named(scope.within.partition(".")[0])
    if "." in scope.within and any(each.bases for each in owner):
        return None  # A base class may have a fixture of this name.
    for path in paths:
        named = [each for each in program.model(path).declarations if each.short_name == name]
        if named := [each for each in named if each.flags & py.IS_FIXTURE or not each.owner]:
            if len(named) > 1 or named[0].owner or not named[0].flags & py.IS_FIXTURE:
                return None
            value = program.evaluate(named[0].type, Scope(path, name))
            is_yielded = value and not named[0].flags & INFERRED and value.library.endswith("ator")
            value = semantics.element(value, is_indexed=False) if value and is_yielded else value
            return value and value._replace(is_assumed=True, is_exact=False)
    return None
