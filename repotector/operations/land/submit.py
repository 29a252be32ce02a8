"""Puts a branch in the landing queue, if nothing that the gates can see is in its way.

It runs no check and no merge driver, since an MCP tool calls it.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import is_own_path
from repotector.base.text import cut_to_fit, one_line, show_path, some
from repotector.git.branches import remote_branches
from repotector.git.checkout_update import Uncommitted
from repotector.git.history import fork_point
from repotector.git.location import checked_out_branch
from repotector.git.snapshot import Snapshot
from repotector.merge.landing.gating import Gatekeeper, landing_policy
from repotector.merge.sides import REF, Side
from repotector.operations.land.queue_state import due_entries
from repotector.operations.merge_check.setting import MergeSetting
from repotector.operations.result import Verdicts
from repotector.operations.resume import resume
from repotector.register.queue import Submission, refusal_topic
from repotector.register.visits import Visit
from repotector.visits.attribution import delta_of
from repotector.workspace.register_access import connect_now, despite_outage, git_user, in_worktree
from repotector.workspace.workspace import Workspace


class Submitted(NamedTuple):
    branch: str
    commit: str
    problems: Sequence[str] = ()
    """Why it was not queued."""
    warnings: Sequence[str] = ()
    uncommitted: Sequence[str] = ()
    place: int = 0
    is_served: bool = False

    @property
    def exit_status(self) -> int:
        return int(bool(self.problems))

    @property
    def verdicts(self) -> Verdicts:
        return {"submitted: true": "pass", "submitted: false": "fail"}

    def text(self) -> str:
        name, warnings = show_path(self.branch), [f"warning: {each}" for each in self.warnings]
        if self.problems:
            lines = [f"submitted: false ({name})", *(f"  {each}" for each in self.problems)]
            return "\n".join([*cut_to_fit(lines + warnings, 6000), "Mend this, and submit again."])
        head = f"submitted: true ({name} at {self.commit[:12]}, place {self.place} in the queue)"
        waits = "a `land --watch` is serving the queue" if self.is_served else "`land` is run"
        when = f"It lands soon, since {waits}." if self.is_served else f"It lands once {waits}."
        closing_line = f"{when} You are told if it is refused. Submit again after a new commit."
        return "\n".join([*cut_to_fit([head, *warnings], 6000), closing_line])

    def data(self) -> dict[str, Any]:
        fields = self._asdict()
        return {"submitted": not self.problems, "served": fields.pop("is_served"), **fields}


def submit(workspace: Workspace, visit_id: str = "", branch: str = "", seen: str = "") -> Submitted:
    """Queues a branch, by default this worktree's, for a visit or else for the person.

    `seen` is the commit that the caller was shown. It is refused if the branch has moved since.
    """
    connect_now(workspace)
    if not visit_id:
        return _submit(workspace, None, branch, seen)
    visit = resume(workspace, visit_id)
    return in_worktree(workspace, visit, lambda there: _submit(there, visit, branch, seen))


def _submit(workspace: Workspace, visit: Visit | None, named: str, seen: str) -> Submitted:
    repo = workspace.tolerating_broken_intent().repo
    branch = named or checked_out_branch(repo.location)
    if not branch:
        raise RepotectorError("this worktree is on no branch", "run `git switch -c NAME` first")
    commit = repo.find_commit(f"refs/heads/{branch}")
    if commit is None:
        raise RepotectorError(f'there is no branch "{one_line(branch)}" with a commit')
    if seen and not commit.startswith(seen):
        raise RepotectorError(f"{show_path(branch)} has changed since it was shown", "look again")
    with closing(MergeSetting(workspace)) as setting:
        found = _with_uncommitted(workspace, setting, Submitted(branch, commit), visit, bool(named))
        found = _with_gates(workspace, setting, found)
    if found.problems:
        return found
    return despite_outage(workspace, lambda: _queued(workspace, found, visit))


def _with_uncommitted(
    workspace: Workspace,
    setting: MergeSetting,
    found: Submitted,
    visit: Visit | None,
    is_named: bool,
) -> Submitted:
    """Only the submitter's own uncommitted work is in the way. Another's is a warning."""
    homes = (each for each in setting.worktrees if each.branch == found.branch and not each.is_lost)
    paths = sorted(
        {path for each in homes for path in Uncommitted(each.open(workspace.repo)).paths}
    )
    own = [] if is_named else paths
    if visit and visit.agent_key:
        own = list(delta_of(workspace, visit).unfinished) if own else []
    own = [path for path in own if not is_own_path(path)]
    others = [path for path in paths if path not in own]
    return found._replace(
        uncommitted=paths,
        problems=[f"uncommitted work would not land: commit {some(own, 8)}"] if own else [],
        warnings=[f"uncommitted changes will not land: {some(others, 8)}"] if others else [],
    )


def _with_gates(workspace: Workspace, setting: MergeSetting, found: Submitted) -> Submitted:
    """Adds what the gates find in the branch, and in its merge with the integration branch."""
    repo, target = workspace.repo, setting.integration
    if target.error:
        raise target.error
    assert target.snapshot.commit
    if found.branch in (target.name, target.name.partition("/")[2]):
        raise RepotectorError(f"{target.name} is the integration branch", "work on another branch")
    fork = fork_point(repo, target.snapshot.commit, found.commit)
    if fork == found.commit:
        return found._replace(
            problems=[*found.problems, f"it has no commit that {target.name} lacks"]
        )
    policy = landing_policy(repo, target.snapshot.commit)
    with closing(Gatekeeper(repo, workspace.atlases, fork, policy)) as gatekeeper:
        gated = gatekeeper.judge(found.commit)
    trial = setting.trial(Side(show_path(found.branch), REF, Snapshot(found.commit)), target)
    problems = [f"{each.text()}\n    fix: {one_line(each.fix, 300)}" for each in gated.regressions]
    problems += (f"{each.explanation}: {each.finding.text()}" for each in trial.regressions)
    warnings = [f"it will wait for a person's approval: {each.text()}" for each in gated.holds]
    warnings += (f"could not tell: {each.text()}" for each in gated.unsure)
    if conflicts := [each.path for each in trial.conflicts]:
        warnings.append(f"it conflicts with {target.name} in {some(conflicts)}: merge that first")
    return found._replace(
        problems=[*found.problems, *problems], warnings=[*found.warnings, *warnings]
    )


def _queued(workspace: Workspace, found: Submitted, visit: Visit | None) -> Submitted:
    register, user = workspace.register, git_user(workspace)
    entry = Submission(
        found.branch, found.commit, visit.who if visit else user, visit.id if visit else ""
    )
    with register.transaction:
        known = register.queue.get(found.branch)
        # Submitting twice must not cost the branch its place.
        if not (known and known.commit == found.commit and known.refusal is None):
            register.queue.submit(entry, user)
        register.mailbox.recall(refusal_topic(found.branch))
    waiting = [each.branch for each in due_entries(register)]
    warnings = list(found.warnings)
    pushed = {each.commit for each in remote_branches(workspace.repo).values()}
    if (register.is_shared or register.is_copy) and found.commit not in pushed:
        warnings.append("push the branch, or only a lander in this clone can land it")
    if register.is_copy:
        warnings.append("the team's register is unreachable: the branch is queued once it is back")
    is_served = any(each.is_watching for each in register.landers.live())
    return found._replace(
        place=waiting.index(found.branch) + 1, is_served=is_served, warnings=warnings
    )
