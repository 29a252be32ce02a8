"""The names that a Python file gives twice. Mostly, the later one silently replaces the first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from repotector.languages.model.declarations import (
    ALIAS,
    CLASS,
    CONDITIONAL,
    FUNCTION,
    Declaration,
)
from repotector.languages.model.references import Reference
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    ALWAYS,
    DUPLICATE,
    IF_MERGED,
    ONLY_IF_MERGED,
    Problem,
    Scope,
    Symbol,
    declared,
)
from repotector.languages.python import vocabulary as py
from repotector.languages.python.libraries import is_enum, libraries_of


def duplicates_in(program: Program, path: str) -> Iterator[Problem]:
    firsts: dict[str, Declaration] = {}
    repeated_classes = set()
    for each in program.model(path).declarations:
        yield from _repeated_parameters(path, each)
        is_plain = not each.flags & (CONDITIONAL | py.VARIANT) and each.short_name != "_"
        if not is_plain or each.owner in repeated_classes:
            continue
        yield from _assigned_twice(program, path, each)
        first = firsts.setdefault(each.name, each)
        if first is not each and (counts := _when_it_counts(program, path, first, each)):
            repeated_classes.add(each.name)
            message = f"defines `{each.name}` again, which replaces the one at line {first.line}"
            yield _problem(path, each, message, counts)


def repetition(use: Reference, path: str) -> Problem:
    """The problem of a reference whose role is REPEATS_KEYWORD or REPEATS_KEY."""
    message, counts = f"gives the argument `{use.name}` twice, which Python refuses", ALWAYS
    if use.role == py.REPEATS_KEY:
        message = f"gives the key `{use.name}` again, which replaces its first value"
        counts = ONLY_IF_MERGED
    return Problem(DUPLICATE, use.name, use.line, message, Symbol(path, use.name), counts)


def _problem(path: str, declaration: Declaration, message: str, counts: str) -> Problem:
    cause = Symbol(path, declaration.name)
    return Problem(DUPLICATE, declaration.short_name, declaration.line, message, cause, counts)


def _repeated_parameters(path: str, function: Declaration) -> Iterator[Problem]:
    names = [each.name for each in function.parameters]
    if len(set(names)) < len(names):
        ((name, _),) = Counter(names).most_common(1)
        message = f"gives `{function.name}` the parameter `{name}` twice, which Python refuses"
        yield _problem(path, function, message, ALWAYS)


def _assigned_twice(program: Program, path: str, variable: Declaration) -> Iterator[Problem]:
    if not variable.flags & py.ASSIGNED_TWICE:
        return
    owner = program.model(path).named(variable.owner)
    message = f"defines `{variable.name}` here and again further down"
    if owner and is_enum(libraries_of(program.lineage(declared(path, owner)))):
        yield _problem(path, variable, f"{message}, which an enum refuses", ALWAYS)
    elif variable.flags & py.OVERWRITTEN:
        yield _problem(path, variable, f"{message}, with another value", ONLY_IF_MERGED)


def _when_it_counts(program: Program, path: str, first: Declaration, second: Declaration) -> str:
    """Empty if the two do no harm. People rebind an import or a variable on purpose."""
    pair = first, second
    if all(each.kind in (CLASS, FUNCTION) or each.flags & py.PROPERTY for each in pair):
        return IF_MERGED
    if all(each.kind == ALIAS for each in pair):
        # Two imports may lead to one thing, and which of a library's names do is not known.
        one, other = (program.resolve(each.type, Scope(path)).value for each in pair)
        differ = one and other and one.symbol != other.symbol and (one.path or other.path)
        return ONLY_IF_MERGED if differ else ""
    is_field = any(each.flags & py.SET_IN_A_METHOD for each in pair)
    return "" if is_field else ONLY_IF_MERGED
