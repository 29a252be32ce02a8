"""Whether what one side added to a file can stand beside what the other side did.

It can if it is whole imports, definitions, parameters, list entries, assignments or guards, with
their comments, and nothing else there has its name. Statements that act are never kept from both
sides, since their order matters. The grammars name these things much alike, so one set of patterns
serves them all.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.text import normalised
from repotector.languages.effects import are_in_any_order, is_quiet, is_statement
from repotector.languages.registry import language_of
from repotector.languages.validity.scan import JSON, TOML, YAML, flaws_of, format_of

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORT = r"(?:future_)?import\w*|use_declaration|using_directive|preproc_include|namespace_use\w*"
_DEFINITION = (
    r"\w+_(?:definition|declaration|item|signature)|export_statement|method|class|module|"
    r"type_alias_statement|preproc_def|table"
)
_DECORATION = r"attribute_item|decorator"
_PARAMETERS = r"\w*parameters|\w*parameter_list"
_ARGUMENTS = r"\w*arguments|argument_list"
_LIST = (
    r"list|set|tuple|dictionary|hash|array\w*|object(?:_pattern|_type)?|literal_value|"
    r"\w*initializer_list|enum\w*(?:body|list)|named_imports|export_clause|use_list|"
    r"import_(?:from_statement|spec_list)|(?:const|var)_(?:declaration|spec_list)|table|"
    r"inline_table|(?:block|flow)_(?:mapping|sequence)"
)
_FUNCTION = r"\w*(?:function|method|constructor|lambda)\w*"
_NAMED_BY = ("name", "key", "left", "pattern", "declarator", "declaration", "definition")
_WRAPPERS = r"expression_statement|(?:lexical|variable|type)_declaration|typed_parameter|pair|table"
_FARTHEST_SLIDE = 400

BOTH = 2
"""The side of an addition that both made. Ours is 0, and theirs is 1."""


class Addition(NamedTuple):
    """The bytes that a side put into the merged file."""

    start: int
    end: int
    side: int
    is_beside_other: bool
    """Whether the other side put something at the same place."""


class Resolution(NamedTuple):
    """The text for one conflict, with what each side did in it."""

    text: bytes
    additions: tuple[Addition, ...]
    rewrapped: tuple[int, ...]
    """Where one side's layout gave way to the other's."""
    changers: frozenset[int] = frozenset()
    """The sides that did more than add."""

    def at(self, start: int) -> Resolution:
        """The same, with its positions counted in a file where it begins at `start`."""
        additions = (a._replace(start=a.start + start, end=a.end + start) for a in self.additions)
        rewrapped = (position + start for position in self.rewrapped)
        return self._replace(additions=tuple(additions), rewrapped=tuple(rewrapped))


def are_sound(path: str, source: bytes, resolutions: Sequence[Resolution]) -> bool:
    """Whether the file parses, and in each conflict a side only added what may be kept."""
    from repotector.languages.parsing import is_cut_short, parse

    if not (grammar := _grammar(path)):
        return False
    root = parse(source, grammar)
    if root.has_error or is_cut_short(root, source):
        return False
    added: list[Node] = []
    for resolution in resolutions:
        nodes = _added_by(resolution, root, source)
        if nodes is None or not all(_is_in_list(root, at) for at in resolution.rewrapped):
            return False
        added += nodes
    # More arguments by position fit only a function that has gained more parameters.
    if any(map(_is_positional, added)) and not any(_is_in(_PARAMETERS, node) for node in added):
        return False
    return not (any(map(_has_namesake, added)) or flaws_of(normalised(source), format_of(path)))


def _added_by(resolution: Resolution, root: Node, source: bytes) -> list[Node] | None:
    """The code that needs a name of its own. None if the two sides bear on each other."""
    kept = {each: _reading(root, source, each, _may_be_kept) for each in resolution.additions}
    acting = resolution.changers | {each.side for each in kept if kept[each] is None}
    if len(acting) > 1 or BOTH in acting:
        return None
    neighbours: list[list[Node]] = [[], [], []]
    for addition in (each for each in kept if each.is_beside_other):
        nodes = kept[addition]
        if nodes is None and (nodes := _reading(root, source, addition, _may_be_passed)) is None:
            return None
        neighbours[addition.side] += nodes
        kept[addition] = [node for node in nodes if _may_be_kept(node)]
    statements = ([node for node in nodes if _runs_in_turn(node)] for nodes in neighbours[:BOTH])
    if not are_in_any_order(*statements):
        return None
    judged = (each for each in kept if each.is_beside_other or each.side not in acting)
    return [node for each in judged for node in kept[each] or ()]


def _reading(
    root: Node, source: bytes, addition: Addition, is_allowed: Callable[[Node], bool]
) -> list[Node] | None:
    """The addition's code, if it can be read as whole nodes that are all allowed."""
    readings = (_whole_nodes(root, source, each) for each in _slides(source, addition))
    nodes = next((each for each in readings if each and all(map(is_allowed, each))), None)
    if nodes is None:
        return None
    code = [node for node in nodes if node.is_named and not _is_prose(node)]
    if code and _is(_DECORATION, max(code, key=lambda node: node.start_byte)):
        return None  # It changes the definition that follows it.
    return [node for node in code if not _is(_DECORATION, node)]


