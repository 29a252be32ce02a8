"""Ties a call of one of our MCP tools to the caller's visit, which the server cannot see."""

import os

from repotector.operations.guard.hearing import Hearing
from repotector.operations.guard.post import Post


def hear(hearing: Hearing) -> None:
    event = hearing.event
    if event.is_done:
        return
    named = event.arguments.get("cwd") if event.tool == "handshake" else None
    is_usable = isinstance(named, str) and named.isprintable()
    post = hearing.posts.at(os.path.join(event.folder, str(named))) if is_usable else hearing.home
    if post:
        hearing.run(_stamp, post, hearing)


def _stamp(post: Post, hearing: Hearing) -> None:
    event = post.event
    stamps = {"visit": post.visit.id}
    if event.tool == "handshake":
        stamps["cwd"] = post.root
    elif _names_another_visit(post, event.arguments.get("visit")):
        return
    if event.tool == "depart":
        from repotector.operations.guard import windows

        windows.collect(post, post.visit)
    hearing.arguments = {**event.arguments, **stamps}


def _names_another_visit(post: Post, given: object) -> bool:
    """On purpose, that is: not a stale id of its own, nor one that a subagent copied."""
    visit = post.register.visits.get(given) if isinstance(given, str) else None
    if visit is None or visit.id == post.visit.id:
        return False
    return not post.is_kin(visit) or (visit.agent_key == post.key and visit.is_open)
