"""Go's types implement interfaces without saying so. It shows where a value is given as one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.paths import folder_of, join
from repotector.base.text import show_path
from repotector.languages.go import vocabulary as go
from repotector.languages.go.checks import result_count
from repotector.languages.model.declarations import (
    ABSTRACT,
    FUNCTION,
    OPEN,
    Declaration,
    Declarations,
)
from repotector.languages.model.expressions import spells
from repotector.languages.model.references import Reference
from repotector.languages.model.semantics import Semantics
from repotector.languages.model.values import (
    BREAKS,
    CANNOT_TELL,
    INSTANCE,
    IT_FITS,
    MISSING,
    NOT_IMPLEMENTED,
    TYPE,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    declared,
)

_PLAIN_TYPES = frozenset("string bool int int64 uint uint64 float64 context.Context".split())


def is_interface(value: Value) -> bool:
    if value.declarations:
        return value.declarations[0].flags & (go.INTERFACE | OPEN) == go.INTERFACE
    return bool(go.LIBRARY_INTERFACES.get(value.library))


def check(rules: Semantics, use: Reference, given: Value | None, wanted: Value | None) -> Fit:
    """Whether a value has the methods of the interface that it is given as."""
    if not (given and wanted and given.kind == INSTANCE and given.declarations):
        return CANNOT_TELL
    for name, method in _methods(rules, wanted).items():
        asked = method.declarations[0] if method else None
        answer = rules.member(given, name)
        own = answer.value.declarations[0] if answer.value else None
        if answer.status == MISSING:
            fault = f"it lacks `{name}`"
        elif own and asked and not own.flags & OPEN and _outline(own) != _outline(asked):
            fault = f"its `{name}` takes or gives another number of values"
        elif answer.value and method and _takes_other_types(rules, answer.value, method):
            fault = f"its `{name}` takes another type"
        else:
            continue
        message = f"gives {_shown(given)} as {_shown(wanted)}, but {fault}"
        cause = (wanted if wanted.path and own is None else given).symbol
        problem = Problem(NOT_IMPLEMENTED, use.name, use.line, message, cause, answer.counts)
        return Fit(BREAKS, problem)
    return IT_FITS


def implicated(
    rules: Semantics, symbol: Symbol, before: Declarations, after: Declarations
) -> Iterator[Symbol]:
    """The types that may no longer fit an interface, and the names beside them that give one."""
    old, new = (
        (_outline(each[0]), [it.type for it in each[0].parameters]) if each else None
        for each in (before, after)
    )
    changed = (after or before)[0]
    owner = _owner(rules, symbol)
    if owner is None:
        return
    if is_interface(owner) and after and (old != new or not changed.owner):
        yield owner.symbol
        others = [name for name in _methods(rules, owner) if name != changed.short_name]
        rarest = min(others, key=lambda name: (rules.is_common(name), -len(name)), default=None)
        for each in _namesakes(rules, symbol.path, rarest or changed.short_name):
            yield from _givers(rules, _owner(rules, each))
    elif before and changed.kind == FUNCTION and changed.owner and old != new:
        namesakes = (_owner(rules, it) for it in _namesakes(rules, symbol.path, changed.short_name))
        if rules.is_common(changed.short_name) or any(it and is_interface(it) for it in namesakes):
            yield from _givers(rules, owner)


def fulfilled_by(rules: Semantics, symbol: Symbol) -> Iterator[Symbol]:
    """The methods of that name in the interfaces whose every method its type has."""
    owner = _owner(rules, symbol)
    if owner is None or "." not in symbol.name or is_interface(owner):
        return
    for each in _namesakes(rules, symbol.path, symbol.name.rpartition(".")[2]):
        other = _owner(rules, each)
        is_candidate = other is not None and is_interface(other)
        if (
            other
            and is_candidate
            and all(rules.member(owner, it).value for it in _methods(rules, other))
        ):
            yield each


def _methods(rules: Semantics, interface: Value) -> dict[str, Value | None]:
    """All that an interface asks for. Of a library's methods we know only the names."""
    lineage = rules.program.lineage(interface) if interface.declarations else None
    libraries = lineage.libraries if lineage else (interface.library,)
    names = (name for each in libraries for name in go.LIBRARY_INTERFACES.get(each, "").split())
    methods: dict[str, Value | None] = dict.fromkeys(names)
    for each in filter(is_interface, lineage.classes if lineage else ()):
        members = rules.program.model(each.path).members(each.name)
        owed = {name: it for name, it in members.items() if it[0].flags & ABSTRACT}
        methods.update((name, declared(each.path, it)) for name, it in owed.items())
    return methods


def _outline(method: Declaration) -> tuple[object, ...]:
    return method.kind, [each.kind for each in method.parameters], result_count(method)


def _takes_other_types(rules: Semantics, own: Value, asked: Value) -> bool:
    """Whether a parameter is of one plain type in the method, and of another in the interface."""
    if len(own.declarations) > 1 or own.declarations[0].flags & OPEN:
        return False
    pairs = zip(_plain_types(rules, own), _plain_types(rules, asked), strict=False)
    return any(one and other and one != other for one, other in pairs)


def _plain_types(rules: Semantics, method: Value) -> Iterator[Symbol | None]:
    """The type of each parameter, if it is built in or a struct."""
    for each in method.declarations[0].parameters:
        value = rules.program.evaluate(each.type, Scope(method.path, method.name))
        is_struct = value and any(it.flags & go.STRUCT for it in value.declarations)
        yield value.symbol if value and (is_struct or value.library in _PLAIN_TYPES) else None


def _owner(rules: Semantics, symbol: Symbol) -> Value | None:
    value = rules.lookup(symbol.name.partition(".")[0], Scope(symbol.path)).value
    return value if value and value.kind == TYPE else None


def _namesakes(rules: Semantics, like: str, name: str) -> Iterator[Symbol]:
    """All methods of that name. Only the files whose text may declare one are parsed."""
    program = rules.program
    search = re.compile(rf"(?m)(?:^\s*|[){{;] ?){re.escape(name)}\(".encode()).search
    for path in program.mentioning([name], like):
        for each in program.model(path).declarations if search(program.text(path)) else ():
            if each.owner and each.short_name == name:
                yield Symbol(path, each.name)


def _givers(rules: Semantics, owner: Value | None) -> Iterator[Symbol]:
    """A type, and the functions and variables of its package that give one."""
    if owner is None:
        return
    yield owner.symbol
    program, folder = rules.program, folder_of(owner.path)
    for path in (join(folder, child) for child in program.files.children(folder)):
        if path.endswith(".go") and owner.name.encode() in program.text(path):
            declarations = program.model(path).declarations
            yield from (
                Symbol(path, it.name) for it in declarations if spells(it.type, [owner.name])
            )


def _shown(value: Value) -> str:
    if not value.declarations:
        return f"`{value.library.rpartition('/')[2]}`"
    return f"`{value.name}` ({show_path(value.path)}:{value.declarations[0].line})"
