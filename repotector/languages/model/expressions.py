"""Expressions: how the code arrives at a value, reduced to what tells us its type.

An expression is a plain tuple that starts with its kind, so that it can be cached and compared.
It never names a local variable. The extractor puts in what the variable holds, so that
`cart = Cart(); cart.total` is `(MEMBER, (CALL, (NAME, "Cart")), "total")`. A language may add kinds
of its own, which its `Semantics.resolve_own` then resolves.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

Expression = tuple[Any, ...]

UNKNOWN: Expression = ()
NAME = "name"  # (NAME, name): a name that is not local to a function
IMPORT = "import"  # (IMPORT, specifier, name): an empty name stands for the module itself
MEMBER = "member"  # (MEMBER, receiver, name)
CALL = "call"  # (CALL, callee): what calling or constructing it gives
ELEMENT = "element"  # (ELEMENT, collection): what a loop over it gives
INDEX = "index"  # (INDEX, collection): what `collection[key]` gives
AWAIT = "await"  # (AWAIT, awaitable)
TYPED = "typed"  # (TYPED, type, *type arguments): a value declared to have this type
SELF = "self"  # (SELF, class name): `self` or `this`, which may be of a subclass
SELF_TYPE = "self-type"  # (SELF_TYPE, class name): the class of SELF, as `cls` or Rust's `Self`
SUPER = "super"  # (SUPER, class name): SELF, without the members of that class itself
LIBRARY = "library"  # (LIBRARY, dotted name): something that the language provides, such as a list

_DEEPEST = 16


def dotted(first: Expression, names: list[str]) -> Expression:
    """`first.a.b` for the names a and b."""
    for name in names:
        first = bounded((MEMBER, first, name))
    return first


def bounded(expression: Expression) -> Expression:
    """The expression, or UNKNOWN if its chain of receivers is too long to be worth following."""
    inner = expression
    for _ in range(_DEEPEST):
        if len(inner) < 2 or not isinstance(inner[1], tuple):
            return expression
        inner = inner[1]
    return UNKNOWN


def last_name(expression: Expression) -> str:
    """The `b` of `b`, `a.b`, `a.b()` or `a.b[T]`. Empty if it does not end in a name."""
    if expression and expression[0] in (CALL, TYPED):
        return last_name(expression[1])
    return expression[-1] if expression and isinstance(expression[-1], str) else ""


def spells(expression: Expression, words: Collection[str]) -> bool:
    """Whether any name in the expression is one of these words."""
    return any(
        spells(part, words)
        if isinstance(part, tuple)
        else isinstance(part, str) and part.rpartition(".")[2] in words
        for part in expression[1:]
    )
