"""What an edit does to the assertions of one test or helper."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from repotector.gates.weakened.pairing import Placed
from repotector.gates.weakened.weakening import Weakening
from repotector.languages.checking import units
from repotector.languages.checking.assertions import (
    CASE,
    CONSTANT,
    RAISED,
    WEAK,
    is_about,
    is_looser,
)
from repotector.languages.checking.bodies import Assertion
from repotector.languages.checking.tokens import words_of
from repotector.languages.checking.units import Hindrance

HINDERED = {
    (units.SKIP, True): ("skipped-test", "newly skipped: {}"),
    (units.SKIP, False): ("skipped-test", "newly skipped under a condition: {}"),
    (units.EXPECTED_FAILURE, True): ("expected-failure", "newly expected to fail: {}"),
    (units.EXPECTED_FAILURE, False): ("expected-failure", "newly allowed to fail: {}"),
    (units.EARLY_RETURN, True): ("early-return", "now returns before its assertions: {}"),
    (units.EARLY_RETURN, False): ("early-return", "may now return before its assertions: {}"),
    (units.SWALLOWED, True): ("swallowed-assertion", "a failed assertion is now swallowed in {}"),
    (units.CONDITION, True): ("unreached-assertion", "an assertion can no longer run in {}"),
    (units.CONDITION, False): ("unreached-assertion", "an assertion may no longer run in {}"),
}
"""The rule and the message for each kind of hindrance, if it is certain and if it is not."""

_MOST_COMPARISONS, _MOST_PARTS = 100_000, 100
_NEVER_ASSERTS = r"(?i)log|print|dbg|suppress|assume"


class Edit:
    def __init__(self, old: Placed, new: Placed, lives_on: Callable[[Assertion, Placed], bool]):
        """`lives_on` tells whether an assertion that left `old` has a good reason to."""
        self._old, self._new, self._lives_on = old, new, lives_on
        self._before, self._after = old.suite.body(old.unit), new.suite.body(new.unit)
        self._kept: list[tuple[Assertion, Assertion]] = []
        self._lost: list[Assertion] = []
        waiting: dict[object, list[Assertion]] = {}
        for each in reversed(self._after.assertions):
            waiting.setdefault((each.text, each.claim), []).append(each)
        for each in self._before.assertions:
            if same := waiting.get((each.text, each.claim)):
                self._kept.append((each, same.pop()))
            elif each.claim.strength != CONSTANT and _rank(each.hindrance) < 2:
                self._lost.append(each)
        self._gained = [each for rest in waiting.values() for each in rest]
        for part in [each for each in self._lost if each.is_part][:_MOST_PARTS]:
            if alone := next((each for each in self._gained if each.claim == part.claim), None):
                self._kept.append((part, alone))
                self._lost.remove(part)
                self._gained.remove(alone)

    @property
    def may_check_more(self) -> bool:
        """Whether the edit adds an assertion, a case, or a call of something that may assert."""
        called = self._after.called - words_of(self._old.unit.text) - {""}
        return bool(self._gained) or any(not re.match(_NEVER_ASSERTS, name) for name in called)

    def weakenings(self) -> Iterator[Weakening]:
        """The gravest thing that the edit does, if it does any."""
        for find in (self._hindered, self._loosened, self._removed, self._cases_removed):
            for rule, line, message in find():
                yield Weakening(rule, self._new.suite.path, self._new.unit.name, line, message)
                return

    def _hindered(self) -> Iterator[tuple[str, int, str]]:
        # An assertion that was only added beside a copy of itself is not hindered.
        free = {each.text for each in self._gained if not each.hindrance}
        found = [
            new.hindrance
            for old, new in self._kept
            if _rank(new.hindrance) > _rank(old.hindrance) and new.text not in free
        ]
        ending = self._after.ending
        if ending and _rank(ending) > _rank(self._before.ending):
            stops = any(each.hindrance == ending for each in self._gained) and bool(self._lost)
            # With no assertion that we know, any of its calls may be one.
            stops |= not self._after.assertions and bool(self._before.called)
            is_test = self._new.unit.role == units.TEST
            if (is_test and stops) or ending.kind != units.EARLY_RETURN:
                found.append(ending)
        dead = (each for each in self._gained if _rank(each.hindrance) == 2)
        found += (
            it.hindrance for it in dead if any(is_about(it.claim, o.claim) for o in self._lost)
        )
        marked = max(map(_rank, self._old.suite.marks(self._old.unit)), default=0)
        for each in found:
            if each and _rank(each) > marked and not self._is_new_parameter(each):
                rule, message = HINDERED[each.kind, each.is_certain]
                yield rule, each.line, message

    def _is_new_parameter(self, hindrance: Hindrance) -> bool:
        """Whether a condition may only tell new cases, or a helper's new callers, from the old."""
        is_plain_condition = hindrance.kind != units.SKIP and not hindrance.is_certain
        return is_plain_condition and (self._new.unit.role != units.TEST or bool(self._gained))

    def _loosened(self) -> Iterator[tuple[str, int, str]]:
        lost, gained = _claims(self._lost), _claims(self._gained)
        if len(lost) * len(gained) > _MOST_COMPARISONS:
            return
        constant = [each for each in gained if each.claim.strength == CONSTANT]
        if constant and len(lost) > len(gained) - len(constant):
            yield "constant-assertion", constant[0].line, "an assertion can no longer fail in {}"
        for old in lost:
            about = [each for each in gained if is_about(each.claim, old.claim)]
            if about and all(is_looser(each.claim, old.claim) for each in about):
                as_many = len(about) <= sum(is_about(each.claim, old.claim) for each in lost)
                if as_many and not self._has_moved(old):
                    yield "looser-assertion", about[0].line, "an assertion asks less in {}"

    def _has_moved(self, old: Assertion) -> bool:
        return old.claim.subjects == (RAISED,) and len(self._gained) > len(self._lost)

    def _removed(self) -> Iterator[tuple[str, int, str]]:
        lost, gained = _claims(self._lost), _claims(self._gained)
        suite, unit = self._new
        is_emptied = self._before.called and not (self._after.called or self._after.assertions)
        if is_emptied and not lost and unit.role == units.TEST:
            yield "removed-assertion", unit.line, "nothing is run any more in {}"
        if len(lost) <= len(gained):
            return
        for old in lost:
            was_there = self._old.suite.has_commented_out(self._old.unit.text, old.text)
            if suite.has_commented_out(unit.text, old.text) and not was_there:
                yield "removed-assertion", unit.line, "an assertion is commented out in {}"
        needed = (each for each in lost if not self._is_implied(each))
        if not gained and any(not self._lives_on(each, self._old) for each in needed):
            yield "removed-assertion", unit.line, "an assertion is removed from {}"

    def _is_implied(self, lost: Assertion) -> bool:
        """Whether it repeated its neighbour, or only guarded the use of a value."""
        if any(old.text == lost.text and abs(old.line - lost.line) < 2 for old, _ in self._kept):
            return True
        if lost.claim.strength != WEAK:
            return False
        code = f" {self._new.suite.code(self._new.unit.text)}"
        return any(
            f" {subject} . " in code
            or (self._kept and subject.isidentifier() and f" {subject} " not in code)
            for subject in lost.claim.subjects
        )

    def _cases_removed(self) -> Iterator[tuple[str, int, str]]:
        kept = {new.text for _, new in self._kept}
        lost = [
            each for each in self._lost if each.claim.strength == CASE and each.text not in kept
        ]
        if any(each.claim.strength == CASE for each in self._gained):
            return
        if any(not self._lives_on(each, self._old) for each in lost):
            yield "removed-case", self._new.unit.line, "a case is removed from {}"


def _claims(assertions: list[Assertion]) -> list[Assertion]:
    return [each for each in assertions if each.claim.strength != CASE]


def _rank(hindrance: Hindrance | None) -> int:
    """0 for no hindrance, 1 for one under a condition, and 2 for a certain one."""
    return 0 if hindrance is None or hindrance.kind == units.FOCUS else 1 + hindrance.is_certain
