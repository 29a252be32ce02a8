"""Python's scopes, and the expression that a piece of syntax in one of them stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from repotector.languages.model.expressions import (
    AWAIT,
    CALL,
    ELEMENT,
    INDEX,
    LIBRARY,
    MEMBER,
    NAME,
    SELF,
    SELF_TYPE,
    SUPER,
    TYPED,
    UNKNOWN,
    Expression,
    bounded,
    dotted,
    last_name,
)
from repotector.languages.nodes import field, parts
from repotector.languages.python import vocabulary as py

if TYPE_CHECKING:
    from tree_sitter import Node

MODULE_BLOCK, CLASS_BLOCK, FUNCTION_BLOCK = "module", "class", "function"

NONE: Expression = (TYPED, (LIBRARY, "builtins.None"))
Lazy = Callable[[], Expression]
"""An expression is worked out only after the walk, when every name in it has been bound."""

_LITERALS = {
    node: (TYPED, (LIBRARY, f"builtins.{name}"))
    for name, nodes in {
        "str": "string concatenated_string",
        "list": "list list_comprehension",
        "dict": "dictionary dictionary_comprehension",
        "set": "set set_comprehension",
        "None": "none",
    }.items()
    for node in nodes.split()
}
_WRAPPERS = frozenset(
    "Annotated ClassVar Final InitVar Mapped NotRequired ReadOnly Required".split()
)
_QUOTED_TYPE = re.compile(r"(?:Optional\[)?([^\W\d][\w.]*)\]?(?: \| None)?")
_QUOTED_LIST = re.compile(r"""["'](?:list|List|Sequence|Iterable)\[(\w+)\]["']""")
_PLAIN_STRING = re.compile(r"""["'](-?[^\W\d][\w.]*)["']""")
_SESSION_CALLS = frozenset("select update insert query get execute exec scalars scalar".split())
_REFINEMENTS = py.KEEP_THE_QUERY | {"where", "filter_by", "options", "limit", "offset"}
_ITSELF: Expression = (py.REFINED,)


def unknown() -> Expression:
    return UNKNOWN


def agreed(values: list[Expression]) -> Expression:
    """What a variable holds, if all that it is given apart from None is the same."""
    distinct = set(values) - {NONE, _ITSELF}
    # What is declared to be of a class may be a new instance of it too.
    distinct -= {(CALL, each[1]) for each in distinct if each[:1] == (TYPED,)}
    held = distinct.pop() if len(distinct) == 1 else UNKNOWN
    return wrapped(py.REFINED, held) if _ITSELF in values else held


class Block:
    """A module, a class body, or the body of a function, lambda or comprehension."""

    def __init__(self, kind: str, source: bytes, parent: Block | None, name: str = "") -> None:
        self.kind = kind
        self.source = source
        self.parent = parent
        self.name = name
        """Its dotted name. Empty unless it is a declaration, which nothing inside a function is."""
        self.within: str = name or (parent.within if parent else "")
        self.class_name: str = name if kind == CLASS_BLOCK else parent.class_name if parent else ""
        self.declares = kind == MODULE_BLOCK or (kind == CLASS_BLOCK and bool(name))
        self.start = 0
        """Where the body of a class starts in the source."""
        self.is_comprehension = False
        self.returns: Node | None = None
        self.values: dict[str, list[Lazy]] = {}
        self.annotations: dict[str, Lazy] = {}
        self.outer_names: dict[str, Block] = {}
        """Where each `global` or `nonlocal` name lives."""
        self.narrowed: set[str] = set()
        """The source of each expression whose type the code tests."""
        self._known: dict[str, Expression] = {}

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def plain_string(self, node: Node | None) -> str:
        """The value of a string that is a dotted name. Others are dropped: they may be secret."""
        is_string = node is not None and node.type == "string"
        found = _PLAIN_STRING.fullmatch(self.text(node)) if is_string else None
        return found[1] if found else ""

    def bind(self, name: str, value: Lazy = unknown) -> None:
        self.values.setdefault(name, []).append(value)

    def holder_of(self, name: str) -> Block | None:
        """The enclosing block in which the name is local. None if it is global or built in."""
        block: Block | None = self
        while block is not None and block.kind != MODULE_BLOCK:
            if name in block.outer_names:
                return block.outer_names[name].holder_of(name)
            if name in block.values and (block.kind != CLASS_BLOCK or block is self):
                return block
            block = block.parent
        return None

    def name_expression(self, name: str) -> Expression:
        holder = self.holder_of(name)
        return holder._local(name) if holder else (NAME, name)

    def _local(self, name: str) -> Expression:
        if name not in self._known:
            self._known[name] = UNKNOWN  # `node = node.next` depends on itself.
            annotation = self.annotations.get(name)
            values = [annotation] if annotation else self.values[name]
            self._known[name] = agreed([value() for value in values])
        return self._known[name]

    def expression(self, node: Node | None) -> Expression:
        """What a value is, as far as its syntax tells."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "identifier":
            return self.name_expression(self.text(node))
        if kind == "attribute":
            receiver = self.expression(field(node, "object"))
            name = self.text(field(node, "attribute"))
            if name == "__class__" and receiver[:1] == (SELF,):
                return (SELF_TYPE, receiver[1])
            return receiver and bounded((MEMBER, receiver, name))
        if kind == "call":
            return self._call(node)
        if kind == "subscript":
            return self._subscript(node)
        if kind in ("boolean_operator", "conditional_expression"):
            return self._choice(node)
        if kind == "await":
            return wrapped(AWAIT, self.expression(node.named_children[-1]))
        if kind == "parenthesized_expression" and len(inner := parts(node)) == 1:
            return self.expression(inner[0])
        if kind == "assignment":
            return self.expression(field(node, "right"))
        return _LITERALS.get(kind, UNKNOWN)

    def assigned(self, target: Node | None, value: Node | None) -> Expression:
        """What an assignment gives its target. `query = query.filter(…)` adds nothing new."""
        inner = value
        while self.text(field(field(inner, "function"), "attribute")) in _REFINEMENTS:
            inner = field(field(inner, "function"), "object")
        is_refined = inner != value and self.text(inner) == self.text(target)
        return _ITSELF if is_refined else self.expression(value)

    def _subscript(self, node: Node) -> Expression:
        value, key = self.expression(field(node, "value")), field(node, "subscript")
        if last_name(value) in ("Annotated", "Optional"):
            return self.annotation(node)
        return wrapped(py.SLICE if key is not None and key.type == "slice" else INDEX, value)

    def _choice(self, node: Node) -> Expression:
        """What `a or b` gives, or `a if condition else b`."""
        choices = parts(node)
        if self.text(field(node, "operator")) == "and" or choices[0].type == node.type:
            return UNKNOWN
        if self.text(choices[-1]) in ("[]", "()"):
            return wrapped(py.SLICE, self.expression(choices[0]))
        return agreed([self.expression(choices[0]), self.expression(choices[-1])])

    def _call(self, node: Node) -> Expression:
        function, listed = field(node, "function"), parts(field(node, "arguments"))
        name = self.text(field(function, "attribute") or function)
        if name == "get_model" and self.text(function) == "apps.get_model":
            return (LIBRARY, py.PAST_MODEL) if self.holder_of("apps") else UNKNOWN
        if self.text(function) in ("list", "sorted", "reversed") and listed:
            is_built_in = self.holder_of(name) is None
            return wrapped(py.SLICE, self.expression(listed[0])) if is_built_in else UNKNOWN
        if self.text(function) in ("enumerate", "zip") and not self.holder_of(name):
            items = [wrapped(ELEMENT, self.expression(each)) for each in listed[:4]]
            items = items if name == "zip" else [UNKNOWN, *items[:1]]
            is_plain = not any("splat" in each.type for each in listed)
            return (
                sequence_of((TYPED, (LIBRARY, "builtins.tuple"), *items))
                if is_plain and any(items)
                else UNKNOWN
            )
        plain = self._plain_call(node)
        if name in _SESSION_CALLS and listed and (len(listed) == 1 or name == "get"):
            first = self.expression(listed[0])
            if first[:1] not in ((), (TYPED,)):
                return bounded((py.SESSION_CALL, plain, first, name))
        return plain

    def _plain_call(self, node: Node) -> Expression:
        callee = self.expression(field(node, "function"))
        name = last_name(callee)
        if name in ("super", "cast", "type"):
            arguments = parts(field(node, "arguments"))
            first = self.text(arguments[0]) if arguments else self.class_name
            if callee == (NAME, "super"):
                return (SUPER, first) if first and first == self.class_name else UNKNOWN
            if name == "cast" and len(arguments) == 2:
                return self.annotation(arguments[0])
            if callee == (NAME, "type"):
                own = self.expression(arguments[0]) if len(arguments) == 1 else UNKNOWN
                return (SELF_TYPE, own[1]) if own[:1] == (SELF,) else UNKNOWN
        given = next(iter(parts(field(node, "arguments"))), None)
        if callee and given is not None and given.type in ("identifier", "attribute"):
            named = self.expression(given)
            if re.match(r"[A-Z]\w*[a-z]", last_name(named)):
                return bounded((py.CALL_ON_CLASS, callee, named))
        return wrapped(CALL, callee)

    def entered(self, manager: Node, is_async: bool) -> Expression:
        """What `with manager as x` gives."""
        value = self.expression(manager)
        entered = value and (CALL, (MEMBER, value, "__aenter__" if is_async else "__enter__"))
        return wrapped(AWAIT, entered) if is_async else entered

    def annotation(self, node: Node | None) -> Expression:
        """A value of the type that this annotation names. `X | None` counts as `X`."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "type":
            return self.annotation(node.named_children[0])
        if kind == "none":
            return NONE
        if kind in ("union_type", "binary_operator"):
            return agreed([self.annotation(each) for each in parts(node)])
        if kind in ("subscript", "generic_type"):
            head, *rest = parts(node)
            arguments = parts(rest[0]) if kind == "generic_type" else rest
            if (
                self.text(head).lower() == "tuple"
                and arguments
                and self.text(arguments[-1]) == "..."
            ):
                return sequence_of(self.annotation(arguments[0]))
            return self._generic(self.expression(head), list(map(self.annotation, arguments)))
        if kind == "string":
            if listed := _QUOTED_LIST.fullmatch(self.text(node)):
                return sequence_of(self._typed(self.name_expression(listed[1])))
            return self._typed(self.quoted_name(node))
        return (
            self._typed(self.expression(node)) if kind in ("identifier", "attribute") else UNKNOWN
        )

    def quoted_name(self, string: Node) -> Expression:
        quoted = _QUOTED_TYPE.fullmatch(self.text(string).strip("\"'"))
        if quoted is None:
            return UNKNOWN
        first, *rest = quoted[1].split(".")
        return dotted(self.name_expression(first), rest)

    def _typed(self, named: Expression) -> Expression:
        if last_name(named) == "Self":
            return (SELF, self.class_name) if self.class_name else UNKNOWN
        return (
            UNKNOWN if last_name(named) in ("Any", "Final", "ClassVar") else wrapped(TYPED, named)
        )

    def _generic(self, head: Expression, arguments: list[Expression]) -> Expression:
        name = last_name(head)
        if name in ("Optional", "Union"):
            return agreed(arguments)
        if name in _WRAPPERS:
            return arguments[0] if arguments else UNKNOWN
        if name in ("type", "Type"):
            return wrapped(py.CLASS_OF, arguments[0]) if arguments else UNKNOWN
        return head and (TYPED, head, *arguments)


def sequence_of(item: Expression) -> Expression:
    return (TYPED, (LIBRARY, "typing.Sequence"), item)


def wrapped(kind: str, inner: Expression) -> Expression:
    return inner and bounded((kind, inner))


def unpacked(target: Node, value: Lazy) -> Iterator[tuple[Node, Lazy]]:
    """Each part of a target such as `a, b`, with what it is given."""
    listed = parts(target)
    is_plain = len(listed) > 1 and not any("splat" in each.type for each in listed)
    for place, part in enumerate(listed):
        if target.type == "as_pattern_target":
            yield part, value
        else:
            yield part, partial(_item, value, place) if is_plain else unknown


def _item(value: Lazy, place: int) -> Expression:
    whole = value()
    return whole and bounded((py.ITEM, whole, place))
