"""What the modules that a hook loads need of `typing`, without importing it.

`typing`, and its compiling of each field's annotation, would cost every hook most of a Python
start. Type checkers see the real names.
"""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any, NamedTuple, NoReturn, Protocol, Self, TypeVar
else:
    from collections import namedtuple

    class _NamedTupleType(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            # From Python 3.14 only a class can work out its annotations.
            hints = body.get("__annotations__") or type(name, (), body).__annotations__
            defaults = [body[field] for field in hints if field in body]
            made = namedtuple(name, hints, defaults=defaults, module=body["__module__"])
            for key in body.keys() - hints.keys():
                setattr(made, key, body[key])
            return made

    class NamedTuple(metaclass=_NamedTupleType):
        pass

    def TypeVar(name, **limits):
        return object

    Any = NoReturn = Protocol = Self = object

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple", "NoReturn", "Protocol", "Self", "TypeVar"]
