"""What the trial merges of one request share: the integration branch, its policy, and caches."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from repotector.base.errors import RepotectorError
from repotector.base.text import show_path
from repotector.git.branches import integration_branch
from repotector.git.checkouts import checkouts
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.merge.footprints import Footprints
from repotector.merge.kept_trials import KeptTrials
from repotector.merge.shortcuts import known_trial, quickest_trial
from repotector.merge.sides import INTEGRATION, Side, survey
from repotector.merge.trial import Trial, Trials
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.gates.gate import Policy
    from repotector.merge.regressions import Examiner


class MergeSetting:
    def __init__(self, workspace: Workspace, scanned: Mapping[str, Snapshot] = {}) -> None:
        """`scanned` holds, by root, the worktrees that the caller has just scanned."""
        self._workspace = workspace
        self.scanned = scanned
        repo = workspace.repo
        self.worktrees = checkouts(repo, lost_too=True)
        self.integration = self._find_integration()
        self.policy_holders = [self.integration]
        """The sides whose committed policy judges the merges. The first that has one counts."""
        tip = self.integration.snapshot.commit
        self.trials = Trials(repo, tip, self._examiner)
        self.footprints = Footprints(repo, tip, lambda: (workspace.atlases, workspace.atlas))
        self._kept = KeptTrials(repo, tip)

    def _find_integration(self) -> Side:
        # Linked worktrees are usually made to do work for the first one's branch.
        first = self.worktrees[0].branch if len(self.worktrees) > 1 else ""
        try:
            configured = self._workspace.intent.data["integrationBranch"]
            name, commit = integration_branch(self._workspace.repo, configured, first)
        except RepotectorError as error:
            return Side("the integration branch", INTEGRATION, error=error)
        return Side(show_path(name), INTEGRATION, Snapshot(commit))

    def own_side(self, integration: Side | None) -> Side:
        """This worktree's work since it left `integration`, or else its whole history."""
        repo = self._workspace.repo
        own = [each for each in self.worktrees if each.location == repo.location]
        return survey(repo, self._workspace.snapshot, own, integration).here

    def trial(self, ours: Side, theirs: Side) -> Trial:
        return quickest_trial(self.trials, self.footprints, self._kept, ours, theirs)

    def known_trial(self, ours: Side, theirs: Side) -> Trial | None:
        return None if ours.unread else known_trial(self.footprints, self._kept, ours, theirs)

    @cached_property
    def policy(self) -> Policy:
        """The policy that judges the merges. Where none is committed, it is this worktree's."""
        from repotector.gates.baseline import Baseline
        from repotector.gates.effective_intent import BARE_INTENT
        from repotector.gates.gate import Policy
        from repotector.gates.policies import policy_on_disk, stored_policy

        workspace = self._workspace
        commits = (Snapshot(side.snapshot.commit) for side in self.policy_holders)
        policy = next(filter(None, (stored_policy(workspace.repo, it) for it in commits)), None)
        if policy is None and workspace.is_set_up:
            policy = policy_on_disk(workspace.repo)
        return policy or Policy(workspace.compile(BARE_INTENT, is_ours=True), Baseline())

    def _examiner(self, repo: Repository) -> Examiner:
        from repotector.merge.regressions import Examiner

        return Examiner(repo, self._workspace.atlas, self.policy)

    def close(self) -> None:
        self.trials.close()
