"""What a class's bases mean for who can call its members."""

from __future__ import annotations

import re
from collections.abc import Collection

from repotector.languages import wiring
from repotector.languages.model.declarations import CONSTRUCTOR, VARIABLE
from repotector.languages.model.values import TYPE, Symbol
from repotector.symbols.code import Code

# These call nothing by name.
_INERT = frozenset("object ABC Generic Protocol NamedTuple TypedDict Enum Exception Error".split())


def is_made_by_library(code: Code, owner: Symbol) -> bool:
    """Whether a class extends one that we cannot see, which may make and use its objects."""
    value = code.program.value_of(owner)
    if value is None or value.kind != TYPE:
        return True
    lineage = code.program.lineage(value)
    names = {library.rpartition(".")[2] for library in lineage.libraries}
    return not lineage.is_whole or not names <= _INERT


def is_called_unnamed(code: Code, member: Symbol, owner: Symbol, users: Collection[Symbol]) -> bool:
    """Whether a member may run for anyone who has an object of its class, besides its `users`."""
    program, name = code.program, member.name.rpartition(".")[2]
    declarations, value = program.model(member.path).named(member.name), program.value_of(owner)
    if not (declarations and value and users) or name.startswith("__"):
        return True
    first = declarations[0]
    is_field = first.kind == VARIABLE and code.kind(member) != "method"
    if is_field or first.flags & CONSTRUCTOR or program.semantics(member.path).is_common(name):
        return True
    if wiring.registers(code.decorators(member), {name, *code.modules(member.path)}):
        return True
    classes = program.lineage(value).classes
    for each in classes:
        header = each.declarations[0]
        body = "\n".join(code.lines(each.path)[header.line - 1 : header.end_line])
        if re.search(wiring.BY_COMPUTED_NAME, body):
            return True
    # An ORM calls few of a model's methods: those that call its own, or that only the class names.
    body = "\n".join(code.lines(member.path)[first.line - 1 : first.end_line])
    inside = tuple(f"{each.name}." for each in classes)
    is_model = any(map(wiring.is_model_base, program.lineage(value).libraries))
    is_hook = (
        not is_model
        or "super" in body
        or all(user.name.startswith(inside) or user.name.endswith(f".{name}") for user in users)
    )
    is_mixin = len(classes) == 1 and "super" in body
    return is_mixin or (is_hook and is_made_by_library(code, owner))
