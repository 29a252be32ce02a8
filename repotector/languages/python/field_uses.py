"""The fields that Python code names by a keyword or in a string, as queries and forms do."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from repotector.languages.model.expressions import MEMBER, NAME, SELF, Expression, dotted, spells
from repotector.languages.model.references import READS, TENTATIVE, Reference
from repotector.languages.nodes import descendants, field, line_of, parts
from repotector.languages.python import vocabulary as py
from repotector.languages.python.blocks import Block

if TYPE_CHECKING:
    from tree_sitter import Node

_BY_KEYWORD = re.compile(r"filter|exclude|a?(get|update|get_or_create|update_or_create)")
_BY_STRING = frozenset(
    "order_by values values_list only defer select_related latest earliest distinct".split()
)
_BY_EXPRESSION = frozenset(("annotate", "aggregate", "aaggregate", "alias"))
_SHORTCUTS = ("get_object_or_404", "get_list_or_404")
_FIELD_EXPRESSIONS = frozenset("F Sum Avg Count Min Max".split())
_MODEL_OPTIONS = frozenset("ordering unique_together get_latest_by indexes constraints".split())
_FORM_OPTIONS = ("fields",)
_ADMIN_OPTIONS = frozenset(
    "list_display list_filter list_editable search_fields readonly_fields raw_id_fields "
    "autocomplete_fields ordering date_hierarchy".split()
)

_Lookups = Iterable[tuple[str, "Node"]]


def of_call(
    use: Reference, positional: list[Node], keywords: dict[str, Node], block: Block
) -> Iterator[Reference]:
    """The fields that a call names, should its receiver turn out to be a query or a model."""
    name, receiver = use.name, use.target[1] if use.target[0] == MEMBER else ()
    if name in _SHORTCUTS and positional:
        yield from _queried(block.expression(positional[0]), "get", positional[1:], keywords, block)
    elif name == "replace" and len(positional) == 1 and b"dataclasses" in block.source:
        yield from _members(block.expression(positional[0]), keywords.items(), block)
    elif name in ("field_validator", "validator", "field_serializer", "validates"):
        if block.class_name and "check_fields" not in keywords:
            yield from _members((SELF, block.class_name), _strings(positional, block), block)
    elif not receiver:
        return
    elif name == "filter_by" or (name == "values" and spells(receiver, ("update", "insert"))):
        yield from _members((py.ROW_OF, receiver), keywords.items(), block)
    elif name in ("save", "asave") and "update_fields" in keywords:
        listed = _strings([field(keywords["update_fields"], "value")], block)
        yield from _fields((py.CLASS_OF, receiver), listed, block)
    elif name == "get_field" and receiver[0] == MEMBER and receiver[2] == "_meta":
        yield from _fields(receiver[1], _strings(positional, block), block)
    else:
        yield from _queried(receiver, name, positional, keywords, block)


def _queried(
    query: Expression, method: str, positional: list[Node], keywords: dict[str, Node], block: Block
) -> Iterator[Reference]:
    lookups: list[tuple[str, Node]] = []
    if method in ("create", "acreate"):
        yield from _fields(query, keywords.items(), block, py.ORM_GIVEN)
    elif method == "prefetch_related":
        yield from _fields(query, _strings(positional, block), block, py.ORM_GIVEN)
    elif method in ("bulk_update", "abulk_update"):
        lookups += _strings([*positional[1:], field(keywords.get("fields"), "value")], block)
    elif _BY_KEYWORD.fullmatch(method):
        lookups += keywords.items()
        defaults = parts(field(keywords.get("defaults"), "value"))
        keys = _strings([field(pair, "key") for pair in defaults], block)
        yield from _fields(query, keys, block, py.ORM_GIVEN)
    elif method in _BY_STRING:
        lookups += _strings(positional, block)
    elif method not in _BY_EXPRESSION:
        return
    for argument in (*positional, *keywords.values()) if method != "prefetch_related" else ():
        lookups += _lookups_inside(argument, block)
    yield from _fields(query, lookups, block)


def _lookups_inside(argument: Node, block: Block) -> _Lookups:
    """Those in `Q(a=1)` and `F("a")`, unless a query on another model may be around them."""
    calls = [(block.text(field(it, "function")), it) for it in descendants(argument, ("call",))]
    if any("objects" in callee or callee.endswith(("filter", "exclude")) for callee, _ in calls):
        return
    for callee, call in calls:
        name, inner = callee.rpartition(".")[2], parts(field(call, "arguments"))
        if name == "Q":
            yield from ((block.text(field(each, "name")), each) for each in inner)
        elif name in _FIELD_EXPRESSIONS:
            yield from _strings(inner[:1], block)


def of_option(assignment: Node, block: Block) -> Iterator[Reference]:
    """The fields that an option of a model, a form, a serializer or an admin lists."""
    option, value = block.text(field(assignment, "left")), field(assignment, "right")
    first, *rest = block.name.split(".")
    own = dotted((NAME, first), rest)
    is_meta = rest[-1:] == ["Meta"]
    if value is None or not own:
        return
    if is_meta and option in _MODEL_OPTIONS and not block.values.keys() & {"abstract", "model"}:
        listed = [
            field(each, "value")
            for each in descendants(value, ("keyword_argument",))
            if block.text(field(each, "name")) == "fields"
        ]
        lookups = *_strings([value, *listed], block), *_lookups_inside(value, block)
        yield from _fields(own[1], lookups, block)
    elif option in (_FORM_OPTIONS if is_meta else _ADMIN_OPTIONS):
        model = (MEMBER, own, "model") if "model" in block.values else _registered(value, block)
        for name, node in _strings([value], block) if model else ():
            target = (py.ORM_LISTED, own[1] if is_meta else own, model, name.partition("__")[0])
            if target[3]:
                yield Reference(target[3], READS, target, line_of(node), block.within)


def _registered(option: Node, block: Block) -> Expression:
    """The model of the admin class that has this option."""
    whole: Node | None = option
    while whole is not None and whole.type != "decorated_definition":
        whole = whole.parent
    for call in (parts(each)[0] for each in parts(whole)[:-1]):
        if block.text(field(call, "function")).endswith("register"):
            return block.expression(next(iter(parts(field(call, "arguments"))), None))
    return ()


def _strings(nodes: Iterable[Node | None], block: Block) -> _Lookups:
    """The names among these nodes, and in those that are lists or tuples."""
    for node in filter(None, nodes):
        if node.type in ("list", "tuple", "expression_list"):
            yield from _strings(parts(node), block)
        elif name := block.plain_string(node):
            yield name.lstrip("-"), node


def _fields(
    query: Expression, lookups: _Lookups, block: Block, kind: str = py.ORM_FIELD
) -> Iterator[Reference]:
    for lookup, node in lookups:
        target = query
        for name in filter(None, lookup.split("__")[:4]):
            target = (kind, target, name)
            yield Reference(name, READS, target, line_of(node), block.within)


def _members(owner: Expression, names: _Lookups, block: Block) -> Iterator[Reference]:
    for name, node in names if owner else ():
        yield Reference(name, READS, (MEMBER, owner, name), line_of(node), block.within, TENTATIVE)
