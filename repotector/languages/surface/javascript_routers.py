"""Which router a JavaScript expression means."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages.javascript.fact_flags import DEFAULT
from repotector.languages.javascript.nodes import FUNCTIONS, is_load_call, unwrapped
from repotector.languages.nodes import (
    above,
    descendants,
    enclosing,
    field,
    field_text,
    first_part,
    line_of,
    parent_of,
    parts,
    text_of,
)
from repotector.languages.surface.expressions import HOLE, dotted, last_name, literal
from repotector.languages.surface.routing import ANY, MODULE, VERBS

if TYPE_CHECKING:
    from tree_sitter import Node

_FACTORY = r"(express|Router|\w*Hono|Elysia|Koa|KoaRouter|PromiseRouter|[fF]astify|polka)"
METHODS = {verb.lower(): verb for verb in VERBS} | {"all": ANY, "del": "DELETE"}
_CHAINED = (*METHODS, "use", "route", "routes", "basePath", "register", "onError")
CALLS = ("call_expression", "new_expression")


class Scopes:
    def __init__(self, root: Node) -> None:
        self._starts: dict[int, Node | None] = {}
        self._names: dict[int, str] = {}
        self._locals = {
            (function.id, field_text(declarator, "name"))
            for declarator in descendants(root, ("variable_declarator",))
            if (function := enclosing(declarator, FUNCTIONS))
        }

    def name(self, node: Node | None) -> str:
        """The router that an expression means. A call stands for what its function returns."""
        start = self.chain_start(node)
        if start is None:
            return ""
        if start.id not in self._names:
            self._names[start.id] = self._name_of_start(start)
        return self._names[start.id]

    def _name_of_start(self, start: Node) -> str:
        if start.type in FUNCTIONS or is_factory(start):
            return self._scoped(start, holder_of(start))
        if is_load_call(start):
            return MODULE + _loaded(start)
        if (holder := field(start, "object")) and is_load_call(unwrapped(holder)):
            return f"{MODULE}{_loaded(unwrapped(holder))}{HOLE}{last_name(start)}"
        return self._scoped(start, dotted(start))

    def chain_start(self, node: Node | None) -> Node | None:
        """What a chain of calls starts with: `app` for `app.use(a).get(b)`, `makeRouter` for
        `makeRouter(db)`."""
        passed = []
        while node is not None:
            node = self._starts.get(node.id) or unwrapped(node)
            callee = field(node, "function")
            if callee is None or is_factory(node) or is_load_call(node):
                break
            passed.append(node.id)
            node = (field(callee, "object") if last_name(callee) in _CHAINED else None) or callee
        self._starts.update(dict.fromkeys(passed, node))
        return node

    def _scoped(self, node: Node, name: str) -> str:
        for function in above(node, FUNCTIONS):
            if (function.id, name) in self._locals:
                return f"{holder_of(function)}:{name}"
            first = field(function, "parameter") or first_part(field(function, "parameters"))
            if text_of(field(first, "pattern") or first) == name:
                # A plug-in is mounted by its own name, and is given the router to fill.
                return holder_of(function)
        return name


def _loaded(call: Node) -> str:
    return "".join(map(literal, parts(field(call, "arguments"))))


def is_factory(call: Node) -> bool:
    callee = field(call, "function") or field(call, "constructor")
    if callee and is_load_call(callee):
        return _loaded(callee) in ("express", "fastify", "koa-router", "@koa/router")
    return call.type in CALLS and re.fullmatch(_FACTORY, last_name(callee)) is not None


def holder_of(node: Node) -> str:
    """What a function or a new router is called: its own name, its variable or its export."""
    if node.type in FUNCTIONS and (name := field(node, "name")):
        return text_of(name)
    value = node
    while parent := parent_of(value):
        if name_given := assigned_name(parent):
            return name_given
        is_plugin = last_name(field(parent_of(parent), "function")) in ("fp", "fastifyPlugin")
        if parent.type in ("statement_block", "program", "arguments") and not is_plugin:
            break
        value = parent
    return f"#{line_of(node)}-{node.start_point[1]}"


def assigned_name(node: Node) -> str:
    if node.type == "export_statement":
        return DEFAULT
    is_declaration = node.type in ("variable_declarator", "public_field_definition")
    if not is_declaration and node.type != "assignment_expression":
        return ""
    name = text_of(field(node, "name") or field(node, "left"))
    if node.type == "public_field_definition":
        return f"this.{name}"
    return DEFAULT if name == "module.exports" else re.sub(r"^(module\.)?exports\.", "", name)
