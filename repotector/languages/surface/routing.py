"""What a file says of routers, in the same terms for every framework.

A router is known by its variable, as `function:variable` inside a function. A name may also be
`@specifier` for a module that is loaded on the spot. Paths are templates, as
`expressions.template` gives them.
"""

from __future__ import annotations

import re
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from repotector.base.text import normalised
from repotector.languages.nodes import descendants, end_line_of, field, line_of, parts, text_of
from repotector.languages.parsing import parse_file
from repotector.languages.registry import language_for_extension
from repotector.languages.surface.expressions import HOLE, template

if TYPE_CHECKING:
    from tree_sitter import Node

ANY, WEBSOCKET = "ANY", "WS"
VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE")
MODULE = "@"
READERS = {
    "python": "python_routes",
    "javascript": "javascript_routes",
    "typescript": "javascript_routes",
    "go": "go_routes",
    "java": "spring_routes",
}
_ASSIGNMENTS = ("assignment", "variable_declarator", "const_spec", "var_spec", "pair")


class Endpoint(NamedTuple):
    router: str
    method: str
    path: str
    line: int
    end_line: int
    handler: str
    """The handler as the file names it. Empty for a function that is written in place."""
    is_certain: bool
    """Whether it is surely a route. If not, it counts only once its router proves to be one."""


class Mount(NamedTuple):
    parent: str
    prefix: str
    child: str
    replaces_prefix: bool = False
    """Whether `prefix` replaces the child's own, as Flask's does when a blueprint is registered."""


class Routing(NamedTuple):
    routers: dict[str, str]
    """Each router that is made here, with its own prefix."""
    endpoints: list[Endpoint]
    mounts: list[Mount]
    aliases: dict[str, str]
    """Other ways to a router: the function that returns it, the export that holds it."""

    def add(
        self, router: str, method: str, path: str, node: Node, handler: str, is_certain: bool = True
    ) -> None:
        path, lines = _without_secrets(path), (line_of(node), end_line_of(node))
        self.endpoints.append(Endpoint(router, method, path, *lines, handler, is_certain))

    def to_plain(self) -> tuple[Any, ...]:
        endpoints, mounts = list(map(tuple, self.endpoints)), list(map(tuple, self.mounts))
        return self.routers, endpoints, mounts, self.aliases

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> Routing:
        routers, endpoints, mounts, aliases = plain
        return cls(
            routers, list(map(Endpoint._make, endpoints)), list(map(Mount._make, mounts)), aliases
        )


def routing_in(data: bytes | None, extension: str) -> tuple[Any, ...] | None:
    reader = import_module(f"{__package__}.{READERS[language_for_extension(extension).name]}")
    source = normalised(data or b"")
    signs = reader.SIGN if isinstance(reader.SIGN, tuple) else (reader.SIGN,)
    if not any(re.search(sign, source) for sign in signs):
        return None
    routing = Routing({}, [], [], {})
    reader.read(parse_file(source, extension), routing)
    return routing.to_plain() if routing.routers or routing.endpoints or routing.mounts else None


def constant_in(data: bytes | None, wanted: str) -> str | None:
    """The text of one constant in a blob, where `wanted` is `name.extension`.

    Only that one is given, since its neighbours may be secrets.
    """
    name, _, extension = wanted.rpartition(".")
    value = _constants(data or b"", extension).get(name)
    return value and _without_secrets(value)


def _without_secrets(path: str) -> str:
    """The path with secrets redacted, since the address of a webhook can hold its token."""
    if not re.search(r"[\w-]{20}", path):
        return path
    from repotector.base.secrets import redact

    return redact(path)


@lru_cache(maxsize=4)
def _constants(data: bytes, extension: str) -> dict[str, str]:
    """The names that are only ever given one text, however deep in classes or objects."""
    values: dict[str, set[str]] = {}
    for node in descendants(parse_file(normalised(data), extension), _ASSIGNMENTS):
        name = field(node, "left") or field(node, "name") or field(node, "key")
        value = field(node, "right") or field(node, "value")
        if value is not None and value.type == "expression_list":
            value = parts(value)[0]
        values.setdefault(text_of(name), set()).add(template(value) if value else HOLE * 2)
    return {name: texts.pop() for name, texts in values.items() if len(texts) == 1}


def rooted(path: str) -> str:
    """The path with a leading slash, for frameworks that put one after a prefix themselves."""
    return path if path[:1] in ("", "/", HOLE) else f"/{path}"
