"""The local names that are in force at a place in a file, and the statements that bind them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import VARIABLES, name_of
from repotector.languages.javascript.symbols.vocabulary import ITEM, derived, small
from repotector.languages.model.expressions import MEMBER, NAME, UNKNOWN, Expression
from repotector.languages.nodes import field, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Lazy = Callable[[], Expression]

FUNCTION_STATEMENTS = ("function_declaration", "generator_function_declaration")
FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
CLASSES = ("class_declaration", "abstract_class_declaration", "class")
NAMESPACES = ("internal_module", "module")
TYPE_STATEMENTS = ("interface_declaration", "type_alias_declaration")
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_KEYS = ("property_identifier", "private_property_identifier", "string", "number")
HOLDS_STATEMENTS = frozenset(
    """statement_block if_statement else_clause for_statement for_in_statement while_statement
    do_statement try_statement catch_clause finally_clause switch_statement switch_body switch_case
    switch_default labeled_statement with_statement program""".split()
)


class Block:
    """One scope. What a name holds is worked out when it is first asked for."""

    def __init__(self, parent: Block | None = None) -> None:
        self.parent = parent
        self.values: dict[str, Expression | Lazy] = {}
        self.types: dict[str, Expression | Lazy] = {}
        self.literals: dict[str, Node] = {}
        """The objects that give variables of this scope their types."""
        self.this: Expression = parent.this if parent else UNKNOWN
        self.base: Expression = parent.base if parent else UNKNOWN
        """What `super` stands for."""
        self.returns: Expression = parent.returns if parent else UNKNOWN
        """What a `return` has to give."""

    def local(self, name: str, *, is_type: bool = False) -> Expression | None:
        """None if no enclosing scope binds the name."""
        block: Block | None = self
        while block:
            names = block.types if is_type else block.values
            if (held := names.get(name)) is not None:
                if callable(held):
                    names[name] = UNKNOWN  # It may be defined by way of itself.
                    held = names[name] = small(held())
                return held
            block = block.parent
        return None

    def note_literal(self, declarator: Node) -> None:
        value = field(declarator, "value")
        if value and value.type == "object" and not field(declarator, "type"):
            self.literals[text_of(field(declarator, "name"))] = value

    def literal(self, name: str) -> tuple[Node, Block] | None:
        """The object that gives this variable its type, with the scope that it stands in."""
        if name in self.literals:
            return self.literals[name], self
        return self.parent.literal(name) if self.parent and name not in self.values else None

    def value(self, name: str) -> Expression:
        held = self.local(name)
        return (NAME, name) if held is None else held


def static_scope(instance: Block) -> Block:
    """The scope of a static member, where `this` is the class."""
    block = Block(instance)
    block.this, block.base = (it[1] if it else UNKNOWN for it in (instance.this, instance.base))
    return block


def key_of(node: Node | None) -> str:
    """The name of a member. Empty if it is computed, or has a dot, which would read as a path."""
    is_plain = node is not None and (node.type in _KEYS or node.type.startswith("shorthand"))
    name = name_of(node) if is_plain else ""
    return "" if "." in name or "\\" in name else name


def member_key(member: Node) -> Node | None:
    """The node that names a member of a class, an interface, an enum, a literal or a pattern."""
    if member.type in _KEYS or member.type.startswith("shorthand"):
        return member
    for name in ("name", "key", "property", "left"):
        if key := member.child_by_field_name(name):
            return key
    return None


def keywords_of(node: Node) -> set[str]:
    """The unnamed tokens of a declaration, such as `static`, `async`, `get` and `?`."""
    return {each.type for each in node.children if not each.is_named}


def bound_by(pattern: Node | None, whole: Lazy) -> Iterator[tuple[Node, Lazy]]:
    """Each name in a pattern, with the part of the whole that it gets."""
    if pattern is None:
        return
    if pattern.type in _NAMES:
        yield pattern, whole
    elif pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        yield from bound_by(field(pattern, "left"), whole)
    elif pattern.type == "rest_pattern":
        yield from bound_by(pattern.named_children[-1], unknown)
    elif pattern.type == "object_pattern":
        for part in parts(pattern):
            inner = field(part, "value") if part.type == "pair_pattern" else part
            yield from bound_by(inner, part_of(MEMBER, whole, key_of(member_key(part))))
    elif pattern.type == "array_pattern":
        for position, part in positions(pattern):
            yield from bound_by(part, part_of(ITEM, whole, position))


def positions(array: Node) -> Iterator[tuple[int, Node]]:
    """The items of an array pattern, which may have holes."""
    position = 0
    for child in array.children:
        position += child.type == ","
        if child.is_named and child.type != "comment":
            yield position, child


def part_of(kind: str, whole: Lazy, key: str | int) -> Lazy:
    return unknown if key == "" else lambda: derived(kind, whole(), key)


def unknown() -> Expression:
    return UNKNOWN


def bare(statement: Node) -> Node:
    """The declaration within `export`, `declare` or the statement that holds a namespace."""
    kind = statement.type
    if kind == "export_statement":
        inner = statement.child_by_field_name("declaration")
    elif kind in ("ambient_declaration", "expression_statement"):
        inner = statement.named_child(0) if statement.named_child_count else None
        if inner and kind == "expression_statement" and inner.type not in NAMESPACES:
            inner = None
    else:
        inner = None
    return bare(inner) if inner else statement


def declarators(statement: Node) -> list[Node]:
    is_variable = statement.type in VARIABLES or statement.type == "using_declaration"
    return (
        [it for it in parts(statement) if it.type == "variable_declarator"] if is_variable else []
    )


def disposable(statement: Node) -> Node | None:
    """TypeScript's grammar reads `using a = b` as this assignment."""
    inner = statement.named_child(0) if statement.type == "expression_statement" else None
    inner = inner.named_children[-1] if inner and inner.type == "await_expression" else inner
    is_assignment = inner and inner.type == "assignment_expression"
    return inner if inner and is_assignment and inner.children[0].type == "using" else None


def statements_of(node: Node) -> list[Node]:
    """Those that share its scope."""
    is_switch, children = node.type == "switch_body", node.named_children
    return [each for case in children for each in case.named_children] if is_switch else children


def statements_in(body: Node, kind: str) -> Iterator[Node]:
    """The statements of this kind in a function's body, but not in the functions within it."""
    for child in body.named_children:
        if child.type == kind:
            yield child
        if child.type in HOLDS_STATEMENTS:
            yield from statements_in(child, kind)


def imported_by(statement: Node) -> Iterator[tuple[Node, str]]:
    """Each name that an `import` binds, with the name that it takes. Empty for the whole module."""
    for clause in statement.named_children:
        if clause.type == "import_require_clause":
            yield clause.named_children[0], ""
        for part in clause.named_children if clause.type == "import_clause" else ():
            if part.type == "identifier":
                yield part, "default"
            elif part.type == "namespace_import":
                yield part.named_children[-1], ""
            for each in part.named_children if part.type == "named_imports" else ():
                if name := field(each, "name"):
                    yield field(each, "alias") or name, name_of(name)
