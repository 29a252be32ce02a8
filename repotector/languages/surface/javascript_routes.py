"""Express, and routers of its shape: Koa's, Fastify, Hono, Elysia, Polka, restify."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import FUNCTIONS, name_of, unwrapped
from repotector.languages.parsing import line_of, text_of
from repotector.languages.surface.nodes import (
    HOLE,
    above,
    descendants,
    dotted,
    field,
    items,
    last_name,
    literal,
    parts,
    template,
)
from repotector.languages.surface.routing import ANY, MODULE, VERBS, Mount, Routing, rooted

if TYPE_CHECKING:
    from tree_sitter import Node

SIGN = (
    rb"\.(?:get|post|put|patch|delete|all|head|options|use|route)(?:<[^;]{0,200}?>)?"
    rb"""\(\s*\[?\s*['"`](?:[/*]|\$\{)|Router\(|express|[fF]astify|Hono\b|Elysia\b|\bprefix:"""
)
_FACTORY = r"(express|Router|\w*Hono|Elysia|Koa|KoaRouter|PromiseRouter|[fF]astify|polka)"
_ROUTER_NAME = r"(?i).*(app|router|routes?|server|fastify)"
_CLIENT_NAME = r"(?i)\$|.*(jquery|axios|https?|request|client|agent|cache|mock|fetch\w*)"
_METHODS = {verb.lower(): verb for verb in VERBS} | {"all": ANY, "del": "DELETE"}
_CALLS = ("call_expression", "new_expression")
_DEFAULT = "default"


def read(root: Node, routing: Routing) -> None:
    _Reader(root, routing).read()


class _Reader:
    def __init__(self, root: Node, routing: Routing) -> None:
        self._root = root
        self._routing = routing
        self._locals = {
            (function.id, text_of(field(declarator, "name")))
            for declarator in descendants(root, ("variable_declarator",))
            if (function := next(above(declarator, FUNCTIONS), None))
        }

    def read(self) -> None:
        # By where they end, so that a chain is read from its first call to its last.
        calls = sorted(descendants(self._root, _CALLS), key=lambda call: call.end_byte)
        for call in filter(_is_factory, calls):
            prefix = _option(parts(field(call, "arguments")), "prefix")
            self._routing.routers[self._name(call)] = _path(prefix)
        for call in calls:
            self._read_call(call)
        self._read_aliases()

    def _read_call(self, call: Node) -> None:
        callee, arguments = field(call, "function"), parts(field(call, "arguments"))
        receiver, verb = field(callee, "object"), text_of(field(callee, "property"))
        routing = self._routing
        if not arguments or (receiver is not None and verb in ("listen", "createServer")):
            return
        if verb in _METHODS and receiver:
            self._read_endpoint(call, receiver, _METHODS[verb], arguments)
        elif verb in ("use", "route", "mount", "register") and receiver:
            self._read_mount(call, self._name(receiver), verb, arguments)
        elif verb in ("basePath", "prefix") and self._name(receiver) in routing.routers:
            routing.routers[self._name(receiver)] = _path(arguments[0])
        elif arguments[0].type == "identifier" and self._name(arguments[0]) in routing.routers:
            # `addUserRoutes(router)`
            routing.mounts.append(Mount(self._name(arguments[0]), "", self._name(callee)))

    def _read_endpoint(self, call: Node, receiver: Node, method: str, given: list[Node]) -> None:
        router, chained = self._name(receiver), _chained_path(receiver)
        if chained is None and len(given) < 2:
            return
        variable, has_body = re.split("[:.]", router)[-1], given[-1].type in FUNCTIONS
        variable = last_name(_chain_start(receiver)) or variable
        if re.fullmatch(_CLIENT_NAME, variable) and router not in self._routing.routers:
            return
        handler = "" if has_body else _handler(given[-1])
        for node in items(chained or given[0]):
            is_path = template(node).startswith(("/", "*"))
            is_likely = has_body or (handler and re.fullmatch(_ROUTER_NAME, variable))
            if is_path or template(node).startswith(HOLE) or router in self._routing.routers:
                self._add(router, method, node, call, handler, bool(is_path and is_likely))

    def _add(
        self, router: str, method: str, path: Node, call: Node, handler: str, is_certain: bool
    ) -> None:
        place = field(call, "arguments") or call
        self._routing.add(router, method, _path(path), place, handler, is_certain)

    def _read_mount(self, call: Node, parent: str, verb: str, given: list[Node]) -> None:
        if url := _option(given[:1], "url") if verb == "route" else None:
            handler = _handler(_option(given, "handler"))
            for method in items(_option(given, "method")):
                self._add(parent, literal(method).upper() or ANY, url, call, handler, True)
            return
        if verb == "use" and len(given) > 1 and self._read_table(parent, given[0], given[-1]):
            return
        prefixes = [""]
        if verb == "register":
            prefixes, given = [_path(_option(given[1:], "prefix"))], given[:1]
        elif len(given) > 1 and _may_be_path(given[0]):
            prefixes, given = [_path(each) for each in items(given[0])], given[1:]
        children = [self._name(each) for argument in given for each in items(argument)]
        self._routing.mounts.extend(
            Mount(parent, prefix, child) for prefix in prefixes for child in children if child
        )

    def _read_table(self, parent: str, prefix: Node, child: Node) -> bool:
        """`[{path: "/a", route: a}].forEach((each) => router.use(each.path, each.route))`"""
        is_looped = any(above(prefix, (*FUNCTIONS, "for_in_statement")))
        rows = [
            Mount(parent, _path(path), self._name(router))
            for row in (self._objects if is_looped and dotted(prefix) and dotted(child) else ())
            if (path := _option([row], last_name(prefix)))
            and (router := _option([row], last_name(child)))
        ]
        self._routing.mounts.extend(rows)
        return bool(rows)

    @cached_property
    def _objects(self) -> list[Node]:
        return list(descendants(self._root, ("object",)))

    def _read_aliases(self) -> None:
        aliases = self._routing.aliases
        kinds = ("return_statement", "export_statement", "assignment_expression")
        for node in descendants(self._root, kinds):
            value = field(node, "value") or field(node, "right")
            if node.type == "return_statement":
                function = next(above(node, FUNCTIONS), None)
                returned = "".join(map(self._name, parts(node)))
                if function and returned in self._routing.routers:
                    aliases[_holder(function)] = returned
            elif field(node, "declaration") and b"default" in (each.text for each in node.children):
                aliases[_DEFAULT] = text_of(field(field(node, "declaration"), "name")) or _DEFAULT
            elif value and (name := _target(node)) and self._name(value) not in ("", name):
                aliases[name] = self._name(value)

    def _name(self, node: Node | None) -> str:
        """The router that an expression means. A call stands for what its function returns."""
        start = _chain_start(node)
        if start is None:
            return ""
        if start.type in FUNCTIONS or _is_factory(start):
            return self._scoped(start, _holder(start))
        if text_of(field(start, "function")) in ("require", "import"):
            return MODULE + "".join(map(literal, parts(field(start, "arguments"))))
        if start.type == "member_expression" and not dotted(start):
            holder, member = self._name(field(start, "object")), last_name(start)
            return holder if member == _DEFAULT else f"{holder}{HOLE}{member}"
        return self._scoped(start, dotted(start))

    def _scoped(self, node: Node, name: str) -> str:
        for function in above(node, FUNCTIONS):
            if (function.id, name) in self._locals:
                return f"{_holder(function)}:{name}"
            first = field(function, "parameter") or next(
                iter(parts(field(function, "parameters"))), None
            )
            if text_of(field(first, "pattern") or first) == name:
                # A plug-in is mounted by its own name, and is given the router to fill.
                return _holder(function)
        return name


def _is_factory(call: Node) -> bool:
    callee = field(call, "function") or field(call, "constructor")
    if loaded := text_of(field(callee, "function")) == "require" and field(callee, "arguments"):
        return text_of(loaded)[2:-2] in ("express", "fastify", "koa-router", "@koa/router")
    return call.type in _CALLS and re.fullmatch(_FACTORY, last_name(callee)) is not None


def _chain_start(node: Node | None) -> Node | None:
    """Of `app.use(a).get(b)`, `app`. Of `makeRouter(db)`, `makeRouter`."""
    while node is not None:
        node = unwrapped(node)
        callee = field(node, "function")
        if callee is None or _is_factory(node) or text_of(callee) in ("require", "import"):
            break
        is_chained = last_name(callee) in (*_METHODS, "use", "route", "routes", "basePath")
        node = (field(callee, "object") if is_chained else None) or callee
    return node


def _chained_path(receiver: Node | None) -> Node | None:
    """The path in `router.route("/a").get(b).post(c)`."""
    while callee := field(receiver, "function"):
        arguments = parts(field(receiver, "arguments"))
        if last_name(callee) == "route" and len(arguments) == 1:
            return arguments[0]
        receiver = field(callee, "object")
    return None


def _holder(node: Node) -> str:
    """What a function or a new router is called: its own name, its variable or its export."""
    if node.type in FUNCTIONS and (name := field(node, "name")):
        return text_of(name)
    value = node
    while parent := value.parent:
        if name_given := _target(parent):
            return name_given
        is_plugin = last_name(field(parent.parent, "function")) in ("fp", "fastifyPlugin")
        if parent.type in ("statement_block", "program", "arguments") and not is_plugin:
            break
        value = parent
    return f"#{line_of(node)}-{node.start_point[1]}"


def _target(node: Node) -> str:
    if node.type == "export_statement":
        return _DEFAULT
    is_declaration = node.type in ("variable_declarator", "public_field_definition")
    if not is_declaration and node.type != "assignment_expression":
        return ""
    name = text_of(field(node, "name") or field(node, "left"))
    if node.type == "public_field_definition":
        return f"this.{name}"
    return _DEFAULT if name == "module.exports" else re.sub(r"^(module\.)?exports\.", "", name)


def _may_be_path(node: Node) -> bool:
    """A bare name before a router is middleware, unless it is called like a path."""
    if name := dotted(node):
        return re.search(r"(?i)prefix|path|base|root|url|version|^api$", name) is not None
    return all(template(each) != HOLE * 2 for each in items(node))


def _path(node: Node | None) -> str:
    path = rooted(template(node))
    return "" if path == "/" else path


def _option(arguments: list[Node], key: str) -> Node | None:
    pairs = (pair for each in arguments if each.type == "object" for pair in parts(each))
    return next(
        (field(pair, "value") for pair in pairs if name_of(field(pair, "key")) == key), None
    )


def _handler(node: Node | None) -> str:
    """Of `catchErrors(users.list)`, `users.list`."""
    while callee := field(node, "function"):
        given = parts(field(node, "arguments"))
        is_wrapper = last_name(callee) != "bind" and given
        node = given[-1] if is_wrapper else field(callee, "object") or callee
    return dotted(node)
