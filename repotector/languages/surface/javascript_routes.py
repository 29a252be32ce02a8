"""Express, and routers of its shape: Koa's, Fastify, Hono, Elysia, Polka, restify."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from repotector.languages.javascript.fact_flags import DEFAULT
from repotector.languages.javascript.nodes import FUNCTIONS, name_of
from repotector.languages.nodes import above, descendants, enclosing, field, field_text, parts
from repotector.languages.surface.expressions import (
    HOLE,
    dotted,
    items,
    last_name,
    literal,
    template,
)
from repotector.languages.surface.javascript_routers import (
    CALLS,
    METHODS,
    Scopes,
    assigned_name,
    holder_of,
    is_factory,
)
from repotector.languages.surface.routing import ANY, Mount, Routing, rooted

if TYPE_CHECKING:
    from tree_sitter import Node

SIGN = (
    rb"\.(?:get|post|put|patch|delete|all|head|options|use|route)(?:<[^;]{0,200}?>)?"
    rb"""\(\s*\[?\s*['"`](?:[/*]|\$\{)|Router\(|express|[fF]astify|Hono\b|Elysia\b|\bprefix:"""
)
_MOST_LOOPS = 20
_ROUTER_NAME = r"(?i).*(app|router|routes?|server|fastify)"
_CLIENT_NAME = r"(?i)\$|.*(jquery|axios|https?|request|client|agent|cache|mock|fetch\w*)"


def read(root: Node, routing: Routing) -> None:
    _Reader(root, routing).read()


class _Reader:
    def __init__(self, root: Node, routing: Routing) -> None:
        self._root = root
        self._routing = routing
        self._scopes = Scopes(root)
        self._name = self._scopes.name
        self._loops_left = _MOST_LOOPS

    def read(self) -> None:
        # By where they end, so that a chain is read from its first call to its last.
        calls = sorted(descendants(self._root, CALLS), key=lambda call: call.end_byte)
        for call in filter(is_factory, calls):
            prefix = _option(parts(field(call, "arguments")), "prefix")
            self._routing.routers[self._name(call)] = _path(prefix)
        for call in calls:
            self._read_call(call)
        self._read_aliases()

    def _read_call(self, call: Node) -> None:
        callee, arguments = field(call, "function"), parts(field(call, "arguments"))
        receiver, verb = field(callee, "object"), field_text(callee, "property")
        routing = self._routing
        if not arguments:
            return
        if verb in METHODS and receiver:
            self._read_endpoint(call, receiver, METHODS[verb], arguments)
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
        variable = last_name(self._scopes.chain_start(receiver))
        has_body = given[-1].type in FUNCTIONS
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
        if verb == "route" and (url := _option(given[:1], "url")):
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
        """Read routers that are mounted in a loop over a table, and say whether there were any.

        An example is `[{path: "/a", route: a}].forEach((each) => router.use(each.path,
        each.route))`.
        """
        is_looped = any(above(prefix, (*FUNCTIONS, "for_in_statement")))
        if not (is_looped and dotted(prefix) and dotted(child) and self._loops_left):
            return False
        self._loops_left -= 1
        rows = [
            Mount(parent, _path(path), self._name(router))
            for row in self._objects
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
                function = enclosing(node, FUNCTIONS)
                returned = "".join(map(self._name, parts(node)))
                if function and returned in self._routing.routers:
                    aliases[holder_of(function)] = returned
            elif field(node, "declaration") and b"default" in (each.text for each in node.children):
                aliases[DEFAULT] = field_text(field(node, "declaration"), "name") or DEFAULT
            elif value and (name := assigned_name(node)) and self._name(value) not in ("", name):
                aliases[name] = self._name(value)


def _chained_path(receiver: Node | None) -> Node | None:
    """The path in `router.route("/a").get(b).post(c)`."""
    for _ in METHODS:
        callee, arguments = field(receiver, "function"), parts(field(receiver, "arguments"))
        if last_name(callee) == "route" and len(arguments) == 1:
            return arguments[0]
        receiver = field(callee, "object")
    return None


def _may_be_path(node: Node) -> bool:
    """Whether the argument before a router may be its path.

    A bare name is taken for middleware, unless it is named like a path.
    """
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
    """The handler's name without its wrappers: `users.list` for `catchErrors(users.list)`."""
    while callee := field(node, "function"):
        given = parts(field(node, "arguments"))
        is_wrapper = last_name(callee) != "bind" and given
        node = given[-1] if is_wrapper else field(callee, "object") or callee
    return dotted(node)
