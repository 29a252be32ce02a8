"""What Python's own collections hold."""

from __future__ import annotations

from repotector.languages.model.values import FOUND, INSTANCE, NO_ANSWER, UNRESOLVED, Answer, Value

RETURNS = "returns"  # a kind of value: a library's method, which gives its one argument

_SEQUENCES = frozenset(
    "list set frozenset deque sequence mutablesequence iterable iterator collection generator "
    "asynciterable asynciterator asyncgenerator abstractset".split()
)
_MAPPINGS = frozenset("dict defaultdict ordereddict mapping mutablemapping".split())


def list_of(item: Value | None) -> Value:
    return Value(INSTANCE, library="builtins.list", arguments=(item,))


def tuple_of(*items: Value | None) -> Value:
    return Value(INSTANCE, library="builtins.tuple", arguments=items)


def giving(result: Value | None, owner: Value) -> Answer:
    """A library's method, of which we know only the result."""
    return Answer(FOUND, Value(RETURNS, arguments=(result,)), owner)


def plain_name(value: Value) -> str:
    """`list` for an instance of `list` or of `typing.List`."""
    return value.library.rpartition(".")[2].lower() if value.kind == INSTANCE else ""


def is_sequence(value: Value) -> bool:
    return plain_name(value) in _SEQUENCES


def is_data(value: Value) -> bool:
    """Whether it is of a built-in type that cannot be called."""
    return plain_name(value) in ("int", "float", "bool", "str", "bytes", "decimal", "list", "dict")


def element_of(collection: Value, *, is_indexed: bool) -> Value | None:
    arguments = collection.arguments
    if plain_name(collection) in _MAPPINGS and len(arguments) == 2:
        return arguments[1] if is_indexed else arguments[0]
    return arguments[0] if is_sequence(collection) and arguments else None


def item_of(value: Value | None, place: int) -> Value | None:
    """What unpacking a tuple gives at this place."""
    if value is None or plain_name(value) != "tuple" or place >= len(value.arguments):
        return None
    return value.arguments[place]


def library_member(owner: Value, name: str) -> Answer:
    if plain_name(owner) in _MAPPINGS and len(owner.arguments) == 2:
        held = owner.arguments[1]
        if name in ("get", "pop"):
            return giving(held, owner)
        if name in ("values", "items"):
            return giving(list_of(held if name == "values" else tuple_of(*owner.arguments)), owner)
    if name in ("pop", "popleft") and is_sequence(owner):
        return giving(element_of(owner, is_indexed=True), owner)
    is_vague = plain_name(owner) in ("object", "none", "callable")
    return NO_ANSWER if is_vague else Answer(UNRESOLVED, None, owner)
