"""What a Python class owes to its abstract bases."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import show_path
from repotector.languages.model.binding import mismatch
from repotector.languages.model.declarations import (
    ABSTRACT,
    CONSTRUCTOR,
    FUNCTION,
    NAMED,
    NAMED_REST,
    OPEN,
    REST,
    STATIC,
    Declaration,
)
from repotector.languages.model.expressions import UNKNOWN, last_name
from repotector.languages.model.references import CALLS, Reference
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    IF_CAUSE_CHANGED,
    NOT_IMPLEMENTED,
    Problem,
    Symbol,
    Value,
    declared,
)
from repotector.languages.python import vocabulary as py
from repotector.languages.python.constructors import traits_of, without_receiver
from repotector.languages.python.libraries import (
    ABC,
    PROTOCOL,
    PYDANTIC_MODEL,
    WITHOUT_CONSTRUCTOR,
    libraries_of,
    may_supply,
)

_ENFORCERS = {ABC, PROTOCOL, PYDANTIC_MODEL}
_UNCHECKED = ("builtins.", "enum.", "typing.")
LEFT_TO_SUBCLASSES = ABSTRACT | py.STUB | py.UNWRITTEN


def declares_contract(value: Value) -> bool:
    """Whether the class itself says that it is abstract, or a protocol."""
    own = value.declarations[0]
    return py.ABC_META in own.traits or any(
        last_name(it) in ("ABC", "Protocol") for it in own.bases
    )


def lacking_members(program: Program, value: Value) -> list[Value]:
    """The abstract members that nothing implements. In a protocol, a body of `...` is one."""
    lineage = program.lineage(value)
    libraries = libraries_of(lineage)
    is_enforced = libraries & _ENFORCERS or py.ABC_META in traits_of(lineage.classes)
    # A built-in base, such as `Exception`, makes its instances without that check.
    others = libraries - WITHOUT_CONSTRUCTOR
    if not is_enforced or not lineage.is_whole or any(it.startswith(_UNCHECKED) for it in others):
        return []
    members: dict[str, Value | None] = {}
    for each in lineage.classes:
        is_protocol = any(last_name(base) == "Protocol" for base in each.declarations[0].bases)
        is_stub_file = each.path.endswith(".pyi")
        owed = ABSTRACT | py.STUB if is_protocol and not is_stub_file else ABSTRACT
        for name, declarations in program.model(each.path).members(each.name).items():
            is_owed = all(it.flags & owed for it in declarations)
            members.setdefault(name, declared(each.path, declarations) if is_owed else None)
    return [
        each
        for name, each in members.items()
        if each and not any(may_supply(library, name) for library in others)
    ]


def describe_lack(value: Value, lacking: list[Value]) -> str:
    first = lacking[0]
    place = f"{show_path(first.path)}:{first.declarations[0].line}"
    more = f" and {len(lacking) - 1} more" if len(lacking) > 1 else ""
    return f"`{value.name}` does not implement `{first.name}` ({place}){more}"


def misfitting_overrides(program: Program, value: Value) -> Iterator[Problem]:
    """The class's methods that cannot be called as the abstract ones which they implement."""
    own = value.declarations[0]
    members = program.model(value.path).members(value.name)
    for base in program.lineage(value).classes[1:]:
        for name, (promised, *others) in program.model(base.path).members(base.name).items():
            given = members.get(name, ())
            is_owed = promised.flags & LEFT_TO_SUBCLASSES and not others
            if is_owed and len(given) == 1 and _takes_no_call_of(given[0], promised):
                place = f"{show_path(base.path)}:{promised.line}"
                message = f"`{given[0].name}` does not take the arguments of "
                message += f"`{promised.name}` ({place})"
                cause, line = Symbol(base.path, promised.name), given[0].line
                yield Problem(
                    NOT_IMPLEMENTED, own.short_name, line, message, cause, IF_CAUSE_CHANGED
                )


def _takes_no_call_of(given: Declaration, promised: Declaration) -> bool:
    """Whether every call fails, however many of the optional arguments it passes."""
    pair = given, promised
    if any(each.kind != FUNCTION or each.flags & (OPEN | CONSTRUCTOR) for each in pair):
        return False
    taken, offered = (
        each.parameters if each.flags & STATIC else without_receiver(each.parameters)
        for each in pair
    )
    if any(each.kind in (REST, NAMED_REST) for each in offered):
        return False
    names = {each.name for each in taken}
    passed = [each for each in offered if not each.is_optional or each.name in names]
    slots = [each for each in offered if each.kind != NAMED]
    calls = (
        Reference(
            "",
            CALLS,
            UNKNOWN,
            0,
            arguments=(UNKNOWN,) * number,
            keywords=tuple(each.name for each in passed if each not in slots[:number]),
        )
        for number in range(len(slots) + 1)
    )
    return all(mismatch(taken, call) for call in calls)
