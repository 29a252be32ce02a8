"""Judges a change, for every command. A finding counts only if the change introduced it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.files import is_own_path
from repotector.base.text import show_path
from repotector.gates.baseline import COMMITTED_ONLY, Baseline
from repotector.gates.broken_policy import broken_policy
from repotector.gates.deletions import left_by_deletions
from repotector.gates.finding import BLOCKS, SKIPPED, UNFETCHED, UNSURE, WARNS, Finding
from repotector.gates.gate import (
    DEBT,
    REGRESSION,
    WARN,
    WARNING,
    ChangeGate,
    Gate,
    JudgedChange,
    JudgedTree,
    Paths,
    Policy,
    StateGate,
    active_gates,
    findings_of,
    is_in_scope,
    is_judged,
    level_of,
)
from repotector.gates.inventory import Inventory
from repotector.gates.references import BaselineReference, Parent
from repotector.gates.suppressions import HEEDING_GATES, added_suppressions, unsuppressed
from repotector.gates.verdict import Verdict
from repotector.gates.waivers import Waivers
from repotector.git.process import GitError
from repotector.git.snapshot import MissingBlobError, Snapshot, diff
from repotector.intent import INTENT_PATH
from repotector.languages.registry import is_code

Weighed = tuple[Finding, int]
"""A finding, and whether it is DEBT, a WARNING or a REGRESSION."""

_NO_EXCUSES = Baseline()


def judge(
    store: AtlasStore,
    candidate: Atlas,
    parents: Sequence[Snapshot],
    policy: Policy,
    *,
    excused: Baseline = _NO_EXCUSES,
    whole: bool = False,
    review: bool = False,
    without: Collection[str] = (),
) -> Verdict:
    """What `candidate` has and none of its `parents` had, by every gate but those in `without`.

    `excused` is what the change itself added to the baseline. With `whole`, every file is examined
    and an old finding must be in the baseline too; otherwise the cost follows the change.
    """
    comparison = _Comparison(store, candidate, parents, policy, whole=whole, review=review)
    weighed: list[Weighed] = []
    failures: dict[str, Exception] = {}
    for name, gate in active_gates(policy.intent).items():
        if name in without:
            continue
        try:
            weighed += comparison.run(name, gate, excused)
        except CorruptCacheError:
            raise
        except Exception as error:
            failures[name] = error
    verdict = comparison.verdict(weighed)
    _drop_repeats(verdict, policy)
    comparison.add_broken_policy(verdict)
    # The commit hook lets an error through, so one gate's must not hide what the others block.
    for name, failure in failures.items():
        if not verdict.regressions:
            raise failure
        verdict.unsure.append(_failed(name, failure))
    return verdict


def _drop_repeats(verdict: Verdict, policy: Policy) -> None:
    """Where two gates miss one name in one file, keeps the graver finding, or else the senior's."""

    def key(finding: Finding, gate: str) -> tuple[str, str, str]:
        return gate, finding.path, finding.subject.rpartition(".")[2]

    for name, gate in active_gates(policy.intent).items():
        if isinstance(gate, ChangeGate) and (senior := gate.defers_to):
            told: set[tuple[str, str, str]] = set()
            for findings in (verdict.regressions, verdict.warnings):
                told |= {key(each, name) for each in findings if each.gate == senior}
                findings[:] = [each for each in findings if key(each, each.gate) not in told]
                told |= {key(each, senior) for each in findings if each.gate == name}


