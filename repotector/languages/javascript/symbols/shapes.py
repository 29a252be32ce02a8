"""The members of a type: its own, its inherited ones, and those that `Omit` and the like keep."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from repotector.languages.javascript.symbols import libraries
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.model.declarations import (
    CONSTRUCTOR,
    OPEN,
    OPTIONAL,
    STATIC,
    VARIABLE,
    Declaration,
)
from repotector.languages.model.expressions import UNKNOWN
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import DECLARED, INSTANCE, TYPE, Scope, Value, declared

_DEEPEST = 30


class Shape(NamedTuple):
    members: dict[str, tuple[Value | None, ...]]
    """The definitions of each name. A union has several, and None for one that we cannot see."""
    required: frozenset[str] = frozenset()
    is_closed: bool = True
    """Whether there are no other members, but for those of `libraries`."""
    libraries: tuple[Value, ...] = ()
    """The types of a library that it inherits from, or that it may be instead."""

    @property
    def may_be_an_object(self) -> bool:
        """False for a string, an array, a function and the like."""
        return bool(self.members) or not self.is_closed or not self.libraries or self.is_an_error

    @property
    def is_an_error(self) -> bool:
        return any(each.library == "Error" for each in self.libraries)


_ANYTHING = Shape({}, is_closed=False)


class Shapes:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[Value, Shape] = {}
        self._depth = 0

    def of(self, value: Value | None) -> Shape:
        if value is None or self._depth > _DEEPEST:
            return _ANYTHING
        value = value._replace(is_assumed=False, is_exact=False)
        if (shape := self._known.get(value)) is None:
            self._known[value] = _ANYTHING  # It may inherit from itself.
            self._depth += 1
            shape = self._known[value] = self._traced(value)
            self._depth -= 1
        return shape

    def _traced(self, value: Value) -> Shape:
        if value.kind == js.UNION:
            return self._either(value.arguments)
        if value.kind in (TYPE, INSTANCE) and value.declarations:
            return self._declared(value)
        if value.library == "&":
            return _both(map(self.of, value.arguments))
        if value.library in ("Partial", "Required", "Omit", "Pick", "Mapped"):
            return self._reworked(value)
        if value.library == "Record" and (shape := _of_record(value)):
            return shape
        is_known = value.kind in (DECLARED, js.TEXT) or value.library in libraries.NO_OBJECTS
        is_base = libraries.react_name(value) in libraries.COMPONENT_CLASSES
        is_base = is_base or libraries.is_emitter(value)
        return Shape(
            {}, is_closed=is_known or is_base or value.library == "Error", libraries=(value,)
        )

    def _declared(self, value: Value) -> Shape:
        model, flags = self._program.model(value.path), 0
        for each in value.declarations:
            flags |= each.flags
        if value.kind == INSTANCE and all(each.flags & js.CONTAINER for each in value.declarations):
            return self.of(libraries.builtin("primitive"))
        members: dict[str, tuple[Value | None, ...]] = {}
        required = set()
        is_a_checked_class = not flags & (js.UNCHECKED | js.TYPE_ONLY | js.CONTAINER)
        for name, named in model.members(value.name).items():
            # A type, a literal and a class's statics can all have their members under one name.
            own = [it for it in named if not (it.flags ^ flags) & js.LITERAL or it.flags & STATIC]
            statics = [each for each in own if each.flags & STATIC]
            if value.kind == TYPE:
                own = statics or ([] if is_a_checked_class else own)
            else:
                own = [each for each in own if each not in statics]
            if own:
                members[name] = (declared(value.path, tuple(own))._replace(receiver=value),)
                if not own[0].flags & (OPTIONAL | CONSTRUCTOR):
                    required.add(name)
        shape = Shape(members, frozenset(required), model.is_whole and not flags & OPEN)
        inherited = _both(map(self.of, self.bases(value)))
        if flags & js.LITERAL:
            inherited = inherited._replace(required=frozenset())
        if flags & js.INTERSECTION:
            return _both([shape, inherited])
        return _both([shape, _without(inherited, members)])

    def bases(self, value: Value, *, implemented: bool = False) -> list[Value | None]:
        """What it extends, or else what it says that it implements."""
        bases = [
            self._program.evaluate(base, Scope(value.path, "", value._replace(kind=INSTANCE)))
            for each in value.declarations
            for base in each.bases
            if (base[:1] == (js.IMPLEMENTS,)) == implemented
        ]
        bases = [None if each and each.is_assumed else each for each in bases]
        if value.kind != TYPE:
            return bases
        return [it._replace(kind=TYPE) if it and it.declarations else it for it in bases]

    def _either(self, choices: Iterable[Value | None]) -> Shape:
        shapes = list(map(self.of, choices))
        merged = _both(shapes)
        objects = [each.required for each in shapes if each.may_be_an_object]
        unseen = () if merged.is_closed else (None,)
        return merged._replace(
            members={name: (*found, *unseen) for name, found in merged.members.items()},
            required=frozenset.intersection(*objects) if objects else frozenset(),
        )

    def _reworked(self, value: Value) -> Shape:
        shape, kind = self.of(libraries.argument(value, 0)), value.library
        source = libraries.argument(value, 0)
        if source and source.is_assumed:  # It stands for a type parameter, which may have more.
            shape = shape._replace(is_closed=False)
        if kind in ("Partial", "Required"):
            names = frozenset(shape.members) - {js.CONSTRUCTOR_NAME, js.CALL_SIGNATURE}
            is_union = source is not None and source.kind == js.UNION
            everything = shape.required if is_union else names
            return shape._replace(required=frozenset() if kind == "Partial" else everything)
        keys = _texts(libraries.argument(value, 1))
        if keys is None:
            unseen = (None,) if kind == "Mapped" else ()
            members = {name: (*found, *unseen) for name, found in shape.members.items()}
            return Shape(members, is_closed=False)
        if kind == "Omit":
            # An index signature would swallow the other members.
            return _without(
                shape if shape.is_closed else shape._replace(required=frozenset()), keys
            )
        members = {name: shape.members.get(name, (None,)) for name in keys}
        return Shape(members, shape.required & keys)


def _both(shapes: Iterable[Shape]) -> Shape:
    members: dict[str, tuple[Value | None, ...]] = {}
    required: frozenset[str] = frozenset()
    is_closed, bases = True, list[Value]()
    for shape in shapes:
        for name, found in shape.members.items():
            known = members.get(name, ())
            members[name] = (*known, *(each for each in found if each not in known))
        required |= shape.required
        is_closed &= shape.is_closed
        bases += shape.libraries
    return Shape(members, required, is_closed, tuple(dict.fromkeys(bases)))


def _without(shape: Shape, names: Iterable[str]) -> Shape:
    gone = set(names)
    members = {name: found for name, found in shape.members.items() if name not in gone}
    return shape._replace(members=members, required=shape.required - gone)


def _of_record(record: Value) -> Shape | None:
    """`Record<"a" | "b", T>` has just those members. They stand where its keys are written."""
    keys = libraries.argument(record, 0)
    if keys is None or keys.is_assumed or not (names := _texts(keys)):
        return None
    members: dict[str, tuple[Value | None, ...]] = {}
    for key in filter(None, keys.arguments if keys.kind == js.UNION else [keys]):
        if not key.declarations or "." in key.library:
            return None
        place = key.declarations[0]
        held = (js.TYPE_PARAMETER, UNKNOWN, place.name, 1)
        member = Declaration(f"{place.name}.{key.library}", VARIABLE, *place[2:4], type=held)
        holder = Value(INSTANCE, key.path, (place,), arguments=record.arguments)
        members[key.library] = (Value(DECLARED, key.path, (member,), receiver=holder),)
    return Shape(members, names)


def enum_of_keys(record: Value) -> Value | None:
    """The `Color` of `Record<Color, T>`."""
    keys = libraries.argument(record, 0) if record.library == "Record" else None
    is_enum = keys and [each.flags & js.CONTAINER for each in keys.declarations] == [js.CONTAINER]
    return keys if keys and is_enum and not keys.is_assumed else None


def _texts(keys: Value | None) -> frozenset[str] | None:
    """The strings of a type such as `"a" | "b"`. None if it may be anything else."""
    choices = keys.arguments if keys and keys.kind == js.UNION else (keys,)
    texts = [
        each.library for each in choices if each and each.kind == js.TEXT and not each.is_assumed
    ]
    return frozenset(texts) if len(texts) == len(choices) else None
