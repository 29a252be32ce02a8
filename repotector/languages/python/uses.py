"""Makes references of the uses that the walk of a Python file has noted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.model.expressions import (
    IMPORT,
    LIBRARY,
    MEMBER,
    NAME,
    TYPED,
    UNKNOWN,
    Expression,
    dotted,
    last_name,
)
from repotector.languages.model.references import (
    BUILDS,
    CALLS,
    GUARDED,
    IMPORTS,
    READS,
    SPREADS,
    SPREADS_NAMED,
    Reference,
)
from repotector.languages.nodes import descendants, field, line_of, parts
from repotector.languages.python.blocks import Block
from repotector.languages.python.sites import Site
from repotector.languages.python.vocabulary import (
    KEY,
    ON_PATH,
    ORM_FIELD,
    PATCHED,
    REPEATS_KEY,
    REPEATS_KEYWORD,
)
from repotector.languages.python.walk import Walk

if TYPE_CHECKING:
    from tree_sitter import Node

_TESTED_FOR = re.compile(rb"attr\((?:(?<=hasattr\()|(?<=getattr\())[^\n\"']*[\"'](\w+)[\"']")
_SILENCED = re.compile(rb"#[^\n]*(?:(?:type|ty|pyright): *ignore|noqa(?!:)|F821|no-member)")
_PLAIN_STRING = re.compile(r"""["'](-?[^\W\d][\w.]*)["']""")
_PATCHERS = re.compile(r"(?:^|\.)(patch(?:\.object)?|spy)$|(monkeypatch\.(?:set|del)attr)$")
_QUERIES_BY_KEYWORD = frozenset(
    "filter exclude get create update get_or_create update_or_create aget acreate aupdate".split()
)
_QUERIES_BY_STRING = frozenset(
    "order_by values values_list only defer select_related latest earliest distinct".split()
)
_QUERIES_BY_EXPRESSION = frozenset(("annotate", "aggregate", "alias"))
_KEEP_THE_MODEL = frozenset("filter filter_by where order_by options".split())
_SHORTCUTS = ("get_object_or_404", "get_list_or_404")
_FIELD_EXPRESSIONS = frozenset("F Sum Avg Count Min Max".split())


def references_of(walk: Walk, source: bytes) -> list[Reference]:
    if not walk.sites:
        return []
    tested = {name.decode() for name in _TESTED_FOR.findall(source)}
    lines = source.split(b"\n")
    references = []
    for site in walk.sites:
        for each in _references(site):
            if each.target[0] == NAME and each.name in walk.type_parameters:
                continue
            is_silenced = _SILENCED.search(lines[each.line - 1]) is not None
            is_tested = each.target[0] == MEMBER and each.name in tested
            guard = GUARDED if is_silenced or is_tested else site.guard
            references.append(each._replace(flags=each.flags | guard) if guard else each)
    return references


def _references(site: Site) -> Iterator[Reference]:
    role, node, block, _, detail = site
    if isinstance(detail, tuple):
        yield Reference(detail[2] or detail[1], IMPORTS, detail, line_of(node), block.within)
    elif detail is not None:
        yield from _literal(node, block.annotation(detail), block)
    elif role == CALLS:
        yield from _call(node, block)
    elif node.type == "dictionary":
        yield from _repeated_keys(node, block)
    elif node.type == "type":
        yield from _quoted_types(node, block)
    elif node.type == "subscript":
        key = _plain_string(field(node, "subscript"), block)
        if key and (receiver := block.expression(field(node, "value"))):
            yield Reference(key, READS, (KEY, receiver, key), line_of(node), block.within)
    elif node.type == "dotted_name":
        first, *rest = block.text(node).split(".")
        yield from _path(block.name_expression(first), rest, node, block)
    elif use := _named(role, node, block):
        yield use


def _quoted_types(annotation: Node, block: Block) -> Iterator[Reference]:
    """The names in an annotation's strings, which nothing evaluates and so cannot break."""
    text = block.text(annotation)
    if "Literal" in text or "Annotated" in text:
        return
    for quoted in re.findall(r"""["']([^"']*)["']""", text):
        for chain in re.findall(r"[^\W\d][\w.]*", quoted):
            first, *rest = chain.split(".")
            uses = _path(block.name_expression(first), rest, annotation, block)
            yield from (each._replace(flags=GUARDED) for each in uses)


def _named(role: str, node: Node | None, block: Block) -> Reference | None:
    """The use of an identifier or an attribute. Reading a local variable is none."""
    if node is None:
        return None
    if node.type == "identifier":
        name = block.text(node)
        target = block.name_expression(name)
        is_variable = target[:1] != (NAME,) and target[:1] != (IMPORT,)
        if not target or (is_variable and role != CALLS):
            return None
        return Reference(name, role, target, line_of(node), block.within)
    receiver, attribute = field(node, "object"), field(node, "attribute")
    name, flags = block.text(attribute), 0
    if block.narrowed:
        written = f"{block.text(receiver)}."
        flags = GUARDED if any(written.startswith(f"{it}.") for it in block.narrowed) else 0
    target = (MEMBER, block.expression(receiver), name)
    return Reference(name, role, target, line_of(attribute or node), block.within, flags)


def _call(node: Node, block: Block) -> Iterator[Reference]:
    callee, listed = field(node, "function"), field(node, "arguments")
    use = _named(CALLS, callee, block)
    if use is None or listed is None:
        return
    keywords: dict[str, Node] = {}
    positional, flags = [], use.flags
    for argument in parts(listed) if listed.type == "argument_list" else [listed]:
        if argument.type == "keyword_argument":
            keyword = block.text(field(argument, "name"))
            if keywords.setdefault(keyword, argument) != argument:
                yield _repetition(keyword, REPEATS_KEYWORD, argument, block)
        elif argument.type == "dictionary_splat":
            flags |= SPREADS_NAMED
        elif block.source.startswith(b"*", argument.start_byte):
            flags |= SPREADS
        else:
            positional.append(argument)
    arguments = (UNKNOWN,) * len(positional)
    yield use._replace(flags=flags, arguments=arguments, keywords=tuple(keywords))
    if positional and _PATCHERS.search(block.text(callee)):
        if not {"create", "raising"} & keywords.keys():
            yield from _patched(positional, block, use.name == "patch")
    elif use.name == "filter_by":
        model = _selected_model(callee, block)
        for name, given in keywords.items() if model else ():
            yield Reference(name, READS, (MEMBER, model, name), line_of(given), block.within)
    elif use.name in _SHORTCUTS and positional:
        yield from _queried(block.expression(positional[0]), "get", positional[1:], keywords, block)
    elif use.target[0] == MEMBER and use.target[1]:
        yield from _queried(use.target[1], use.name, positional, keywords, block)


def _repeated_keys(dictionary: Node, block: Block) -> Iterator[Reference]:
    firsts: dict[str, str] = {}
    for pair in parts(dictionary):
        key, value = _plain_string(field(pair, "key"), block), block.text(field(pair, "value"))
        if key and firsts.setdefault(key, value) != value:
            yield _repetition(key, REPEATS_KEY, pair, block)


def _repetition(name: str, role: str, node: Node, block: Block) -> Reference:
    return Reference(name, role, (LIBRARY, role), line_of(node), block.within)


def _patched(arguments: list[Node], block: Block, takes_path: bool) -> Iterator[Reference]:
    """The target of `patch("a.b.c")`, `patch.object(a, "b")` or `monkeypatch.setattr`."""
    first, *rest = _plain_string(arguments[0], block).split(".")
    if rest:
        owner = dotted((ON_PATH, first), rest[:-1])
        *_, last = references = list(_path((ON_PATH, first), rest, arguments[0], block))
        yield from references[:-1]
        yield last._replace(role=READS, target=(PATCHED, owner, last.name))
    elif not takes_path and len(arguments) > 1 and (name := _plain_string(arguments[1], block)):
        target = (PATCHED, block.expression(arguments[0]), name)
        yield Reference(name, READS, target, line_of(arguments[1]), block.within)


def _path(target: Expression, names: list[str], node: Node, block: Block) -> Iterator[Reference]:
    """A use of each step of a dotted path."""
    if target[:1] == (NAME,):
        yield Reference(target[1], READS, target, line_of(node), block.within)
    for name in names:
        target = (MEMBER, target, name)
        yield Reference(name, READS, target, line_of(node), block.within)


def _queried(
    query: Expression, method: str, positional: list[Node], keywords: dict[str, Node], block: Block
) -> Iterator[Reference]:
    """The fields that a call names, should its receiver turn out to be a Django query."""
    lookups: list[tuple[str, Node]] = []
    if method in _QUERIES_BY_KEYWORD:
        lookups += keywords.items()
    elif method in _QUERIES_BY_STRING:
        lookups += ((_plain_string(each, block).lstrip("-"), each) for each in positional)
    elif method not in _QUERIES_BY_EXPRESSION:
        return
    for argument in (*positional, *keywords.values()):
        lookups += _lookups_inside(argument, block)
    for lookup, node in lookups:
        target = query
        for name in filter(None, lookup.split("__")[:4]):
            target = (ORM_FIELD, target, name)
            yield Reference(name, READS, target, line_of(node), block.within)


def _selected_model(method: Node | None, block: Block) -> Expression:
    """The `Order` of SQLAlchemy's `Order.query`, `select(Order)` or `session.query(Order)`."""
    source = field(method, "object")
    while source is not None and source.type == "call":
        callee, arguments = field(source, "function"), parts(field(source, "arguments"))
        name = block.text(field(callee, "attribute") or callee)
        if name in ("query", "select") and len(arguments) == 1:
            return block.expression(arguments[0])
        source = field(callee, "object") if name in _KEEP_THE_MODEL else None
    is_query = block.text(field(source, "attribute")) == "query"
    return block.expression(field(source, "object")) if is_query else UNKNOWN


def _lookups_inside(argument: Node, block: Block) -> Iterator[tuple[str, Node]]:
    """Those in `Q(a=1)` and `F("a")`, unless a query on another model may be around them."""
    calls = [(block.text(field(it, "function")), it) for it in descendants(argument, ("call",))]
    if any("objects" in callee or callee.endswith(("filter", "exclude")) for callee, _ in calls):
        return
    for callee, call in calls:
        name, inner = callee.rpartition(".")[2], parts(field(call, "arguments"))
        if name == "Q":
            yield from ((block.text(field(each, "name")), each) for each in inner)
        elif name in _FIELD_EXPRESSIONS and inner:
            yield _plain_string(inner[0], block), call


def _literal(node: Node, declared: Expression, block: Block) -> Iterator[Reference]:
    """A dictionary that is declared to be of a type, which may be a TypedDict."""
    if declared[:1] == (TYPED,):
        keys = [_plain_string(field(pair, "key"), block) for pair in parts(node)]
        flags = 0 if all(keys) else SPREADS_NAMED
        where = line_of(node), block.within
        named = tuple(filter(None, keys))
        yield Reference(last_name(declared), BUILDS, declared[1], *where, flags, keywords=named)


def _plain_string(node: Node | None, block: Block) -> str:
    """The value of a string that is a dotted name. Others are dropped: they may be secret."""
    is_string = node is not None and node.type == "string"
    found = _PLAIN_STRING.fullmatch(block.text(node)) if is_string else None
    return found[1] if found else ""