class _Comparison:
    """Compares the findings of a candidate tree with those of its parents and the baseline."""

    def __init__(
        self,
        store: AtlasStore,
        candidate: Atlas,
        parents: Sequence[Snapshot],
        policy: Policy,
        *,
        whole: bool,
        review: bool,
    ) -> None:
        self._store = store
        self._policy = policy
        self._review = review
        self._waivers = Waivers(candidate, policy.intent.data["accepted"])
        self._tree = JudgedTree(candidate, *policy)
        self._parents = [Parent(store, candidate, snapshot, policy) for snapshot in parents]
        inventory = Inventory(store, policy) if whole else None
        self._baseline = BaselineReference(store, candidate, policy, inventory, parents[0].commit)
        self._all_findings = inventory.of(candidate) if inventory else None

    @cached_property
    def _change(self) -> JudgedChange:
        atlas, parents = self._tree.atlas, [parent.atlas for parent in self._parents]
        first, *others = (diff(atlas.repo, each.snapshot, atlas.snapshot) for each in parents)
        own = {path: first[path] for path in first if all(path in other for other in others)}
        added = added_suppressions(atlas, parents, own)
        return JudgedChange(self._tree, parents, own, self._store, self._review, added)

    @cached_property
    def _unsuppressed(self) -> _Comparison | None:
        """The same comparison, as if the change added no suppression. None if it adds none."""
        atlas, change = self._tree.atlas, self._change
        snapshot = unsuppressed(atlas, change.parents[0], change.suppressions)
        if snapshot is None:
            return None
        bare, parents = self._store.derive(atlas, snapshot), [p.snapshot for p in change.parents]
        return _Comparison(
            self._store, bare, parents, self._policy, whole=False, review=self._review
        )

    def run(self, name: str, gate: Gate, excused: Baseline) -> list[Weighed]:
        """What one gate finds, with each finding weighed against the parents.

        A suppression that the change itself adds excuses nothing.
        """
        weighed = self._run(name, gate, excused)
        if name not in HEEDING_GATES or self._unsuppressed is None:
            return weighed
        bare = self._unsuppressed._run(name, gate, excused)
        hidden = [each for each in bare if each[0].path in self._change.suppressions]
        places = {(finding.path, finding.line) for finding, _ in hidden}
        return hidden + [each for each in weighed if (each[0].path, each[0].line) not in places]

    def _run(self, name: str, gate: Gate, excused: Baseline) -> list[Weighed]:
        if isinstance(gate, ChangeGate):
            weighed = self._of_change(gate.find, [])
            weighed += self._since_baseline(gate, weighed)
        else:
            weighed = self._run_state_gate(name, gate, excused)
        return [
            (finding, min(weight, WARNING) if self._is_from_outside_scope(finding) else weight)
            for finding, weight in weighed
        ]

    def verdict(self, weighed: list[Weighed]) -> Verdict:
        """Sorts the findings of all gates by what they mean for the change."""
        verdict = Verdict([], [], [], [], [])
        snapshot = self._tree.atlas.snapshot
        opaque = filter(self._tree.guards, snapshot.opaque)
        unread = [(_unread(path, snapshot), REGRESSION) for path in opaque]
        for finding, weight in sorted(weighed + unread, key=_in_order):
            if finding.effect == UNSURE:
                verdict.unsure.append(finding)
            elif _is_unfetched(finding) and finding.path in self._change.changes:
                fix = self._tree.atlas.repo.missing_object_hint
                verdict.unsure.append(finding._replace(effect=UNSURE, fix=fix))
            elif finding.effect == SKIPPED:
                verdict.skipped.append(finding)
            elif weight == DEBT or finding in self._waivers:
                verdict.debt.append(finding)
            elif weight == WARNING or not _blocks(finding, self._policy):
                verdict.warnings.append(finding)
            else:
                verdict.regressions.append(finding)
        return verdict

    def add_broken_policy(self, verdict: Verdict) -> None:
        """Add the findings on an unreadable intent or baseline.

        Gate levels and waivers do not apply to them, since those come from the very files that are
        broken.
        """
        lists = {BLOCKS: verdict.regressions, WARNS: verdict.warnings, UNSURE: verdict.unsure}
        parents = [parent.atlas.snapshot for parent in self._parents]
        for finding in broken_policy(self._tree, parents):
            lists[finding.effect].insert(0, finding)

    def _run_state_gate(self, name: str, gate: StateGate, excused: Baseline) -> list[Weighed]:
        weighed = list(self._of_state(name, gate))
        if gate.compare:
            weighed += self._of_change(gate.compare, weighed)
        if self._all_findings is not None:
            reported = {(finding.path, finding.line) for finding, _ in weighed}
            left = left_by_deletions(gate, self._store, self._tree, self._baseline.commit)
            weighed += ((f, REGRESSION) for f in left if (f.path, f.line) not in reported)
        if name in COMMITTED_ONLY:
            return weighed
        return [
            (finding, DEBT if excused.allows(finding.identity, finding.size) else weight)
            for finding, weight in weighed
        ]

    def _of_change(
        self, find: Callable[[JudgedChange], Iterable[Finding]], known: list[Weighed]
    ) -> list[Weighed]:
        reported = {(each.path, each.line) for each, weight in known if weight != DEBT}
        found = (each for each in find(self._change) if (each.path, each.line) not in reported)
        return [(each, REGRESSION) for each in found if is_judged(each, self._policy.intent)]

    def _since_baseline(self, gate: ChangeGate, known: list[Weighed]) -> list[Weighed]:
        """The findings that would have blocked a commit since the baseline.

        They are looked for only when the whole tree is examined.
        """
        commit = self._baseline.commit if gate.since and self._all_findings is not None else None
        if not (gate.since and commit) or commit == self._parents[0].atlas.snapshot.commit:
            return []
        reported = {finding.identity for finding, _ in known}
        try:
            found = list(gate.since(self._tree, Snapshot(commit)))
        except (GitError, MissingBlobError):
            return []  # A partial clone lacks that commit's files.
        blocking = (f for f in found if f.effect == BLOCKS and f.identity not in reported)
        return [(finding._replace(is_inherited=True), REGRESSION) for finding in blocking]

    def _is_from_outside_scope(self, finding: Finding) -> bool:
        """Whether the finding lies outside the scope while nothing inside the scope has changed.

        It is then not this team's doing.
        """
        intent = self._policy.intent
        is_from_our_files = any(map(is_own_path, (finding.path, *finding.causes)))
        if is_from_our_files or is_in_scope(finding.path, intent):
            return False
        changed = (path for parent in self._parents for path in parent.atlas.reconsidered)
        return not any(is_in_scope(path, intent) for path in changed)

    def _of_state(self, name: str, gate: StateGate) -> Iterator[Weighed]:
        suspects = self._suspects(gate)
        if self._all_findings is not None:
            found = [each for each in self._all_findings if each.gate == name]
        else:
            found = findings_of(gate, self._tree, suspects)
        suspected = {each for each in found if suspects is None or each.path in suspects}
        for parent in self._parents:
            parent.examine(gate, suspected)
        for finding in found:
            weight = DEBT
            if finding in suspected:
                weights = (
                    gate.weigh(finding, self._tree, p, self._baseline) for p in self._parents
                )
                weight = min(weights)
            if self._all_findings is not None:
                yield self._against_baseline(gate, finding, weight)
            else:
                yield finding, weight

    def _against_baseline(self, gate: StateGate, finding: Finding, weight: int) -> Weighed:
        """Weigh the finding against the baseline too.

        One that a parent already has is still a regression if the baseline lacks it.
        """
        baseline = self._baseline
        if weight == REGRESSION or finding.effect in (SKIPPED, UNSURE):
            return finding, weight
        if gate.weigh(finding, self._tree, baseline, baseline) != REGRESSION:
            return finding, weight
        if not baseline.remedy or baseline.has(finding) or not _blocks(finding, self._policy):
            return finding._replace(is_inherited=weight == DEBT), REGRESSION
        if finding in self._waivers:
            return finding, DEBT
        fix = f"this clone cannot show whether it is old debt: {baseline.remedy}"
        return finding._replace(effect=UNSURE, fix=fix), weight

    def _suspects(self, gate: StateGate) -> Paths:
        """The paths where the candidate may have a new finding: those affected against every
        parent."""
        affected_paths = gate.suspects or gate.affected_paths
        candidate = self._tree.atlas
        affected = (
            affected_paths(each.atlas, candidate, each.atlas.reconsidered) for each in self._parents
        )
        bounded = [set(paths) for paths in affected if paths is not None]
        return set.intersection(*bounded) if bounded else None


