"""Guards what agents share in git besides files: the stash, their commits and the branch."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import one_line, some
from repotector.git.location import checked_out_branch
from repotector.guard import makers
from repotector.guard.agent import Agent
from repotector.guard.bypasses import by_hand
from repotector.guard.event import DENY_THEN_ASK, NOTE, Notice
from repotector.guard.owners import answers_for, name_of, others_inside
from repotector.register.visits import Visit
from repotector.shell import git_history
from repotector.shell.git_line import GitLine
from repotector.shell.words import UNKNOWN

_MOST_COMMITS = "--max-count=1000"


def of_stash(agent: Agent, git: GitLine, pushed: int) -> Iterator[Notice]:
    """Refuse to take or drop a stash of somebody else's, since all worktrees share one stack.

    `pushed` is how many stashes earlier commands of the line have put on top.
    """
    action, place = git.operands[0], git_history.stash_place(git)
    if place is None or (place < pushed and action != "clear"):
        return
    from repotector.git.history import reflog

    known = makers.makers(agent)
    stashes = list(enumerate(reflog(agent.workspace.repo, makers.STASH)))
    foreign = []
    for number, (commit, _, subject) in (
        stashes if action == "clear" else stashes[place - pushed :][:1]
    ):
        visit = agent.register.visits.get(known[commit].visit) if commit in known else None
        if not (visit and answers_for(agent, visit)):
            who = name_of(visit) if visit else "a person's, or unattributed"
            foreign.append(f"stash@{{{number}}} ({who}: {one_line(subject, 80)})")
    if foreign:
        verb = {"apply": "copy in", "drop": "destroy", "clear": "destroy"}.get(action, "take")
        text = (
            f"`git stash {action}` would {verb} a stash that is not yours: {some(foreign)}. "
            "All worktrees share one stash. Find your own with `git stash list`, and name it."
        )
        yield Notice(NOTE if action == "apply" else DENY_THEN_ASK, text, by_hand(agent.event))


def of_rewrite(agent: Agent, git: GitLine) -> Iterator[Notice]:
    """Refuse to amend or drop the commit of an agent that is at work. Of a departed one's, tell."""
    current = checked_out_branch(agent.workspace.location) or "HEAD"
    for branch, kept in git_history.rewritten(git, current):
        for (name, is_live), commits in _others_commits(agent, branch, kept).items():
            text = (
                f"`git {git.command}` would rewrite or drop a commit of {name} on "
                f"{one_line(branch, 100)}: {some([each[:10] for each in commits])}. "
                "Make a new commit instead, with `git revert` if it is to undo one."
            )
            yield Notice(DENY_THEN_ASK if is_live else NOTE, text, by_hand(agent.event))


def _others_commits(agent: Agent, branch: str, kept: str) -> dict[tuple[str, bool], list[str]]:
    """The commits of other agents that the branch would lose, by their name and whether they live.

    A commit that was made on another branch, and is still on one, is not at stake.
    """
    from repotector.git.history import commit_ids

    known, repo = makers.makers(agent), agent.workspace.repo
    ref = branch if branch == "HEAD" else f"refs/heads/{branch}"
    if not known or UNKNOWN in branch + kept or not (tip := repo.find_commit(ref)):
        return {}
    if kept == git_history.PARENTS:
        walk = [f"{tip}^!"]
    elif base := kept and repo.find_commit(kept):
        walk = [tip, f"^{base}"]
    elif kept:
        return {}  # It names a file, or git will refuse it.
    else:
        walk = [tip, "--not", f"--exclude={branch}", "--branches", "--remotes", "--not"]
    theirs: dict[str, Visit] = {}
    for commit in filter(known.__contains__, commit_ids(repo, _MOST_COMMITS, *walk)):
        visit = agent.register.visits.get(known[commit].visit)
        if visit and not answers_for(agent, visit):
            theirs[commit] = visit
    if not theirs:
        return {}
    only_here = commit_ids(repo, _MOST_COMMITS, *walk, "--not", f"--exclude={branch}", "--branches")
    live = {each.agent_key for each in agent.register.visits.live()}
    found: dict[tuple[str, bool], list[str]] = {}
    for commit, visit in theirs.items():
        if commit in only_here or known[commit].branch == branch:
            found.setdefault((name_of(visit), visit.agent_key in live), []).append(commit)
    return found


def of_switch(agent: Agent, target: str, *, is_new: bool) -> Iterator[Notice]:
    """Refuse to switch the branch under an agent that has work here.

    A new branch from HEAD changes no file, so that only gets a note.
    """
    current = checked_out_branch(agent.workspace.location) or "HEAD"
    if target in (current, "HEAD") or UNKNOWN in target or not (others := others_inside(agent)):
        return
    committers = {each.visit for each in makers.makers(agent).values()}
    claims = agent.register.claims
    has_work = any(
        each.id in committers or claims.touched(each) or claims.of(each) for each in others
    )
    text = (
        f"this moves the whole checkout off {one_line(current, 100)}, under "
        f"{some([name_of(each) for each in others])}, whose next commits would go to the wrong "
        "branch. Use a worktree of your own: `git worktree add ../NAME -b BRANCH`."
    )
    yield Notice(DENY_THEN_ASK if has_work and not is_new else NOTE, text, by_hand(agent.event))
