"""Which definitions and tests can run a changed definition, through any number of calls.

The walk goes from each definition to those that use it. With no types to go by, a test reaches a
method if it reaches both the method's class and some mention of the method's name. Wherever the
walk cannot go on, all that imports the file counts, so that it errs towards more tests.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from repotector.atlas.blast import dependents
from repotector.atlas.impact.code import Symbol, family_of
from repotector.atlas.impact.heritage import extends_a_library
from repotector.atlas.impact.suite import Suite, is_conftest
from repotector.atlas.impact.uses import CONSTRUCTORS, Uses
from repotector.languages.registry import LANGUAGES
from repotector.languages.source_tree import folder_of

# A language with no more files than this is cheap enough to read whole.
_SMALL = 400
_MOST_STEPS_IF_SMALL = 3000
_MOST_STEPS, _MOST_FILES = 60, 40

_TOP_LEVEL = _ANY_FILE = ""


class Reached(NamedTuple):
    tests: dict[str, int]
    """Each with the number of definitions between it and the change."""
    symbols: dict[Symbol, int]
    unexplored: set[str]
    """The files where the walk gave up. Whatever depends on them counts as reached."""


class _Step(NamedTuple):
    tests: Iterable[str] = ()
    users: Iterable[Symbol] = ()
    mention: Symbol | None = None
    """For a method: what a test must reach as well as one of `users`."""


def reach(uses: Uses, suite: Suite, changed: list[Symbol]) -> Reached:
    return _Walk(uses, suite, changed).finish()


class _Walk:
    def __init__(self, uses: Uses, suite: Suite, changed: list[Symbol]) -> None:
        self._uses, self._code, self._atlas = uses, uses.code, uses.code.atlas
        self._suite, self._changed = suite, changed
        families = {family_of(each.path) for each in changed}
        extensions = (
            e for each in LANGUAGES if each.module in families for e in each.extensions.split()
        )
        files = [path for extension in extensions for path in self._atlas.named(f"*.{extension}")]
        self._all_files = files if len(files) <= _SMALL else []
        self._opened: set[str] = set()
        self._unexplored: set[str] = set()
        self._file_tests: dict[str, set[str]] = {}

    def finish(self) -> Reached:
        limit = _MOST_STEPS_IF_SMALL if self._all_files else _MOST_STEPS
        depths = dict.fromkeys(self._changed, 0)
        steps: dict[Symbol, _Step] = {}
        queue = list(depths)
        for symbol in queue:
            step = self._step(symbol) if len(steps) < limit else self._give_up(symbol)
            steps[symbol] = step
            for each in (*step.users, *filter(None, [step.mention])):
                if each not in depths:
                    depths[each] = depths[symbol] + (each != step.mention)
                    queue.append(each)
        chosen = _solve(steps, self._changed)
        tests: dict[str, int] = {}
        for symbol, step in steps.items():
            for test in chosen.intersection(step.tests):
                tests[test] = min(depths[symbol], tests.get(test, depths[symbol]))
        return Reached(tests, _used_by(steps, self._changed), self._unexplored)

    def _step(self, symbol: Symbol) -> _Step:
        path, name = symbol
        if path == _ANY_FILE:
            return _Step(users=self._mentioning(name))
        own = self._suite.runnable([path])
        if own and not self._atlas.importers(path):
            return _Step(own)
        if name == _TOP_LEVEL:
            return _Step(own | self._importing(path))
        if owner := self._uses.owner(symbol):
            return _Step(own, [owner], self._mention_of(symbol, owner))
        if not self._can_afford(symbol):
            return self._give_up(symbol)
        running = [use for use in self._uses.of(symbol) if use.runs or symbol in self._changed]
        users = self._holders((use.path, use.line) for use in running)
        decorators = self._decorators(symbol)
        if "fixture" in decorators or (is_conftest(path) and name.startswith("pytest_")):
            return self._fixture(symbol, decorators, users)
        is_named = any(not use.is_import for use in running)
        if self._is_called_unnamed(symbol, decorators, is_named):
            users.append(Symbol(path, _TOP_LEVEL))
        return _Step(own, users)

    def _can_afford(self, symbol: Symbol) -> bool:
        if self._all_files or symbol in self._changed:
            return True
        if len(self._atlas.importers(symbol.path)) > _MOST_FILES * 5:
            return False
        opened = self._opened.union(view.path for view in self._uses.views(symbol))
        if len(opened) <= _MOST_FILES:
            self._opened = opened
        return opened is self._opened

    def _give_up(self, symbol: Symbol) -> _Step:
        if symbol.path == _ANY_FILE:
            return _Step(self._suite.runnable(self._all_files))
        self._unexplored.add(symbol.path)
        return _Step()

    def _importing(self, path: str) -> set[str]:
        """The tests that load a file. In a large repository, one search at the end finds all."""
        if not self._all_files:
            self._unexplored.add(path)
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
                names = [each.name for each in self._code.around(path, line)]
                if names or not self._is_import(path, line):
                    holders += (Symbol(path, name) for name in names or [_TOP_LEVEL])
        return list(dict.fromkeys(holders))

    def _is_import(self, path: str, line: int) -> bool:
        """A name that a `conftest.py` only imports is still at work there, as a fixture."""
        links = self._atlas.resolution(path).links
        return not is_conftest(path) and any(link.line == line for link in links)

    def _mention_of(self, method: Symbol, owner: Symbol) -> Symbol | None:
        name = method.name.rpartition(".")[2]
        if not self._all_files or name.startswith("__") or name in CONSTRUCTORS:
            return None
        if extends_a_library(self._code, owner):
            return None
        spellers = self._code.spelling(self._all_files, name)
        self._code.load(spellers)
        is_mentioned = any(self._code.mentions(path).of_member(name) for path in spellers)
        return Symbol(_ANY_FILE, name) if is_mentioned else None

    def _mentioning(self, member: str) -> list[Symbol]:
        return self._holders(
            (path, mention.line)
            for path in self._code.spelling(self._all_files, member)
            for mention in self._code.mentions(path).of_member(member)
            if mention.runs
        )

    def _decorators(self, symbol: Symbol) -> str:
        spans = [each for each in self._code.definitions(symbol.path) if each.name == symbol.name]
        first = (
            self._code.lines(symbol.path)[spans[0].line - 1 : spans[0].end_line] if spans else []
        )
        if not first or not first[0].lstrip().startswith("@"):
            return ""
        return re.split(r"(?m)^\s*(?:async def|def|class|export)\b", "\n".join(first))[0]

    def _is_called_unnamed(self, symbol: Symbol, decorators: str, is_named: bool) -> bool:
        """A route, a command or a plug-in is run by a framework, for whoever loads its file."""
        if not is_named:
            kinds = {e.kind for e in self._code.definitions(symbol.path) if e.name == symbol.name}
            return bool(decorators) or symbol in self._changed or kinds != {"function"}
        modules = {name.partition(".")[0] for name in self._code.modules(symbol.path)}
        return not modules.issuperset(re.findall(r"(?m)^\s*@(\w+)\.", decorators))

    def _fixture(self, symbol: Symbol, decorators: str, users: list[Symbol]) -> _Step:
        """A fixture runs for the tests and fixtures in its scope that ask for it by name."""
        path, name = symbol
        own = self._suite.runnable([path])
        scope = own or self._suite.under(folder_of(path) if is_conftest(path) else "")
        if "autouse" in decorators or name.startswith("pytest_"):
            return _Step(scope, users)
        if renamed := re.search(r"\bname\s*=\s*[\"'](\w+)", decorators):
            name = renamed[1]
        # A fixture above may ask for one that only a folder further down supplies.
        holders = self._code.spelling({path, *self._atlas.named("conftest.py")}, name)
        askers = [
            Symbol(holder, each.name)
            for holder in sorted(holders)
            for each in self._code.definitions(holder)
            if name in re.findall(r"\w+", each.signature)[2:]
            if not self._suite.under(folder_of(holder)).isdisjoint(scope)
        ]
        if not self._all_files and len(scope) > _SMALL:
            return _Step(scope, users)
        return _Step(self._code.spelling(scope, name), [*users, *askers])


def _solve(steps: dict[Symbol, _Step], changed: list[Symbol]) -> set[str]:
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


def _used_by(steps: dict[Symbol, _Step], changed: list[Symbol]) -> dict[Symbol, int]:
    """Leaves out what only mentions a method's name, which may be any class's."""
    depths = dict.fromkeys(changed, 0)
    queue = list(depths)
    for symbol in queue:
        for user in steps[symbol].users:
            if user not in depths:
                depths[user] = depths[symbol] + 1
                queue.append(user)
    return depths
