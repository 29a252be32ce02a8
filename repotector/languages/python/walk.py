"""Walks a Python file once, binding its names and noting its declarations and uses."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from repotector.languages.model.declarations import CONDITIONAL, Declaration
from repotector.languages.model.expressions import (
    ELEMENT,
    IMPORT,
    NAME,
    Expression,
    dotted,
)
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import (
    BUILDS,
    CALLS,
    IMPORTS,
    READS,
    WRITES,
)
from repotector.languages.nodes import end_line_of, field, line_of, parts
from repotector.languages.python import declaring
from repotector.languages.python.blocks import (
    CLASS_BLOCK,
    FUNCTION_BLOCK,
    MODULE_BLOCK,
    Block,
    Lazy,
    unknown,
    unpacked,
    wrapped,
)
from repotector.languages.python.declaring import Assignment
from repotector.languages.python.sites import Site, guard_of
from repotector.languages.python.vocabulary import LISTS, PACKAGE

if TYPE_CHECKING:
    from tree_sitter import Node

_LEAVES = frozenset("comment integer float true false none string_start string_content".split())
_COMPREHENSIONS = (
    "list_comprehension set_comprehension dictionary_comprehension generator_expression"
)
_BRANCHES = ("if_statement", "while_statement", "match_statement")


class Walk:
    def __init__(self, root: Node, source: bytes, focus: Focus) -> None:
        self.sites: list[Site] = []
        self.type_parameters: set[str] = set()
        self._source = source
        self._focus = focus
        self._module = Block(MODULE_BLOCK, source, None)
        self._declarations: list[Callable[[], Declaration]] = []
        self._variables: dict[str, list[Assignment]] = {}
        self._class_headers: dict[str, str] = {}
        self._is_recording = False
        self._guard = 0
        self._flags = 0
        self._visitors: dict[str, Callable[[Node, Block], None]] = {
            "identifier": partial(self._use, READS),
            "attribute": partial(self._use, READS),
            "call": self._call,
            **dict.fromkeys(("subscript", "dictionary", "type"), self._keyed),
            "keyword_argument": lambda node, block: self._visit(field(node, "value"), block),
            "assignment": self._assignment,
            "augmented_assignment": self._augmented_assignment,
            "named_expression": self._named_expression,
            "type_alias_statement": self._type_alias,
            "member_type": lambda node, block: self._visit(node.named_children[0], block),
            "decorated_definition": self._definition,
            "function_definition": self._definition,
            "class_definition": self._definition,
            "lambda": self._lambda,
            "return_statement": self._return,
            "for_statement": self._loop,
            "for_in_clause": self._loop,
            "with_statement": self._with,
            "try_statement": self._try,
            "as_pattern": self._as_pattern,
            "case_pattern": self._pattern,
            "import_statement": self._import,
            "import_from_statement": self._import,
            "future_import_statement": self._import,
            "global_statement": self._outer_names,
            "nonlocal_statement": self._outer_names,
            **dict.fromkeys(_BRANCHES, self._branches),
            **dict.fromkeys(_COMPREHENSIONS.split(), self._comprehension),
        }
        self._statements(root, self._module)

    def declarations(self) -> list[Declaration]:
        variables = (
            declaring.declare_variable(name, each, self._class_headers.get(each[0].block.name, ""))
            for name, each in self._variables.items()
        )
        declared = (declare() for declare in self._declarations)
        return sorted((*declared, *variables), key=lambda each: each.line)

    def _statements(self, body: Node, block: Block) -> None:
        """Walks a module or a class body, recording uses only in the statements in focus."""
        is_all_wanted = self._is_recording
        for node in body.named_children:
            is_definition = node.type.endswith("_definition")
            self._is_recording = is_all_wanted or (not is_definition and self._covers(node))
            self._visit(node, block)
        self._is_recording = is_all_wanted

    def _covers(self, node: Node) -> bool:
        return self._focus.covers(line_of(node), end_line_of(node))

    def _visit(self, node: Node | None, block: Block) -> None:
        if node is not None and (kind := node.type) not in _LEAVES:
            self._visitors.get(kind, self._children)(node, block)

    def _children(self, node: Node, block: Block) -> None:
        for child in node.named_children:
            self._visit(child, block)

    def _value(self, node: Node | None, block: Block) -> None:
        """Visits an expression, which out of focus has nothing to declare."""
        if self._is_recording:
            self._visit(node, block)

    def _note(self, role: str, node: Node, block: Block, detail: Expression | Node | None) -> None:
        if self._is_recording:
            self.sites.append(Site(role, node, block, self._guard, detail))

    def _use(self, role: str, node: Node, block: Block) -> None:
        self._note(role, node, block, None)
        if node.type == "attribute":
            self._value(field(node, "object"), block)

    def _keyed(self, node: Node, block: Block) -> None:
        self._note(READS, node, block, None)
        self._children(node, block)

    def _call(self, node: Node, block: Block) -> None:
        if not self._is_recording:
            return
        callee, arguments = field(node, "function"), field(node, "arguments")
        if callee is None or callee.type not in ("identifier", "attribute"):
            self._children(node, block)
            return
        self._note(CALLS, node, block, None)
        self._visit(field(callee, "object"), block)
        name = block.text(callee)
        if name in ("isinstance", "issubclass", "type") and (tested := parts(arguments)):
            block.narrowed.add(block.text(tested[0]))
        guard = self._guard
        self._guard |= guard_of(block.text(node)) if "aises" in name else 0
        self._visit(arguments, block)
        self._guard = guard

    def _bind(
        self, target: Node | None, block: Block, value: Lazy, statement: Node | None = None
    ) -> None:
        """Gives `value` to a name or an attribute, or unpacks it."""
        if target is None:
            return
        annotation = field(statement, "type")
        assignment = Assignment(statement or target, block, value, annotation, bool(self._flags))
        if target.type == "identifier":
            self._bind_name(block.text(target), block, assignment)
        elif target.type == "attribute":
            self._use(WRITES, target, block)
            receiver = block.text(field(target, "object"))
            if receiver in ("self", "cls") and block.class_name:
                name = f"{block.class_name}.{block.text(field(target, 'attribute'))}"
                self._variables.setdefault(name, []).append(assignment)
        elif target.type == "subscript":
            for part in target.named_children:
                self._value(part, block)
        else:
            for part, held in unpacked(target, value):
                self._bind(part, block, held)

    def _bind_name(self, name: str, block: Block, assignment: Assignment) -> None:
        holder = block.outer_names.get(name, block)
        if holder.declares:
            self._variables.setdefault(_qualified(holder, name), []).append(assignment)
        if holder.kind == FUNCTION_BLOCK:
            holder.bind(name, assignment.value)
            if assignment.annotation:
                holder.annotations[name] = partial(block.annotation, assignment.annotation)
        elif assignment.annotation is None or field(assignment.node, "right"):
            holder.bind(name)

    def _assignment(self, node: Node, block: Block) -> None:
        value, annotation = field(node, "right"), field(node, "type")
        target = field(node, "left")
        self._bind(target, block, partial(block.assigned, target, value), node)
        if block.kind == CLASS_BLOCK and block.name:
            self._note(LISTS, node, block, None)
        self._value(annotation, block)
        if value is not None and value.type == "assignment":
            self._visit(value, block)
        else:
            self._value(value, block)
        if annotation is not None and value is not None and value.type == "dictionary":
            self._note(BUILDS, value, block, annotation)

    def _augmented_assignment(self, node: Node, block: Block) -> None:
        for part in node.named_children:
            self._value(part, block)

    def _named_expression(self, node: Node, block: Block) -> None:
        holder, value = block, field(node, "value")
        while holder.is_comprehension and holder.parent:
            holder = holder.parent
        if holder.kind == FUNCTION_BLOCK:
            self._bind(field(node, "name"), holder, partial(block.expression, value))
        self._visit(value, block)

    def _type_alias(self, node: Node, block: Block) -> None:
        """The grammar takes `type(x).y = z` for an alias too."""
        if name := re.match(r"type\s+(\w+)", block.text(node)):
            self._bind_name(name[1], block, Assignment(node, block, unknown))

    def _return(self, node: Node, block: Block) -> None:
        for value in node.named_children:
            self._value(value, block)
            if value.type == "dictionary" and block.returns is not None:
                self._note(BUILDS, value, block, block.returns)

    def _branches(self, node: Node, block: Block) -> None:
        if node.type == "match_statement":
            block.narrowed.add(block.text(field(node, "subject")))
        flags, self._flags = self._flags, CONDITIONAL
        self._children(node, block)
        self._flags = flags

    def _loop(self, node: Node, block: Block) -> None:
        target, source = field(node, "left"), field(node, "right")
        # The first `in` of a comprehension is worked out in the block around it.
        outer = block.parent if block.is_comprehension and not block.values else None
        self._bind(target, block, lambda: wrapped(ELEMENT, (outer or block).expression(source)))
        self._value(source, outer or block)
        flags, self._flags = self._flags, CONDITIONAL
        self._visit(field(node, "body"), block)
        self._visit(field(node, "alternative"), block)
        self._flags = flags

    def _comprehension(self, node: Node, block: Block) -> None:
        inner = Block(FUNCTION_BLOCK, self._source, block)
        inner.is_comprehension, inner.narrowed = True, block.narrowed
        self._children(node, inner)

    def _with(self, node: Node, block: Block) -> None:
        clause, guard = node.named_children[0], self._guard
        is_async = self._source.startswith(b"async", node.start_byte)
        for item in parts(clause):
            value = field(item, "value")
            if value is not None and value.type == "as_pattern":
                manager = value.named_children[0]
                self._bind(field(value, "alias"), block, partial(block.entered, manager, is_async))
                value = manager
            self._visit(value, block)
        self._guard |= guard_of(block.text(clause))
        self._visit(field(node, "body"), block)
        self._guard = guard

    def _try(self, node: Node, block: Block) -> None:
        body, *handlers = parts(node)
        caught = (each for it in handlers for each in it.children_by_field_name("value"))
        guard, flags, self._flags = self._guard, self._flags, CONDITIONAL
        self._guard |= guard_of(" ".join(map(block.text, caught)))
        self._visit(body, block)
        self._guard = guard
        for handler in handlers:
            self._visit(handler, block)
        self._flags = flags

    def _as_pattern(self, node: Node, block: Block) -> None:
        """The `Error as name` of an `except`."""
        error = node.named_children[0]
        self._value(error, block)
        self._bind(field(node, "alias"), block, partial(block.annotation, error))

    def _pattern(self, node: Node, block: Block) -> None:
        """In a `case`, a plain name captures, unless it is a class or a keyword."""
        for at, part in enumerate(node.named_children):
            is_name = part.type == "identifier" or part.type == "dotted_name"
            if not is_name:
                self._pattern(part, block)
            elif part.named_child_count > 1 or node.type == "class_pattern":
                self._note(READS, part, block, None)
            elif at or node.type != "keyword_pattern":
                self._bind_name(block.text(part), block, Assignment(part, block, unknown))

    def _outer_names(self, node: Node, block: Block) -> None:
        for name in map(block.text, parts(node)):
            if node.type == "global_statement":
                block.outer_names[name] = self._module
            elif block.parent:
                block.outer_names[name] = block.parent.holder_of(name) or block.parent

    def _import(self, node: Node, block: Block) -> None:
        module = "".join(block.text(field(node, "module_name")).split()) or "__future__"
        for item in node.children_by_field_name("name"):
            name, alias = block.text(field(item, "name") or item), block.text(field(item, "alias"))
            local = alias or name.partition(".")[0]
            origin: Expression = (IMPORT, module, name)
            if node.type == "import_statement":
                origin = (IMPORT, name, "") if alias or name == local else (PACKAGE, name, local)
            self._note(IMPORTS, item, block, origin)
            holder = block.outer_names.get(local, block)
            holder.bind(local, partial(tuple, origin))
            if holder.declares:
                full_name = _qualified(holder, local)
                declare = partial(declaring.declare_import, item, full_name, self._flags, origin)
                self._declarations.append(declare)

    def _definition(self, whole: Node, block: Block) -> None:
        node = field(whole, "definition") or whole
        body, name = field(node, "body"), block.text(field(node, "name"))
        if body is None:
            return
        is_class = node.type == "class_definition"
        holder = block.outer_names.get(name, block)
        full_name = _qualified(holder, name) if holder.declares else ""
        is_nested_class = is_class and holder.kind == CLASS_BLOCK and full_name
        first, *rest = full_name.split(".")
        holder.bind(name, partial(dotted, (NAME, first), rest) if is_nested_class else unknown)
        if full_name:
            declare = declaring.declare_class if is_class else declaring.declare_function
            self._declarations.append(partial(declare, whole, node, full_name, block, self._flags))
        was_recording, flags, self._flags = self._is_recording, self._flags, 0
        last = (field(node, "superclasses") or field(node, "name")) if is_class else node
        self._is_recording |= self._focus.covers(line_of(whole), end_line_of(last or node))
        if (
            self._is_recording
            or is_class
            or declaring.DECLARES.search(self._source, *body.byte_range)
        ):
            self._header(whole, node, block)
            if is_class:
                self._class_body(whole, body, Block(CLASS_BLOCK, self._source, block, full_name))
            else:
                inner = Block(FUNCTION_BLOCK, self._source, block, full_name)
                guard = self._guard
                self._guard |= guard_of(" ".join(declaring.decorator_names(whole, block)))
                self._function_body(whole, node, block, inner)
                self._guard = guard
        self._is_recording, self._flags = was_recording, flags

    def _header(self, whole: Node, node: Node, block: Block) -> None:
        """Visits the decorators, bases and return type."""
        for decorator in whole.named_children[:-1] if whole != node else ():
            self._value(decorator, block)
        self.type_parameters.update(declaring.type_parameter_names(node, block))
        self._value(field(node, "superclasses"), block)
        self._value(field(node, "return_type"), block)

    def _class_body(self, whole: Node, body: Node, inner: Block) -> None:
        inner.start = body.start_byte
        header = self._source[whole.start_byte : body.start_byte]
        self._class_headers[inner.name] = header.decode("utf-8", "replace")
        self._statements(body, inner)

    def _function_body(self, whole: Node, node: Node, outer: Block, inner: Block) -> None:
        inner.returns = field(node, "return_type")
        declaring.bind_implied(whole, self._parameters(node, outer, inner), outer, inner)
        self._visit(field(node, "body"), inner)

    def _lambda(self, node: Node, block: Block) -> None:
        inner = Block(FUNCTION_BLOCK, self._source, block)
        inner.narrowed = block.narrowed
        self._parameters(node, block, inner)
        self._visit(field(node, "body"), inner)

    def _parameters(self, node: Node, outer: Block, inner: Block) -> list[declaring.Slot]:
        slots = declaring.slots_of(field(node, "parameters"), outer)
        for slot in slots:
            self._value(slot.annotation, outer)
            self._value(slot.default, outer)
            is_typed = slot.annotation is not None and "rest" not in slot.kind
            inner.bind(
                slot.name, partial(outer.annotation, slot.annotation) if is_typed else unknown
            )
        return slots


def _qualified(block: Block, name: str) -> str:
    return f"{block.name}.{name}" if block.name else name
