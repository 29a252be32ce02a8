"""One try at landing on one commit of the integration branch, among private objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial

from repotector.atlas.store import AtlasStore
from repotector.base.errors import RepotectorError
from repotector.checks.checker import Checker, Progress, Subject
from repotector.checks.project_check import ProjectCheck, checks_of
from repotector.git.checkout_update import Uncommitted, overwrite_error
from repotector.git.commits import bring_in
from repotector.git.private_objects import PrivateObjects
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, diff
from repotector.merge.landing.candidates import Candidate
from repotector.merge.landing.combining import Combination, Combiner
from repotector.merge.landing.gating import Gatekeeper, landing_policy
from repotector.merge.landing.history import Landed, write_history
from repotector.merge.landing.keeping_both import is_changelog
from repotector.merge.landing.refusals import WAITING, Refusal, refusal_for
from repotector.merge.landing.selection import Selection, Selector


def is_checked(checks: Sequence[ProjectCheck], branch: Candidate, path: str) -> bool:
    """Whether a check would run on a file of the branch.

    No check reads a changelog, so there it is enough that one runs on the merge.
    """
    about = branch.paths if is_changelog(path) else [path]
    return any(check.is_about(about) for check in checks)


class Attempt:
    """It changes nothing of the clone's before `write`, and no ref at all."""

    def __init__(
        self, repo: Repository, atlases: AtlasStore, base: Subject, commands: Sequence[str] = ()
    ) -> None:
        """`commands` are checks besides the integration branch's own."""
        if not all(map(str.strip, commands)):
            raise RepotectorError("--run is empty", "give it the command of a check")
        self._repo = repo
        policy = landing_policy(repo, base.commit)
        self.checks = checks_of(policy.intent) + [ProjectCheck(each, each) for each in commands]
        self._open = ExitStack()
        objects = self._open.enter_context(closing(PrivateObjects(repo)))
        self.private = objects.repo
        combiner = Combiner(objects, base, partial(is_checked, self.checks))
        self.combiner = self._open.enter_context(closing(combiner))
        gatekeeper = Gatekeeper(self.private, atlases, base.commit, policy)
        self.gatekeeper = self._open.enter_context(closing(gatekeeper))

    def waiting_for(self, checkout: Repository, branches: Sequence[Candidate]) -> list[Refusal]:
        """The refusals of the branches that would overwrite a person's uncommitted work."""
        uncommitted, base = Uncommitted(checkout), self.combiner.base.commit

        def in_the_way(chosen: Sequence[Candidate]) -> list[str]:
            merged = self.combiner.combine(chosen).commit
            return uncommitted.in_the_way(diff(self.private, Snapshot(base), Snapshot(merged)))

        # As a rule nothing is in the way, and the merge of all is needed next in any case.
        suspects = [each for each in branches if not each.paths.isdisjoint(uncommitted.paths)]
        suspects = list(branches) if in_the_way(branches) else suspects
        return [
            refusal_for(each.name, each.commit, overwrite_error(checkout, paths), WAITING)
            for each in suspects
            if (paths := in_the_way([each]))
        ]

    def select(
        self,
        branches: Sequence[Candidate],
        tell: Callable[[str], None],
        watch: Callable[[Progress], None] | None,
    ) -> Selection:
        """The branches that pass together. With nobody to `watch` them, no checks run."""
        checker = None
        if watch:
            checker = self._open.enter_context(closing(Checker(self.private, self.checks, watch)))
        return Selector(self.combiner, self.gatekeeper, checker, tell).select(branches)

    def write(self, combination: Combination, *, squash: bool) -> list[Landed]:
        """Gives the clone the commits that land. The last one has the combination's tree."""
        landed = write_history(self.private, combination, squash=squash)
        known = [combination.base.commit, *(each.commit for each in landed)]
        bring_in(self.private, self._repo, landed[-1].landed_as, known)
        return landed

    def close(self) -> None:
        self._open.close()
