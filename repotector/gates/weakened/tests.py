"""Tests that a change deletes, takes out of collection, skips or weakens."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import SOURCE, TEST
from repotector.base.paths import folder_of
from repotector.gates.weakened.assertions import HINDERED, Edit
from repotector.gates.weakened.excuses import Excuses
from repotector.gates.weakened.pairing import Pairing, Placed
from repotector.gates.weakened.step import Step
from repotector.gates.weakened.weakening import UNREAD, Weakening
from repotector.languages.checking import units
from repotector.languages.checking.suite import Suite
from repotector.languages.checking.tokens import words_of
from repotector.languages.checking.watched import has_inline_tests, has_known_framework, is_sample
from repotector.languages.testing import may_test_itself

_UNCOLLECTED = "uncollected-test"
_MOVED_AWAY = "moved to a file that no runner collects: {}"


def weakened_tests(step: Step) -> Iterator[Weakening]:
    old, new = _suites(step, step.before), _suites(step, step.after)
    for path in list(old):
        if step.is_unreadable(path) or (path in new and not new[path].is_whole):
            yield Weakening(UNREAD, path, "", 0, "its tests are not compared: it cannot be parsed")
            old.pop(path)
            new.pop(path, None)
    yield from _Comparison(step, old, new).weakenings()


def _suites(step: Step, atlas: Atlas) -> dict[str, Suite]:
    suites = {}
    for file in atlas.files(sorted(step.changes)):
        path, was = file.path, step.before.file(file.path)
        is_mixed = file.kind == SOURCE and may_test_itself(path)
        may_have_tests = is_mixed or TEST in (file.kind, was and was.kind)
        if may_have_tests and has_known_framework(path) and not is_sample(path):
            text = step.text(atlas, path)
            if text and (not is_mixed or has_inline_tests(text)):
                suites[path] = Suite(path, text)
    return suites


class _Comparison:
    def __init__(self, step: Step, old: dict[str, Suite], new: dict[str, Suite]) -> None:
        self._step, self._new = step, new
        self._pairing = Pairing(old.values(), new.values())
        self._excuses = Excuses(step, self._pairing, old, new)
        others = (change.new for path, change in step.changes.items() if path not in new)
        self._set_aside = {each.oid for each in others if each}
        """The new contents of the files that hold no tests."""

    def weakenings(self) -> Iterator[Weakening]:
        for old, new in self._pairing.pairs:
            if old.unit.role == units.TEST and not old.never_runs:
                yield from self._of_test(old, new)
            elif old.unit.role == new.unit.role != units.TEST:
                yield from self._of_edit(old, new)
        for each in self._pairing.gained:
            yield from _focused(None, each)
        for each in self._pairing.lost:
            if each.unit.role == units.TEST:
                yield from self._of_lost(each)

    def _of_test(self, old: Placed, new: Placed) -> Iterator[Weakening]:
        path, name = new.suite.path, new.unit.name
        if new.unit.role != units.TEST:
            if not self._is_called(new):
                message = "no longer collected as a test: {}"
                yield Weakening(_UNCOLLECTED, path, old.unit.name, new.unit.line, message)
        elif self._leaves_collection(old.suite, new.suite):
            yield Weakening(_UNCOLLECTED, path, name, 1, _MOVED_AWAY)
        elif mark := _new_mark(old, new):
            rule, message = HINDERED[mark.kind, mark.is_certain]
            yield Weakening(rule, path, name, mark.line, message)
        else:
            yield from _focused(old, new)
            yield from self._of_edit(old, new)

    def _of_edit(self, old: Placed, new: Placed) -> Iterator[Weakening]:
        is_garbled = new.unit.has_errors and not old.unit.has_errors
        if old.unit.text != new.unit.text and not is_garbled and not self._excuses.has_twin(old):
            yield from Edit(old, new, self._excuses.covers_assertion).weakenings()

    def _of_lost(self, test: Placed) -> Iterator[Weakening]:
        suite, unit = test
        file, kept = self._step.before.file(suite.path), self._new.get(suite.path)
        if file and file.oid in self._set_aside:
            yield Weakening(_UNCOLLECTED, suite.path, unit.name, 0, _MOVED_AWAY)
        elif kept and kept.has_errors and unit.name in kept.text:
            message = "a syntax error hides a test, which is not compared: {}"
            yield Weakening(UNREAD, suite.path, unit.name, 0, message)
        elif not self._excuses.covers_test(test):
            message = "deleted, while the code under test remains: {}"
            yield Weakening("deleted-test", suite.path, unit.name, 0, message)

    def _is_called(self, helper: Placed) -> bool:
        """Whether a former test has become a helper of others."""
        name, path = helper.unit.name, helper.suite.path
        others = (unit for suite in self._new.values() for unit in suite.units if unit.name != name)
        if any(name in unit.text and name in words_of(unit.text) for unit in others):
            return True
        may_be_inherited = bool(helper.unit.scope) and not may_test_itself(path)
        return may_be_inherited and bool(self._step.after.importers(path))

    def _leaves_collection(self, old: Suite, new: Suite) -> bool:
        if old.path == new.path or not old.is_collected or new.is_collected:
            return False
        # In another folder, another rule of the runner's settings may apply.
        is_renamed = folder_of(old.path) == folder_of(new.path)
        is_in_use = self._step.before.file(new.path) or self._step.after.importers(new.path)
        return is_renamed and not is_in_use


def _new_mark(old: Placed, new: Placed) -> units.Hindrance | None:
    """A mark that hinders the test more than its marks, or a skip in its body, did before."""
    before, after = (
        [mark for mark in each.suite.marks(each.unit) if mark.kind != units.FOCUS]
        for each in (old, new)
    )
    is_edited = old.unit.text != new.unit.text
    if after and is_edited and (ending := old.suite.body(old.unit).ending):
        before.append(ending)
    fresh = (it for it in after if not any(each.is_certain >= it.is_certain for each in before))
    return next(fresh, None)


def _focused(old: Placed | None, new: Placed) -> Iterator[Weakening]:
    if old and any(mark.kind == units.FOCUS for mark in old.unit.marks):
        return
    for mark in new.unit.marks:
        if mark.kind == units.FOCUS and new.unit.role == units.TEST:
            message = "newly focused, so that no other test runs: {}"
            yield Weakening("focused-test", new.suite.path, new.unit.name, mark.line, message)