def _in_order(weighed: Weighed) -> tuple[object, ...]:
    finding, _ = weighed
    return finding.path, finding.line, finding.identity


def _failed(gate: str, error: Exception) -> Finding:
    is_ours = isinstance(error, RepotectorError)
    message = f"this gate could not run: {error if is_ours else repr(error)}"
    return Finding(gate, "failed", INTENT_PATH, "", 0, message, effect=UNSURE)


def _unread(path: str, snapshot: Snapshot) -> Finding:
    """The finding for a file that no gate could read.

    Code that may be committed makes the verdict `unknown`, and any other file is only listed as
    skipped.
    """
    if path.endswith("/"):
        message = "not read: git neither tracks nor ignores it, and it holds too many files"
        fix = f"add `/{show_path(path)}` to .gitignore, or `git add` it if it is your own code"
        return Finding("secret-hygiene", "unread", path, "", 0, message, fix, UNSURE)
    if path in snapshot.held_back:
        message = "its edit is not read: it is marked skip-worktree"
        return Finding("secret-hygiene", "skipped", path, "", 0, message, effect=SKIPPED)
    message = "not read by any gate: it is unreadable, or behind a git filter"
    if is_code(path):
        fix = "stage it and run `repotector gates --staged`"
        return Finding("broken-imports", "unread", path, "", 0, message, fix, UNSURE)
    return Finding("secret-hygiene", "skipped", path, "", 0, message, effect=SKIPPED)


def _is_unfetched(finding: Finding) -> bool:
    return finding.effect == SKIPPED and finding.rule == UNFETCHED


def _blocks(finding: Finding, policy: Policy) -> bool:
    return finding.effect == BLOCKS and level_of(finding.gate, policy.intent) != WARN