def _grammar(path: str) -> str:
    """Empty for a file that we cannot parse, or that a tool writes, as it does a lock file."""
    if format_of(path) in (JSON, TOML, YAML):
        is_generated = re.search(r"[.-]lock\b|shrinkwrap", path.rpartition("/")[2])
        return "" if is_generated else format_of(path).lower()
    language = language_of(path)
    return language.grammar if language else ""


def _slides(source: bytes, addition: Addition) -> Iterator[Addition]:
    """The ranges that could as well be called the addition, as removing any leaves the same text.

    A diff may begin an added function at the closing brace of the one before it.
    """
    yield addition
    for step, edge in ((1, 0), (-1, -1)):
        start, end = addition[:2]
        for _ in range(_FARTHEST_SLIDE):
            if start + edge < 0 or end + edge >= len(source):
                break
            if source[start + edge] != source[end + edge]:
                break
            start, end = start + step, end + step
            yield addition._replace(start=start, end=end)


def _whole_nodes(root: Node, source: bytes, addition: Addition) -> list[Node]:
    """The siblings that make up the addition, or the prose that it lies in. Otherwise none."""
    text = source[addition.start : addition.end]
    start, end = addition.end - len(text.lstrip()), addition.start + len(text.rstrip())
    found, pending = [], list(root.children)
    while pending:
        node = pending.pop()
        first = node.start_byte
        if node.end_byte <= start or first >= end:
            continue
        last = first + len(source[first : node.end_byte].rstrip())
        if start <= first and last <= end:
            found.append(node)
        elif _is_prose(node) and first < start and end < last:
            before = source[source.rfind(b"\n", 0, start) + 1 : start]
            after = source[end:last].partition(b"\n")[0]
            return [] if (before + after).strip() else [node]
        elif node.child_count:
            pending += node.children
        else:
            return []
    parents = {node.parent for node in found if not _is_prose(node)}
    return found if len(parents) <= 1 else []


def _may_be_kept(node: Node) -> bool:
    if _is_prose(node):
        return True
    if _is_in(f"{_PARAMETERS}|{_ARGUMENTS}|{_LIST}", node):
        return node.is_named or node.type == ","
    if not node.is_named:
        return node.type in (";", ",")
    if _is_in("decorated_definition", node):
        return False
    if _is(f"{_IMPORT}|{_DECORATION}", node):
        return True
    return is_quiet(node) or (_is(_DEFINITION, node) and not _is_in_function(node))


def _may_be_passed(node: Node) -> bool:
    """Whether the other side's addition can go before or after it."""
    return _may_be_kept(node) or is_statement(node)


def _runs_in_turn(node: Node) -> bool:
    return is_quiet(node) or (is_statement(node) and not _may_be_kept(node))


def _is_in_list(root: Node, position: int) -> bool:
    """Whether the byte lies between brackets, where layout means nothing, and in no string."""
    node = root.descendant_for_byte_range(position, position + 1)
    while node and not _is(f"{_PARAMETERS}|{_ARGUMENTS}|{_LIST}", node):
        is_text = "string" in node.type and node.start_byte < position < node.end_byte - 1
        node = None if is_text or _is(r"\w*block\w*", node) else node.parent
    return node is not None and not node.type.startswith("block")


def _has_namesake(node: Node) -> bool:
    assert node.parent
    names = _names(node)
    return any(each != node and names & _names(each) for each in node.parent.named_children)


def _names(node: Node) -> set[bytes]:
    """The node's name, or each of those that a Python import binds."""
    imported = node.children_by_field_name("name") if _is(_IMPORT, node) else []
    return {_name(each.child_by_field_name("alias") or each) for each in imported or [node]}


def _name(node: Node) -> bytes:
    """What the node defines or sets. For a thing without a name, all of its text."""
    for field in () if _is(_IMPORT, node) else _NAMED_BY:
        if child := node.child_by_field_name(field):
            return _name(child)
    if _is(_WRAPPERS, node) and node.named_children:
        return _name(node.named_children[0])
    return (node.text or b"").strip(b"\"'")


def _is_prose(node: Node) -> bool:
    """Whether it is a comment, or a string that stands by itself as a docstring does."""
    is_docstring = node.type == "string" and _is_in("expression_statement|block|module", node)
    return is_docstring or "comment" in node.type


def _is_positional(node: Node) -> bool:
    return _is_in(_ARGUMENTS, node) and not _is("keyword_argument|pair", node)


def _is_in_function(node: Node) -> bool:
    parent = node.parent
    while parent and not _is(_FUNCTION, parent):
        parent = parent.parent
    return parent is not None


def _is(pattern: str, node: Node) -> bool:
    return re.fullmatch(pattern, node.type) is not None


def _is_in(pattern: str, node: Node) -> bool:
    return node.parent is not None and _is(pattern, node.parent)
