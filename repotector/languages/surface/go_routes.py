"""Go's `net/http`, and the routers that resemble it: chi, gorilla/mux, Gin, Echo, Fiber."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from repotector.languages.nodes import (
    above,
    descendants,
    enclosing,
    field,
    field_text,
    first_part,
    parts,
    text_of,
)
from repotector.languages.surface.expressions import HOLE, dotted, last_name, literal, template
from repotector.languages.surface.routing import ANY, VERBS, Mount, Routing

if TYPE_CHECKING:
    from tree_sitter import Node

SIGN = (
    rb"\.Handle(?:Func)?\(|NewServeMux\("
    rb'|\.(?i:get|post|put|patch|delete|any|group|route|mount)\(\s*"/'
)
_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
_GROUPS = ("Group", "PathPrefix", "Route")


def read(root: Node, routing: Routing) -> None:
    calls = list(descendants(root, ("call_expression",)))
    for call in calls:
        callee, given = field(call, "function"), parts(field(call, "arguments"))
        verb, receiver = last_name(callee), field(callee, "operand")
        if verb in ("NewServeMux", "NewRouter"):
            routing.routers[_holder(call)] = ""
        elif verb in _GROUPS and given:
            inline = [each for each in given if each.type == "func_literal"]
            child = _function_name(inline[0]) if inline and verb != "PathPrefix" else _holder(call)
            prefix = "" if given[0] in inline else template(given[0])
            routing.routers[child] = ""
            routing.mounts.append(Mount(_name(receiver), prefix, child))
        elif verb == "Mount" and len(given) == 2:
            routing.mounts.append(Mount(_name(receiver), template(given[0]), _name(given[1])))
        elif receiver and len(given) > 1:
            _read_endpoint(call, _name(receiver), verb, given, routing)
    for call in calls:
        # `addUserRoutes(mux)`
        first = first_part(field(call, "arguments"))
        if first and first.type == "identifier" and _name(first) in routing.routers:
            routing.mounts.append(Mount(_name(first), "", _name(call)))
    _read_returns(root, routing)


def _read_returns(root: Node, routing: Routing) -> None:
    """Note each function that returns a router as another name for that router."""
    read_to = 0
    for statement in descendants(root, ("return_statement",)):
        if statement.start_byte < read_to:
            continue
        read_to = statement.end_byte
        for value in descendants(statement, ("identifier",)):
            if _name(value) in routing.routers and (function := enclosing(value, _FUNCTIONS)):
                routing.aliases[_function_name(function)] = _name(value)


def _read_endpoint(call: Node, router: str, verb: str, given: list[Node], routing: Routing) -> None:
    pattern, handler = template(given[0]), given[-1]
    if verb in ("Handle", "HandleFunc"):
        method, _, pattern = pattern.rpartition(" ")
        methods = [method.strip()] if method.strip() in VERBS else _methods_after(call)
        if last_name(field(handler, "function")) == "StripPrefix":
            prefix, *inner = parts(field(handler, "arguments")) or [handler]
            routing.mounts.extend(Mount(router, template(prefix), _name(each)) for each in inner)
        if "/" in pattern and not pattern.startswith(HOLE):
            # Before the first slash stands a host.
            pattern = pattern[pattern.index("/") :].removesuffix("{$}")
    elif verb.upper() in (*VERBS, ANY) and "client" not in router.lower() and router != "http":
        methods = [verb.upper()]
    else:
        return
    if pattern.startswith(("/", HOLE)) or router in routing.routers:
        is_certain = pattern.startswith("/") or verb == "HandleFunc"
        while inner := parts(field(handler, "arguments")):
            handler = inner[-1]
        for method in methods if handler.type != "nil" else ():
            name = dotted(field(handler, "function") or handler)
            routing.add(router, method, pattern, call, name, is_certain)


def _methods_after(call: Node) -> list[str]:
    selector = call.parent
    if selector is None or field_text(selector, "field") != "Methods":
        return [ANY]
    given = parts(field(selector.parent, "arguments"))
    return [(literal(each) or last_name(each).removeprefix("Method")).upper() for each in given]


def _name(node: Node | None) -> str:
    """The router that an expression means. A call stands for what its function returns."""
    while callee := field(node, "function"):
        if node and last_name(callee) in _GROUPS:
            return _holder(node)
        node = field(callee, "operand") if last_name(callee) in ("With", "Subrouter") else callee
    if node is None or node.type != "identifier":
        return dotted(node)
    name = text_of(node)
    for function in above(node, _FUNCTIONS):
        if name == text_of(field(first_part(field(function, "parameters")), "name")):
            return _function_name(function)
        if function.type != "func_literal" and not _is_called(node):
            return f"{_function_name(function)}:{name}" if name in _locals(function) else name
    return name


@lru_cache(maxsize=1)
def _locals(function: Node) -> frozenset[str]:
    return frozenset(re.findall(r"\b(\w++) :=", text_of(function)))


def _is_called(node: Node) -> bool:
    return field(node.parent, "function") == node


def _function_name(function: Node) -> str:
    return field_text(function, "name") or f"#{function.start_byte}"


def _holder(call: Node) -> str:
    """The variable that a new router is put in."""
    kinds = ("short_var_declaration", "assignment_statement", "var_spec", "block", "argument_list")
    statement = enclosing(call, kinds)
    target = field(statement, "name") or first_part(field(statement, "left"))
    return _name(target) or f"#{call.end_byte}"
