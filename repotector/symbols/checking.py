"""Checks uses and declarations in one snapshot."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from repotector.base.text import show_path
from repotector.languages.model.declarations import CLASS
from repotector.languages.model.references import GUARDED, IMPORTS, TENTATIVE, WRITES, Reference
from repotector.languages.model.values import (
    ALWAYS,
    BREAKS,
    CANNOT_TELL,
    IF_IT_WORKED,
    MISSING,
    MISSING_MEMBER,
    UNDEFINED_NAME,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    declared,
    doubted,
)
from repotector.symbols.program import Program


def resolve_use(program: Program, path: str, use: Reference) -> Answer:
    """What a reference means: found, missing or unknown."""
    return program.resolve(use.target, Scope(path, use.within))


def check_use(program: Program, path: str, use: Reference) -> Fit:
    """Whether a reference is sound: it fits, it breaks, or that is unknown."""
    semantics = program.semantics(path)
    is_declaring = use.role == WRITES and semantics.writing_declares
    if use.role == IMPORTS or use.flags & GUARDED or is_declaring:
        return CANNOT_TELL
    answer = resolve_use(program, path, use)
    if answer.status == MISSING:
        fit = Fit(BREAKS, _missing(path, use, answer))
    elif answer.value is None:
        return CANNOT_TELL
    else:
        fit = semantics.check(use, answer.value, Scope(path, use.within))
    if fit.problem and fit.problem.counts == ALWAYS and use.flags & TENTATIVE:
        return Fit(BREAKS, fit.problem._replace(counts=IF_IT_WORKED))
    return fit


def _missing(path: str, use: Reference, answer: Answer) -> Problem:
    owner = answer.owner
    if owner is None:
        message = f"uses `{use.name}`, which this file neither defines nor imports"
        cause = Symbol(path, use.name)
        return Problem(UNDEFINED_NAME, use.name, use.line, message, cause, answer.counts)
    place = show_path(owner.path)
    if owner.declarations:
        place = f"`{owner.name}` ({place}:{owner.declarations[0].line})"
    message = f"uses `{use.name}`, which {place} does not have"
    cause = Symbol(owner.path, f"{owner.name}.{use.name}" if owner.name else use.name)
    counts = (doubted(answer) if owner.is_assumed else answer).counts
    return Problem(MISSING_MEMBER, use.name, use.line, message, cause, counts)


def is_named(use: Reference, words: Collection[str]) -> bool:
    """Whether one of the words is the reference's own name, or one of its keywords."""
    return use.name in words or any(keyword in words for keyword in use.keywords)


def declaration_problems(
    program: Program, path: str, classes: Collection[str]
) -> Iterator[Problem]:
    """The file's duplicates, and what the classes with these short names fail to implement."""
    semantics, model = program.semantics(path), program.model(path)
    yield from semantics.duplicates(path)
    for declaration in model.declarations:
        if declaration.kind == CLASS and declaration.short_name in classes:
            yield from semantics.unimplemented(declared(path, model.named(declaration.name)))
