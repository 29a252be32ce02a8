"""Which definitions and tests can run a changed definition, through any number of calls.

The walk goes from each definition to those that use it. With no types to go by, a test reaches a
method if it reaches both the method's class and some mention of the method's name. Wherever the
walk cannot go on, all that imports the file counts, so that it errs towards more tests.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, partial
from typing import NamedTuple

from repotector.atlas.blast import dependents
from repotector.impact.fixtures import Fixture, is_fixture
from repotector.impact.suite import Suite, is_conftest
from repotector.languages.facts import IMPLICIT
from repotector.languages.registry import family_of
from repotector.symbols.by_name.code import Symbol, extensions_of
from repotector.symbols.by_name.heritage import extends_a_library
from repotector.symbols.by_name.uses import CONSTRUCTORS, Uses

# A language with no more files than this is cheap enough to read whole.
_SMALL = 400
_MOST_STEPS_IF_SMALL = 3000
_MOST_STEPS, _MOST_FILES, _MOST_IMPORTERS = 80, 40, 200

_RUN_UNASKED = ("init", "TestMain", "default")
_TOP_LEVEL = _ANY_FILE = ""


class Reached(NamedTuple):
    tests: dict[str, int]
    """Each with the number of definitions between it and the change."""
    untraced: set[str]
    """Those of them that only load a file in which it may be called."""
    symbols: dict[Symbol, int]
    lines: dict[tuple[str, int], int]
    """Where those symbols are used."""
    unexplored: set[str]
    """The files where the walk gave up. Whatever depends on them counts as reached."""
    loaded: set[str]
    """The files that are affected as they load, and whose tests are not among `tests`."""


class _Step(NamedTuple):
    tests: Iterable[str] = ()
    users: Iterable[Symbol] = ()
    mention: Symbol | None = None
    """For a method: what a test must reach as well as one of `users`."""
    places: Iterable[tuple[str, int]] = ()


def reach(uses: Uses, suite: Suite, changed: list[Symbol]) -> Reached:
    return _Walk(uses, suite, changed).finish()


class _Walk:
    def __init__(self, uses: Uses, suite: Suite, changed: list[Symbol]) -> None:
        self._uses, self._code, self._atlas = uses, uses.code, uses.code.atlas
        self._suite, self._changed = suite, dict.fromkeys(changed)
        extensions = extensions_of({family_of(each.path) for each in changed})
        files = [path for extension in extensions for path in self._atlas.named(f"*.{extension}")]
        self._all_files = files if len(files) <= _SMALL else []
        self._steps_left = _MOST_STEPS_IF_SMALL if self._all_files else _MOST_STEPS
        self._opened: set[str] = set()
        self._unexplored: set[str] = set()
        self._loaded: set[str] = set()
        self._file_tests: dict[str, set[str]] = {}
        self._mentions = cache(self._find_mentions)
        self._extends_a_library = cache(partial(extends_a_library, self._code))
        self._as_test = cache(lambda path: suite.runnable([path]))

    def finish(self) -> Reached:
        depths = dict.fromkeys(self._changed, 0)
        steps: dict[Symbol, _Step] = {}
        queue = list(depths)
        for symbol in queue:
            step = steps[symbol] = self._step(symbol)
            for each in (*step.users, *filter(None, [step.mention])):
                if each not in depths:
                    depths[each] = depths[symbol] + (each != step.mention)
                    queue.append(each)
        chosen = _solve(steps, self._changed)
        tests: dict[str, int] = {}
        for symbol, step in steps.items():
            for test in chosen.intersection(step.tests):
                tests[test] = min(depths[symbol], tests.get(test, depths[symbol]))
        traced = (
            step.tests if name != _TOP_LEVEL else [path] for (path, name), step in steps.items()
        )
        untraced = chosen.difference(*traced)
        symbols = _used_by(steps, self._changed)
        lines = {
            place: symbols[symbol] + 1
            for symbol in reversed(symbols)
            for place in steps[symbol].places
        }
        return Reached(tests, untraced, symbols, lines, self._unexplored, self._loaded)

    def _step(self, symbol: Symbol) -> _Step:
        path, name = symbol
        own = self._as_test(path)
        if own and not self._atlas.importers(path):
            return _Step(own)
        if name == _TOP_LEVEL:
            return _Step(own | self._importing(path))
        if owner := self._uses.owner(symbol):
            return _Step(own, [owner], self._mention_of(symbol, owner))
        if not self._can_afford(symbol):
            return self._give_up(symbol)
        if path == _ANY_FILE:
            return _Step(users=self._holders(self._mentions(name)))
        running = [use for use in self._uses.of(symbol) if use.runs or symbol in self._changed]
        if symbol in self._uses.too_popular:
            return self._give_up(symbol)
        places = [(use.path, use.line) for use in running]
        users = self._holders(places)
        if is_fixture(self._code, symbol):
            return self._fixture(symbol, users)
        if self._is_called_unnamed(symbol):
            users.append(Symbol(path, _TOP_LEVEL))
        return _Step(own, users, places=places)

    def _can_afford(self, symbol: Symbol) -> bool:
        """The uses of a changed definition are known already. Past one hub, no step is worth it."""
        if symbol in self._changed:
            return True
        self._steps_left -= 1
        if self._steps_left >= 0 and not self._all_files:
            is_hub = len(self._atlas.importers(symbol.path)) > _MOST_IMPORTERS
            self._opened.update(() if is_hub else (view.path for view in self._uses.views(symbol)))
            if is_hub or len(self._opened) > _MOST_FILES:
                self._steps_left = -1
        return self._steps_left >= 0

    def _give_up(self, symbol: Symbol) -> _Step:
        if symbol.path == _ANY_FILE:
            return _Step(self._suite.runnable(self._all_files))
        self._unexplored.add(symbol.path)
        return _Step()

    def _importing(self, path: str) -> set[str]:
        """The tests that load a file. In a large repository, one search at the end finds all."""
        if not self._all_files:
            self._loaded.add(path)
            return set()
        if path not in self._file_tests:
            files = [path, *dependents(self._atlas, [path])]
            self._file_tests[path] = self._suite.runnable(files) | self._suite.in_scope_of(files)
        return self._file_tests[path]

    def _holders(self, places: Iterable[tuple[str, int]]) -> list[Symbol]:
        """The definitions around these lines. A test that nothing imports is not looked into."""
        lines = defaultdict(set)
        for path, line in places:
            lines[path].add(line)
        importers = self._atlas.importers_of(lines)
        ends = self._suite.runnable(path for path in lines if not importers[path])
        holders = [Symbol(path, _TOP_LEVEL) for path in sorted(ends)]
        inner = [path for path in lines if path not in ends]
        if not self._all_files and len(inner) > _MOST_FILES:
            self._unexplored.update(inner)
            return holders
        self._atlas.load_facts(inner)
        for path in inner:
            for line in sorted(lines[path]):
                names = self._code.holders(path).get(line)
                if names or not self._is_import(path, line):
                    holders += (Symbol(path, name) for name in names or [_TOP_LEVEL])
        return list(dict.fromkeys(holders))

    def _is_import(self, path: str, line: int) -> bool:
        """A name that a `conftest.py` only imports is still at work there, as a fixture."""
        links = self._atlas.resolution(path).links
        return not is_conftest(path) and any(
            link.line == line and not link.flags & IMPLICIT for link in links
        )

    def _mention_of(self, method: Symbol, owner: Symbol) -> Symbol | None:
        name = method.name.rpartition(".")[2]
        if not self._all_files or name.startswith("__") or name in CONSTRUCTORS:
            return None
        is_called_here = not self._extends_a_library(owner) and self._mentions(name)
        return Symbol(_ANY_FILE, name) if is_called_here else None

    def _find_mentions(self, member: str) -> list[tuple[str, int]]:
        spellers = self._code.spelling(self._all_files, member)
        self._code.load(spellers)
        return [
            (path, mention.line)
            for path in spellers
            for mention in self._code.mentions(path).of_member(member)
            if mention.runs
        ]

    def _is_called_unnamed(self, symbol: Symbol) -> bool:
        """A route, a command or a plug-in is run by a framework, for whoever loads its file."""
        decorators, uses = self._code.decorators(symbol), self._uses.of(symbol)
        if any(use.runs and not use.is_import for use in uses):
            # `@app.get` registers a function with an object. `@functools.cache` only wraps it.
            modules = {name.partition(".")[0] for name in self._code.modules(symbol.path)}
            return not modules.issuperset(re.findall(r"(?m)^\s*@(\w+)\.", decorators))
        if decorators or symbol in self._changed or symbol.name in _RUN_UNASKED:
            return True
        # A class or a value that nothing even imports is found by its name in a string.
        return not uses and self._code.kind(symbol) != "function"

    def _fixture(self, symbol: Symbol, users: list[Symbol]) -> _Step:
        """A fixture runs for the tests and fixtures in its scope that ask for it by name."""
        fixture = Fixture(self._code, self._suite, symbol)
        if fixture.is_automatic or len(fixture.scope) > _SMALL:
            return _Step(fixture.scope, users)
        return _Step(fixture.asking_tests(), [*users, *fixture.asking_fixtures()])


def _solve(steps: dict[Symbol, _Step], changed: Collection[Symbol]) -> set[str]:
    """The least sets of tests that agree with every step, each held as the bits of a number."""
    bits: dict[str, int] = {}
    reached = {
        symbol: sum(bits.setdefault(test, 1 << len(bits)) for test in step.tests)
        for symbol, step in steps.items()
    }
    is_growing = True
    while is_growing:
        is_growing = False
        for symbol, step in reversed(steps.items()):
            tests = 0
            for user in step.users:
                tests |= reached[user]
            tests &= reached[step.mention] if step.mention else tests
            is_growing |= bool(tests & ~reached[symbol])
            reached[symbol] |= tests
    return {test for test, bit in bits.items() if any(reached[each] & bit for each in changed)}


def _used_by(steps: dict[Symbol, _Step], changed: Collection[Symbol]) -> dict[Symbol, int]:
    """Leaves out what only mentions a method's name, which may be any class's."""
    depths = dict.fromkeys(changed, 0)
    queue = list(depths)
    for symbol in queue:
        for user in steps[symbol].users:
            if user not in depths:
                depths[user] = depths[symbol] + 1
                queue.append(user)
    return depths
