"""Whether a Go call or literal gives and takes as many values as it should."""

from __future__ import annotations

from repotector.base.text import count
from repotector.languages.go import vocabulary as go
from repotector.languages.model.binding import broken_use, mismatch
from repotector.languages.model.declarations import (
    FUNCTION,
    OPEN,
    POSITIONAL,
    REST,
    VARIABLE,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import LIBRARY, UNKNOWN
from repotector.languages.model.references import SPREADS, Reference
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import CANNOT_TELL, IT_FITS, TYPE, Fit, Scope, Value


def call(program: Program, use: Reference, target: Value, held: Value | None, at: Scope) -> Fit:
    """Whether the call gives and takes as many values as it should.

    `held` is the function itself, or the type of the variable that is called.
    """
    if held is None or not target.declarations or target.declarations[0].flags & OPEN:
        return CANNOT_TELL
    first = target.declarations[0]
    if first.kind == FUNCTION:
        taken, results = first.parameters, result_count(first)
        if target.receiver and target.receiver.kind == TYPE:
            taken = (Parameter("receiver"), *taken)
    elif first.kind == VARIABLE and held.library in (go.FUNC, go.VARIADIC_FUNC):
        kinds = [POSITIONAL] * (len(held.arguments) - 1)
        if held.library == go.VARIADIC_FUNC:
            kinds[-1] = REST
        taken = tuple(Parameter(f"#{number}", kind) for number, kind in enumerate(kinds, 1))
        results = _count(held.arguments[0])
    else:
        return CANNOT_TELL
    if use.flags & SPREADS and (given := program.evaluate(use.arguments[0], at)):
        use = use._replace(flags=use.flags & ~SPREADS, arguments=(UNKNOWN,) * _count(given))
    if use.flags & go.ELLIPSIS:
        if not taken or taken[-1].kind != REST:
            return broken_use(use, target, "with `...`, but it is not variadic")
        taken = (*taken[:-1], taken[-1]._replace(kind=POSITIONAL))
    reason, wanted = mismatch(taken, use), use.flags // go.RESULT
    if not reason and wanted and wanted != results:
        reason = f"for {count(wanted, 'result')}, but it gives {results}"
    return broken_use(use, target, reason) if reason else IT_FITS


def literal(program: Program, use: Reference, built: Value) -> Fit:
    """A struct's literal without keys has a value for each field."""
    if not built.declarations or built.declarations[0].flags & (go.STRUCT | OPEN) != go.STRUCT:
        return CANNOT_TELL
    declarations = program.model(built.path).declarations
    fields = [it for it in declarations if it.owner == built.name and it.kind == VARIABLE]
    if len(fields) == len(use.arguments):
        return IT_FITS
    reason = f"from {count(len(use.arguments), 'value')}, but it has {count(len(fields), 'field')}"
    return broken_use(use, built, reason)


def result_count(function: Declaration) -> int:
    return len(function.type) - 2 if function.type[1:2] == ((LIBRARY, go.RESULTS),) else 1


def _count(value: Value | None) -> int:
    return len(value.arguments) if value and value.library == go.RESULTS else 1
