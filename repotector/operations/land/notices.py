"""Tells agents what a landing means for them: a refusal, or a new main that breaks their work."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import closing

from repotector.base.secrets import redact
from repotector.base.text import shorten
from repotector.merge.landing.refusals import Refusal, is_own_doubt
from repotector.merge.sides import survey
from repotector.operations.land.report import refusal_lines
from repotector.operations.merge_check.occupants import Occupants
from repotector.operations.merge_check.report import MergeReport
from repotector.operations.merge_check.setting import MergeSetting
from repotector.register.queue import refusal_topic
from repotector.register.register import Register
from repotector.workspace.workspace import Workspace

_LONGEST = 1800
# A topic of messages, and of the flags that say what an agent was told.
_NEW_MAIN = "new main"


def tell_refusal(register: Register, refusal: Refusal, submitter: str = "") -> None:
    """Tells the visit that submitted the branch, or else those on it, or else the next to come."""
    live = register.visits.live()
    responsible = [each for each in live if each.id == submitter]
    responsible = responsible or [each for each in live if each.branch == refusal.branch]
    *details, remedy = refusal_lines(refusal)
    text = f"`land` {shorten(chr(10).join(details), _LONGEST)}\n{remedy}"
    is_theirs = refusal.needs_change or is_own_doubt(refusal.kind, refusal.commit, refusal.reason)
    again = "\n  Then commit, and submit the branch again." if is_theirs else ""
    text, topic = redact(text + again), refusal_topic(refusal.branch)
    with register.transaction:
        register.mailbox.recall(topic)
        for visit in responsible:
            register.mailbox.send(visit, text, topic, refusal.branch)
        if not responsible:
            register.mailbox.send(None, text, topic, refusal.branch)


def tell_whose_work_broke(workspace: Workspace, told_already: Collection[str]) -> list[str]:
    """Tells each agent of this clone whose work newly fails with the integration branch.

    It gives their branches. `workspace` is one that was made after the landing.
    """
    register, repo = workspace.tolerating_broken_intent().register, workspace.repo
    visits = [v for v in register.visits.live() if not v.is_remote and v.branch not in told_already]
    if not visits:
        return []
    roots, broken = {visit.worktree for visit in visits}, []
    with closing(MergeSetting(workspace)) as setting:
        worktrees = [it for it in setting.worktrees if it.location.root in {*roots, repo.root}]
        found = survey(repo, workspace.snapshot, worktrees, setting.integration, roots)
        sides = [side for side in (found.here, *found.others) if side.root in roots]
        trials = [setting.trial(side, setting.integration) for side in sides]
    for trial in trials:
        faults = [*(c.path for c in trial.conflicts), *(r.finding.id for r in trial.regressions)]
        for visit in (each for each in visits if each.worktree == trial.ours.root):
            if [fault for fault in faults if register.flags.set_once(visit.id, _NEW_MAIN, fault)]:
                details = shorten(MergeReport([trial], Occupants()).text(), _LONGEST)
                text = f"{trial.target} has moved, and your work no longer fits it.\n{details}"
                advice = f"\nMerge {trial.target} into your branch, and mend this."
                register.mailbox.send(visit, redact(text + advice), _NEW_MAIN)
                broken.append(trial.ours.name)
    return list(dict.fromkeys(broken))
