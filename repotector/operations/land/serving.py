"""`land` as a user runs it: for named branches, or for the queue, once or until stopped."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress

from repotector.base.errors import RepotectorError
from repotector.base.text import count, show_path, some
from repotector.git.branches import branch_tips
from repotector.git.history import commit_ids, is_ancestor
from repotector.git.remote import fetch_tip, upstream_of
from repotector.merge.landing.candidates import candidate
from repotector.merge.landing.refusals import GATE, UNDECIDED, Refusal, is_own_doubt
from repotector.operations.land.land import LandOptions, Watcher, land
from repotector.operations.land.notices import tell_refusal, tell_whose_work_broke
from repotector.operations.land.queue_state import due_entries, is_due, is_merged
from repotector.operations.land.report import LandReport
from repotector.operations.land.turn import Turns
from repotector.register.queue import LANDED, Submission, refusal_topic
from repotector.workspace.register_access import connect_now, git_user
from repotector.workspace.workspace import Workspace

_POLL_SECONDS, _ALIVE_SECONDS, _TROUBLE_SECONDS = 0.5, 20, 30
# How soon a watcher tries a branch again that waits for a person. No check runs for that.
_RETRY_MILLISECONDS = 30_000


def land_once(
    workspace: Workspace, branches: Sequence[str], options: LandOptions, shown: Watcher
) -> LandReport:
    """Lands the named branches, or with none named, the queue."""
    connect_now(workspace)

    def due() -> list[Submission]:
        return [] if branches else due_entries(workspace.register)

    if options.dry_run:
        return _land(workspace, branches, due(), options, shown)
    with closing(Turns(workspace, shown, is_watching=False)) as turns, turns.turn():
        return _round(workspace, turns, branches, due(), options)


def watch(
    workspace: Workspace, options: LandOptions, shown: Watcher, show: Callable[[LandReport], None]
) -> None:
    """Lands what is submitted, until it is interrupted. Trouble is reported, and waited out."""
    tried: dict[tuple[str, str], bytes] = {}

    def ready() -> list[Submission]:
        entries = due_entries(workspace.register)
        now = workspace.register.now()
        return [each for each in entries if is_worth_a_try(workspace, each, now, tried)]

    shown.step("serving the queue; stop with Ctrl-C")
    with closing(Turns(workspace, shown, is_watching=True)) as turns:
        while True:
            turns.keep_alive(_ALIVE_SECONDS)
            try:
                connect_now(workspace)
                if entries := ready():
                    with turns.turn(is_retry=all(each.refusal for each in entries)):
                        entries = ready()
                        report = _round(workspace, turns, [], entries, options)
                    tips = branch_tips(workspace.repo)
                    tried |= {(each.branch, each.commit): tips for each in entries}
                    if _is_news(report, entries):
                        show(report)
            except (RepotectorError, OSError) as error:
                shown.step(f"could not land: {error}. It is tried again in {_TROUBLE_SECONDS} s.")
                time.sleep(_TROUBLE_SECONDS)
            time.sleep(_POLL_SECONDS)


def is_worth_a_try(
    workspace: Workspace, entry: Submission, now: int, tried: Mapping[tuple[str, str], bytes]
) -> bool:
    """Whether a watcher tries the entry. `tried` has the branches' tips at its earlier tries.

    A branch that makes a check hang would stall every later batch, so it needs a new `submit`.
    After any other "could not tell", it is enough that some branch has moved.
    """
    if entry.refusal is None:
        return True
    if now - entry.refusal["at"] < _RETRY_MILLISECONDS:
        return False
    tips = tried.get((entry.branch, entry.commit))
    kind, commit, reason = (entry.refusal.get(key, "") for key in ("kind", "commit", "reason"))
    if is_own_doubt(kind, commit, reason):
        return tips is None
    return kind != UNDECIDED or tips != branch_tips(workspace.repo)


def _is_news(report: LandReport, entries: Sequence[Submission]) -> bool:
    earlier = {each.branch: each.refusal and each.refusal["reason"] for each in entries}
    is_new_refusal = any(earlier.get(each.branch) != each.reason for each in report.refused)
    return bool(report.landed or report.already_landed or is_new_refusal)


def _round(
    workspace: Workspace,
    turns: Turns,
    branches: Sequence[str],
    entries: Sequence[Submission],
    options: LandOptions,
) -> LandReport:
    """One landing, after which the queue is brought up to date and the agents are told."""
    turns.working_on([*branches, *(each.branch for each in entries)])
    with Workspace(workspace.folder, register=workspace.register) as fresh:
        report = fresh.perform(lambda here: _land(here, branches, entries, options, turns.watcher))
    try:
        _settle(workspace, report)
        with Workspace(workspace.folder, register=workspace.register) as fresh:
            settled = [each.branch for each in report.refused]
            broken = tell_whose_work_broke(fresh, settled) if report.landed else []
    except (RepotectorError, OSError) as error:
        return report.noting(f"the queue and the agents were not brought up to date: {error}")
    told = f"work on {some(broken, 8)} no longer fits {report.target}; its agents are told"
    return report.noting(told if broken else "")


def _land(
    workspace: Workspace,
    branches: Sequence[str],
    entries: Sequence[Submission],
    options: LandOptions,
    watcher: Watcher,
) -> LandReport:
    repo = workspace.repo
    for entry in entries if options.push else ():
        if repo.find_commit(entry.commit) is None:
            with suppress(RepotectorError):  # The landing then says that the commit is missing.
                fetch_tip(repo, upstream_of(repo, entry.branch))
    taken_back = {each.branch: why for each in entries if (why := _taken_back(workspace, each))}
    pinned = {each.branch: each.commit for each in entries if each.branch not in taken_back}
    report = land(workspace, [*branches, *pinned], options, watcher, pinned)
    report = report.refusing(list(taken_back.values()))
    report = report.noting(*(_later_commits(workspace, each, report) for each in entries))
    return report if branches or entries else report.noting("the queue is empty: see `submit`")


def _taken_back(workspace: Workspace, entry: Submission) -> Refusal | None:
    """The refusal of a commit whose branch was amended, rebased, reset or deleted here."""
    repo, visit = workspace.repo, workspace.register.visits.get(entry.visit)
    if (visit and visit.is_remote) or repo.find_commit(entry.commit) is None:
        return None
    # A person may have submitted it in another clone, and the branch here may only be behind.
    may_be_behind = visit is None and workspace.register.is_shared
    name, tip = show_path(entry.branch), repo.find_commit(f"refs/heads/{entry.branch}")
    if tip is None:
        if may_be_behind or is_merged(workspace, entry):
            return None
        reason = "it was deleted or renamed after it was submitted"
        remedy = f"if it is still wanted, run `repotector land {entry.commit[:12]}`"
    elif is_ancestor(repo, entry.commit, tip) or (
        may_be_behind and is_ancestor(repo, tip, entry.commit)
    ):
        return None
    else:
        reason = "it was rewritten after it was submitted"
        remedy = "if the branch is ready as it is now, submit it again"
    return Refusal(name, entry.commit, GATE, reason, remedy)


def _later_commits(workspace: Workspace, entry: Submission, report: LandReport) -> str:
    """A note if the branch has gone on since it was submitted, so that nobody deletes it."""
    name, tip = show_path(entry.branch), workspace.repo.find_commit(f"refs/heads/{entry.branch}")
    if tip in (None, entry.commit) or all(each.branch != name for each in report.branches):
        return ""
    later = commit_ids(workspace.repo, str(tip), "--not", entry.commit, report.after)
    left_out = f"{count(len(later), 'commit')} made on {name} after it was submitted"
    return f"left out {left_out}; submit it again" if later else ""


def _settle(workspace: Workspace, report: LandReport) -> None:
    """Takes what has landed out of the queue, and gives each refusal back to its agent."""
    register, user = workspace.register, git_user(workspace)
    entries = {show_path(each.branch): each for each in register.queue.entries()}
    landed = {each.branch: each.commit for each in report.landed}
    merged = [name for name, e in entries.items() if not is_due(e) and is_merged(workspace, e)]
    for name in (*landed, *report.already_landed, *merged):
        register.mailbox.recall(refusal_topic(name))
        entry = entries.get(name)
        # A branch that was submitted again meanwhile stays, unless that commit landed too.
        if entry and (
            entry.commit == landed.get(name) or not _has_unlanded_work(workspace, entry, report)
        ):
            register.queue.remove(entry, LANDED, user, user)
    for refusal in report.refused:
        entry = entries.get(refusal.branch)
        if entry and refusal.commit in (entry.commit, ""):
            is_repeat = entry.refusal and entry.refusal["reason"] == refusal.reason
            register.queue.set_refusal(entry, refusal.data() | {"at": register.now()})
            if is_repeat:
                continue
        tell_refusal(register, refusal, entry.visit if entry else "")


def _has_unlanded_work(workspace: Workspace, entry: Submission, report: LandReport) -> bool:
    with suppress(RepotectorError):
        return bool(candidate(workspace.repo, report.after, entry.branch, entry.commit).commits)
    return True
