"""One trial merge, from two sides to its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import one_line, show_path, some
from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.git.merge_tree import Clash, merge_drivers, merge_tree
from repotector.git.private_objects import PrivateObjects
from repotector.git.repository import Repository
from repotector.git.scratch import remove_abandoned
from repotector.git.snapshot import Snapshot, diff
from repotector.merge.conflicts import Conflict, conflict_of
from repotector.merge.inputs import InputMaker, MergeInputs
from repotector.merge.markers import MarkedMerge
from repotector.merge.sides import REF, Side

if TYPE_CHECKING:
    from repotector.checks.results import CheckResult
    from repotector.merge.blame import ExplainedFinding
    from repotector.merge.regressions import Examiner

_BY_HAND = "merge by hand to see"


class Doubt(NamedTuple):
    """Why a trial could not tell, and what to do about it."""

    reason: str
    remedy: str


class Trial(NamedTuple):
    ours: Side
    theirs: Side
    conflicts: Sequence[Conflict] = ()
    regressions: Sequence[ExplainedFinding] = ()
    warnings: Sequence[ExplainedFinding] = ()
    doubts: Sequence[Doubt] = ()
    notes: Sequence[str] = ()
    inputs: MergeInputs | None = None
    tree: str = ""
    """The merge of `inputs`, unless one holds the other. It lasts as long as its `Trials`."""
    checks: Sequence[CheckResult] = ()

    @property
    def failed_checks(self) -> list[CheckResult]:
        return [result for result in self.checks if result.verdict == FAIL]

    @property
    def target(self) -> str:
        return self.theirs.name

    @property
    def verdict(self) -> str:
        if self.conflicts or self.regressions or self.failed_checks:
            return FAIL
        return UNKNOWN if self.doubts else PASS


def unmerged_trial(ours: Side, theirs: Side) -> Trial:
    """A trial that has found nothing, with what is to be said of its sides."""
    return Trial(ours, theirs, notes=_notes(ours, theirs))


def undecided(ours: Side, theirs: Side, error: RepotectorError) -> Trial:
    return Trial(ours, theirs, doubts=[Doubt(error.message, error.hint)])


class Trials:
    """Runs any number of trials in one private object directory, made when first needed."""

    def __init__(
        self, repo: Repository, integration: str | None, examiner: Callable[[Repository], Examiner]
    ) -> None:
        self._repo = repo
        self._integration = integration
        self._make_examiner = examiner
        remove_abandoned()

    @cached_property
    def objects(self) -> PrivateObjects:
        return PrivateObjects(self._repo)

    @cached_property
    def _input_maker(self) -> InputMaker:
        return InputMaker(self.objects, self._integration)

    @cached_property
    def _examiner(self) -> Examiner:
        return self._make_examiner(self.objects.repo)

    def run(self, ours: Side, theirs: Side) -> Trial:
        if error := ours.error or theirs.error:
            return undecided(ours, theirs, error)
        if theirs.kind != REF and not ours.holds_work:
            return Trial(ours, theirs)
        trial = unmerged_trial(ours, theirs)
        try:
            inputs = self._input_maker.between(ours, theirs)
            trial = trial._replace(
                inputs=inputs, doubts=list(self._unread_collisions(trial, inputs))
            )
            if inputs.base in (inputs.ours, inputs.theirs):
                return trial
            merged = merge_tree(self.objects, inputs.ours, inputs.theirs)
            marked = MarkedMerge(self.objects, merged)
            trial = self._with_conflicts(trial._replace(tree=merged.tree), inputs, marked)
            found = self._examiner.examine(inputs, marked, (ours.name, theirs.name))
        except CorruptCacheError:
            raise
        except RepotectorError as error:
            return trial._replace(doubts=[*trial.doubts, Doubt(error.message, error.hint)])
        unsure = [Doubt(finding.text(), finding.fix) for finding in found.unsure]
        return trial._replace(
            regressions=found.regressions,
            warnings=found.warnings,
            doubts=[*trial.doubts, *unsure],
            notes=[*trial.notes, *found.notes],
        )

    def _unread_collisions(self, trial: Trial, inputs: MergeInputs) -> Iterator[Doubt]:
        """Files that one side changed, and whose edits on the other side could not be read."""
        for side, other in ((trial.ours, inputs.theirs), (trial.theirs, inputs.ours)):
            if side.unread:
                changed = diff(self.objects.repo, Snapshot(inputs.base), Snapshot(other))
                if paths := [path for path in side.unread if path in changed]:
                    yield Doubt(f"both may have changed {some(paths)}", f"stage it in {side.name}")

    def _with_conflicts(self, trial: Trial, inputs: MergeInputs, marked: MarkedMerge) -> Trial:
        clashes = marked.merged.clashes
        if not clashes:
            return trial
        repo = self.objects.repo
        commit_of = self._input_maker.commit_of
        undo = (
            diff(repo, Snapshot(inputs.ours), Snapshot(commit_of(trial.ours))),
            diff(repo, Snapshot(inputs.theirs), Snapshot(commit_of(trial.theirs))),
        )
        both_edited = [each.path for each in clashes if each.kind in ("contents", "binary")]
        drivers = merge_drivers(repo, both_edited)
        names = trial.ours.name, trial.theirs.name
        conflicts = []
        doubts = list(trial.doubts)
        for clash in clashes:
            if why := self._why_undecided(clash, drivers):
                doubts.append(Doubt(f"both changed {show_path(clash.path)}, {why}", _BY_HAND))
            else:
                conflicts.append(conflict_of(marked, clash, names, undo))

        return trial._replace(conflicts=conflicts, doubts=doubts)

    def _why_undecided(self, clash: Clash, drivers: dict[str, str]) -> str:
        """Why a real `git merge` might resolve this conflict after all. Empty if it would not."""
        if clash.path in drivers:
            return f'whose merge driver "{one_line(drivers[clash.path])}" is not run here'
        if any(entry.oid in self.objects.stand_ins for entry in clash.stages.values()):
            return "which is uncommitted and too large to read"
        return ""

    def close(self) -> None:
        if "_examiner" in vars(self):
            self._examiner.close()
        if "objects" in vars(self):
            self.objects.close()


def _notes(*sides: Side) -> list[str]:
    notes = []
    for side in sides:
        if side.unread:
            unread = some(side.unread, 2)
            notes.append(f"uncommitted changes to {unread} in {side.name} could not be read")
        if side.status and side.status.squashed:
            commit = side.status.squashed[:12]
            notes.append(f"{side.name} was squash-merged up to {commit}: rebase what came after")
    return notes
