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
    TENTATIVE,
    Reference,
)
from repotector.languages.nodes import field, line_of, parts
from repotector.languages.python import field_uses, narrowing
from repotector.languages.python.blocks import Block
from repotector.languages.python.sites import Site
from repotector.languages.python.vocabulary import (
    KEY,
    LISTS,
    ON_PATH,
    PARAMETER,
    PATCHED,
    REPEATS_KEY,
    REPEATS_KEYWORD,
    RUNS_A_TYPE,
)
from repotector.languages.python.walk import Walk

if TYPE_CHECKING:
    from tree_sitter import Node

_TESTED_FOR = re.compile(rb"attr\((?:(?<=hasattr\()|(?<=getattr\())[^\n\"']*[\"'](\w+)[\"']")
_SILENCED = re.compile(
    rb"#[^\n]*(?:noqa(?!:)|F821|no-member|(?:type|ty|pyright): *ignore"
    rb"(?!\[(?:(?:arg-type|assignment|return-value|no-untyped-call|no-any-return),? ?)+\]))"
)
_PATCHERS = re.compile(r"(?:^|\.)(patch(?:\.object)?|spy)$|(monkeypatch\.(?:set|del)attr)$")


def references_of(walk: Walk, source: bytes) -> list[Reference]:
    if not walk.sites:
        return []
    tested = {name.decode() for name in _TESTED_FOR.findall(source)}
    lines = source.split(b"\n")
    references = []
    only_types = narrowing.names_for_checkers(walk.sites[0].node, source)
    for site in walk.sites:
        for each in _references(site):
            if each.target[0] == NAME and each.name in walk.type_parameters:
                continue
            is_silenced = _SILENCED.search(lines[each.line - 1]) is not None
            is_tested = each.target[0] == MEMBER and each.name in tested
            guard = GUARDED if is_silenced or is_tested else site.guard
            references.append(each._replace(flags=each.flags | guard) if guard else each)
            is_for_checkers = each.name in only_types and each.target == (NAME, each.name)
            if is_for_checkers and each.role != BUILDS and narrowing.runs(site.node, source):
                references.append(references[-1]._replace(role=RUNS_A_TYPE))
    return references


def _references(site: Site) -> Iterator[Reference]:
    role, node, block, _, detail = site
    if isinstance(detail, tuple):
        yield Reference(detail[2] or detail[1], IMPORTS, detail, line_of(node), block.within)
    elif detail is not None:
        yield from _literal(node, block.annotation(detail), block)
    elif role == LISTS:
        yield from field_uses.of_option(node, block)
    elif role == CALLS:
        yield from _call(node, block)
    elif node.type == "dictionary":
        yield from _repeated_keys(node, block)
    elif node.type == "type":
        yield from _quoted_types(node, block)
    elif node.type == "subscript":
        key = block.plain_string(field(node, "subscript"))
        if key and (receiver := block.expression(field(node, "value"))):
            yield Reference(key, READS, (KEY, receiver, key), line_of(node), block.within)
    elif node.type == "dotted_name":
        yield from _in_a_pattern(node, block)
    elif use := _named(role, node, block):
        yield use


def _in_a_pattern(name: Node, block: Block) -> Iterator[Reference]:
    """A constant or a class in a `case`, and the fields that it asks that class for."""
    first, *rest = block.text(name).split(".")
    yield from _path(block.name_expression(first), rest, name, block)
    instance = (TYPED, dotted(block.name_expression(first), rest))
    for part in parts(name.parent)[1:]:
        if keyword := re.match(r"(\w+)\s*=", block.text(part)):
            target = (MEMBER, instance, keyword[1])
            yield Reference(keyword[1], READS, target, line_of(part), block.within, TENTATIVE)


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
    owner = block.expression(receiver)
    if flags and (tested := narrowing.tested_class(node, block)):
        owner, flags = tested, TENTATIVE
    target = (MEMBER, owner, name)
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
    given = *enumerate(positional), *((name, field(it, "value")) for name, it in keywords.items())
    for place, value in given if not flags & SPREADS else ():
        if value is not None and value.type == "dictionary":
            for each in _literal(value, (TYPED, (PARAMETER, use.target, place)), block):
                yield each._replace(name=use.name, flags=each.flags | TENTATIVE)
    if positional and block.text(callee).endswith("patch.multiple"):
        yield from _patched_together(positional[0], keywords, block)
    elif not _PATCHERS.search(block.text(callee)):
        yield from field_uses.of_call(use, positional, keywords, block)
    elif not {"create", "raising"} & keywords.keys():
        target = field(keywords.get("target"), "value")
        if named := [*filter(None, [target]), *positional]:
            yield from _patched(named, block, use.name == "patch")


