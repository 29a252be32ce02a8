"""Whether a call, a literal, a JSX element or a class keeps to the types that it is held to."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import count, show_path
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.evaluation import Evaluation
from repotector.languages.javascript.symbols.libraries import OF_EVERY_OBJECT
from repotector.languages.javascript.symbols.names import Names
from repotector.languages.javascript.symbols.shapes import Shape, Shapes
from repotector.languages.model.binding import mismatch
from repotector.languages.model.declarations import (
    ABSTRACT,
    FUNCTION,
    REST,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import MEMBER
from repotector.languages.model.references import Reference
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    ALWAYS,
    BREAKS,
    CANNOT_TELL,
    DUPLICATE,
    IF_IT_WORKED,
    IF_UNMASKED,
    INSTANCE,
    IT_FITS,
    MISSING_MEMBER,
    NOT_IMPLEMENTED,
    TYPE,
    UNDEFINED_NAME,
    WRONG_ARGUMENTS,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
)


class Checks:
    def __init__(self, program: Program, names: Names, shapes: Shapes, values: Evaluation) -> None:
        self._program, self._names, self._shapes, self._values = program, names, shapes, values

    def call(self, use: Reference, callee: Value) -> Fit:
        signatures = self._values.signatures(callee) or self._default_constructor(callee)
        if not signatures or any(it.declarations[0].flags & js.UNCHECKED for it in signatures):
            return CANNOT_TELL
        reasons = [mismatch(self._as_called(each), use) for each in signatures]
        if not all(reasons):
            return IT_FITS
        cause = signatures[-1] if signatures[-1].declarations[0].line else callee
        reason = reasons[-1].replace("positional ", "")
        return broken(use, f"calls {described(cause, use.name)} {reason}", cause, callee)

    def global_name(self, use: Reference, scope: Scope) -> Fit:
        """A merge may take away the file's own `Comment`, and leave a use that means the host's."""
        if self._program.model(scope.path).named(use.name):
            return IT_FITS
        message = f"uses `{use.name}`, which this file no longer defines or imports"
        cause = Symbol(scope.path, use.name)
        return Fit(BREAKS, Problem(UNDEFINED_NAME, use.name, use.line, message, cause, IF_UNMASKED))

    def _default_constructor(self, callee: Value) -> list[Value]:
        shape = self._shapes.of(callee._replace(kind=INSTANCE)) if callee.kind == TYPE else None
        is_plain = shape and shape.is_closed and not shape.libraries and _is_class(callee)
        return [callee] if is_plain else []

    def _as_called(self, function: Value) -> list[Parameter]:
        """A parameter whose type is `void` by another name, or by a type argument, is optional."""
        parameters = list(function.declarations[0].parameters)
        scope = Scope(function.path, "", function.receiver)
        for at in reversed(range(len(parameters))):
            each = parameters[at]
            if each.is_optional or each.kind == REST:
                continue
            is_named = each.type[:1] in ((js.TYPE_NAMED,), (js.TYPE_PARAMETER,))
            value = self._program.evaluate(each.type, scope) if is_named else None
            is_of_a_type = each.type[:1] == (js.TYPE_PARAMETER,) and function.receiver is not None
            if not (value.library == "nothing" if value else is_of_a_type):
                break
            parameters[at] = each._replace(is_optional=True)
        return parameters

    def unimplemented(self, value: Value) -> Iterator[Problem]:
        if not _is_class(value) or value.declarations[0].flags & js.UNCHECKED:
            return
        instance = value._replace(kind=INSTANCE)
        shape = self._shapes.of(instance)
        faults = list(self._unmet(instance, shape))
        if not any(each.flags & ABSTRACT for each in value.declarations):
            for name, found in shape.members.items():
                owed = [it for it in found if it and it.declarations[0].flags & ABSTRACT]
                if len(owed) == len(found) and name in shape.required:
                    faults.append((owed[0], "does not implement"))
        own = value.declarations[0]
        for cause, fault in faults[:1]:
            message = f"`{own.name}` {fault} {described(cause)}"
            yield Problem(NOT_IMPLEMENTED, own.short_name, own.line, message, cause.symbol)

    def _unmet(self, instance: Value, shape: Shape) -> Iterator[tuple[Value, str]]:
        is_seen = shape.is_closed and not shape.libraries
        for interface in map(self._shapes.of, self._shapes.bases(instance, implemented=True)):
            for name in sorted(interface.required - OF_EVERY_OBJECT):
                (owed, *others), given = interface.members[name], shape.members.get(name)
                if owed and not given and is_seen:
                    if not self._names.is_added_elsewhere(name, instance.path):
                        yield owed, "does not implement"
                elif owed and given and not others and (needed := _too_many(given, owed)):
                    yield (
                        owed,
                        f"requires {count(needed, 'argument')}, which is more than is given to",
                    )


def trespass(use: Reference, member: Value, scope: Scope) -> Fit | None:
    """The verdict on a use of a private member from another file. None for any other use."""
    is_private = member.declarations and all(it.flags & js.PRIVATE for it in member.declarations)
    is_plain = use.target[0] == MEMBER and not use.flags & js.BY_KEY and not member.arguments
    if not is_private or not is_plain or member.is_assumed or member.path == scope.path:
        return None
    message = f"uses {described(member)}, which is private"
    return Fit(BREAKS, Problem(MISSING_MEMBER, use.name, use.line, message, member.symbol))


def repetition(use: Reference, counts: str, scope: Scope) -> Fit:
    fate = "which is an error" if counts == ALWAYS else "which hides the first"
    message = f"defines `{use.name}` again, {fate}"
    cause = Symbol(scope.path, use.name)
    return Fit(BREAKS, Problem(DUPLICATE, use.name, use.line, message, cause, counts))


def _too_many(given: tuple[Value | None, ...], owed: Value) -> int:
    """How many arguments a method requires, if its interface passes fewer. Otherwise 0."""
    both: list[Declaration] = [it for each in (*given, owed) if each for it in each.declarations]
    if len(both) != 2 or any(it.kind != FUNCTION or it.flags & js.UNCHECKED for it in both):
        return 0
    own, passed = (each.parameters for each in both)
    needed = sum(not each.is_optional and each.kind != REST for each in own)
    return needed if needed > len(passed) and all(each.kind != REST for each in passed) else 0


def _is_class(value: Value) -> bool:
    return any(not each.flags & (js.TYPE_ONLY | js.CONTAINER) for each in value.declarations)


def described(value: Value, written: str = "") -> str:
    """A definition with its place. A local function has no line, and goes by its written name."""
    if not value.declarations or not value.declarations[0].line:
        return f"`{written}`"
    name = value.name.removesuffix(f".{js.CONSTRUCTOR_NAME}")
    return f"`{name}` ({show_path(value.path)}:{value.declarations[0].line})"


def broken(use: Reference, message: str, cause: Value, target: Value) -> Fit:
    counts = IF_IT_WORKED if target.is_assumed else ALWAYS
    symbol = cause.symbol if cause.path else None
    return Fit(BREAKS, Problem(WRONG_ARGUMENTS, use.name, use.line, message, symbol, counts))
