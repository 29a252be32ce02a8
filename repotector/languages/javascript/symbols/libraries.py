"""What we know of the types that JavaScript, its hosts and React provide."""

from __future__ import annotations

import re

from repotector.languages.model.values import INSTANCE, PENDING, Value

METHOD = "builtin-method"  # a kind of value: a method of its `receiver`, such as an array's `map`
CALLBACK = "callback"  # a kind of value: a function that is called with its `arguments`

OF_EVERY_OBJECT = frozenset(
    """constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable
    __proto__ should""".split()
)
OF_EVERY_FUNCTION = frozenset("name length call apply bind prototype".split())
OF_EVERY_ERROR = frozenset("name message stack cause captureStackTrace stackTraceLimit".split())
OF_AN_EMITTER = re.compile(
    r"on|once|off|emit|domain|init|\w*(?:[lL]istener|[eE]vent|Rejection|Monitor)\w*"
)
OF_EVERY_COMPONENT = frozenset("props state setState forceUpdate context refs render".split())
OF_A_PRIMITIVE = re.compile(
    r"(?:to|trim|pad|char|sub|match|replace|codePoint)\w*|\w+(?:With|ndexOf|Compare|WellFormed)"
    r"|at|concat|description|includes|indexOf|length|normalize|repeat|search|slice|split"
)
COMPONENT_CLASSES = ("Component", "PureComponent")
COMPONENT_TYPES = ("FC", "VFC", "FunctionComponent", "ComponentType")

_VISITING = frozenset(
    "forEach map flatMap filter find findLast findIndex findLastIndex some every".split()
)
_SAME_ELEMENTS = frozenset(
    "filter slice sort toSorted reverse toReversed concat splice values".split()
)
_ONE_ELEMENT = frozenset("find findLast at pop shift get".split())
COMMON = frozenset(
    """add append assign body catch clear click close code data delete emit end entries error focus
    has headers height id includes indexOf join json key keys log match next off on once open parse
    path push read reduce remove replace reset resolve send set size split start startsWith status
    stop style target test text then title trim type unshift update url value width write""".split()
).union(OF_EVERY_OBJECT, OF_EVERY_FUNCTION, OF_EVERY_ERROR, _VISITING, _SAME_ELEMENTS, _ONE_ELEMENT)

_SEQUENCES = frozenset(
    """Array ReadonlyArray Set ReadonlySet Iterable IterableIterator AsyncIterable Generator
    AsyncGenerator ArrayLike""".split()
)
_MAPS = ("Map", "ReadonlyMap", "WeakMap")
_MADE_OF_MEMBERS = ("&", "Partial", "Required", "Omit", "Pick", "Mapped")
NO_OBJECTS = frozenset(("primitive", "nothing", "Tuple", "Array", "ReadonlyArray", *_MAPS, "Set"))
"""The types that no object literal is of."""


def builtin(name: str, *arguments: Value | None) -> Value:
    if name in ("Promise", "PromiseLike"):
        return Value(PENDING, library="Promise", arguments=arguments or (None,))
    is_assumed = name in _MADE_OF_MEMBERS and any(each and each.is_assumed for each in arguments)
    return Value(INSTANCE, library=name, arguments=arguments, is_assumed=is_assumed)


def is_emitter(value: Value) -> bool:
    """Whether it is Node's `EventEmitter`, which is also the whole of its module."""
    return value.library.removeprefix("node:") in ("events", "events.EventEmitter")


def react_name(value: Value) -> str:
    """What React or Preact calls a library's type. Empty if it is not theirs."""
    home, _, name = value.library.rpartition(".")
    return name if home.partition(".")[0] in ("react", "React", "preact") or name == "FC" else ""


def argument(value: Value, position: int) -> Value | None:
    return value.arguments[position] if position < len(value.arguments) else None


def element_of(collection: Value, *, is_indexed: bool) -> Value | None:
    if collection.library in _SEQUENCES or collection.library == "Context":
        return argument(collection, 0)
    if is_indexed:
        return argument(collection, 1) if collection.library == "Record" else None
    return builtin("Tuple", *collection.arguments) if collection.library in _MAPS else None


def member_of(owner: Value, name: str) -> Value | None:
    if name == "current" and owner.library.endswith("RefObject"):
        return argument(owner, 0)
    if owner.library == "Record":
        return argument(owner, 1)
    has_methods = owner.library in _SEQUENCES or owner.library in _MAPS or owner.kind == PENDING
    return Value(METHOD, library=name, receiver=owner) if has_methods else None


def result_of(method: Value) -> Value | None:
    owner, held = method.receiver, _held_by(method)
    if owner and owner.kind == PENDING:
        return owner if method.library == "finally" else None
    if method.library in _SAME_ELEMENTS:
        return builtin("Array", held)
    return held if method.library in _ONE_ELEMENT else None


def parameter_of(method: Value, position: int) -> Value | None:
    name, held = method.library, _held_by(method)
    if name in ("push", "unshift", "add") or (name, position) == ("set", 1):
        return held
    if position:
        return None
    if name in _VISITING or name == "then":
        return Value(CALLBACK, arguments=(held,))
    if name in ("sort", "toSorted", "reduce"):
        return Value(CALLBACK, arguments=(None if name == "reduce" else held, held))
    return None


def _held_by(method: Value) -> Value | None:
    owner = method.receiver
    return owner and argument(owner, 1 if owner.library in _MAPS else 0)
