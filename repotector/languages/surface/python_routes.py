"""FastAPI, Flask and what is shaped like them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages.nodes import descendants, enclosing, field, parts, text_of
from repotector.languages.surface import django_routes
from repotector.languages.surface.expressions import dotted, items, literal, template
from repotector.languages.surface.python_calls import Call, Scopes, call_at, qualified
from repotector.languages.surface.routing import ANY, VERBS, WEBSOCKET, Mount, Routing, rooted

if TYPE_CHECKING:
    from tree_sitter import Node

# Each starts with a fixed text, which is found many times faster than the start of an alternation.
SIGN = (
    rb"@(?:[\w.]+\.(?:get|post|put|patch|delete|head|options|route|api_route|websocket)|action)\(",
    rb"\.(?:include_router|register_blueprint|add_(?:url_rule|api_route|resource|namespace))\(",
    rb"F(?:astAPI|lask)\(",
    rb"Router\(",
    rb"Blueprint\(",
    rb"urlpatterns",
    rb"jango\.(?:conf\.)?urls import",
    rb"k_rest(?<=flask_rest)",
)
_ROUTERS = ("FastAPI", "Flask", "Quart", "Router", "Blueprint")
_GENERAL = ("route", "api_route")
_ADDERS = {"add_url_rule": 2, "add_api_route": 1, "add_route": 1}
_PREFIXES = ("prefix", "url_prefix")


def read(root: Node, routing: Routing) -> None:
    scopes = Scopes(root)
    calls = [call for node in descendants(root, ("call",)) if (call := call_at(node))]
    has_resources = b"flask_rest" in (root.text or b"")
    for call in calls:
        name = scopes.name(field(call.node.parent, "left"))
        if name and call.name.endswith(_ROUTERS):
            routing.routers[name] = _prefix(call) or ""
        elif name and call.name in ("Api", "Namespace") and has_resources:
            _read_resources(call, name, scopes, routing)
        elif router := scopes.name(call.receiver):
            _read_method_call(call, router, scopes, routing)
    django_routes.read(root, calls, scopes, routing)
    for statement in descendants(root, ("return_statement",)):
        function = enclosing(statement, ("function_definition",))
        returned = "".join(map(scopes.name, parts(statement)))
        if function and returned in routing.routers:
            routing.aliases[qualified(function)] = returned
    for assignment in descendants(root, ("assignment",)):
        name, value = (scopes.name(field(assignment, side)) for side in ("left", "right"))
        if name not in routing.routers and (value in routing.aliases or value in routing.routers):
            routing.aliases[name] = value


def _read_method_call(call: Call, router: str, scopes: Scopes, routing: Routing) -> None:
    path = call.argument(0, "path", "rule")
    if definition := call.decorated:
        # `@mock.patch("a.b")` has the shape of a route, but no such path.
        is_certain = call.name in _GENERAL or template(path).startswith("/")
        for method in _methods(call, definition) if path else ():
            place, handler = definition.parent or definition, qualified(definition)
            routing.add(router, method, rooted(template(path)), place, handler, is_certain)
    elif call.name in _ADDERS and template(path).startswith("/"):
        view = call.argument(_ADDERS[call.name], "view_func", "endpoint")
        handler = dotted(field(view, "function") or view).removesuffix(".as_view")
        for method in _listed(call) or [ANY if call_at(view) else "GET"]:
            routing.add(router, method, template(path), call.node, handler)
    elif call.name == "add_resource":
        for each in call.positional[1:]:
            routing.add(router, ANY, template(each), call.node, dotted(path), bool(literal(each)))
    elif call.name in ("include_router", "register_blueprint"):
        child, prefix = scopes.name(call.argument(0, "router", "blueprint")), _prefix(call)
        replaces = prefix is not None and call.name == "register_blueprint"
        routing.mounts.append(Mount(router, prefix or "", child, replaces))
    elif call.name == "add_namespace":
        prefix = template(call.argument(1, "path"))
        routing.mounts.append(Mount(router, prefix, scopes.name(path), bool(prefix)))
    elif call.name == "mount" and (child := scopes.name(call.argument(1, "app"))):
        routing.mounts.append(Mount(router, template(path), child))


def _read_resources(call: Call, name: str, scopes: Scopes, routing: Routing) -> None:
    """The `Api` and the `Namespace` of Flask-RESTful and Flask-RESTX."""
    if call.name == "Api":
        routing.routers[name] = _prefix(call) or ""
        routing.mounts.append(Mount(scopes.name(call.argument(0, "app")), "", name))
    else:
        routing.routers[name] = rooted(template(call.keywords.get("path") or call.argument(0)))


def _prefix(call: Call) -> str | None:
    given = next((call.keywords[each] for each in _PREFIXES if each in call.keywords), None)
    return None if given is None or given.type == "none" else rooted(template(given))


def _methods(call: Call, definition: Node) -> list[str]:
    if call.name in _GENERAL:
        members = parts(field(definition, "body")) if definition.type == "class_definition" else []
        names = (text_of(field(field(each, "definition") or each, "name")) for each in members)
        return _listed(call) or [name.upper() for name in names if name.upper() in VERBS] or ["GET"]
    if call.name == "websocket":
        return [WEBSOCKET]
    return [call.name.upper()] if call.name.upper() in VERBS else []


def _listed(call: Call) -> list[str]:
    return [literal(each).upper() or ANY for each in items(call.keywords.get("methods"))]
