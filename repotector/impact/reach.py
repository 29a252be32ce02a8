"""Which definitions, routes and tests can run a change, through any number of steps."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from repotector.impact.steps import ROUTE, WHOLE_FILE, Step, Steps
from repotector.impact.suite import Suite
from repotector.languages.model.values import Symbol
from repotector.surface.route import Route
from repotector.symbols.usage import Usage

# What each kind of step adds to a test's distance. The surer a way is, the earlier its tests come.
_SURE, _UNSURE, _TO_CLASS, _TO_CLASS_OF_A_CALLED_MEMBER, _BLIND = 1, 1, 2, 7, 20
_STEPS_OF_A_SHORT_WALK, _MANY_WAYS = 60, 20


class Reached(NamedTuple):
    tests: dict[str, int]
    """Each with its distance from the change."""
    untraced: set[str]
    """Those of them that only load a file in which it may be called."""
    requesting: set[str]
    """Those of them whose shortest way to the change is through a route."""
    blind_spots: list[str]
    """The files past which calls could not be followed, nearest first."""
    symbols: dict[Symbol, int]
    """The definitions that surely use the change, each with the number of calls between."""
    lines: dict[tuple[str, int], int]
    """Where those symbols are used."""
    unexplored: set[str]
    """The files where the walk gave up. Whatever depends on them counts as reached."""
    loaded: set[str]
    """The files that are affected as they load, and whose tests are not among `tests`."""
    is_everything: bool
    """Whether the walk ended early, with most tests reached. The others then count too."""


def reach(usage: Usage, suite: Suite, routes: Sequence[Route], changed: list[Symbol]) -> Reached:
    """The definitions and tests that can run the `changed` symbols.

    A symbol with no name stands for its whole file.
    """
    finder = Steps(usage, suite, routes, dict.fromkeys(changed))
    steps = _walk(finder, changed)
    chosen = _solve(steps, changed, with_blind=True)
    untraced = chosen - _solve(steps, changed, with_blind=False)
    tests: dict[str, int] = {}
    requesting: set[str] = set()
    blind_spots = []
    for distance, symbol, is_requested in sorted(_distances(steps, changed)):
        step = steps[symbol]
        fresh = [test for test in step.tests if test in chosen and test not in tests]
        tests |= dict.fromkeys(fresh, distance)
        requesting.update(fresh if is_requested and not step.is_blind else ())
        if step.is_blind and not untraced.isdisjoint(fresh):
            blind_spots.append(symbol.path)
    symbols = _used_by(steps, changed)
    lines = {
        place: symbols[symbol] + 1 for symbol in reversed(symbols) for place in steps[symbol].places
    }
    gaps = finder.unexplored, finder.loaded, finder.has_given_up
    return Reached(tests, untraced, requesting, blind_spots, symbols, lines, *gaps)


def _walk(finder: Steps, changed: list[Symbol]) -> dict[Symbol, Step]:
    """The nearest first, and last what lies past a blind step.

    Once most tests have to run anyway, sparing the rest is not worth a long search.
    """
    steps: dict[Symbol, Step] = {}
    traced, blind = list(changed), list[Symbol]()
    for queue in (traced, blind):
        is_wide = queue is blind and len(blind) > _MANY_WAYS
        next_look = len(steps) + (0 if is_wide else _STEPS_OF_A_SHORT_WALK)
        for symbol in queue:
            if symbol in steps:
                continue
            if len(steps) >= next_look and not finder.has_given_up:
                next_look = len(steps) + max(_STEPS_OF_A_SHORT_WALK, len(steps) // 2)
                so_far = dict.fromkeys((*traced, *blind), Step()) | steps
                finder.give_up_if_most(_solve(so_far, changed, with_blind=queue is blind))
            step = steps[symbol] = finder.of(symbol)
            condition = [step.condition] if isinstance(step.condition, Symbol) else []
            queue.extend(step.users)
            (blind if step.is_blind else queue).extend((*step.likely, *step.possible, *condition))
    return steps


def _solve(steps: dict[Symbol, Step], changed: Collection[Symbol], *, with_blind: bool) -> set[str]:
    """The least sets of tests that agree with every step, each held as the bits of a number."""
    bits: dict[str, int] = {}

    def as_bits(tests: Collection[str]) -> int:
        return sum(bits.setdefault(test, 1 << len(bits)) for test in tests)

    seeing = {symbol for symbol, step in steps.items() if with_blind or not step.is_blind}
    reached = {s: as_bits(step.tests) if s in seeing else 0 for s, step in steps.items()}
    fixed = {
        symbol: as_bits(step.condition)
        for symbol, step in steps.items()
        if step.possible and not isinstance(step.condition, Symbol)
    }
    is_growing = True
    while is_growing:
        is_growing = False
        for symbol, step in reversed(steps.items()):
            tests = 0
            for user in step.possible:
                tests |= reached[user]
            condition = step.condition
            tests &= reached[condition] if isinstance(condition, Symbol) else fixed.get(symbol, 0)
            for user in (*step.users, *step.likely) if symbol in seeing else step.users:
                tests |= reached[user]
            is_growing |= bool(tests & ~reached[symbol])
            reached[symbol] |= tests
    return {test for test, bit in bits.items() if any(reached[each] & bit for each in changed)}


def _distances(
    steps: dict[Symbol, Step], changed: Collection[Symbol]
) -> Iterator[tuple[int, Symbol, bool]]:
    """Each step with its distance, and whether the shortest way to it is through a route."""
    heap = sorted((0, symbol, False) for symbol in changed)
    done: set[Symbol] = set()
    while heap:
        distance, symbol, is_requested = heappop(heap)
        if symbol in done:
            continue
        done.add(symbol)
        step = steps[symbol]
        blindness = _BLIND if step.is_blind else 0
        yield distance + blindness, symbol, is_requested
        is_requested |= symbol.path == ROUTE
        # The more places a guess has, the less each of them says.
        doubt = _UNSURE + (len(step.likely) + len(step.possible)).bit_length()
        to_class = _TO_CLASS_OF_A_CALLED_MEMBER if step.users else _TO_CLASS
        for cost, users in ((_SURE, step.users), (doubt, (*step.likely, *step.possible))):
            for user in users:
                is_owner = user.path == symbol.path and symbol.name.startswith(f"{user.name}.")
                further = to_class if is_owner else cost + (blindness if cost > _SURE else 0)
                if user not in done:
                    heappush(heap, (distance + further, user, is_requested))


def _used_by(steps: dict[Symbol, Step], changed: Collection[Symbol]) -> dict[Symbol, int]:
    """Leaves out guesses, but follows a member to its class where that is how it is run."""
    depths = {symbol: 0 for symbol in changed if symbol.name != WHOLE_FILE}
    queue = list(depths)
    for symbol in queue:
        step = steps[symbol]
        owners = (each for each in step.likely if symbol.name.startswith(f"{each.name}."))
        is_a_handler = any(each.path == ROUTE for each in step.users)
        for user in step.users if is_a_handler else (*step.users, *owners):
            if user not in depths and user.path != ROUTE and user.name != WHOLE_FILE:
                depths[user] = depths[symbol] + 1
                queue.append(user)
    return depths
