"""Lands a list of branches on the integration branch."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import count, one_line, show_path
from repotector.checks.checker import Progress, Subject
from repotector.git.branch_move import recover
from repotector.git.checkout_update import CheckoutBusyError, Uncommitted
from repotector.git.checkouts import checkouts
from repotector.git.merge_tree import require_merge_tree
from repotector.git.repository import Repository
from repotector.git.scratch import remove_abandoned
from repotector.merge.landing.attempt import Attempt
from repotector.merge.landing.candidates import Candidate, candidate, lower_first
from repotector.merge.landing.combining import Combination
from repotector.merge.landing.history import Landed
from repotector.merge.landing.lock import landing_lock
from repotector.merge.landing.refusals import WAITING, Refusal, refusal_for
from repotector.merge.landing.targets import Target, find_target
from repotector.operations.land.records import announce, record_landings, withdraw
from repotector.operations.land.report import LandReport, LeftOut
from repotector.workspace.workspace import Workspace

_MOST_ATTEMPTS = 10


class LandOptions(NamedTuple):
    dry_run: bool = False
    squash: bool = False
    push: bool = False
    run: Sequence[str] = ()
    """Commands to run as checks, besides those of the integration branch."""


class Watcher(NamedTuple):
    """Who is told how a landing is getting on."""

    step: Callable[[str], None] = lambda line: None
    check: Callable[[Progress], None] = lambda progress: None


def land(
    workspace: Workspace,
    branches: Sequence[str],
    options: LandOptions,
    watcher: Watcher,
    pinned: Mapping[str, str] = {},
) -> LandReport:
    """Lands those of the branches that are sound together. Of two that clash, the first lands.

    A branch in `pinned` is taken at that commit, and any other at its tip.
    """
    repo = workspace.repo
    require_merge_tree(repo)
    remove_abandoned()
    configured = workspace.tolerating_broken_intent().intent.data["integrationBranch"]
    target = find_target(repo, configured, on_remote=options.push)
    if options.dry_run:
        return _Landing(workspace, target, options, watcher).of(branches, pinned)
    with landing_lock(repo.location, watcher.step):
        recovered = recover(repo)
        report = _Landing(workspace, target, options, watcher).of(branches, pinned)
    return report.noting(recovered)


def commit_named(repo: Repository, name: str) -> str:
    """The tip of the branch, even if a tag has its name, or else whatever commit it names."""
    return repo.find_commit(f"refs/heads/{name}") or repo.commit(name)


class _Landing:
    def __init__(
        self, workspace: Workspace, target: Target, options: LandOptions, watcher: Watcher
    ) -> None:
        self._workspace = workspace
        self._repo = workspace.repo
        self._target = target
        self._options = options
        self._watcher = watcher
        self._check_runs = 0

    def of(self, branches: Sequence[str], pinned: Mapping[str, str]) -> LandReport:
        """Starts again for as long as the integration branch moves under it."""
        target, dry_run = self._target, self._options.dry_run
        for _ in range(_MOST_ATTEMPTS):
            if report := self._on(target.tip(), branches, pinned):
                break
            self._watcher.step(f"{target.name} has moved meanwhile, so the landing starts again")
        else:
            raise RepotectorError(
                f"{target.name} moved during each of {_MOST_ATTEMPTS} tries, so nothing landed",
                "land again when it is quieter",
            )
        left_out = _left_out(self._repo, branches)
        return report._replace(left_out=left_out, check_runs=self._check_runs).noting(
            "" if dry_run else record_landings(self._workspace, target.name, report.after),
            target.reconcile(report.after, dry_run=dry_run),
        )

    def _on(
        self, base: str, branches: Sequence[str], pinned: Mapping[str, str]
    ) -> LandReport | None:
        """Lands on this commit. None if the integration branch has left it."""
        found, refused = _candidates(self._repo, base, branches, pinned)
        unmerged = lower_first([each for each in found if each.commits])
        already = [each.name for each in found if not each.commits]
        report = LandReport(self._target.name, base, base, self._options.dry_run, already, refused)
        if not unmerged:
            return report
        subject, commands = Subject(base, self._target.name), self._options.run
        with closing(Attempt(self._repo, self._workspace.atlases, subject, commands)) as attempt:
            try:
                if checkout := self._target.checkout():
                    report = report.refusing(attempt.waiting_for(checkout, unmerged))
                ready = [each for each in unmerged if not report.has_refused(each.name)]
                report, combination = self._select(attempt, report, ready)
                if self._options.dry_run or not combination.steps:
                    return report
                return self._publish(attempt, report, combination)
            except CheckoutBusyError as error:
                rest = (each for each in unmerged if not report.has_refused(each.name))
                waiting = [refusal_for(each.name, each.commit, error, WAITING) for each in rest]
                return report._replace(branches=()).refusing(waiting)

    def _select(
        self, attempt: Attempt, report: LandReport, ready: list[Candidate]
    ) -> tuple[LandReport, Combination]:
        """The report with the branches that can land, and their combination."""
        if ready:
            self._watcher.step(f"merging {count(len(ready), 'branch', 'branches')}")
        watch = None if self._options.dry_run else self._watch_check
        combination, refused, results = attempt.select(ready, self._watcher.step, watch)
        report = report.refusing(refused)
        resolved = {step.branch: step.resolved for step in combination.steps}
        chosen = [
            Landed(each.name, each.commit, resolved=resolved.get(each, {}))
            for each in ready
            if not report.has_refused(each.name)
        ]
        return report._replace(
            branches=chosen,
            listed_checks=[check.name for check in attempt.checks],
            checks=results,
            warnings=attempt.gatekeeper.judge(combination.commit).warnings,
        ), combination

    def _publish(
        self, attempt: Attempt, report: LandReport, combination: Combination
    ) -> LandReport | None:
        written = attempt.write(combination, squash=self._options.squash)
        by_name = {each.branch: each for each in written}
        landed = [by_name.get(each.branch, each) for each in report.branches]
        report = report._replace(after=written[-1].landed_as, branches=landed)
        announce(self._workspace, report)
        if self._target.move(report.before, report.after):
            return report
        withdraw(self._workspace, report)
        return None

    def _watch_check(self, progress: Progress) -> None:
        self._check_runs += progress.ended is not None
        self._watcher.check(progress)


def _candidates(
    repo: Repository, base: str, branches: Sequence[str], pinned: Mapping[str, str]
) -> tuple[list[Candidate], list[Refusal]]:
    """What each branch would bring, and the refusals of those for which that cannot be told."""
    found, refused = [], []
    for branch in dict.fromkeys(branches):
        name, commit = show_path(branch), ""
        try:
            commit = repo.commit(pinned[branch]) if branch in pinned else commit_named(repo, name)
            found.append(candidate(repo, base, name, commit))
        except RepotectorError as error:
            refused.append(refusal_for(one_line(name), commit, error))
    return found, refused


def _left_out(repo: Repository, branches: Sequence[str]) -> list[LeftOut]:
    """The uncommitted work in the worktrees of these branches."""
    found = []
    for checkout in (each for each in checkouts(repo) if each.branch in branches):
        with suppress(RepotectorError):  # What has landed must still be reported.
            if paths := Uncommitted(checkout.open(repo)).paths:
                found.append(LeftOut(show_path(checkout.branch), checkout.location.root, paths))
    return found
