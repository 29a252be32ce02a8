"""At the end of a turn, the visit's own changes are judged."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from repotector.base.text import some
from repotector.gates.finding import Finding
from repotector.gates.judge import judge
from repotector.gates.policies import policy_on_disk
from repotector.git.pins import pinned
from repotector.git.policy_files import read_policy_file
from repotector.git.snapshot import Change, Snapshot, diff, read_file
from repotector.intent.intent import INTENT_PATH
from repotector.merge.sides import WORKTREE
from repotector.operations.guard import windows
from repotector.operations.guard.hearing import Hearing
from repotector.operations.guard.lapsing import lapse
from repotector.operations.guard.lifecycle import LAST_WORDS, depart
from repotector.operations.guard.own_policy import loosened_intent
from repotector.operations.guard.policy import ALLOWED, forbidden_among
from repotector.operations.guard.post import Post
from repotector.operations.guard.remark import REFUSAL, VISIT, Remark
from repotector.operations.judging.gates import PROTECTED_PATHS
from repotector.operations.judging.report import finding_lines
from repotector.operations.visiting.attribution import delta_of
from repotector.operations.visiting.scrubbing import scrubbed
from repotector.operations.visiting.unpushed import post_work
from repotector.operations.workspace import Workspace

_MESSAGE_LIMIT = 4000


def hear(hearing: Hearing) -> None:
    event = hearing.event
    working: list[Post] = []
    # Without an id, a subagent cannot be told from its parent, whose turn goes on.
    if hearing.home and (event.agent or not event.is_of_subagent):
        hearing.run(_find_posts, hearing.home, hearing, working)
    for post in working:
        hearing.run(_end_turn, post)
    if event.is_of_subagent and not hearing.is_refused:
        for post in working:
            hearing.run(_leave, post)


def _find_posts(home: Post, hearing: Hearing, working: list[Post]) -> None:
    """The agent may have worked in other worktrees than the one that it stands in."""
    for visit in home.register.visits.open():
        if visit.agent_key == home.key and (post := hearing.posts.at(visit.worktree)):
            working.append(post)


def _leave(post: Post) -> None:
    depart(post, post.visit, "it finished its task")


def _end_turn(post: Post) -> Iterator[Remark]:
    visit = post.visit
    windows.collect(post, visit)
    delta = post.perform(lambda workspace: delta_of(workspace, visit))
    # Small talk is no briefing, and must not push a real one out of the handshake.
    if delta.touched or delta.unattributed or visit.mission or post.register.claims.of(visit):
        _keep_last_words(post)
    post.perform(lambda workspace: lapse(workspace, visit))
    post.perform(lambda workspace: post_work(workspace, [visit]))
    touched = set(delta.touched)
    if post.event.is_repeat or not touched:
        return
    for check in (_loosening, _trespasses, _regressions, _collisions):
        if text := post.perform(partial(check, post, touched)):
            yield Remark(REFUSAL, text, paths=sorted(touched))


def _keep_last_words(post: Post) -> None:
    prose = re.sub(r"(?s)```.*?(```|$)", "[code]", post.event.message[: _MESSAGE_LIMIT * 10])
    if words := scrubbed(prose, _MESSAGE_LIMIT):
        with post.register.transaction:
            post.forget(LAST_WORDS)
            post.mark(LAST_WORDS, words)


def _is_new(post: Post, name: str) -> bool:
    return post.mark(VISIT, f"judged {name}")


def _without(post: Post, workspace: Workspace, touched: set[str]) -> Snapshot:
    """The worktree as it would be had the visit changed nothing."""
    entry, now = post.register.visits.entry(post.visit), workspace.snapshot
    first = pinned(post.location, post.visit.id, Snapshot.from_plain(entry["snapshot"]))
    changes = dict(now.changes)
    for path, (old, new) in diff(workspace.repo, first, now).items():
        if path in touched:
            committed = changes.pop(path).old if path in changes else new
            is_lost = old and path in first.changes and old.oid not in first.contents
            if old != committed and not is_lost:
                changes[path] = Change(committed, old)
    return Snapshot(now.commit, changes, {**now.contents, **first.contents})


def _loosening(post: Post, touched: set[str], workspace: Workspace) -> str:
    if INTENT_PATH not in touched or INTENT_PATH in post.marks(ALLOWED):
        return ""
    old = read_file(workspace.repo, _without(post, workspace, touched), INTENT_PATH)
    text = old and loosened_intent(post, old, read_policy_file(post.location, INTENT_PATH) or b"")
    return text if text and _is_new(post, text) else ""


def _trespasses(post: Post, touched: set[str], workspace: Workspace) -> str:
    strayed = forbidden_among(post, sorted(touched - post.marks(ALLOWED)))
    new = [path for path in strayed if _is_new(post, f"forbidden {path}")]
    return f"your mission forbids the changes that you made to {some(new, 8)}." if new else ""


def _regressions(post: Post, touched: set[str], workspace: Workspace) -> str:
    def is_allowed(finding: Finding) -> bool:
        return finding.gate == PROTECTED_PATHS and finding.path in post.marks(ALLOWED)

    parents, policy = [_without(post, workspace, touched)], policy_on_disk(workspace.repo)
    found = judge(workspace.atlases, workspace.atlas, parents, policy).regressions
    with post.register.transaction:
        new = [each for each in found if not is_allowed(each) and _is_new(post, each.id)]
    return "\n".join(finding_lines("your changes bring regressions", new, budget=3000))


def _collisions(post: Post, touched: set[str], workspace: Workspace) -> str:
    from repotector.memory.disk import other_worktrees

    if not any(other_worktrees(post.location)):
        return ""
    from repotector.operations.merging.check import merge_check

    report, new = merge_check(workspace), []
    for trial in report.merges:
        if trial.theirs.kind != WORKTREE:
            continue
        conflicts = [
            each
            for each in trial.conflicts
            if each.path in touched and _is_new(post, f"{trial.target} {each.path}")
        ]
        regressions = [
            each for each in trial.regressions if _is_new(post, f"{trial.target} {each.finding.id}")
        ]
        if conflicts or regressions:
            new.append(trial._replace(conflicts=conflicts, regressions=regressions, warnings=()))
    text = report._replace(merges=new, survey=None).text() if new else ""
    return text and f"your work collides with another worktree's.\n{text[:3500]}"
