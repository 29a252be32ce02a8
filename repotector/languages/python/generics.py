"""The types that pass through generic Python code: factories and descriptors."""

from __future__ import annotations

from repotector.languages.model.declarations import Declaration
from repotector.languages.model.expressions import CALL, Expression, last_name
from repotector.languages.model.semantics import Semantics
from repotector.languages.model.values import EXTERNAL, INSTANCE, TYPE, Scope, Value
from repotector.languages.python.vocabulary import CLASS_OF

_LIBRARY_FACTORIES = ("django.shortcuts.get_object_or_404",)


def made_from(
    semantics: Semantics, callee: Expression, first: Expression, at: Scope
) -> Value | None:
    """What a call gives whose first argument may be a class, as for `def make(c: type[T]) -> T`."""
    program = semantics.program
    function = program.evaluate(callee, at)
    if function is None or not _is_factory(function):
        return program.evaluate((CALL, callee), at)
    given = program.evaluate(first, at)
    if given is None or given.kind != TYPE:
        return None
    return given._replace(kind=INSTANCE, receiver=None, is_exact=False)


def _is_factory(function: Value) -> bool:
    if function.kind == EXTERNAL:
        return function.library in _LIBRARY_FACTORIES
    place = 1 if function.receiver else 0
    return bool(function.declarations) and all(
        [it.type for it in each.parameters[place : place + 1]] == [(CLASS_OF, each.type)]
        for each in function.declarations
    )


def getter_of(semantics: Semantics, value: Value) -> Value | None:
    """The `__get__` method, if the value is a descriptor."""
    if value.kind != INSTANCE or not value.declarations:
        return None
    return semantics.inherited(semantics.program.lineage(value).classes, "__get__", value)


def got_by(semantics: Semantics, getter: Value) -> Value | None:
    """What a descriptor gives an instance."""
    own = tuple(it for it in getter.declarations if it.type and not _is_for_the_class(it))
    return semantics.result(getter._replace(declarations=own)) if own else None


def _is_for_the_class(overload: Declaration) -> bool:
    """Whether this `__get__` takes None for the instance."""
    return any(last_name(each.type) == "builtins.None" for each in overload.parameters[1:2])
