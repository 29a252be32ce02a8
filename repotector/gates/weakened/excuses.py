"""The good reasons for a test or an assertion to be gone.

It may have moved, been rewritten, been a duplicate, or left together with its subject.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from posixpath import basename

from repotector.atlas.classify import TEST
from repotector.base.paths import folder_of
from repotector.gates.weakened.assertions import Edit
from repotector.gates.weakened.pairing import Pairing, Placed
from repotector.gates.weakened.step import Step
from repotector.languages.checking import units
from repotector.languages.checking.assertions import CONSTANT
from repotector.languages.checking.bodies import Assertion
from repotector.languages.checking.suite import Suite
from repotector.languages.checking.tokens import words_of
from repotector.languages.nodes import text_of

# The share of a test's own words that must turn up in new test code for it to count as rewritten.
_REWRITTEN = 0.6
# Less will do if a new file of the same name replaces its own, as in a move to another framework.
_PORTED = 0.3


class Excuses:
    def __init__(
        self, step: Step, pairing: Pairing, old: Mapping[str, Suite], kept: Mapping[str, Suite]
    ) -> None:
        """`old` and `kept` have the changed test files by path, as they were and as they are."""
        self._step, self._pairing, self._old, self._kept = step, pairing, old, kept
        self._edited = [pair for pair in pairing.pairs if pair[0].unit.text != pair[1].unit.text]
        moved = (now for was, now in pairing.pairs if was.suite.path != now.suite.path)
        self._moved_texts = {each.unit.text for each in moved}

    def has_twin(self, test: Placed) -> bool:
        """Whether a copy of it has moved here, as when two suites become one."""
        return test.unit.text in self._moved_texts

    def covers_assertion(self, assertion: Assertion, home: Placed) -> bool:
        return (
            assertion.text in self._gained_assertions
            or self._step.mentions_what_is_gone(assertion.text)
            or self._is_rewritten(words_of(assertion.text), home.suite)
        )

    def covers_test(self, test: Placed) -> bool:
        suite, unit = test
        words = suite.words(unit) - {unit.name}
        return (
            _proved_nothing(test)
            or self.has_twin(test)
            or self._has_lost_its_subject(test)
            or self._is_inherited(test)
            or self._is_duplicate(test)
            or (self._is_rewritten(words, suite) and not self._is_left_for_dead(test))
        )

    def _is_left_for_dead(self, test: Placed) -> bool:
        """Whether its code is still in its file, inside a string or behind a word for skipping."""
        kept, body = self._kept.get(test.suite.path), text_of(test.unit.body)
        if kept is None or not body or (at := kept.text.find(body)) < 0:
            return False
        header = kept.text[kept.text.rfind("\n", 0, at) + 1 : at]
        return "skip" in header.lower() or kept.code(body) not in kept.code(kept.text)

    def _has_lost_its_subject(self, test: Placed) -> bool:
        step, (suite, unit) = self._step, test
        words, name = suite.words(unit), unit.name.lower()
        if not words.isdisjoint(step.gone_words) or step.has_lost_its_subject(suite.path):
            return True
        # A unit with no body only takes in a file of tests, which answers for itself.
        if unit.body is None and name.rpartition(" ")[2] in self._changed_names:
            return True
        return any(each.lower() in name for each in words & step.gone_definitions)

    @cached_property
    def _changed_names(self) -> set[str]:
        return {_stem(each) for path in self._step.changes for each in (path, folder_of(path))}

    def _is_inherited(self, test: Placed) -> bool:
        """Whether a class that its file uses has a test of this name, to run in its place."""
        after, kept = self._step.after, self._kept.get(test.suite.path)
        if kept is None or not test.unit.scope:
            return False
        for path in {kept.path, *(link.target for link in after.resolution(kept.path).links)}:
            facts = after.facts(path)
            for each in facts.definitions if facts else ():
                *owners, name = each.name.split(".")
                is_namesake = owners and name == test.unit.name
                if is_namesake and len(re.findall(rf"\b{re.escape(owners[-1])}\b", kept.text)) > 1:
                    return True
        return False

    def _is_duplicate(self, test: Placed) -> bool:
        """Whether a test that stays beside it has all of its words and all of its lines."""
        suite, unit = test
        kept = self._kept.get(suite.path)
        if kept is None or unit.body is None:
            return False
        words = {word.lower() for word in suite.words(unit) - words_of(unit.name)}
        lines = _lines(suite, unit)
        return any(
            words <= theirs
            and each.role == units.TEST
            and len(each.text) < 2 * len(unit.text)
            and all(one == other for one, other in zip(each.scope, unit.scope, strict=False))
            and lines <= _lines(kept, each)
            for each, theirs in zip(kept.units, kept.vocabularies, strict=True)
        )

    def _is_rewritten(self, words: set[str], suite: Suite) -> bool:
        """Whether new test code has most of these words. The rare ones count more."""
        weights = {word: 1 / (suite.spread[word.lower()] or 1) for word in words}
        found = sum(weights[word] for word in weights if word in self._gained_words)
        is_ported = suite.path not in self._kept and _stem(suite.path) in self._new_stems
        return found > 0 and found >= (_PORTED if is_ported else _REWRITTEN) * sum(weights.values())

    @cached_property
    def _new_stems(self) -> set[str]:
        return {_stem(path) for path in self._kept if not self._step.before.file(path)}

    @cached_property
    def _gained_words(self) -> set[str]:
        """The words of the test code and test data that the change adds."""
        step, words = self._step, set()
        for each in self._pairing.gained:
            words |= set() if each.never_runs else each.suite.words(each.unit)
        for old, new in self._edited:
            if Edit(old, new, self.covers_assertion).may_check_more:
                had = set(old.unit.text.split("\n"))
                added = "\n".join(line for line in new.unit.text.split("\n") if line not in had)
                words |= words_of(added) & new.suite.words(new.unit)
        for file in step.changed(step.after, TEST):
            now, then = (
                step.words(step.after, [file]),
                step.words(step.before, step.before.files([file.path])),
            )
            # What is left are the words of tables, constants and data.
            now -= _words_in_units(self._kept.get(file.path))
            then -= _words_in_units(self._old.get(file.path))
            words |= set(now - then)
        return words

    @cached_property
    def _gained_assertions(self) -> set[str]:
        gained = {text for each in self._pairing.gained for text in _live_assertions(each)}
        moved = (_live_assertions(new) - _live_assertions(old) for old, new in self._edited)
        return gained.union(*moved)


def _words_in_units(suite: Suite | None) -> Counter[str]:
    code = " ".join(suite.code(unit.text) for unit in suite.units) if suite else ""
    return Counter(re.findall(r"\w+", code))


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]


def _lines(suite: Suite, unit: units.Unit) -> set[str]:
    return {suite.code(line).lower() for line in text_of(unit.body).split("\n")} - {""}


def _live_assertions(placed: Placed) -> Counter[str]:
    found = () if placed.never_runs else placed.suite.body(placed.unit).assertions
    return Counter(it.text for it in found if not (it.hindrance and it.hindrance.is_certain))


def _proved_nothing(test: Placed) -> bool:
    assertions, ending, _ = test.suite.body(test.unit)
    skips_itself = ending is not None and ending.is_certain and ending.kind == units.SKIP
    is_constant = {each.claim.strength for each in assertions} == {CONSTANT}
    return test.never_runs or skips_itself or is_constant