def _repeated_keys(dictionary: Node, block: Block) -> Iterator[Reference]:
    firsts: dict[str, str] = {}
    for pair in parts(dictionary):
        key, value = block.plain_string(field(pair, "key")), block.text(field(pair, "value"))
        if key and firsts.setdefault(key, value) != value:
            yield _repetition(key, REPEATS_KEY, pair, block)


def _repetition(name: str, role: str, node: Node, block: Block) -> Reference:
    return Reference(name, role, (LIBRARY, role), line_of(node), block.within)


def _patched(arguments: list[Node], block: Block, takes_path: bool) -> Iterator[Reference]:
    """The target of `patch("a.b.c")`, `patch.object(a, "b")` or `monkeypatch.setattr`."""
    first, *rest = _patched_path(arguments[0], block).split(".")
    if rest:
        owner = dotted((ON_PATH, first), rest[:-1])
        *_, last = references = list(_path((ON_PATH, first), rest, arguments[0], block))
        yield from references[:-1]
        yield last._replace(role=READS, target=(PATCHED, owner, last.name))
    elif not takes_path and len(arguments) > 1 and (name := block.plain_string(arguments[1])):
        target = (PATCHED, block.expression(arguments[0]), name)
        yield Reference(name, READS, target, line_of(arguments[1]), block.within)


def _patched_together(owner: Node, keywords: dict[str, Node], block: Block) -> Iterator[Reference]:
    """The keywords of `patch.multiple`."""
    first, *rest = _patched_path(owner, block).split(".")
    held = dotted((ON_PATH, first), rest) if first else block.expression(owner)
    for name, node in keywords.items() if "create" not in keywords else ():
        if name not in ("spec", "spec_set", "autospec", "new_callable"):
            yield Reference(name, READS, (PATCHED, held, name), line_of(node), block.within)


def _patched_path(node: Node, block: Block) -> str:
    """A plain string, or one that starts with a constant of the module: `f"{MODULE}.send"`."""
    parted = re.fullmatch(r"""f["']\{([A-Z_]+)\}([\w.]+)["']""", block.text(node))
    if parted is None or block.holder_of(parted[1]):
        return block.plain_string(node)
    values = re.findall(rb"""(?m)^%s = ["']([\w.]+)["']$""" % parted[1].encode(), block.source)
    return values[0].decode() + parted[2] if len(values) == 1 else ""


def _path(target: Expression, names: list[str], node: Node, block: Block) -> Iterator[Reference]:
    """A use of each step of a dotted path."""
    if target[:1] == (NAME,):
        yield Reference(target[1], READS, target, line_of(node), block.within)
    for name in names:
        target = (MEMBER, target, name)
        yield Reference(name, READS, target, line_of(node), block.within)


def _literal(node: Node, declared: Expression, block: Block) -> Iterator[Reference]:
    """A dictionary that is declared to be of a type, which may be a TypedDict."""
    if declared[:1] == (TYPED,):
        keys = [block.plain_string(field(pair, "key")) for pair in parts(node)]
        flags = 0 if all(keys) else SPREADS_NAMED
        where = line_of(node), block.within
        named = tuple(filter(None, keys))
        yield Reference(last_name(declared), BUILDS, declared[1], *where, flags, keywords=named)
