"""What a variable in a class body is to a record or to a Django model."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages.model.declarations import OPTIONAL
from repotector.languages.model.expressions import NAME, TYPED, Expression, last_name
from repotector.languages.nodes import field, first_part, parts
from repotector.languages.python import vocabulary as py
from repotector.languages.python.blocks import CLASS_BLOCK, Block, wrapped

if TYPE_CHECKING:
    from tree_sitter import Node

_DESCRIBED = re.compile(r"(\w+\.)*([fF]ield|ib|attrib)\(")
_HAS_DEFAULT = re.compile(
    r"\b(default|default_factory|factory)\s*=|^[\w.]+\(\s*+(?!\w+\s*=|\.\.\.|\))"
)
_IS_ATTRS = re.compile(r"@(\w+\.)?(define|frozen|mutable|s|attrs)\b")
_RELATION = re.compile(r"(ForeignKey|OneToOneField|ManyToManyField)$")


def flags_of(assignment: Node, block: Block, class_header: str) -> int:
    """What a variable is to a dataclass, a NamedTuple, a TypedDict, or pydantic or attrs."""
    if block.kind != CLASS_BLOCK:
        return 0
    annotation, value = (block.text(field(assignment, part)) for part in ("type", "right"))
    options = value if _DESCRIBED.match(value) else ""
    is_field = annotation or (options and _IS_ATTRS.search(class_header))
    if not is_field or "ClassVar" in annotation or annotation.endswith("KW_ONLY"):
        return 0
    is_optional = bool(_HAS_DEFAULT.search(value)) if options else bool(value)
    is_optional |= "NotRequired[" in annotation or "default" in annotation
    is_optional |= "alias" in options + annotation  # It may be given under the other name.
    is_optional |= "total=False" in class_header and "Required[" not in annotation
    is_after_marker = b"KW_ONLY\n" in block.source[block.start : assignment.start_byte]
    is_named = "kw_only=True" in class_header + options or is_after_marker
    flags = {
        OPTIONAL: is_optional,
        py.KEYWORD_ONLY: is_named and "kw_only=False" not in options,
        py.MAPPED: "Mapped[" in annotation,
        py.DICTIONARY_KEY: "TypedDict" in class_header,
        py.NOT_IN_INIT: "init=False" in options,
        py.NULLABLE: re.search(r"\b(Optional|None|Any)\b", annotation),
    }
    return py.FIELD | sum(flag for flag, holds in flags.items() if holds)


def are_unclear(whole: Node, block: Block) -> bool:
    """Whether a class that is decorated as attrs' are may have other fields than it seems to."""
    definition = field(whole, "definition") or whole
    decorators = block.source[whole.start_byte : definition.start_byte]
    statements = (
        each if each.type == "assignment" else first_part(each)
        for each in parts(field(definition, "body"))
    )
    variables = [
        (field(each, "type") is not None, block.text(field(each, "right")))
        for each in statements
        if each is not None and each.type == "assignment"
    ]
    made = [value for is_typed, value in variables if not is_typed and value.endswith(")")]
    if not re.search(rb"(import|from) attrs?\b", block.source):
        return True
    if not all(map(_DESCRIBED.match, made)):
        return True  # A helper may make a field.
    is_classic = re.search(rb"[@.](s|attrs)\b(?!\.)|auto_attribs", decorators)
    # Where fields are made by calls, a bare annotation makes none.
    is_by_calls = bool(made or (is_classic and b"auto_attribs=True" not in decorators))
    return is_by_calls and any(is_typed and not _DESCRIBED.match(it) for is_typed, it in variables)


def relation_of(assignment: Node, block: Block) -> tuple[Expression, tuple[str, ...]] | None:
    """The model that a Django relation leads to, and the traits that a `Relation` is made of."""
    call = field(assignment, "right")
    kind = _RELATION.search(block.text(field(call, "function")))
    if block.kind != CLASS_BLOCK or kind is None:
        return None
    arguments = parts(field(call, "arguments"))
    options = {block.text(field(each, "name")): field(each, "value") for each in arguments}
    model = _model(options.get("to") or next(iter(arguments), None), block)
    accessor = lookup = block.name.rpartition(".")[2].lower()
    if "related_name" in options:
        accessor = lookup = block.plain_string(options["related_name"])
    elif kind[1] != "OneToOneField":
        accessor += "_set"
    if "related_query_name" in options:
        lookup = block.plain_string(options["related_query_name"])
    return wrapped(TYPED, model), (last_name(model), accessor, lookup, kind[1])


def _model(target: Node | None, block: Block) -> Expression:
    name = block.plain_string(target)
    if not name:
        return block.expression(target)
    if name.count(".") == 1:
        return (py.LABELLED, *name.split("."))
    return (NAME, block.name if name == "self" else name)
