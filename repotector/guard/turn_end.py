"""Judges the visit's own changes at the end of the agent's turn."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from repotector.base.scrubbing import scrubbed
from repotector.base.text import some
from repotector.gates.builtin import weakened_checks
from repotector.gates.finding import Finding
from repotector.gates.judge import judge
from repotector.gates.policies import policy_on_disk
from repotector.git.policy_files import read_policy_file
from repotector.git.snapshot import read_file
from repotector.git.unfinished import unmerged_paths
from repotector.git.worktree_list import other_worktrees
from repotector.guard import tracking
from repotector.guard.agent import Agent
from repotector.guard.edit_checks import ALLOWED, forbidden_among
from repotector.guard.event import DENY, VISIT, Notice
from repotector.guard.hook_call import HookCall
from repotector.guard.lifecycle import depart
from repotector.guard.mail import take_mail
from repotector.guard.merged_claims import release_merged
from repotector.guard.own_policy import loosened_intent
from repotector.guard.saving import save_here
from repotector.intent import INTENT_PATH
from repotector.languages.model.values import MAYBE_MISSING
from repotector.operations.gates.report import PROTECTED_PATHS, finding_lines
from repotector.visits.attribution import before_visit, delta_of
from repotector.visits.departure import keep_summary
from repotector.visits.unpushed import post_work
from repotector.workspace.workspace import Workspace

_MESSAGE_LIMIT = 4000
# A topic of flags: one for each time in a row that we kept the agent working.
_HOLDS = "hook holds"
# An agent whose every fix breaks something new must be let go at some point.
_MOST_HOLDS = 3


def handle(call: HookCall) -> None:
    """Keep the agent working if it has newly broken something. Otherwise a subagent departs."""
    event = call.event
    working: list[Agent] = []
    # Without an id, a subagent cannot be told from its parent, whose turn goes on.
    if call.home and (event.subagent or not event.is_of_subagent):
        call.run(_find_worktrees, call.home, call, working)
    for agent in working:
        call.run(save_here, agent)
        call.run(_end_turn, agent)
    if event.is_of_subagent and not call.is_refused:
        for agent in working:
            call.run(_leave, agent)


def _find_worktrees(home: Agent, call: HookCall, working: list[Agent]) -> None:
    """Add to `working` the agent in each worktree where it has an open visit."""
    for visit in home.register.visits.open():
        if visit.agent_key == home.key and (agent := call.agents.at(visit.worktree)):
            working.append(agent)


def _leave(agent: Agent) -> None:
    depart(agent, agent.ensure_visit(), "it finished its task")


def _end_turn(agent: Agent) -> Iterator[Notice]:
    visit = agent.ensure_visit()
    tracking.collect(agent, visit)
    delta = agent.perform(delta_of, visit)
    # Small talk is no briefing, and must not push a real one out of the handshake.
    if delta.touched or delta.unattributed or visit.mission or agent.register.claims.of(visit):
        _keep_last_message(agent)
    agent.perform(release_merged, visit)
    agent.perform(post_work, [visit])
    touched = set(delta.touched)
    if not agent.event.is_repeat and agent.flags(_HOLDS):
        agent.clear_flags(_HOLDS)
    holds = len(agent.flags(_HOLDS))
    # What is not judged now has not been told, so the end of a later turn still reports it.
    may_hold = not agent.event.is_interrupted and holds < _MOST_HOLDS
    for message in take_mail(agent) if may_hold else ():
        yield Notice(DENY, message)
    if not (may_hold and touched):
        agent.perform(_publish)
        return
    for check in (_loosening, _forbidden_changes, _regressions, _collisions):
        if text := agent.perform(check, agent, touched):
            agent.set_flag(_HOLDS, str(holds))
            yield Notice(DENY, text, paths=sorted(touched))


def _publish(workspace: Workspace) -> None:
    """The search for collisions publishes this worktree's footprint too, if it comes to that."""
    if any(other_worktrees(workspace.location)):
        from repotector.operations.merge_check.check import publish_footprint

        publish_footprint(workspace)


