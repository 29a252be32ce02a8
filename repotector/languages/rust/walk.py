"""Walks Rust's statements and expressions, and notes each use with the type of its receiver."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from repotector.languages.model.expressions import (
    AWAIT,
    CALL,
    ELEMENT,
    MEMBER,
    UNKNOWN,
    Expression,
    bounded,
)
from repotector.languages.model.references import (
    BUILDS,
    CALLS,
    READS,
    SPREADS,
    SPREADS_NAMED,
    TENTATIVE,
    WRITES,
)
from repotector.languages.nodes import child_of_type, field, field_text, parts, text_of
from repotector.languages.rust import vocabulary as rust
from repotector.languages.rust.syntax import imports_of
from repotector.languages.rust.types import TypeReader

if TYPE_CHECKING:
    from tree_sitter import Node

_SKIPPED = frozenset("attribute_item label use_declaration macro_definition lifetime".split())
_RANGE = rust.library("Range")
_WRAPPERS = {("Some",): "Option", ("Ok",): "Result"} | {
    (name, "new"): name for name in ("Arc", "Box", "Rc", "RefCell")
}


class Walker(TypeReader):
    def inner_item(self, node: Node) -> None:
        """Notes the uses in an item that stands inside a function."""
        raise NotImplementedError

    def value(self, node: Node | None) -> Expression:
        """What an expression gives. A statement is only walked."""
        if node is None or node.type in _SKIPPED:
            return UNKNOWN
        if visit := _VISITS.get(node.type):
            return visit(self, node) or UNKNOWN
        if node.type.endswith("_item"):
            self.inner_item(node)
        else:
            for child in node.named_children:
                self.value(child)
        return UNKNOWN

    def _name(self, node: Node) -> Expression:
        named = self.path(node)
        if node.type == "scoped_identifier" or named[:1] == (rust.PATH,):
            self.note(node, READS, named)
        return (rust.VALUE, named) if named[:1] == (rust.PATH,) else named

    def _block(self, node: Node) -> Expression:
        """Items hold for the whole block, wherever they stand in it."""
        outer, statements, last = (self.flags, self.has_inner_glob), parts(node), UNKNOWN
        with self.locals.block():
            for each in statements:
                self._hoist(each)
            for each in statements:
                last = self.value(each)
        self.flags, self.has_inner_glob = outer
        return last

    def _hoist(self, node: Node) -> None:
        if node.type in ("use_declaration", "extern_crate_declaration"):
            for found in imports_of(node, 0):
                first, *rest = found.specifier.split("::")
                is_plain = self.locals.get(f"::{first}") is None and not self.has_inner_glob
                self.hide(found.binds, (rust.PATH, first, *rest) if is_plain else UNKNOWN)
                self.has_inner_glob |= not found.binds
        elif node.type == "foreign_mod_item":
            for each in parts(field(node, "body")):
                self._hoist(each)
        elif node.type.endswith("_item") and field(node, "name"):
            self.hide(field_text(node, "name"))
        elif node.type == "macro_invocation" or child_of_type(node, "macro_invocation"):
            is_statement = node.type in ("macro_invocation", "expression_statement")
            self.flags |= TENTATIVE if is_statement and _may_declare(node) else 0

    def _statement(self, node: Node) -> None:
        self.value(node.named_children[0] if node.named_child_count else None)

    def _macro(self, node: Node) -> None:
        if _may_declare(node):
            self.hide_words(node)

    def _let(self, node: Node) -> None:
        given, written = self.value(field(node, "value")), field(node, "type")
        self.value(field(node, "alternative"))
        held, pattern = self.type(written) if written else given, field(node, "pattern")
        previous = node.prev_named_sibling
        if previous and previous.type == "attribute_item" and "cfg" in text_of(previous):
            held = UNKNOWN  # Another `let` may stand in for it.
        self.declare(pattern, held)

    def declare(self, pattern: Node | None, held: Expression) -> None:
        """Binds a pattern that cannot fail, in which a lone word is a variable in any case."""
        if pattern and pattern.type == "identifier":
            self.locals.bind(text_of(pattern), held)
        else:
            self.pattern(pattern, held)

    def _conditional(self, node: Node) -> Expression:
        with self.locals.block():
            self.value(field(node, "condition"))
            result = self.value(field(node, "consequence") or field(node, "body"))
        self.value(field(node, "alternative"))
        return result

    def _for(self, node: Node) -> None:
        collection = self.value(field(node, "value"))
        with self.locals.block():
            self.declare(field(node, "pattern"), collection and (ELEMENT, collection))
            self.value(field(node, "body"))

    def _match(self, node: Node) -> Expression:
        """All arms give the same type, so the first that shows one speaks for all."""
        subject, listed, results = self.value(field(node, "value")), [], []
        for arm in parts(field(node, "body")):
            with self.locals.block():
                head = field(arm, "pattern")
                choices = list(_alternatives(head.children[0])) if head else []
                listed += [self.pattern(each, subject) for each in choices] or [UNKNOWN]
                self.value(field(head, "condition"))
                results.append(self.value(field(arm, "value")))
        owners = {each[:-1] if each[:1] == (rust.PATH,) else UNKNOWN for each in listed}
        if len(owners) == 1 and len(owner := owners.pop()) > 1:
            variants = tuple(dict.fromkeys(each[-1] for each in listed))
            self.note(node, rust.MATCHES, owner, keywords=variants)
        return next(filter(None, results), UNKNOWN)

    def _closure(self, node: Node, handed: Expression = UNKNOWN) -> None:
        with self.locals.block():
            for each in parts(field(node, "parameters")):
                if each.type == "parameter":
                    self.declare(field(each, "pattern"), self.type(field(each, "type")))
                else:
                    self.declare(each, handed)
            self.type(field(node, "return_type"))
            self.value(field(node, "body"))

    def _field(self, node: Node) -> Expression:
        name = node.named_children[-1]
        target = _member(self.value(field(node, "value")), f".{text_of(name)}")
        self.note(name, READS, target)
        return target

    def _call(self, node: Node) -> Expression:
        function, listed = node.named_children[0], parts(field(node, "arguments"))
        if function.type == "generic_function":
            self.type(field(function, "type_arguments"))
            function = function.named_children[0]
        if text_of(function)[:-1] in rust.PLAIN_MACROS and text_of(function)[-1] == "_":
            for each in listed:  # `name = value` gives a named argument.
                self.value(field(each, "right") if each.type == "assignment_expression" else each)
            return UNKNOWN
        nodes = [each for each in listed if each.type != "attribute_item"]
        flags = SPREADS if len(nodes) < len(listed) else 0
        counted = () if flags else (UNKNOWN,) * len(nodes)
        if function.type == "field_expression":
            receiver, name = self.value(field(function, "value")), function.named_children[-1]
            callee = _member(receiver, text_of(name))
            target = (MEMBER, callee[1] and (rust.RECEIVER, callee[1]), callee[2])
            self.note(name, CALLS, target, flags | rust.AS_METHOD, arguments=counted)
            is_handed = receiver and text_of(name) in rust.TAKES_CLOSURE
            for each in nodes:
                if is_handed and each.type == "closure_expression":
                    self._closure(each, (rust.HANDED, receiver))
                else:
                    self.value(each)
            return (CALL, callee)
        is_path = function.type in ("identifier", "scoped_identifier")
        callee = self.path(function) if is_path else self.value(function)
        given = [self.value(each) for each in nodes]
        if function.type == "identifier" and callee[:1] != (rust.PATH,):
            return UNKNOWN
        if is_path:
            self.note(function, CALLS, callee, flags, arguments=counted)
        if len(given) == 1 and callee[1:] in _WRAPPERS:
            return (rust.APPLIED, (rust.PATH, _WRAPPERS[callee[1:]]), given[0])
        return callee and (CALL, callee) if is_path else UNKNOWN

    def _literal(self, node: Node) -> Expression:
        written, body = node.named_children[0], parts(field(node, "body"))
        named, names = self.path(written, is_type=True), []
        for each in (it for it in body if it.type.endswith("initializer")):
            if each.type != "base_field_initializer":
                names.append(field_text(each, "field") or text_of(each.named_children[-1]))
                self.note(each, WRITES, (rust.KEY, named, names[-1]))
            self.value(parts(each)[-1])
        has_base = any(each.type == "base_field_initializer" for each in body)
        self.note(written, BUILDS, named, SPREADS_NAMED if has_base else 0, keywords=tuple(names))
        return named and (CALL, named)

    def _cast(self, node: Node) -> Expression:
        self.value(field(node, "value"))
        return self.type(field(node, "type"))

    def _last(self, node: Node) -> Expression:
        """What the last part gives, as in `(a)`, `&mut a` and `unsafe { a }`."""
        return self.value(parts(node)[-1])

    def _unary(self, node: Node) -> Expression:
        operand = self._last(node)
        return operand and (rust.POINTED, operand) if node.children[0].type == "*" else UNKNOWN

    def _try(self, node: Node) -> Expression:
        return (inner := self._last(node)) and (rust.INSIDE, inner, 0)

    def _await(self, node: Node) -> Expression:
        return (inner := self._last(node)) and (AWAIT, inner)

    def _index(self, node: Node) -> Expression:
        collection, key = self.value(parts(node)[0]), self.value(parts(node)[-1])
        return collection and (rust.INDEXED, collection, key)

    def _range(self, node: Node) -> Expression:
        for each in parts(node):
            self.value(each)
        return _RANGE

    def _tuple(self, node: Node) -> Expression:
        given = [self.value(each) for each in parts(node)]
        return rust.library(rust.TUPLE, *given) if any(given) else UNKNOWN


def _member(receiver: Expression, name: str) -> Expression:
    return bounded((MEMBER, receiver, name)) or (MEMBER, UNKNOWN, name)


def _alternatives(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    for each in pending:
        if each.type == "or_pattern":
            pending += (it for it in each.children if it.type != "|" and not it.is_extra)
        else:
            yield each


def _may_declare(node: Node) -> bool:
    name = text_of(node).partition("!")[0].rpartition("::")[2]
    return name not in rust.PLAIN_MACROS and name not in rust.CLOSED_MACROS


_VISITS: dict[str, Callable[[Walker, Node], Expression | None]] = {
    "await_expression": Walker._await,
    "block": Walker._block,
    "call_expression": Walker._call,
    "closure_expression": Walker._closure,
    "expression_statement": Walker._statement,
    "field_expression": Walker._field,
    "for_expression": Walker._for,
    "generic_function": Walker._name,
    "identifier": Walker._name,
    "if_expression": Walker._conditional,
    "index_expression": Walker._index,
    "let_condition": Walker._let,
    "let_declaration": Walker._let,
    "macro_invocation": Walker._macro,
    "match_expression": Walker._match,
    "parenthesized_expression": Walker._last,
    "range_expression": Walker._range,
    "reference_expression": Walker._last,
    "scoped_identifier": Walker._name,
    "self": Walker._name,
    "struct_expression": Walker._literal,
    "try_expression": Walker._try,
    "tuple_expression": Walker._tuple,
    "type_cast_expression": Walker._cast,
    "unary_expression": Walker._unary,
    "unsafe_block": Walker._last,
    "while_expression": Walker._conditional,
}
