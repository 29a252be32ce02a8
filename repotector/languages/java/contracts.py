"""What a Java class owes its bases, and the names that it must not declare twice."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import show_path
from repotector.languages.java import kinds, library
from repotector.languages.java.members import Members
from repotector.languages.java.packages import Packages
from repotector.languages.model.declarations import ABSTRACT, CLASS, FUNCTION, STATIC, Declaration
from repotector.languages.model.expressions import LIBRARY, Expression
from repotector.languages.model.references import Reference
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    DUPLICATE,
    MISSING_MEMBER,
    NOT_IMPLEMENTED,
    Problem,
    Scope,
    Symbol,
    Value,
)


def unimplemented(program: Program, members: Members, value: Value) -> Iterator[Problem]:
    own, lineage = value.declarations[0], program.lineage(value)
    if own.kind != CLASS or own.flags & ABSTRACT or members.may_be_generated(value, "", FUNCTION):
        return
    inherited = library.MEMBERS.get(library_superclass(program, value))
    for base in lineage.classes[1:] if inherited and lineage.is_whole else ():
        for name, overloads in program.model(base.path).members(base.name).items():
            owed = [each for each in overloads if each.kind == FUNCTION and each.flags & ABSTRACT]
            if not owed or (inherited and name in inherited):
                continue
            homes = members.declaring(value, name, FUNCTION)
            given = [it for home in homes for it in home.declarations if not it.flags & ABSTRACT]
            for method in owed:
                if not any(kinds.may_override(each, method) for each in given):
                    message = (
                        f"`{own.name}` does not implement `{_signature(method)}` "
                        f"({show_path(base.path)}:{method.line})"
                    )
                    cause = Symbol(base.path, method.name)
                    yield Problem(NOT_IMPLEMENTED, own.short_name, own.line, message, cause)


def library_superclass(program: Program, value: Value) -> str:
    """The library class that ends its chain of superclasses. Empty if that is not known."""
    for _ in program.lineage(value).classes:
        own = value.declarations[0]
        base = program.evaluate(own.bases[0], Scope(value.path, own.owner)) if own.bases else None
        if base is None or not base.declarations:
            return base.library if base else ""
        value = base
    return ""


def overridden(members: Members, owner: Value, method: Declaration) -> Iterator[Value]:
    """The methods of the class's bases that this one may override."""
    for home in members.declaring(owner, method.short_name, FUNCTION, only_inherited=True):
        others = home.declarations
        if home.symbol == (owner.path, method.name):  # A record's accessor may be marked too.
            others = tuple(each for each in others if each.flags & kinds.IMPLIED)
        if any(kinds.may_override(method, it) and not it.flags & STATIC for it in others):
            yield home


def overrides_nothing(
    program: Program, members: Members, owner: Value, use: Reference
) -> Problem | None:
    """The problem with an `@Override`, if no base has the method."""
    name, lineage = use.name, program.lineage(owner)
    is_elsewhere = any(name in library.MEMBERS.get(each, ()) for each in lineage.libraries)
    if is_elsewhere or members.unseen_bases(owner):
        return None
    if name in library.MEMBERS[kinds.OBJECT] or members.may_be_generated(owner, name, FUNCTION):
        return None
    for method in marked_methods(program, owner, name):
        if method.line <= use.line <= method.end_line and not any(
            overridden(members, owner, method)
        ):
            base = lineage.classes[min(1, len(lineage.classes) - 1)]
            message = (
                f"marks `{_signature(method)}` with `@Override`, "
                "but none of its bases has that method"
            )
            if base.symbol != owner.symbol:
                message += f" (`{base.name}` is in {show_path(base.path)})"
            cause = Symbol(base.path, f"{base.name}.{name}")
            return Problem(MISSING_MEMBER, name, use.line, message, cause)
    return None


def marked_methods(program: Program, owner: Value, name: str) -> list[Declaration]:
    methods = program.model(owner.path).members(owner.name).get(name, ())
    return [each for each in methods if each.flags & kinds.OVERRIDES]


def duplicates(program: Program, packages: Packages, path: str) -> Iterator[Problem]:
    model = program.model(path)
    firsts: dict[tuple[object, ...], Declaration] = {}
    local: set[str] = set()  # Each block of a method may have its own class of one name.
    for each in model.declarations:
        owners = model.named(each.owner)
        if each.owner in local or any(it.kind != CLASS for it in owners) or len(owners) > 1:
            is_anonymous = each.kind == CLASS and "$" in each.short_name
            if len(owners) > 1 or not is_anonymous:
                local.add(each.name)
                continue
        if each.flags & kinds.IMPLIED or (each.kind == FUNCTION and each.type_parameters):
            continue
        key = each.name, each.kind, *(_raw(it.type) for it in each.parameters)
        if (first := firsts.setdefault(key, each)) is not each:
            message = f"defines `{_signature(each)}` again, after line {first.line}"
            yield Problem(DUPLICATE, each.short_name, each.line, message, Symbol(path, each.name))
    classes: dict[str, str] = {}
    for found in packages.imports(path):
        package, _, name = found.specifier.rpartition(".")
        is_class = found.binds and package.islower() and name[:1].isupper()
        if is_class and classes.setdefault(name, found.specifier) != found.specifier:
            message = f"imports `{found.specifier}`, and already has `{classes[name]}`"
            yield Problem(DUPLICATE, name, found.line, message, Symbol(path, name))


def _raw(written: Expression) -> object:
    """The type without its type arguments, which do not tell overloads apart."""
    is_array = written[1:2] == ((LIBRARY, kinds.ARRAY),)
    return (kinds.ARRAY, _raw(written[2])) if is_array else written[:2]


def _signature(each: Declaration) -> str:
    types = ", ".join(kinds.erasure(it.type) or it.name for it in each.parameters)
    return f"{each.name}({types})" if each.kind == FUNCTION else each.name
