"""Django's URL patterns, and the routers of its REST framework."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages.nodes import (
    above,
    descendants,
    enclosing,
    field,
    field_text,
    parts,
    text_of,
)
from repotector.languages.surface.expressions import STRINGS, dotted, items, literal, template
from repotector.languages.surface.python_calls import Call, Scopes, call_at, qualified
from repotector.languages.surface.routing import ANY, MODULE, Mount, Routing

if TYPE_CHECKING:
    from tree_sitter import Node

_PATTERNS = ("path", "re_path", "url")
_ASSIGNMENTS = ("assignment", "augmented_assignment")
_COLLECTIONS = ("list", "tuple", "binary_operator", "list_splat", "parenthesized_expression")
_WRAPPERS = ("include", "i18n_patterns", "format_suffix_patterns")
_GROUP = r"\(\?P<(\w+)>(?:\\.|\[[^\]]*\]|\([^()]*\)|[^()\\\[])*+\)"


def read(root: Node, calls: list[Call], scopes: Scopes, routing: Routing) -> None:
    source = root.text or b""
    if not any(sign in source for sign in (b"django", b"rest_framework", b"urlpatterns")):
        return
    for call in calls:
        if call.name in _PATTERNS and dotted(call.receiver) in ("", "urls", "django.urls"):
            _read_pattern(call, scopes, routing)
        elif call.name == "register" and scopes.name(call.receiver) in routing.routers:
            _read_viewset(call, scopes, routing)
        elif call.name == "action":
            _read_action(call, routing)
        elif call.name == "extend" and dotted(call.receiver) == "urlpatterns":
            _mount(routing, "urlpatterns", "", _lists_in(call.argument(0), scopes))
    for assignment in descendants(root, _ASSIGNMENTS):
        name = scopes.name(field(assignment, "left"))
        if name in routing.routers or name.endswith("urlpatterns"):
            _mount(routing, name, "", _lists_in(field(assignment, "right"), scopes))


def _read_pattern(call: Call, scopes: Scopes, routing: Routing) -> None:
    route, view = call.argument(0, "route"), call.argument(1, "view")
    if route is None or view is None or not (router := _list_holding(call.node, scopes)):
        return
    routing.routers.setdefault(router, "")
    path = template(route) if call.name == "path" else _readable(template(route))
    if _is_include(view):
        _mount(routing, router, path, [_inline_list(call.node), *_lists_in(view, scopes)])
    else:
        routing.add(router, ANY, path, call.node, _view_name(view))


def _is_include(view: Node) -> bool:
    call = call_at(view)
    is_list = view.type in ("list", "tuple") or dotted(view).endswith(".urls")
    return is_list or (call is not None and call.name == "include")


def _inline_list(pattern: Node) -> str:
    return f"#{pattern.start_byte}"


def _list_holding(pattern: Node, scopes: Scopes) -> str:
    for node in above(pattern, ("call", "function_definition", *_ASSIGNMENTS)):
        call = call_at(node)
        if call is None:
            return scopes.name(field(node, "left")) or qualified(node)
        if call.name in _PATTERNS:
            return _inline_list(node)
        if call.name in ("append", "extend", "insert"):
            return scopes.name(call.receiver)
    return ""


def _lists_in(value: Node | None, scopes: Scopes) -> list[str]:
    """The other lists of patterns that an expression takes in."""
    names, waiting = [], [value] if value else []
    for node in waiting:
        call = call_at(node)
        if call and call.name in _WRAPPERS:
            given = call.positional
            # `include((patterns, "app name"))`
            waiting += parts(given[0])[:1] if given and given[0].type == "tuple" else given
        elif node.type in _COLLECTIONS:
            waiting += parts(node)
        elif node.type in STRINGS:
            names.append(MODULE + literal(node))
        elif not (call and call.name in _PATTERNS):
            names.append(scopes.name(node))
    return names


def _mount(routing: Routing, parent: str, prefix: str, children: list[str]) -> None:
    routing.mounts.extend(Mount(parent, prefix, child) for child in children if child != parent)


def _view_name(view: Node | None) -> str:
    """The view's name without its wrappers: `views.Edit` for
    `login_required(views.Edit.as_view())`."""
    while call := call_at(view):
        view = call.receiver if call.name == "as_view" else call.argument(0)
    return dotted(view)


def _read_viewset(call: Call, scopes: Scopes, routing: Routing) -> None:
    router, viewset = scopes.name(call.receiver), dotted(call.argument(1, "viewset"))
    prefix = template(call.argument(0, "prefix"))
    prefix = f"{_readable(prefix)}/" if prefix else ""
    if viewset:
        routing.add(router, ANY, prefix, call.node, viewset)
        routing.add(router, ANY, f"{prefix}<pk>/", call.node, viewset)
        routing.mounts.append(Mount(router, prefix, viewset))


def _read_action(call: Call, routing: Routing) -> None:
    definition, viewset = call.decorated, enclosing(call.node, ("class_definition",))
    if definition and viewset:
        name = literal(call.keywords.get("url_path")) or field_text(definition, "name")
        detail = "<pk>/" if text_of(call.keywords.get("detail")) == "True" else ""
        path, handler = f"{detail}{_readable(name)}/", qualified(definition)
        for method in [literal(each) for each in items(call.keywords.get("methods"))] or ["get"]:
            routing.add(qualified(viewset), method.upper() or ANY, path, definition, handler, False)


def _readable(regex: str) -> str:
    """`^a/(?P<id>\\d+)\\.json$` as `a/<id>.json`."""
    named = re.sub(_GROUP, r"<\1>", regex.removeprefix("^").removesuffix("$").removesuffix(r"\Z"))
    return re.sub(r"\\([./-])", r"\1", named)
