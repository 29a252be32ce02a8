"""One step of the walk from a change to its tests: what can run a definition, a file or a route.

Wherever a step cannot tell, all that loads the file counts, so that it errs towards more tests.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from repotector.atlas.blast import dependents
from repotector.base.paths import folder_of
from repotector.impact.requests import Requests
from repotector.impact.strings import Line, Strings
from repotector.impact.suite import Suite
from repotector.languages import wiring
from repotector.languages.model.values import Symbol
from repotector.languages.python.fixtures import Fixture, fixture_of
from repotector.languages.registry import family_of, symbol_family
from repotector.languages.testing import SHARED_SETUP, is_shared_setup
from repotector.surface.route import Route
from repotector.symbols.code import FIELD, Code
from repotector.symbols.heritage import is_called_unnamed, is_made_by_library
from repotector.symbols.places import GUESSED, IMPORT, THROUGH_BASE, Place
from repotector.symbols.usage import SMALL, Usage

WHOLE_FILE = ""
"""The name of the step for all that happens when a file is loaded or read."""
ROUTE = ""
"""The path of the step for a route, whose name is its position among the routes."""

_MOST_STEPS_IF_SMALL, _MOST_FILES_WALKED_WHOLE = 4000, 200
_MOST_STEPS, _MOST_FILES, _MOST_IMPORTERS = 80, 40, 200
_FOLLOWS_REDIRECTS = ("follow", "follow_redirects", "assertRedirects", "TestClient")


class Step(NamedTuple):
    tests: Collection[str] = ()
    users: Sequence[Symbol] = ()
    """What surely can run it."""
    likely: Sequence[Symbol] = ()
    """What may run it: a guess by name, or its class where a library calls the members."""
    possible: Sequence[Symbol] = ()
    """What may run it, but only in the tests that also reach `condition`."""
    condition: Symbol | Collection[str] = ()
    """A definition, or those tests themselves."""
    places: Sequence[Line] = ()
    is_blind: bool = False
    """Whether its tests only load the code, and calls could not be followed to them."""


class Steps:
    def __init__(
        self, usage: Usage, suite: Suite, routes: Sequence[Route], changed: Collection[Symbol]
    ) -> None:
        self.unexplored: set[str] = set()
        """The files where the walk gave up. Whatever depends on them counts as reached."""
        self.loaded: set[str] = set()
        """In a large repository, the files that are affected as they load."""
        self.has_given_up = False
        self._usage, self._code, self._atlas = usage, usage.code, usage.code.atlas
        self._suite, self._changed = suite, changed
        families = {family_of(each.path) for each in changed} - {""} or suite.main_family()
        files = [path for family in sorted(families) for path in usage.files_like(family)]
        self._is_small = all(len(usage.files_like(family)) <= SMALL for family in families)
        self._all_files = files
        self._searched = files if self._is_small else []
        self._steps_left = _MOST_STEPS_IF_SMALL if self._is_small else _MOST_STEPS
        self._opened: set[str] = set()
        self._strings = Strings(self._code, self._searched)
        self.requests = Requests(self._code, suite, routes, self._searched)
        self._is_end = cache(lambda p: bool(suite.runnable([p])) and not self._atlas.importers(p))

    @cached_property
    def all_tests(self) -> set[str]:
        return self._suite.runnable(self._all_files)

    @cached_property
    def _ends(self) -> set[str]:
        """The tests that nothing imports. That one spells a name is all we need to know of it."""
        return set(filter(self._is_end, self.all_tests)) if self._is_small else set()

    def give_up_if_most(self, tests: Collection[str]) -> None:
        """Ends the walk if these are most of the tests, unless there is little code to walk."""
        is_costly = self._is_small and len(self._all_files) > _MOST_FILES_WALKED_WHOLE
        self.has_given_up = is_costly and 2 * len(tests) > len(self.all_tests)

    def of(self, symbol: Symbol) -> Step:
        path, name = symbol
        if path != ROUTE and self._is_end(path):
            return Step([path])
        if self.has_given_up and symbol not in self._changed:
            self.unexplored.update({path} - {ROUTE})
            return Step()
        if path == ROUTE:
            return self._route(self.requests.routes[int(name)])
        if name == WHOLE_FILE:
            return self._loading(path) if family_of(path) else self._reading(path)
        if not self._can_afford(symbol):
            self.unexplored.add(path)
            return Step()
        owner = self._usage.owner(symbol)
        step = self._member(symbol, owner) if owner else self._top_level(symbol)
        routes = _route_steps(self.requests.served_by(symbol))
        tests = {*step.tests, *self._suite.runnable([path])}
        likely = [*step.likely, *_route_steps(self.requests.served_within(symbol))]
        return step._replace(tests=tests, users=[*step.users, *routes], likely=likely)

    def _can_afford(self, symbol: Symbol) -> bool:
        """The uses of a changed definition are known already. Past one hub, no step is worth it."""
        if symbol in self._changed:
            return symbol not in self._usage.too_popular
        self._steps_left -= 1
        if self._steps_left >= 0 and not self._is_small:
            is_hub = len(self._atlas.importers(symbol.path)) > _MOST_IMPORTERS
            if not is_hub and "." not in symbol.name:
                self._opened.update(self._usage.candidates(symbol)[1])
            if is_hub or len(self._opened) > _MOST_FILES:
                self._steps_left = -1
        return self._steps_left >= 0

    def _top_level(self, symbol: Symbol) -> Step:
        path, name = symbol
        uses = self._usage.of(symbol, self._ends)
        # A name that a `conftest.py` only imports is still at work there, as a fixture.
        places = [_line(use) for use in uses if use.kind != IMPORT or is_shared_setup(use.path)]
        named = self._strings.dotted(symbol)
        users, decorators = self._holders([*places, *named]), self._code.decorators(symbol)
        if fixture := fixture_of(path, name, decorators):
            return self._fixture(path, fixture, users)
        is_run_unnamed = not (places or named) and (
            bool(decorators)
            or symbol in self._changed
            or wiring.runs_unasked(name)
            # A class or a value that nothing even imports is found by its name or its file's.
            or (not uses and self._code.kind(symbol) != "function")
        )
        if self.requests.served_by(symbol):
            return Step(users=users, places=places)
        likely = []
        if is_run_unnamed or wiring.registers(decorators, self._code.modules(path)):
            for each in wiring.registered_names(name, decorators) if decorators else ():
                users += (
                    Symbol(it, WHOLE_FILE) for it in self._strings.templates_using(each, self._ends)
                )
                likely += self._holders(self._strings.quoting(each))
            likely.append(Symbol(path, WHOLE_FILE))
        return Step(users=users, likely=likely, places=places)

    def _member(self, symbol: Symbol, owner: Symbol) -> Step:
        code, name = self._code, symbol.name.rpartition(".")[2]
        if not self._is_small and symbol not in self._changed:
            return Step(likely=[owner])
        uses = self._usage.of(symbol, self._ends)
        places = [_line(use) for use in uses if use.kind not in (GUESSED, THROUGH_BASE, IMPORT)]
        unsure = [_line(use) for use in uses if use.kind in (GUESSED, THROUGH_BASE)]
        users = self._holders(places)
        if not (self._is_small and symbol_family(symbol.path)):
            return Step(users=users, likely=[*self._holders(unsure), owner], places=places)
        guessed = self._holders([*unsure, *filter(self._picks_member, self._strings.quoting(name))])
        templates = self._strings.templates_using(f".{name}", self._ends)
        guessed += (Symbol(path, WHOLE_FILE) for path in templates)
        is_test_field = code.kind(symbol) == FIELD and self._suite.test_code([symbol.path])
        likely = []
        if not is_test_field and is_called_unnamed(code, symbol, owner, [*users, *guessed]):
            likely.append(owner)
        if is_made_by_library(code, owner):
            # An ORM hands out objects to code that never names their class.
            likely += guessed
        ducks = self._holders(map(_line, self._usage.namesakes(symbol, self._ends)))
        possible = [] if owner in likely else [*guessed, *ducks]
        return Step((), users, likely, possible, owner if possible else (), places)

    def _picks_member(self, line: Line) -> bool:
        """Whether a quoted name is given to `getattr`, or is listed as a class's field."""
        path, number = line
        if re.search(wiring.BY_QUOTED_NAME, self._code.lines(path)[number - 1]):
            return True
        holders = () if path in self._ends else self._code.holders(path).get(number, ())
        return any(self._code.kind(Symbol(path, each)) == "class" for each in holders)

    def _route(self, route: Route) -> Step:
        lines = self.requests.from_tests(route)
        users = [each for line in lines for each in self._keeper(line) or self._holders([line])]
        # With no request in sight, whoever loads the application may make one.
        is_loaded = not users and route.file == route.handler_file
        likely = [Symbol(route.file, WHOLE_FILE)] if is_loaded or not self._is_small else []
        redirecting = self._holders(self.requests.redirects(route))
        if self.requests.is_configured(route):
            likely += (Symbol(path, WHOLE_FILE) for path in sorted(self._following))
        return Step((), users, likely, redirecting, self._following)

    @cached_property
    def _following(self) -> set[str]:
        spelling = self._code.spelling
        return {path for word in _FOLLOWS_REDIRECTS for path in spelling(self._ends, word)}

    def _keeper(self, line: Line) -> list[Symbol]:
        """The field in which a test's helper keeps a path, as `self.url = "/cart/"` does."""
        path, number = line
        named = {} if self._is_end(path) else self._code.with_fields(path)
        fields = (name for name, each in named.items() if each[0].kind == FIELD)
        return [Symbol(path, name) for name in fields if named[name][0].line == number]

    def _loading(self, path: str) -> Step:
        """The tests that load a file. In a large repository, one search at the end finds all."""
        if not self._is_small:
            self.loaded.add(path)
            return Step()
        files = {path, *dependents(self._atlas, [path])}
        if sets_up_everything(self._code, files):
            return Step(self.all_tests, is_blind=True)
        tests = self._suite.runnable(files) | self._suite.in_scope_of(files)
        importers = self._atlas.importers_of(files)
        naming_it, naming_an_importer = list[Line](), list[Line]()
        for root in sorted(each for each in files - tests if not importers[each]):
            # A command or a plug-in is run by the name of its file.
            stem = root.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]
            if not self.requests.loaded_with([root]):
                named = naming_it if root == path else naming_an_importer
                named += self._strings.quoting(stem, self._suite.test_code(self._searched))
                named += self._strings.dotted(Symbol(root, WHOLE_FILE))
        routes = _route_steps(self.requests.loaded_with(files))
        likely = [*self._holders(naming_an_importer), *routes]
        return Step(tests, self._holders(naming_it), likely, is_blind=True)

    def _reading(self, path: str) -> Step:
        """What reads a template or a data file. If nothing names it, its name is computed."""
        lines = [line for line in self._strings.naming_file(path) if line[0] != path]
        stem = path.rpartition("/")[2].partition(".")[0]
        for part in () if lines else (stem, stem.partition("-")[0]):
            lines = lines or self._strings.quoting(part) if part else lines
        return Step(users=self._holders(lines)) if lines else Step(self.all_tests, is_blind=True)

    def _fixture(self, path: str, fixture: Fixture, users: list[Symbol]) -> Step:
        """A fixture runs for the tests and fixtures in its scope that ask for it by name."""
        code, suite = self._code, self._suite
        # Outside a conftest.py it may be a plug-in's, or be imported, and so serve any test.
        scope = suite.under(folder_of(path) if is_shared_setup(path) else "")
        if fixture.is_automatic or len(scope) > SMALL:
            return Step(scope, users)
        # One further up may ask for a fixture that only a folder below it supplies.
        homes = code.spelling(sorted({path, *self._atlas.named(SHARED_SETUP)}), fixture.name)
        asking = [
            Symbol(home, name)
            for home in homes
            if home == path or not suite.under(folder_of(home)).isdisjoint(scope)
            for name, (definition, *_) in code.definitions(home).items()
            if fixture.name in re.findall(r"\w+", definition.signature.partition("(")[2])
        ]
        return Step(code.spelling(scope, fixture.name), [*users, *asking])

    def _holders(self, places: Iterable[Line]) -> list[Symbol]:
        """The definitions or routes around these lines. Tests and templates count whole."""
        lines = defaultdict(set)
        for path, line in places:
            lines[path].add(line)
        if not self._is_small:
            self._atlas.importers_of(lines)
            self._suite.test_code(lines)
        inner = [path for path in lines if family_of(path) and not self._is_end(path)]
        holders = [Symbol(path, WHOLE_FILE) for path in sorted(lines.keys() - inner)]
        if not self._is_small and len(inner) > _MOST_FILES:
            self.unexplored.update(inner)
            return holders
        self._atlas.load_facts(inner)
        for path in inner:
            for line in sorted(lines[path]):
                names = self._code.holders(path).get(line) or [WHOLE_FILE]
                around = [Symbol(path, name) for name in names]
                routes = self.requests.declared_at(path, line)
                is_in_handler = any(map(self.requests.served_by, around)) and names[0]
                holders += _route_steps(routes) if routes and not is_in_handler else around
        return list(dict.fromkeys(holders))


def sets_up_everything(code: Code, paths: Iterable[str]) -> bool:
    """Whether one of the files is loaded before any test, as a framework's settings are."""
    likely = list(filter(wiring.may_set_up_everything, paths))
    return any(code.spelling(likely, word) for word in wiring.GLOBAL_SETUP_WORDS)


def _line(use: Place) -> Line:
    return use.path, use.line


def _route_steps(numbers: Iterable[int]) -> list[Symbol]:
    return [Symbol(ROUTE, str(number)) for number in numbers]
