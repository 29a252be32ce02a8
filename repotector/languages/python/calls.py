"""Whether a Python call suits the function or the class that it calls."""

from __future__ import annotations

from repotector.base.text import show_path
from repotector.languages.model import values
from repotector.languages.model.binding import broken_use, fit_of
from repotector.languages.model.declarations import (
    ABSTRACT,
    EITHER,
    FUNCTION,
    OPEN,
    POSITIONAL,
    STATIC,
    Declaration,
)
from repotector.languages.model.expressions import MEMBER, SUPER
from repotector.languages.model.references import Reference
from repotector.languages.model.semantics import Program, Semantics
from repotector.languages.model.values import (
    BREAKS,
    CANNOT_TELL,
    DECLARED,
    IF_IT_WORKED,
    INSTANCE,
    MISSING,
    TYPE,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
)
from repotector.languages.python import constructors, contracts, orm
from repotector.languages.python import vocabulary as py
from repotector.languages.python.decorators import hide_parameters
from repotector.languages.python.libraries import PYDANTIC_MODEL, TYPED_DICT, libraries_of


def check(semantics: Semantics, use: Reference, callee: Value) -> Fit:
    fit = _fit(semantics, use, callee)
    owner = callee if callee.kind == TYPE else callee.receiver
    if fit.problem is None or owner is None or owner.is_exact:
        return fit
    # The receiver may be of a subclass that takes other arguments.
    subtypes = semantics.program.subtypes(owner)
    is_through_super = use.target[0] == MEMBER and use.target[1][:1] == (SUPER,)
    for subtype in subtypes or ():
        rival: Value | None = subtype._replace(kind=TYPE)
        if callee.kind != TYPE:
            classes = semantics.program.lineage(subtype).classes
            if is_through_super:
                classes = classes[[each.symbol for each in classes].index(owner.symbol) + 1 :]
            rival = semantics.inherited(classes, use.name, subtype._replace(kind=owner.kind))
        if rival is None or _fit(semantics, use, rival).status != BREAKS:
            return Fit(BREAKS, fit.problem._replace(counts=IF_IT_WORKED))
    return fit


def _fit(semantics: Semantics, use: Reference, callee: Value) -> Fit:
    if callee.kind == TYPE:
        return _construction(semantics, use, callee)
    declarations = callee.declarations
    if callee.kind != DECLARED or any(
        it.kind != FUNCTION or hide_parameters(semantics.program, callee.path, it)
        for it in declarations
    ):
        return CANNOT_TELL
    return fit_of(use, callee, (_callers_view(each, callee.receiver) for each in declarations))


def _construction(semantics: Semantics, use: Reference, value: Value) -> Fit:
    program = semantics.program
    if value.is_exact and not semantics.is_open(program.lineage(value)):
        lacking = contracts.lacking_members(program, value)
        if abstract := [each for each in lacking if each.declarations[0].flags & ABSTRACT]:
            reason = f"although {contracts.describe_lack(value, abstract)}"
            return broken_use(use, value, reason, values.NOT_IMPLEMENTED)
    if orm.is_mapped(program, value):
        return _model_construction(semantics, use, value)
    if use.arguments and is_typed_dict(semantics.program, value):
        return CANNOT_TELL
    return fit_of(use, value, constructors.signatures_of(program, value))


def _model_construction(semantics: Semantics, use: Reference, model: Value) -> Fit:
    classes = semantics.program.lineage(model).classes
    is_lenient = PYDANTIC_MODEL in libraries_of(semantics.program.lineage(model))
    if is_lenient or semantics.inherited(classes, "__init__", model):
        return CANNOT_TELL
    for name in use.keywords:
        if semantics.member(model._replace(kind=INSTANCE), name).status == MISSING:
            place = f"{show_path(model.path)}:{model.declarations[0].line}"
            message = f"gives `{name}` to `{model.name}` ({place}), which has no such field"
            cause = Symbol(model.path, f"{model.name}.{name}")
            problem = Problem(values.MISSING_MEMBER, name, use.line, message, cause, IF_IT_WORKED)
            return Fit(BREAKS, problem)
    return CANNOT_TELL


def _callers_view(function: Declaration, receiver: Value | None) -> constructors.Signature:
    """The parameters that a caller has to fill."""
    name = function.short_name
    if receiver is None or function.flags & STATIC or name == "__new__":
        return function.parameters
    is_of_class = function.flags & py.CLASS_METHOD or name in (
        "__init_subclass__",
        "__class_getitem__",
    )
    if receiver.kind == TYPE and not is_of_class:
        return function.parameters
    return constructors.without_receiver(function.parameters)


def class_taken(program: Program, callee: Value | None, place: int | str) -> Value | None:
    """The class that a function declares for the argument at this place, or of this name."""
    if callee is None or callee.kind != DECLARED or len(callee.declarations) != 1:
        return None
    (function,) = callee.declarations
    scope = Scope(callee.path, function.name, callee.receiver)
    for at, each in enumerate(
        () if function.flags & OPEN else _callers_view(function, callee.receiver)
    ):
        if place == each.name or (place == at and each.kind in (POSITIONAL, EITHER)):
            value = program.evaluate(each.type, scope)
            return (
                value._replace(kind=TYPE, is_exact=True)
                if value and is_typed_dict(program, value)
                else None
            )
    return None


def is_typed_dict(program: Program, value: Value) -> bool:
    return bool(value.declarations) and TYPED_DICT in libraries_of(program.lineage(value))
