"""Whether a Rust call, literal, `match` or `impl` suits its definition, and duplicates."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import count, show_path
from repotector.languages.model.binding import broken_use, fit_of
from repotector.languages.model.declarations import (
    ABSTRACT,
    ALIAS,
    CLASS,
    CONDITIONAL,
    FUNCTION,
    OPEN,
    STATIC,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import IMPORT
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.references import SPREADS_NAMED, Reference
from repotector.languages.model.values import (
    BREAKS,
    CANNOT_TELL,
    DUPLICATE,
    IT_FITS,
    NOT_IMPLEMENTED,
    Fit,
    Problem,
    Symbol,
    Value,
)
from repotector.languages.rust import vocabulary as rust
from repotector.languages.rust.scopes import is_item


def call(use: Reference, callee: Value, model: FileModel) -> Fit:
    """A tuple's constructor is called too, and so is its pattern."""
    declarations = callee.declarations
    if declarations[0].flags & rust.TUPLE_LIKE and len(declarations) == 1:
        return fit_of(
            use,
            callee,
            [[Parameter(name) for name in model.members(callee.name) if name.isdigit()]],
        )
    if any(each.kind != FUNCTION for each in declarations):
        return CANNOT_TELL
    if not use.flags & rust.AS_METHOD:
        return fit_of(use, callee, (each.parameters for each in declarations))
    return fit_of(use, callee, (it.parameters[1:] for it in declarations if not it.flags & STATIC))


def literal(use: Reference, built: Value, model: FileModel) -> Fit:
    """A literal or a pattern names every field, unless it ends in `..`."""
    lacking = _unlisted(use, built, model, rust.FIELD)
    if use.flags & SPREADS_NAMED or not lacking:
        return IT_FITS
    return broken_use(use, built, f"without {lacking}, which it requires")


def arms(use: Reference, enum: Value, model: FileModel) -> Fit:
    """A `match` whose arms all name variants has to name each one."""
    known = model.members(enum.name)
    is_plain = all(name in known and known[name][0].flags & rust.VARIANT for name in use.keywords)
    lacking = _unlisted(use, enum, model, rust.VARIANT) if is_plain else ""
    return _unmet(use, enum, "matches", f"without an arm for {lacking}") if lacking else IT_FITS


def implementation(use: Reference, trait: Value, model: FileModel) -> Fit:
    if not trait.declarations[0].flags & rust.TRAIT:
        return CANNOT_TELL
    if lacking := _unlisted(use, trait, model, ABSTRACT):
        return _unmet(use, trait, "implements", f"without {lacking}")
    for name, (taken,) in zip(use.keywords, use.arguments, strict=True):
        asked = [it for it in model.members(trait.name).get(name, ()) if not it.bases]
        if not asked:
            return _unmet(use, trait, "implements", f"with `{name}`, which it does not have")
        if all(len(each.parameters) != taken and not each.flags & OPEN for each in asked):
            wanted = count(len(asked[0].parameters), "parameter")
            return _unmet(use, trait, "implements", f"with a `{name}` that does not take {wanted}")
    return IT_FITS


def duplicates(path: str, model: FileModel, repeated_modules: set[str]) -> Iterator[Problem]:
    """Two `cfg`s may exclude each other, and so may two `impl` blocks for other type arguments."""
    # What lies inside a type or a module that is declared twice is no further duplicate.
    varying = {
        it.name for it in model.declarations if it.kind == CLASS and len(model.named(it.name)) > 1
    }
    varying |= repeated_modules
    first: dict[tuple[object, ...], Declaration] = {}
    for each in model.declarations:
        if any(each.name.startswith(f"{it}.") for it in varying):
            continue
        is_generic = each.kind != CLASS and each.bases and len(each.bases[0]) != 2
        if each.flags & (CONDITIONAL | OPEN) or each.kind == rust.IMPL or is_generic:
            continue
        if each.short_name == "_" or (each.kind != CLASS and len(each.bases) > 1):
            continue
        earlier = first.setdefault((each.name, _namespace(each)), each)
        if earlier is not each:
            message = f"defines `{each.name}` again, after line {earlier.line}"
            yield Problem(DUPLICATE, each.short_name, each.line, message, Symbol(path, each.name))


def _namespace(declaration: Declaration) -> object:
    """An import clashes for certain only with another of the same path."""
    if declaration.type[:1] == (IMPORT,):
        return declaration.type
    if declaration.kind in (CLASS, ALIAS):
        return CLASS
    return is_item(declaration), declaration.bases


def _unlisted(use: Reference, owner: Value, model: FileModel, flag: int) -> str:
    members = model.members(owner.name).items()
    needed = (
        name
        for name, all_of in members
        if any(it.flags & (flag | CONDITIONAL) == flag for it in all_of)
    )
    return ", ".join(f"`{name}`" for name in needed if name not in use.keywords)


def _unmet(use: Reference, other: Value, verb: str, reason: str) -> Fit:
    place = f"{show_path(other.path)}:{other.declarations[0].line}"
    message = f"{verb} `{other.name}` ({place}) {reason}"
    return Fit(BREAKS, Problem(NOT_IMPLEMENTED, use.name, use.line, message, other.symbol))
