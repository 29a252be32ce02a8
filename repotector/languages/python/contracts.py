"""What a Python class owes to its abstract bases, and the names that a file defines twice."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import show_path
from repotector.languages.model.declarations import ABSTRACT, CLASS, CONDITIONAL, FUNCTION
from repotector.languages.model.expressions import last_name
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import DUPLICATE, IF_MERGED, Problem, Symbol, Value, declared
from repotector.languages.python import vocabulary as py
from repotector.languages.python.constructors import traits_of
from repotector.languages.python.libraries import ABC, PROTOCOL, WITHOUT_CONSTRUCTOR, libraries_of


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
    is_enforced = libraries & {ABC, PROTOCOL} or py.ABC_META in traits_of(lineage.classes)
    if not is_enforced or not lineage.is_whole or libraries - WITHOUT_CONSTRUCTOR:
        return []
    members: dict[str, Value | None] = {}
    for each in lineage.classes:
        is_protocol = any(last_name(base) == "Protocol" for base in each.declarations[0].bases)
        is_stub_file = each.path.endswith(".pyi")
        owed = ABSTRACT | py.STUB if is_protocol and not is_stub_file else ABSTRACT
        for name, declarations in program.model(each.path).members(each.name).items():
            is_owed = all(it.flags & owed for it in declarations)
            members.setdefault(name, declared(each.path, declarations) if is_owed else None)
    return [each for each in members.values() if each]


def describe_lack(value: Value, lacking: list[Value]) -> str:
    first = lacking[0]
    place = f"{show_path(first.path)}:{first.declarations[0].line}"
    more = f" and {len(lacking) - 1} more" if len(lacking) > 1 else ""
    return f"`{value.name}` does not implement `{first.name}` ({place}){more}"


def duplicates_in(program: Program, path: str) -> Iterator[Problem]:
    """The plain functions and classes that a later one replaces. Python allows that silently."""
    first_lines: dict[str, int] = {}
    repeated_classes = set()
    for each in program.model(path).declarations:
        is_plain = each.kind in (CLASS, FUNCTION) and not each.flags & (CONDITIONAL | py.VARIANT)
        if not is_plain or each.short_name == "_" or each.owner in repeated_classes:
            continue
        first = first_lines.setdefault(each.name, each.line)
        if first != each.line:
            repeated_classes.add(each.name)
            message = f"defines `{each.name}` again, which replaces the one at line {first}"
            cause = Symbol(path, each.name)
            yield Problem(DUPLICATE, each.short_name, each.line, message, cause, IF_MERGED)
