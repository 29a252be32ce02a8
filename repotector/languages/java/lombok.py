"""Which members Lombok may add to a class."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.languages.java import kinds
from repotector.languages.model.declarations import CLASS, FUNCTION, OPEN, VARIABLE
from repotector.languages.model.file_model import Members

_ADDS_MEMBERS = rb"\blombok\.(?!extern\.|(?:NonNull|SneakyThrows|Cleanup|val|var)\b)"
_CHOOSES_NAMES = rb"Delegate|FieldNameConstants|static(?:Name|Constructor)|MethodName|ClassName *="
_PREFIXES = ("get", "is", "set", "with")


def flags_of(source: bytes) -> int:
    """Those of every class in the file."""
    flags = kinds.HAS_LOGGER if b"lombok.extern" in source else 0
    if re.search(_ADDS_MEMBERS, source):
        flags |= OPEN if re.search(_CHOOSES_NAMES, source) else kinds.HAS_ACCESSORS
    return flags


def may_add(class_name: str, flags: int, members: Members, name: str, kind: str) -> bool:
    """Whether Lombok may give the class a member of this name and kind.

    An empty name asks whether Lombok may change the class at all.
    """
    if kind == VARIABLE and name.lower() in ("log", "logger"):
        return bool(flags & (kinds.HAS_LOGGER | kinds.HAS_ACCESSORS))
    if not flags & kinds.HAS_ACCESSORS:
        return False
    # A builder that is written out gains methods too.
    if not name or "Builder" in class_name.partition(".")[2] or name.startswith("$"):
        return True
    if kind != FUNCTION:
        return kind == CLASS or name[0].isupper()
    if name in ("builder", "toBuilder", "canEqual"):
        return True
    # A setting may drop a field's prefix, or the accessor's.
    stem = re.sub(r"^(?:get|is|set)(?=.)|^with(.+?)(?:By)?$", r"\1", name)
    fields = (word for word, named in members.items() if any(it.kind == VARIABLE for it in named))
    return any(each.lower().endswith((stem.lower(), name.lower())) for each in fields)


def accessors_of(field: str) -> Iterator[str]:
    stem = re.sub("^is(?=[A-Z])", "", field)
    return (f"{each}{stem[0].upper()}{stem[1:]}" for each in _PREFIXES)
