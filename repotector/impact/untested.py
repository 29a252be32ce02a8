"""Which definitions no test can run."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from repotector.atlas.blast import dependents
from repotector.impact.selection import with_own_tests
from repotector.impact.steps import WHOLE_FILE, Steps
from repotector.impact.suite import Suite
from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of
from repotector.languages.wiring import runs_unasked
from repotector.surface.route import Route
from repotector.symbols.usage import Usage


def untested(usage: Usage, routes: Sequence[Route], symbols: Sequence[Symbol]) -> list[Symbol]:
    """Those from which every chain of uses ends before it meets a test.

    It errs towards silence: wherever a call cannot be followed, a test is taken to make it. So is
    one that loads the file and spells the name. A language with no tests at all is passed over.
    """
    code, suite = usage.code, Suite(usage.code.atlas)
    tests_in = cache(lambda family: suite.test_code(usage.files_like(family)))
    loading = cache(lambda path: dependents(code.atlas, [path]))

    def is_named_by_test(symbol: Symbol) -> bool:
        path, name = symbol
        tests = tests_in(family_of(path))
        if not tests:
            return True
        if usage.is_small(path):
            spellers = code.spelling(tests, name.rpartition(".")[2])
            return bool(spellers) and not loading(path).keys().isdisjoint(spellers)
        # In a large repository, the walk takes whatever uses a class to run its members too.
        nearest = tests.intersection(code.atlas.importers(path))
        words = name.split(".")
        return any(code.spelling(among, word) for among in (nearest, tests) for word in words)

    def is_named_nowhere(symbol: Symbol) -> bool:
        """A quick answer for the commonest case, a function that was written and never called."""
        path, name = symbol
        if code.text(path).count(name) != 1 or not _is_plain_function(usage, symbol):
            return False
        others = set(usage.files_like(family_of(path))) - tests_in(family_of(path))
        return code.spelling(others, name) == [path]

    suspects = [symbol for symbol in symbols if not is_named_by_test(symbol)]
    if not suspects:
        return []
    steps = Steps(usage, suite, routes, dict.fromkeys(suspects))
    step_of = cache(steps.of)

    def may_be_run(start: Symbol) -> bool:
        queue, seen = [start], {start}
        for symbol in queue:
            if symbol.path and symbol.name and is_named_by_test(symbol):
                return True
            step = step_of(symbol)
            is_lost = symbol.path in steps.unexplored or symbol.path in steps.loaded
            if step.tests or is_lost or with_own_tests(code, [symbol.path]):
                return True
            users = {*step.users, *step.likely, *step.possible}
            if not step.places and _is_plain_function(usage, symbol):
                users.discard(Symbol(symbol.path, WHOLE_FILE))  # Loading its file does not call it.
            queue += sorted(users - seen)
            seen |= users
        return False

    return [symbol for symbol in suspects if is_named_nowhere(symbol) or not may_be_run(symbol)]


def _is_plain_function(usage: Usage, symbol: Symbol) -> bool:
    """Whether it runs only for code that names it."""
    code = usage.code
    is_function = bool(symbol.path and symbol.name) and code.kind(symbol) == "function"
    return is_function and not runs_unasked(symbol.name) and not code.decorators(symbol)
