"""Merges any choice of branches into the integration branch, among private objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import show_path, some
from repotector.checks.checker import Subject
from repotector.git.merge_tree import Clash, MergedTree, merge_tree
from repotector.git.private_objects import PrivateObjects
from repotector.git.real_merges import MergeFolder
from repotector.git.snapshot import Entry
from repotector.merge.conflicts import conflict_of
from repotector.merge.landing.candidates import Candidate
from repotector.merge.landing.keeping_both import keep_both
from repotector.merge.landing.refusals import CONFLICT, Problem, Refusal, refusal_for
from repotector.merge.markers import MarkedMerge

RERERE, KEPT_BOTH = "rerere", "repotector"
_UNCHECKED = "a check on this file would let Repotector keep both sides"


class Step(NamedTuple):
    """The merge of one more branch."""

    branch: Candidate
    commit: str
    """A private commit of the result. The commits that land are made anew, with the same trees."""
    resolved: dict[str, str]
    """Each file that had a conflict, with who resolved it: RERERE or KEPT_BOTH."""


class Conflicted(NamedTuple):
    merged: MergedTree
    unresolved: dict[str, str]
    """Each path, with a remark if there is one."""


class Combination(NamedTuple):
    base: Subject
    steps: tuple[Step, ...] = ()

    @property
    def branches(self) -> list[Candidate]:
        return [step.branch for step in self.steps]

    @property
    def commit(self) -> str:
        return self.steps[-1].commit if self.steps else self.base.commit

    @property
    def subject(self) -> Subject:
        names = some([branch.name for branch in self.branches], 4)
        return Subject(self.commit, f"{self.base.name} + {names}") if self.steps else self.base


class Combiner:
    """Makes each merge once, however many combinations begin with it."""

    def __init__(
        self, objects: PrivateObjects, base: Subject, is_checked: Callable[[Candidate, str], bool]
    ) -> None:
        """`is_checked` says whether a check would run on a branch's conflicted file."""
        self._objects = objects
        self.base = base
        self._is_checked = is_checked
        self._known: dict[tuple[str, Candidate], Step | Conflicted | RepotectorError] = {}

    @cached_property
    def _folder(self) -> MergeFolder:
        return MergeFolder(self._objects, self.base.commit)

    def combine(self, branches: Sequence[Candidate]) -> Combination:
        """The branches merged in this order. One that does not merge is left out."""
        combination = Combination(self.base)
        for branch in branches:
            if isinstance(step := self._step(combination, branch), Step):
                combination = combination._replace(steps=(*combination.steps, step))
        return combination

    def why_left_out(self, branch: Candidate, earlier: Sequence[Candidate]) -> Refusal:
        """The refusal of a branch that does not merge after the `earlier` ones."""
        alone = self._step(Combination(self.base), branch)
        merged_first = self.combine(earlier if isinstance(alone, Step) else [])
        outcome = self._step(merged_first, branch)
        if isinstance(outcome, RepotectorError):
            return refusal_for(branch.name, branch.commit, outcome)
        assert isinstance(outcome, Conflicted)
        rivals = [each for each in merged_first.branches if not branch.is_stacked_on(each)]
        sharing = [each for each in rivals if not each.paths.isdisjoint(outcome.unresolved)]
        others = [each.name for each in sharing or rivals]
        other = some(others) or self.base.name
        return Refusal(
            branch.name,
            branch.commit,
            CONFLICT,
            f"it conflicts with {other} in {some(list(outcome.unresolved))}",
            f"merge {self.base.name} into the branch, and resolve the conflict",
            others,
            self._problems(outcome, (other, branch.name)),
        )

    def _step(self, before: Combination, branch: Candidate) -> Step | Conflicted | RepotectorError:
        key = before.commit, branch
        if key not in self._known:
            try:
                self._known[key] = self._merge(before, branch)
            except RepotectorError as error:
                self._known[key] = error
        return self._known[key]

    def _merge(self, before: Combination, branch: Candidate) -> Step | Conflicted:
        ours = before.commit
        if branch.squashed:
            # As ancestors, the commits that have landed are not merged a second time.
            ours = self._objects.commit([ours, *branch.squashed])
        merged = self._folder.merge(ours, branch.commit)
        edits = self._folder.recorded_resolutions(merged)
        resolved = dict.fromkeys(edits, RERERE)
        unresolved = {}
        for clash in (clash for clash in merged.clashes if clash.path not in resolved):
            entry = self._with_both(merged, clash)
            if entry and self._is_checked(branch, clash.path):
                edits[clash.path], resolved[clash.path] = entry, KEPT_BOTH
            else:
                unresolved[clash.path] = _UNCHECKED if entry else ""
        if unresolved:
            return Conflicted(merged, unresolved)
        commit = self._objects.commit([ours, branch.commit], merged.tree, edits)
        return Step(branch, commit, resolved)

    def _with_both(self, merged: MergedTree, clash: Clash) -> Entry | None:
        marked = self._folder.with_three_sides(clash)
        kept = marked and keep_both(clash.path, marked)
        return self._folder.entry_for(merged, clash.path, kept) if kept else None

    def _problems(self, outcome: Conflicted, names: tuple[str, str]) -> list[Problem]:
        """Each conflict, at its line in the branch's own file."""
        plain = merge_tree(self._objects, outcome.merged.ours, outcome.merged.theirs)
        marked = MarkedMerge(self._objects, plain)
        clashes = {clash.path: clash for clash in (*outcome.merged.clashes, *plain.clashes)}
        problems = []
        for path, remark in outcome.unresolved.items():
            conflict = conflict_of(marked, clashes[path], names, ({}, {}))
            for line in [hunk.theirs.start for hunk in conflict.hunks] or [0]:
                place = show_path(conflict.path) + (f":{line}" if line else "")
                what = remark or ("both changed these lines" if line else conflict.message)
                problems.append(Problem(f"{place}: {what}", conflict.path, line))
        return problems

    def close(self) -> None:
        if "_folder" in vars(self):
            self._folder.close()
