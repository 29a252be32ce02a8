"""Reads a file through its language's query: what it defines, and the nodes that the rest need.

The captures that every query may use:

    @KIND with @name   a definition, such as `@function`; `@owner` names a method's type
    @holder            like a definition, but it only lends its name to those inside (`impl`)
    @body              a signature ends where the first of these starts
    @opaque            nothing inside is a definition
    @comment           the source of purposes
    @annotation        left out of signatures, and passed over on the way up to a doc comment
    @import            a node for the language's own module, as is any other capture

`uses.py` describes the captures for the names that a file uses.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sized
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from repotector.languages import prose
from repotector.languages.doc_comments import DocComments
from repotector.languages.facts import PARSED, PARTIAL, Definition, Facts, Import
from repotector.languages.nodes import end_line_of, last_line_of, line_of, text_of
from repotector.languages.parsing import is_cut_short, matches, parse
from repotector.languages.spans import Spans
from repotector.languages.stumbles import Respeller, read

if TYPE_CHECKING:
    from tree_sitter import Node

Captures = dict[str, list["Node"]]

_DEEPEST = 100
_LONGEST_HEAD = 4000
_VALUES = frozenset(("variable", "constant", "field", "property"))
_CONTAINERS = frozenset(("class", "interface", "struct", "enum", "trait", "module", "holder"))


class Entry(NamedTuple):
    definition: Definition
    node: Node
    modifiers: frozenset[str]
    """The words ahead of the name."""
    parent: Entry | None


class Declared(NamedTuple):
    node: Node
    name: Node
    kind: str
    owner: str


class Outline:
    transparent: ClassVar[frozenset[str]] = frozenset()
    """The kinds whose inner definitions belong to whatever is around them."""

    def __init__(
        self, source: bytes, grammar: str, *queries: str, respell: Respeller | None = None
    ) -> None:
        """Parse the source and run the queries on it.

        With `respell`, a syntax error costs only its own declaration, and the facts say which parts
        are unread.
        """
        self.source = source
        self.reading = read(source, grammar, respell) if respell else None
        self.root = self.reading.root if self.reading else parse(source, grammar)
        self.is_cut_short = is_cut_short(self.root, source)
        self.nodes: defaultdict[str, list[Node]] = defaultdict(list)
        """The captured nodes, by capture name, except for definitions and locals."""
        self.locals: list[Captures] = []
        declared: list[Declared] = []
        words = self.nodes["word"]
        for query in queries:
            for captures in matches(self.root, grammar, f"queries/{query}.scm"):
                if "word" in captures:
                    words += captures["word"]
                elif "name" in captures:
                    declared += filter(None, map(self.refine, _declared(captures)))
                elif "local" in captures:
                    self.locals.append(captures)
                else:
                    for label, nodes in captures.items():
                        self.nodes[label] += nodes
        self.names = [each.name for each in declared]
        """The name of every definition, local ones too."""
        self.holders = {each.name for each in declared if each.kind == "holder"}
        self._docs = DocComments(source, self.nodes["comment"], self.nodes["annotation"])
        self._trivia = Spans.of((*self.nodes["comment"], *self.nodes["annotation"]))
        self._bodies = sorted(node.start_byte for node in self.nodes["body"])
        self.entries = self._nest(declared)

    def refine(self, declared: Declared) -> Declared | None:
        """Correct a definition whose name or kind the query could not pick out, or drop it with
        None."""
        return declared

    def facts(
        self,
        is_public: Callable[[Entry], bool],
        imports: Iterable[Import],
        extra: dict[str, Any],
    ) -> Facts:
        declared_in = (namespace for namespace, _, _ in extra.get("declares", ()))
        for namespace in (*extra.get("scopes", ()), *declared_in):
            check_nesting(namespace.split("."))
        names = {entry.definition.name: entry.definition.name for entry in self.entries}
        public = (entry.definition.name for entry in self.entries if is_public(entry))
        facts = Facts(
            state=PARTIAL if self.is_cut_short or _has_visible_error(self.root) else PARSED,
            purpose=self._purpose(),
            imports=tuple(imports),
            definitions=tuple(entry.definition for entry in self.entries),
            exports=tuple(dict.fromkeys(public)),
            bindings=names,
            extra=extra,
        )
        return self.reading.noted_in(facts) if self.reading else facts

    def _purpose(self) -> str:
        """What the file is for: its opening comment, or else the comment on its first type."""
        first = self.entries[0].definition if self.entries else None
        types = (e.definition for e in self.entries if e.definition.kind in _CONTAINERS)
        opening = self._docs.header(first.line if first else end_line_of(self.root) + 2)
        return opening or next((each.purpose for each in types if each.purpose), "")

    def _nest(self, declared: list[Declared]) -> list[Entry]:
        opaque = Spans.of(self.nodes["opaque"])
        # `@type` gives way to a pattern that says more of the same name.
        vaguest_first = sorted(declared, key=lambda each: each.kind != "type")
        found = {each.name.start_byte: each for each in vaguest_first}
        entries: list[Entry] = []
        around: list[Entry] = []
        for node, name, kind, owner in sorted(found.values(), key=_outermost_first):
            while around and (around[-1].node.end_byte < node.end_byte or around[-1].node == node):
                around.pop()
            check_nesting(around)
            parent = around[-1] if around else None
            if node.start_byte in opaque or (parent and parent.definition.kind not in _CONTAINERS):
                continue
            entry = self._entry(node, name, kind, owner, parent)
            if kind not in self.transparent:
                around.append(entry)
            if kind != "holder":
                entries.append(entry)
        return entries

    def _entry(self, node: Node, name: Node, kind: str, owner: str, parent: Entry | None) -> Entry:
        owner = owner or (parent.definition.name if parent else "")
        if kind == "function" and parent and parent.definition.kind != "module":
            kind = "method"
        own_name = _type_name(name) if kind == "holder" else text_of(name)
        own_name = own_name.replace("::", ".").lstrip(".")
        start = node.start_byte
        # A grammar may leave the keyword outside the node, as Go's does with `type`.
        line_start = start - node.start_point[1]
        if start - line_start < 20 and self.source[line_start:start].strip().isalpha():
            start = line_start
        definition = Definition(
            f"{owner}.{own_name}" if owner else own_name,
            kind,
            line_of(name),
            max(last_line_of(node), line_of(name)),
            self._signature(start, name, node.end_byte, kind),
            self._docs.above(line_of(node)),
        )
        modifiers = self._head(start, name).decode("utf-8", "replace").split()
        return Entry(definition, node, frozenset(modifiers), parent)

    def _signature(self, start: int, name: Node, end: int, kind: str) -> str:
        name_end = name.end_byte
        body = bisect_left(self._bodies, name_end)
        end = min([end, *self._bodies[body : body + 1], name_end + prose.SIGNATURE_LIMIT * 4])
        rest = self._code(name_end, end)
        if kind in _VALUES:
            rest = rest.partition(b"=")[0]
        head = self._head(start, name)
        # What comes ahead of the name may hold the value of another, or the body of its type.
        if b"{" in head or (kind in _VALUES and b"=" in head):
            head = re.split(rb"[={]", head)[0] + " … ".encode()
        return prose.signature((head + (name.text or b"") + rest).rstrip(b"={;, \t\n"))

    def _head(self, start: int, name: Node) -> bytes:
        return self._code(start, min(name.start_byte, start + _LONGEST_HEAD))

    def _code(self, start: int, end: int) -> bytes:
        return b"".join(self.source[a:b] for a, b in self._trivia.gaps(start, end))


def check_nesting(around: Sized) -> None:
    """Raise RecursionError if the nesting is too deep.

    Each level lengthens every name inside it, so the cost would grow with its square.
    """
    if len(around) > _DEEPEST:
        raise RecursionError


def is_visible(entry: Entry) -> bool:
    """Whether other files can use a definition, in a language where all is public unless marked."""
    is_private = not entry.modifiers.isdisjoint(("private", "private[this]", "defp", "defmacrop"))
    return not is_private and (entry.parent is None or is_visible(entry.parent))


def _type_name(node: Node) -> str:
    """`Cart` for `*Cart[T]` or `&shop::Cart<T>`."""
    words = re.findall(r"\w+", re.split(r"[<\[]", text_of(node))[0])
    return str(words[-1]) if words else text_of(node)


def _declared(captures: Captures) -> list[Declared]:
    kind = next(label for label in captures if label not in ("name", "owner"))
    owner = _type_name(captures["owner"][0]) if "owner" in captures else ""
    return [Declared(captures[kind][0], name, kind, owner) for name in captures["name"]]


def _outermost_first(found: Declared) -> tuple[int, int, int]:
    return found.node.start_byte, -found.node.end_byte, found.name.start_byte


def _has_visible_error(root: Node) -> bool:
    """Whether the tree holds a real syntax error.

    Some grammars supply a hidden terminator in valid code, and call that an error.
    """
    suspects = [root] if root.has_error else []
    for node in suspects:
        if node.is_error or node.is_missing:
            return True
        suspects += (child for child in node.children if child.has_error)
    return False
