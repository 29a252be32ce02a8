"""Follows the names in routing code to the routers, handlers and constants of other files."""

from __future__ import annotations

import re
from collections.abc import Mapping

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.paths import ancestors, folder_of, join
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.facts import STAR, Definition, Facts
from repotector.languages.model.values import Symbol
from repotector.languages.registry import extension_of, language_of, symbol_family
from repotector.languages.surface import routing
from repotector.languages.surface.expressions import HOLE
from repotector.symbols.names import DEFINED, MODULE, origin_of
from repotector.symbols.program import Program

Place = tuple[str, str]
"""A file, and a name in it. The empty name is the module itself."""

_CONSTANT = Scan("constant", routing.constant_in, limit=PARSE_LIMIT)
_MOST_STEPS = 8
_LONGEST_CONSTANT, _MOST_HOLES = 500, 3


def _is_simple(constant: str) -> bool:
    """Whether a constant is small enough to fill in.

    Constants that are made of each other could otherwise grow without end.
    """
    return len(constant) < _LONGEST_CONSTANT and constant.count(HOLE) <= 2 * _MOST_HOLES


class References:
    def __init__(self, atlas: Atlas, routings: Mapping[str, routing.Routing]) -> None:
        self._atlas = atlas
        self._routings = routings
        self._program = Program(atlas)
        self._scopes: dict[str, dict[str, list[tuple[str, Definition]]]] = {}

    def router(self, path: str, name: str) -> Place:
        """Where the router is made that a file calls `name`."""
        for _ in range(_MOST_STEPS):
            known = self._routings.get(path)
            if known and name in known.routers:
                break
            if known and name in known.aliases:
                name = known.aliases[name]
            elif not name:
                name = "urlpatterns" if path.endswith(".py") else "default"
            elif (place := self._imported(path, name)) != (path, name):
                path, name = place
            elif name.endswith(".urls"):
                name = name.removesuffix(".urls")
            else:
                break
        return path, name

    def bases(self, router: Place) -> list[Place]:
        """The ancestors of a class that is mounted as a router, whose routes it inherits."""
        path, name = router
        facts = self._atlas.facts(path) if symbol_family(path) else None
        if not facts or not any(e.name == name and e.kind == "class" for e in facts.definitions):
            return []
        value = self._program.value_of(Symbol(path, name))
        return [each.symbol for each in self._program.lineage(value).classes[1:]] if value else []

    def definition(self, path: str, name: str) -> tuple[str, Definition] | None:
        """The file and the definition of a handler, if only one fits the name."""
        path, name = self._imported(path, name)
        member = name.rpartition(".")[2]
        namesakes = self._members(path).get(member or "default", [])
        found = [(home, each) for home, each in namesakes if each.name == (name or "default")]
        if not found and "." in name:
            # A method is called on an instance, whose name is not that of its class.
            found = namesakes
        return found[0] if len({(home, each.name) for home, each in found}) == 1 else None

    def _members(self, path: str) -> Mapping[str, list[tuple[str, Definition]]]:
        """The definitions that a file sees without an import, by the last part of their names."""
        scope = folder_of(path) if path.endswith(".go") else path
        if scope not in self._scopes:
            names = self._atlas.children(scope)
            paths = [join(scope, name) for name in names if re.search(r"(?<!_test)\.go$", name)]
            self._atlas.load_facts(paths)
            members = self._scopes[scope] = {}
            for home in paths or [path]:
                for each in (self._atlas.facts(home) or Facts()).definitions:
                    members.setdefault(each.name.rpartition(".")[2], []).append((home, each))
        return self._scopes[scope]

    def filled(self, path: str, template: str, steps: int = 0) -> str:
        """A template with its constants put in. What is not constant stays a hole."""
        pieces = template.split(HOLE)
        for index in range(1, len(pieces), 2):
            pieces[index] = self._constant(path, pieces[index], steps)
        return "".join(pieces)

    def _constant(self, path: str, name: str, steps: int) -> str:
        home, inner = self._imported(path, name)
        # `self.prefix`, or a library's `settings.PREFIX`, is no namesake in this file.
        is_ours = (home, inner) != (path, name) or "." not in name or self._defines(path, name)
        language = language_of(home)
        is_readable = language is not None and language.name in routing.READERS
        if name and is_ours and is_readable and steps < _MOST_STEPS:
            wanted = f"{inner.rpartition('.')[2]}.{extension_of(home)}"
            value = self._atlas.scan(_CONSTANT, {home: wanted}).get(home)
            if value is not None and _is_simple(value):
                return self.filled(home, value, steps + 1)
        return f"{HOLE}{name}{HOLE}"

    def _defines(self, path: str, name: str) -> bool:
        facts, head = self._atlas.facts(path), name.partition(".")[0]
        return facts is not None and any(each.name == head for each in facts.definitions)

    def _imported(self, path: str, name: str) -> Place:
        """Where a name comes from, or the same place if it is not imported."""
        links = self._atlas.resolution(path).links
        if name.startswith(routing.MODULE):
            specifier, _, member = name[1:].partition(HOLE)
            loaded = (link.target for link in links if link.specifier == specifier)
            target = self._python_module(path, specifier) or next(loaded, None)
            return self._exported(target, member) if target else (path, name)
        if path.endswith((".go", ".java")):
            return self._in_package(path, name)
        head, dot, rest = name.partition(".")
        for link in sorted(links, key=lambda link: -len(link.binds)):
            if link.binds and f"{name}.".startswith(f"{link.binds}."):
                return self._exported(link.target, name[len(link.binds) + 1 :])
            for taken, local in link.names:
                if local == head:
                    return self._exported(link.target, taken + dot + rest)
        for link in links:
            is_star = (STAR, STAR) in link.names and not self._defines(path, name)
            if is_star and origin_of(self._atlas, link.target, head).status in (DEFINED, MODULE):
                return self._exported(link.target, name)
        return path, name

    def _exported(self, path: str, name: str) -> Place:
        head, dot, rest = name.partition(".")
        origin = origin_of(self._atlas, path, head) if head else None
        if origin is None or origin.status not in (DEFINED, MODULE):
            return path, name
        if origin.status == MODULE:
            return self._exported(origin.path, rest)
        return origin.path, origin.name + dot + rest

    def _python_module(self, path: str, module: str) -> str | None:
        """The file of a module that Django names in a string.

        Of several that fit, the nearest is meant.
        """
        if not path.endswith(".py"):
            return None
        stem = module.replace(".", "/")
        candidates = [
            found
            for form in (f"/{stem}.py", f"/{stem}/__init__.py")
            for found in self._atlas.named(form.rpartition("/")[2])
            if f"/{found}".endswith(form) and found != path
        ]

        def nearness(found: str) -> tuple[int, int]:
            root = f"/{found}".rpartition(f"/{stem}")[0][1:]
            return len({*ancestors(root)} & {*ancestors(path)}), -len(found)

        return max(candidates, key=nearness, default=None)

    def _in_package(self, path: str, name: str) -> Place:
        """Where a name comes from in Go or Java, which import packages and need no import within
        one."""
        head, _, rest = name.partition(".")
        if self._defines(path, name) or ":" in name or not name:
            return path, name
        for link in self._atlas.resolution(path).links:
            is_package = path.endswith(".go") and folder_of(link.target) != folder_of(path)
            if is_package:
                is_named = head in (link.binds, link.specifier.rpartition("/")[2])
                if is_named and self._defines(link.target, rest):
                    return link.target, rest
            elif self._defines(link.target, name) or link.specifier.endswith(f".{head}"):
                return link.target, name
        return path, name
