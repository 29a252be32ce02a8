"""Which members Lombok may add to a class."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.java import kinds
from repotector.languages.model.declarations import CLASS, FUNCTION, OPEN, VARIABLE
from repotector.languages.model.file_model import Members
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    FOUND,
    IF_IT_WORKED,
    INSTANCE,
    MISSING,
    TYPE,
    UNRESOLVED,
    Answer,
    Value,
    found,
)
from repotector.languages.nodes import child_of_type, field, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_ADDS_MEMBERS = rb"\blombok\.(?!extern\.|(?:NonNull|SneakyThrows|Cleanup|val|var)\b)"
_CHOOSES_NAMES = rb"Delegate|FieldNameConstants|static(?:Name|Constructor)|MethodName|ClassName *="
_PLAIN_BUILDER = r"@(?:lombok\.)?Builder\b(?!\((?!toBuilder ?= ?true\)))"
_ALTERS_FIELDS = r"Value\b|FieldDefaults|SuperBuilder|StandardException"
BUILDS, CONSTRUCTS = "lombok-builder", "lombok-constructors"  # traits of a class
BUILDER, BUILDER_METHOD = "builder", "builder-method"  # kinds of value; a method gives its argument
_PREFIXES = ("get", "is", "set", "with")


def flags_of(source: bytes) -> int:
    """Those of every class in the file."""
    flags = kinds.HAS_LOGGER if b"lombok.extern" in source else 0
    if re.search(_ADDS_MEMBERS, source):
        flags |= OPEN if re.search(_CHOOSES_NAMES, source) else kinds.HAS_ACCESSORS
    return flags


def traits_of(node: Node) -> tuple[str, ...]:
    """What we can tell of a class's generated builder and constructors."""
    header, body = text_of(child_of_type(node, "modifiers")), text_of(field(node, "body"))
    has_builder = re.search(_PLAIN_BUILDER, header) and not re.search(
        r"Singular|Builder\b(?![.(])", body
    )
    return (BUILDS,) * bool(has_builder) + (CONSTRUCTS,) * bool(constructors_of(node))


def constructors_of(node: Node) -> set[int]:
    """How many arguments each generated constructor takes. Empty if we cannot tell."""
    header = text_of(child_of_type(node, "modifiers"))
    asked = re.findall(r"@(?:lombok\.)?(No|Required|All)ArgsConstructor\b", header)
    if not asked or node.type != "class_declaration" or re.search(_ALTERS_FIELDS, header):
        return set()
    sizes = {"No": 0, "Required": 0, "All": 0}
    for member in parts(field(node, "body")):
        words = text_of(child_of_type(member, "modifiers"))
        if member.type != "field_declaration" or "static" in words.split():
            continue
        if re.search(r"(?i)nonnull|Default", words):
            return set()
        for each in member.children_by_field_name("declarator"):
            is_final, is_set = "final" in words.split(), field(each, "value") is not None
            sizes["Required"] += is_final and not is_set
            sizes["All"] += not (is_final and is_set)
    return {sizes[each] for each in asked}


def builder_member(program: Program, owner: Value, name: str) -> Answer | None:
    """A step of `Cart.builder().size(1).build()`. None if the owner has no part in one."""
    if owner.kind == TYPE and name == "builder" and BUILDS in owner.declarations[0].traits:
        is_written = name in program.model(owner.path).members(owner.name)
        builder = Value(BUILDER, receiver=owner._replace(kind=INSTANCE))
        return None if is_written else found(Value(BUILDER_METHOD, arguments=(builder,)))
    built = owner.receiver
    if owner.kind != BUILDER or built is None:
        return None
    if name in ("build", "toString", "equals", "hashCode", "getClass"):
        return found(Value(BUILDER_METHOD, arguments=(built if name == "build" else None,)))
    members = program.model(built.path).members(built.name)
    if fields := tuple(each for each in members.get(name, ()) if each.kind == VARIABLE):
        return Answer(FOUND, Value(BUILDER_METHOD, built.path, fields, arguments=(owner,)), built)
    # A setting may drop a field's prefix.
    is_unseen = any(re.fullmatch(f"(?i)[mf_]_?{re.escape(name)}", each) for each in members)
    return Answer(UNRESOLVED if is_unseen else MISSING, None, built, IF_IT_WORKED)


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


def accessors_of(name: str) -> Iterator[str]:
    stem = re.sub("^is(?=[A-Z])", "", name)
    return (f"{each}{stem[0].upper()}{stem[1:]}" for each in _PREFIXES)
