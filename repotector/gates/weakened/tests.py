"""Tests that a change deletes, takes out of collection, skips or weakens."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import SOURCE, TEST
from repotector.base.paths import folder_of
from repotector.base.text import show_path
from repotector.gates.weakened.assertions import HINDERED, Edit
from repotector.gates.weakened.pairing import Pairing, Placed
from repotector.gates.weakened.step import Step, Weakening
from repotector.languages.checking import units
from repotector.languages.checking.bodies import Assertion
from repotector.languages.checking.suite import Suite
from repotector.languages.checking.tokens import words_of
from repotector.languages.checking.watched import (
    has_inline_tests,
    has_known_framework,
    is_sample,
)
from repotector.languages.testing import may_test_itself

# The share of a test's own words that must turn up in new test code for it to count as rewritten.
_REWRITTEN = 0.6


def weakened_tests(step: Step) -> Iterator[Weakening]:
    return _Tests(step, sorted(step.changes)).weakenings()


class _Tests:
    def __init__(self, step: Step, paths: list[str]) -> None:
        self._step = step
        old, new = self._suites(step.before, paths), self._suites(step.after, paths)
        # What cannot be read now cannot be said to be gone.
        unread = {
            path
            for path in old
            if (file := step.after.file(path))
            and (not file.is_regular or (file.size and not step.text(step.after, path)))
        }
        unread |= {
            p
            for p in new
            if not new[p].is_whole or (new[p].has_errors and p in old and not old[p].has_errors)
        }
        self._old = {path: old[path] for path in old if path not in unread}
        self._new = {path: new[path] for path in new if path not in unread}
        self._pairing = Pairing(self._old.values(), self._new.values())
        # Where two copies of a test become one, the other is not lost.
        moved = (new for old, new in self._pairing.pairs if old.suite.path != new.suite.path)
        self._texts_kept = {each.unit.text for each in moved}
        self._spreads: dict[Suite, Counter[str]] = {}

    def _suites(self, atlas: Atlas, paths: list[str]) -> dict[str, Suite]:
        step, suites = self._step, {}
        for file in atlas.files(paths):
            path, was = file.path, step.before.file(file.path)
            if not has_known_framework(path) or is_sample(path):
                continue
            is_inline = file.kind == SOURCE and may_test_itself(path)
            if file.kind == TEST or (was and was.kind == TEST) or is_inline:
                text = step.text(atlas, path)
                if text and (not is_inline or has_inline_tests(text)):
                    suites[path] = Suite(path, text)
        return suites

    def weakenings(self) -> Iterator[Weakening]:
        for old, new in self._pairing.pairs:
            if old.unit.role == units.TEST and not _never_ran(old):
                yield from self._of_test(old, new)
            elif old.unit.role == new.unit.role and old.unit.text != new.unit.text:
                yield from self._edit(old, new).weakenings()
        for each in self._pairing.gained:
            yield from _focused(None, each)
        for each in self._pairing.lost:
            if each.unit.role == units.TEST and not self._is_excused(each):
                yield self._deleted(each)

    def _of_test(self, old: Placed, new: Placed) -> Iterator[Weakening]:
        path, name = new.suite.path, new.unit.name
        if new.unit.role != units.TEST:
            if not self._is_called(new):
                message = "no longer collected as a test: {}"
                yield Weakening("uncollected-test", path, old.unit.name, new.unit.line, message)
            return
        if path != old.suite.path and self._leaves_collection(old.suite, new.suite):
            message = f"moved from {show_path(old.suite.path)} to where no runner looks: {{}}"
            yield Weakening("uncollected-test", path, name, 1, message)
            return
        yield from _focused(old, new)
        for mark in new.suite.marks(new.unit):
            if mark.kind != units.FOCUS and not self._was_hindered(old, new, mark):
                rule, message = HINDERED[mark.kind, mark.is_certain]
                yield Weakening(rule, path, name, mark.line, message)
                return
        if old.unit.text != new.unit.text and old.unit.text not in self._texts_kept:
            yield from self._edit(old, new).weakenings()

    def _was_hindered(self, old: Placed, new: Placed, mark: units.Hindrance) -> bool:
        """Whether the test was as hindered before, by a mark or by a skip in its body."""
        before = [each for each in old.suite.marks(old.unit) if each.kind != units.FOCUS]
        if old.unit.text != new.unit.text and (ending := old.suite.body(old.unit).ending):
            before.append(ending)
        return any(each.is_certain >= mark.is_certain for each in before)

    def _is_called(self, helper: Placed) -> bool:
        """Whether a former test has become a helper of others."""
        name = helper.unit.name
        others = (u for s in self._new.values() for u in s.units if u.name != name)
        if any(name in unit.text and name in words_of(unit.text) for unit in others):
            return True
        path = helper.suite.path
        may_be_inherited = bool(helper.unit.scope) and not may_test_itself(path)
        return may_be_inherited and bool(self._step.after.importers(path))

    def _leaves_collection(self, old: Suite, new: Suite) -> bool:
        after = self._step.after
        if not old.is_collected or new.is_collected or after.importers(new.path):
            return False
        # In another folder, another rule of the runner's settings may apply.
        return folder_of(old.path) == folder_of(new.path) and not self._step.before.file(new.path)

    def _edit(self, old: Placed, new: Placed) -> Edit:
        return Edit(old, new, self._lives_on)

    def _lives_on(self, assertion: Assertion, home: Placed) -> bool:
        """Whether an assertion that left its test has moved, or went with what it spoke of."""
        if assertion.text in self._gained_assertions:
            return True
        if self._step.mentions_what_is_gone(assertion.text):
            return True
        return self._is_rewritten(words_of(assertion.text), home.suite)

    def _is_excused(self, test: Placed) -> bool:
        step, (suite, unit) = self._step, test
        if self._is_set_aside(suite):
            return False
        if _never_ran(test) or step.mentions_what_is_gone(suite.code(unit.text)):
            return True
        named = (name for name in step.gone_definitions if name.lower() in unit.name.lower())
        if unit.text in self._texts_kept or not suite.words(unit).isdisjoint(named):
            return True
        ending = suite.body(unit).ending
        if (ending and ending.is_certain and ending.kind == units.SKIP) or self._is_inherited(test):
            return True
        is_whole_file = not step.after.file(suite.path)
        if may_test_itself(suite.path) and suite.path in step.gone_sources:
            return True
        if (is_whole_file or step.gone_sources) and step.has_lost_its_subject(suite.path):
            return True
        if unit.body is None and any(p for p in step.changes if _is_named_by(unit, p)):
            return True
        return self._is_duplicate(test) or self._is_rewritten(suite.words(unit), suite, unit.name)

    def _is_inherited(self, test: Placed) -> bool:
        """Whether a class that its file uses has a test of this name, to run in its place."""
        after, kept = self._step.after, self._new.get(test.suite.path)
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

    def _is_set_aside(self, suite: Suite) -> bool:
        """Whether the file lives on as it was, under a name that makes it no test."""
        file = self._step.before.file(suite.path)
        return file is not None and file.oid in self._set_aside

    @cached_property
    def _set_aside(self) -> set[str]:
        added = (self._step.changes[p].new for p in self._step.changes if p not in self._new)
        return {each.oid for each in added if each}

    def _is_duplicate(self, test: Placed) -> bool:
        """Whether a test that stays in its file has all of its words and all of its assertions."""
        suite, unit = test
        kept = self._new.get(suite.path)
        if kept is None:
            return False
        words = {word.lower() for word in suite.words(unit) - words_of(unit.name)}
        said = {each.text.lower() for each in suite.body(unit).assertions}
        alike = (
            it for it in kept.units if it.role == units.TEST and len(it.text) < 2 * len(unit.text)
        )
        return any(
            all(one == other for one, other in zip(each.scope, unit.scope, strict=False))
            and words <= words_of(each.text.lower())
            and said <= {it.text.lower() for it in kept.body(each).assertions}
            for each in alike
        )

    def _is_rewritten(self, words: set[str], suite: Suite, name: str = "") -> bool:
        """Whether new test code has most of these words. The rarer in their file, the more they
        count."""
        spread = self._spread(suite)
        weights = {word: 1 / (spread[word] or 1) for word in words - {name}}
        found = sum(weights[word] for word in weights if word in self._gained_words)
        return found > 0 and found >= _REWRITTEN * sum(weights.values())

    def _spread(self, suite: Suite) -> Counter[str]:
        if suite not in self._spreads:
            words = (word for unit in suite.units for word in words_of(unit.text))
            self._spreads[suite] = Counter(words)
        return self._spreads[suite]

    @cached_property
    def _gained_words(self) -> set[str]:
        """The words of the test code and test data that the change adds."""
        step, words = self._step, set()
        for each in self._pairing.gained:
            words |= each.suite.words(each.unit) if not _never_ran(each) else set()
        for old, new in self._edited:
            if not self._edit(old, new).may_check_more:
                continue
            had = set(old.unit.text.split("\n"))
            added = "\n".join(line for line in new.unit.text.split("\n") if line not in had)
            words |= words_of(added) & new.suite.words(new.unit)
        for file in step.changed(step.after, TEST):
            before = step.before.files([file.path])
            now, then = step.words(step.after, [file]), step.words(step.before, before)
            if file.path not in self._new or not self._new[file.path].units:
                words |= set(now - then)
            else:  # Its tables and constants are in no unit.
                suite = self._new[file.path]
                words |= now.keys() - then.keys() - self._spread(suite).keys()
        return words

    @cached_property
    def _edited(self) -> list[tuple[Placed, Placed]]:
        return [(old, new) for old, new in self._pairing.pairs if old.unit.text != new.unit.text]

    @cached_property
    def _gained_assertions(self) -> set[str]:
        def live(placed: Placed) -> Counter[str]:
            found = placed.suite.body(placed.unit).assertions
            return Counter(
                it.text for it in found if not (it.hindrance and it.hindrance.is_certain)
            )

        gained = {text for each in self._pairing.gained for text in live(each)}
        return gained.union(*(live(new) - live(old) for old, new in self._edited))

    def _deleted(self, test: Placed) -> Weakening:
        suite, unit = test
        kept = self._new.get(suite.path)
        message = "deleted, while the code under test remains: {}"
        if self._is_set_aside(suite):
            message = "moved to a file that no runner collects: {}"
            return Weakening("uncollected-test", suite.path, unit.name, 0, message)
        if kept and kept.has_commented_out(kept.text, suite.code(unit.text)[:80]):
            message = "commented out: {}"
        return Weakening("deleted-test", suite.path, unit.name, 0, message)


def _is_named_by(unit: units.Unit, path: str) -> bool:
    """Whether a unit that only takes in a file of tests stands for this one."""
    return unit.name.rpartition(" ")[2] in (
        basename(path).partition(".")[0],
        basename(folder_of(path)),
    )


def _never_ran(test: Placed) -> bool:
    return any(each.is_certain and each.kind == units.SKIP for each in test.unit.marks)


def _focused(old: Placed | None, new: Placed) -> Iterator[Weakening]:
    if old and any(mark.kind == units.FOCUS for mark in old.unit.marks):
        return
    for mark in new.unit.marks:
        if mark.kind == units.FOCUS and new.unit.role == units.TEST:
            message = "newly focused, so that no other test runs: {}"
            yield Weakening("focused-test", new.suite.path, new.unit.name, mark.line, message)
