"""Ties a call of one of our MCP tools to the caller's visit, which the server cannot see."""

from repotector.base import paths
from repotector.guard.agent import Worktree
from repotector.guard.hook_call import Review


def handle(review: Review) -> None:
    """Add the visit's id to the arguments, and for a handshake its worktree."""
    event = review.event
    if event.is_done:
        return
    worktree = review.home
    folder = event.arguments.get("cwd") if event.tool == "handshake" else None
    if isinstance(folder, str) and folder.isprintable() and len(folder) < paths.LONGEST:
        worktree = review.worktrees.at(paths.absolute(event.folder, folder))
    if worktree:
        review.run(_add_visit, worktree, review)


def _add_visit(worktree: Worktree, review: Review) -> None:
    event = worktree.event
    added = {"visit": worktree.visit.id}
    if event.tool == "handshake":
        added["cwd"] = worktree.root
    elif _names_another_visit(worktree, event.arguments.get("visit")):
        return
    if event.tool == "depart":
        from repotector.guard import tracking

        tracking.collect(worktree, worktree.visit)
    review.arguments = {**event.arguments, **added}


def _names_another_visit(worktree: Worktree, given: object) -> bool:
    """On purpose, that is: not a stale id of its own, nor one that a subagent copied."""
    visit = worktree.register.visits.get(given) if isinstance(given, str) else None
    if visit is None or visit.id == worktree.visit.id:
        return False
    is_own_and_open = visit.agent_key == worktree.key and visit.is_open
    return is_own_and_open or not worktree.is_same_session(visit)
