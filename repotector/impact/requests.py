"""Which code requests a route: tests by its path or its name, and other code by redirecting."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from repotector.impact.callers import Address, addresses_in, steps_of
from repotector.impact.strings import Line, lines_matching
from repotector.impact.suite import Suite
from repotector.languages.model.values import Symbol
from repotector.languages.wiring import may_set_up_everything, route_name_patterns
from repotector.surface.route import Route
from repotector.symbols.code import Code


class Requests:
    def __init__(
        self, code: Code, suite: Suite, routes: Sequence[Route], files: Collection[str]
    ) -> None:
        """Requests are looked for in `files`."""
        self.routes = routes
        self._code, self._suite, self._files = code, suite, files
        self._served: defaultdict[Symbol, list[int]] = defaultdict(list)
        self._served_within: defaultdict[Symbol, list[int]] = defaultdict(list)
        self._declared: defaultdict[str, list[int]] = defaultdict(list)
        for number, route in enumerate(routes):
            self._served[Symbol(route.handler_file, route.handler)].append(number)
            self._declared[route.file].append(number)
            if owner := route.handler.rpartition(".")[0]:
                self._served_within[Symbol(route.handler_file, owner)].append(number)
        self._by_path = cache(self._find_by_path)

    def served_by(self, handler: Symbol) -> list[int]:
        """The positions in `routes` of those that this definition handles."""
        return self._served.get(handler, [])

    def served_within(self, owner: Symbol) -> list[int]:
        """Those that the methods of this class handle, and which all of the class may affect."""
        return self._served_within.get(owner, [])

    def declared_at(self, path: str, line: int) -> list[int]:
        routes, numbers = self.routes, self._declared.get(path, ())
        return [each for each in numbers if routes[each].line <= line <= routes[each].end_line]

    def loaded_with(self, paths: Collection[str]) -> list[int]:
        """The routes that are declared or handled in one of these files."""
        numbered = enumerate(self.routes)
        return [n for n, route in numbered if route.file in paths or route.handler_file in paths]

    def from_tests(self, route: Route) -> list[Line]:
        return [*self._by_path(steps_of(route.path)), *self._by_name(route, self._test_code)]

    def redirects(self, route: Route) -> list[Line]:
        """The lines that name the route in other code that redirects."""
        return list(self._by_name(route, self._redirecting))

    def is_configured(self, route: Route) -> bool:
        """Whether settings spell its path, so that a library may redirect to it after a login."""
        return steps_of(route.path) in self._configured

    @cached_property
    def _configured(self) -> set[tuple[str, ...]]:
        settings = set(filter(may_set_up_everything, self._files)).difference(self._test_code)
        lines = (text for path in settings for text in self._code.lines(path))
        redirects = (text for text in lines if "REDIRECT" in text or "LOGIN" in text)
        return {address.known_steps for text in redirects for address in addresses_in(text)}

    def _by_name(self, route: Route, paths: Collection[str]) -> Iterator[Line]:
        declaration = "\n".join(self._code.lines(route.file)[route.line - 1 : route.end_line])
        is_decorated = route.line <= route.handler_line <= route.end_line
        if route.handler and route.handler_file == route.file and is_decorated:
            declaration = self._code.decorators(Symbol(route.file, route.handler))
        for word, pattern in route_name_patterns(declaration, route.handler):
            yield from lines_matching(self._code, paths, word, re.compile(pattern).search)

    def _find_by_path(self, steps: tuple[str, ...]) -> list[Line]:
        words, is_bare = set(steps), all("{}" in step for step in steps)
        return [
            line
            for address, lines in self._addresses.items()
            if (is_bare and len(address.steps) == len(steps)) or not words.isdisjoint(address.steps)
            if address.may_request(steps)
            for line in lines
        ]

    @cached_property
    def _test_code(self) -> list[str]:
        """With the helpers that lie among the other code, as a `shop/testing.py` may."""
        tests = self._suite.test_code(self._files)
        named = [path for path in self._files if "test" in path and path not in tests]
        importers = self._code.atlas.importers_of(named)
        return sorted(tests.union(it for it in named if not tests.isdisjoint(importers[it])))

    @cached_property
    def _redirecting(self) -> list[str]:
        others = set(self._files).difference(self._test_code)
        words = ("redirect", "HttpResponseRedirect", "RedirectResponse")
        return sorted({path for word in words for path in self._code.spelling(others, word)})

    @cached_property
    def _addresses(self) -> dict[Address, list[Line]]:
        found = defaultdict(list)
        for path in self._test_code:
            for number, text in enumerate(self._code.lines(path), 1):
                for address in addresses_in(text) if "/" in text else ():
                    found[address].append((path, number))
        return found