def _keep_last_message(agent: Agent) -> None:
    prose = re.sub(r"(?s)```.*?(```|$)", "[code]", agent.event.message[: _MESSAGE_LIMIT * 10])
    if words := scrubbed(prose, _MESSAGE_LIMIT):
        keep_summary(agent.register, agent.ensure_visit(), words)


def _is_new(agent: Agent, *names: str) -> bool:
    """Whether this problem is raised for the first time. An agent is held only once for each."""
    return agent.set_flag(VISIT, " ".join(["judged", *names]))


def _loosening(workspace: Workspace, agent: Agent, touched: set[str]) -> str:
    if INTENT_PATH not in touched or INTENT_PATH in agent.flags(ALLOWED):
        return ""
    old = read_file(
        workspace.repo, before_visit(workspace, agent.ensure_visit(), touched), INTENT_PATH
    )
    new = read_policy_file(agent.workspace.location, INTENT_PATH) or b""
    text = loosened_intent(agent, old, new) if old else ""
    return text if text and _is_new(agent, text) else ""


def _forbidden_changes(workspace: Workspace, agent: Agent, touched: set[str]) -> str:
    forbidden = forbidden_among(agent, sorted(touched - agent.flags(ALLOWED)))
    new = [path for path in forbidden if _is_new(agent, "forbidden", path)]
    return f"your mission forbids the changes that you made to {some(new, 8)}." if new else ""


def _regressions(workspace: Workspace, agent: Agent, touched: set[str]) -> str:
    def is_allowed(finding: Finding) -> bool:
        return finding.gate == PROTECTED_PATHS and finding.path in agent.flags(ALLOWED)

    parents = [before_visit(workspace, agent.ensure_visit(), touched)]
    policy = policy_on_disk(workspace.repo)
    verdict = judge(workspace.atlases, workspace.atlas, parents, policy)
    found = [*verdict.regressions, *filter(_is_worth_a_look, verdict.warnings)]
    found += filter(_is_a_shortcut, verdict.warnings)
    # An agent may stop to ask about a conflict. Git will not commit it as it is.
    unmerged = unmerged_paths(workspace.repo) if found else set()
    found = [each for each in found if each.path not in unmerged]
    with agent.register.transaction:
        new = [each for each in found if not is_allowed(each) and _is_new(agent, each.id)]
    shortcuts = list(filter(_is_a_shortcut, new))
    others = [each for each in new if not _is_a_shortcut(each)]
    title = "may break something" if all(map(_is_worth_a_look, others)) else "bring regressions"
    lines = finding_lines(f"your changes {title}", others, budget=3000)
    lines += finding_lines("your changes make the checks prove less", shortcuts, budget=1500)
    return "\n".join(lines)


def _is_a_shortcut(finding: Finding) -> bool:
    return finding.gate == weakened_checks.NAME


def _is_worth_a_look(warning: Finding) -> bool:
    """A use that may have lost its member blocks no commit, so this is the time to check it."""
    return warning.rule == MAYBE_MISSING


def _collisions(workspace: Workspace, agent: Agent, touched: set[str]) -> str:
    has_remote_visits = any(visit.is_remote for visit in agent.register.visits.live())
    if not (has_remote_visits or any(other_worktrees(agent.workspace.location))):
        return ""
    from repotector.operations.merge_check.check import quick_merge_check

    report = quick_merge_check(workspace, with_integration=False)
    new = []
    for trial in report.merges:
        is_new = partial(_is_new, agent, trial.target)
        conflicts = [each for each in trial.conflicts if each.path in touched and is_new(each.path)]
        regressions = [each for each in trial.regressions if is_new(each.finding.id)]
        doubts = [it for it in trial.warnings if _is_worth_a_look(it.finding)]
        doubts = [each for each in doubts if is_new(each.finding.id)]
        if conflicts or regressions or doubts:
            new.append(
                trial._replace(conflicts=conflicts, regressions=regressions, warnings=doubts)
            )
    if not new:
        return ""
    text = report._replace(merges=new, survey=None).text()
    return f"your work collides with another worktree's.\n{text[:3500]}"
