"""Runs the gates on combinations, under the policy of the integration branch."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.gates.baseline import Baseline
from repotector.gates.effective_intent import BARE_INTENT
from repotector.gates.finding import UNSURE, Finding
from repotector.gates.gate import Policy
from repotector.gates.judge import judge
from repotector.gates.policies import policy_on_disk, stored_policy, with_exceptions_of
from repotector.gates.verdict import Verdict
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, entry_at
from repotector.intent import INTENT_PATH
from repotector.intent.intent import NotSetUpError, compile_intent
from repotector.merge.blame import blame
from repotector.merge.landing.holds import POLICY, is_hold, unapproved
from repotector.merge.parties import Party


class Gated(NamedTuple):
    """What the gates make of one combination, beside the integration branch."""

    regressions: Sequence[Finding] = ()
    unsure: Sequence[Finding] = ()
    holds: Sequence[Finding] = ()
    """What waits for a person's approval."""
    warnings: Sequence[Finding] = ()
    approved: Sequence[Finding] = ()
    """What would be held, had a person not approved it."""

    @property
    def objections(self) -> list[Finding]:
        return [*self.regressions, *self.unsure, *self.holds]


def landing_policy(repo: Repository, base: str) -> Policy:
    """The integration branch's policy, or else a set-up that no branch holds, or else none."""
    if policy := stored_policy(repo, Snapshot(base)):
        return policy
    try:
        if entry_at(repo, Snapshot(repo.head), INTENT_PATH) is None:
            return policy_on_disk(repo)
    except NotSetUpError:
        pass
    return Policy(compile_intent(BARE_INTENT, repo.location.cache_dir, is_ours=True), Baseline())


class Gatekeeper:
    def __init__(self, repo: Repository, atlases: AtlasStore, base: str, policy: Policy) -> None:
        """`repo` has the private objects in view. `atlases` is the clone's own store."""
        self._repo = repo
        self._atlases = atlases
        self._store = AtlasStore(repo)
        self._base = base
        self._policy = policy
        self._known: dict[str, Gated] = {base: Gated()}

    @cached_property
    def _origin(self) -> Atlas:
        return self._atlases.atlas(Snapshot(self._base))

    def atlas(self, commit: str) -> Atlas:
        return self._store.derive(self._origin, Snapshot(commit))

    def judge(self, commit: str) -> Gated:
        if commit not in self._known:
            try:
                self._known[commit] = self._judge(commit)
            except CorruptCacheError:
                raise
            except RepotectorError as error:
                failed = Finding("gates", "failed", ".", "", 0, error.message, error.hint, UNSURE)
                self._known[commit] = Gated(unsure=[failed])
        return self._known[commit]

    @cached_property
    def doubts_of_base(self) -> Sequence[Finding]:
        """What the gates cannot tell of the integration branch alone, as with a broken intent."""
        with suppress(RepotectorError):
            return self._judge(self._base).unsure
        return ()

    def _judge(self, commit: str) -> Gated:
        atlas, base = self.atlas(commit), Snapshot(self._base)
        # A branch that brings the first intent loosens nothing.
        without = [] if self._policy.source else [POLICY]

        def verdict_under(policy: Policy, excused: Baseline) -> Verdict:
            return judge(
                self._store, atlas, [base], policy, excused=excused, review=True, without=without
            )

        verdict = verdict_under(self._policy, Baseline())
        holds = list(filter(is_hold, verdict.regressions))
        if len(holds) < len(verdict.regressions) and any(each.gate == POLICY for each in holds):
            # The new waivers and debt are among the holds, so they land only once approved.
            excepted = with_exceptions_of(self._repo, atlas.snapshot, base, self._policy)
            verdict = verdict_under(*excepted)
        waiting = unapproved(self._repo, holds, self._base, commit)
        return Gated(
            [finding for finding in verdict.regressions if not is_hold(finding)],
            verdict.unsure,
            waiting,
            verdict.warnings,
            sorted(set(holds).difference(waiting)),
        )

    def explanations(
        self, findings: Sequence[Finding], merged: str, sides: Sequence[tuple[str, str]]
    ) -> list[str]:
        """What two sides, each a name and a commit, did to bring about each finding."""
        atlas = self.atlas(merged)
        one, other = (Party(name, self._store, atlas, commit, self._base) for name, commit in sides)
        return [each.explanation for each in blame(list(findings), atlas, one, other)]

    def close(self) -> None:
        self._store.close()
