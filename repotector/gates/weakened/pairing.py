"""Finds what became of each test: it may have been edited, renamed, or moved to another file."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from repotector.languages.checking.suite import Suite
from repotector.languages.checking.units import SKIP, TEST, Unit

_ALIKE = 0.6
_MOST_COMPARISONS = 250_000


class Placed(NamedTuple):
    suite: Suite
    unit: Unit

    @property
    def never_runs(self) -> bool:
        return any(each.is_certain and each.kind == SKIP for each in self.unit.marks)


class Pairing:
    """Pairs the units of the changed files, before and after. The surest rule goes first."""

    def __init__(self, old: Iterable[Suite], new: Iterable[Suite]) -> None:
        self.pairs: list[tuple[Placed, Placed]] = []
        self.lost = [Placed(suite, unit) for suite in old for unit in suite.units]
        self.gained = [Placed(suite, unit) for suite in new for unit in suite.units]
        self._by(lambda it: (it.suite.path, *_identity(it), it.unit.text))
        self._by(lambda it: (it.suite.path, it.unit.name, it.unit.text))
        self._by(lambda it: (it.suite.path, *_identity(it)))
        self._by(lambda it: (it.unit.role, it.unit.text))
        self._by(lambda it: (it.suite.path, it.unit.scope, it.unit.name))
        self._by_likeness()

    def _by(self, key: Callable[[Placed], Hashable]) -> None:
        waiting: dict[Hashable, list[Placed]] = {}
        for each in reversed(self.gained):
            waiting.setdefault(key(each), []).append(each)
        self._take((old, them.pop()) for old in self.lost if (them := waiting.get(key(old))))

    def _by_likeness(self) -> None:
        """Pairs the tests that are left with the units that share most of their words."""
        lost = [(each, _words(each)) for each in self.lost if each.unit.role == TEST]
        gained = [(each, _words(each)) for each in self.gained] if lost else []
        is_small = len(lost) * len(gained) <= _MOST_COMPARISONS
        by_name: dict[str, list[int]] = {}
        for at, (each, _) in enumerate(gained):
            by_name.setdefault(each.unit.name, []).append(at)
        scores = []
        for one, (old, words) in enumerate(lost):
            for other in range(len(gained)) if is_small else by_name.get(old.unit.name, ())[:50]:
                new, theirs = gained[other]
                score = len(words & theirs) / (len(words | theirs) or 1)
                score += 0.3 * (old.unit.name == new.unit.name) + 0.01 * (new.unit.role == TEST)
                if score >= _ALIKE:
                    scores.append((-score, one, other))
        pairs: dict[int, int] = {}
        taken: set[int] = set()
        for _, one, other in sorted(scores):
            if one not in pairs and other not in taken:
                pairs[one] = other
                taken.add(other)
        self._take((lost[one][0], gained[other][0]) for one, other in pairs.items())

    def _take(self, found: Iterable[tuple[Placed, Placed]]) -> None:
        pairs = list(found)
        taken = {id(each) for pair in pairs for each in pair}
        self.pairs += pairs
        self.lost = [each for each in self.lost if id(each) not in taken]
        self.gained = [each for each in self.gained if id(each) not in taken]


def _identity(placed: Placed) -> tuple[object, ...]:
    return placed.unit.scope, placed.unit.name, placed.unit.role


def _words(placed: Placed) -> set[str]:
    return placed.suite.words(placed.unit) - {placed.unit.name}
