"""Spring's request mappings, on methods and on their classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages.nodes import descendants, field, field_text, parts
from repotector.languages.surface.expressions import items, last_name, template
from repotector.languages.surface.routing import ANY, VERBS, Mount, Routing, rooted

if TYPE_CHECKING:
    from tree_sitter import Node

SIGN = rb"(?:Request|Get|Post|Put|Patch|Delete)Mapping\b"
_MAPPINGS = {f"{verb.title()}Mapping": verb for verb in VERBS} | {"RequestMapping": ANY}

Arguments = dict[str, list["Node"]]


def read(root: Node, routing: Routing) -> None:
    for owner in descendants(root, ("class_declaration", "interface_declaration")):
        name, marks = field_text(owner, "name"), annotations_of(owner)
        if "FeignClient" in marks:
            continue
        for prefix in _paths(marks.get("RequestMapping", {})):
            routing.mounts.append(Mount(f"#{name}", prefix, name))
        for member in parts(field(owner, "body")):
            if member.type == "method_declaration":
                _read_method(member, name, routing)
    if not routing.endpoints:
        routing.mounts.clear()


def _read_method(member: Node, owner: str, routing: Routing) -> None:
    handler = f"{owner}.{field_text(member, 'name')}"
    for mark, arguments in annotations_of(member).items():
        if mark in _MAPPINGS:
            for method in list(map(last_name, arguments.get("method", ()))) or [_MAPPINGS[mark]]:
                for path in _paths(arguments):
                    routing.add(owner, method, path, member, handler)


def annotations_of(declaration: Node) -> dict[str, Arguments]:
    found: dict[str, Arguments] = {}
    modifiers = (each for each in declaration.children if each.type == "modifiers")
    for mark in parts(next(modifiers, None)):
        arguments = found[last_name(field(mark, "name"))] = {}
        for each in parts(field(mark, "arguments")):
            is_named = each.type == "element_value_pair"
            key = field_text(each, "key") if is_named else "value"
            arguments[key] = items(field(each, "value") if is_named else each)
    return found


def _paths(arguments: Arguments) -> list[str]:
    given = arguments.get("value") or arguments.get("path") or []
    return [rooted(template(each)) for each in given] or [""]
