"""Whether an object literal or a JSX element has the keys of the type that it is held to."""

from __future__ import annotations

from repotector.base.text import show_path, some
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.checks import broken, described
from repotector.languages.javascript.symbols.libraries import (
    OF_EVERY_ERROR,
    OF_EVERY_OBJECT,
    is_emitter,
)
from repotector.languages.javascript.symbols.names import Names
from repotector.languages.javascript.symbols.shapes import Shape, Shapes, enum_of_keys
from repotector.languages.model.expressions import Expression
from repotector.languages.model.references import SPREADS_NAMED, Reference
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import CANNOT_TELL, IT_FITS, Fit, Scope, Value

# The JSX runtime, or a library that extends it, takes these on any component.
_OF_EVERY_ELEMENT = frozenset("key ref children css tw class slot".split())


class Literals:
    """A literal's `keywords` are its keys, and its `arguments` the values that it spreads."""

    def __init__(self, program: Program, names: Names, shapes: Shapes) -> None:
        self._program, self._names, self._shapes = program, names, shapes

    def check(self, use: Reference, expected: Value, scope: Scope) -> Fit:
        if enum := enum_of_keys(expected):
            return self._has_every_member(use, enum, expected)
        shape = self._shapes.of(expected)
        members = [each for found in shape.members.values() for each in found if each]
        if not members or any(each.declarations[0].flags & js.UNCHECKED for each in members):
            return CANNOT_TELL
        given, free = {each for each in use.keywords if "." not in each}, set(OF_EVERY_OBJECT)
        free |= OF_EVERY_ERROR if shape.is_an_error else set()
        if use.flags & js.IN_JSX:
            given = {each for each in given if "-" not in each or each in shape.members}
            free |= _OF_EVERY_ELEMENT
        verb = f"renders `{use.name}`" if use.flags & js.IN_JSX else "builds an object"
        is_exact = shape.is_closed and not expected.is_assumed and not use.flags & js.MAY_HAVE_MORE
        is_exact = is_exact and not any(map(is_emitter, shape.libraries))
        for key in sorted(given - free - set(shape.members)) if is_exact else ():
            if not self._names.is_added_elsewhere(key, scope.path):
                owner = expected if expected.declarations else members[0].receiver or members[0]
                message = f"{verb} with `{key}`, which {described(owner)} does not have"
                return broken(use, message, owner, expected)
        supplied = given | (free if use.flags & js.HAS_CHILDREN else free - {"children"})
        lacking, cause = self._lacking(expected, supplied)
        if cause and (spread := self._spread(use, scope)) is not None:
            lacking, cause = self._lacking(expected, supplied | spread)
            if cause and not self._may_have_defaults(use, scope):
                listed, owner = some([f"`{each}`" for each in lacking]), cause.receiver or cause
                place = f"{show_path(cause.path)}:{cause.declarations[0].line}"
                message = f"{verb} without {listed}, which `{owner.name}` ({place}) requires"
                # A subtype requires no less, but a subtype's method may ask for less.
                is_in_doubt = expected.is_assumed and self._has_assumed_callee(use.target, scope)
                return broken(use, message, cause, expected._replace(is_assumed=is_in_doubt))
        return IT_FITS

    def _has_assumed_callee(self, place: Expression, scope: Scope) -> bool:
        if place[:1] in ((js.ARGUMENT,), (js.PROPS,)):
            callee = self._program.evaluate(place[1], scope)
            if callee and callee.is_assumed:
                return True
        return any(self._has_assumed_callee(it, scope) for it in place if isinstance(it, tuple))

    def _lacking(self, expected: Value, supplied: set[str]) -> tuple[list[str], Value | None]:
        """The keys that it owes the nearest type of a union, and the first one's definition."""
        choices = expected.arguments if expected.kind == js.UNION else (expected,)
        shapes = [each for each in map(self._shapes.of, choices) if each.may_be_an_object]
        if not shapes:
            return [], None
        nearest = min(
            shapes, key=lambda it: (len(it.required - supplied), len(supplied - it.members.keys()))
        )
        lacking = sorted(nearest.required - supplied)
        return lacking, nearest.members[lacking[0]][0] if lacking else None

    def _spread(self, use: Reference, scope: Scope) -> set[str] | None:
        """The keys that its spreads may give. None if it may have any."""
        if use.flags & SPREADS_NAMED or any("." in each for each in use.keywords):
            return None
        values = [self._program.evaluate(each, scope) for each in use.arguments]
        shapes = list(map(self._shapes.of, values))
        if any(it and it.is_assumed for it in values) or not all(map(_is_all_seen, shapes)):
            return None
        return {name for shape in shapes for name in shape.members}

    def _has_every_member(self, use: Reference, enum: Value, expected: Value) -> Fit:
        """A `Record` over an enum. Only keys that are written as `[Enum.Member]` can be told."""
        is_told = all("." in each for each in use.keywords) and use.keywords
        if not is_told or use.arguments or use.flags & SPREADS_NAMED:
            return CANNOT_TELL
        owners, _, given = zip(*(each.rpartition(".") for each in use.keywords), strict=True)
        members = self._program.model(enum.path).members(enum.name)
        lacking = [name for name in members if name not in given]
        # Two members of an enum may have one value.
        is_plain = all(it[0].type == js.PRIMITIVE for it in members.values())
        if not lacking or not is_plain or set(owners) != {enum.declarations[0].short_name}:
            return IT_FITS
        message = f"builds an object without `{lacking[0]}`, which {described(enum)} has"
        return broken(use, message, enum, expected)

    def _may_have_defaults(self, use: Reference, scope: Scope) -> bool:
        if not use.flags & js.IN_JSX:
            return False
        _, (_, component) = use.target
        values = (
            self._program.resolve(component, scope).value,
            self._program.evaluate(component, scope),
        )
        return any(it and b"defaultProps" in self._program.text(it.path) for it in values)


def _is_all_seen(shape: Shape) -> bool:
    members = (each for found in shape.members.values() for each in found if each)
    is_typed = not any(each.declarations[0].flags & js.UNCHECKED for each in members)
    return shape.is_closed and not shape.libraries and is_typed
