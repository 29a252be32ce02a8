"""Who else works on a file, and what depends on it."""

import os
from collections.abc import Iterator

from repotector.base.text import one_line, show_path
from repotector.operations.guard import hubs
from repotector.operations.guard.post import Post
from repotector.operations.guard.remark import CONTEXT, NOTE, PERSON, REFUSAL, VISIT, Remark
from repotector.register.claims import Claim

_LEVELS = {"warn": NOTE, "ask": PERSON, "deny": REFUSAL}
# By then an agent knows what kind of code it is in, and further notes would be noise.
_MOST_NOTES = 5
_HUB = "hub "


def holders(post: Post, paths: list[str]) -> Iterator[Remark]:
    visit = post.visit
    if post.register.is_copy:
        text = "the team's register is unreachable, so other clones' claims could not be checked."
        yield Remark(NOTE, text, once="outage")
    for path, claims in _claims(post, paths).items():
        is_ours = any(claim.visit.id == visit.id and not claim.soft for claim in claims)
        for claim in claims:
            other = claim.visit
            if other.id == visit.id or other.agent_key == post.key:
                continue
            is_mild = claim.soft and (is_ours or post.is_kin(other))
            level = NOTE if is_mild else _LEVELS[post.intent.data["claims"]["onConflict"]]
            once = f"held {other.id or other.who} {claim.zone.name}" if level == NOTE else ""
            if once not in post.marks(CONTEXT) and not _has_lapsed(post, claim, path):
                release = f"run `repotector release --visit {other.id}`" if other.id else ""
                yield Remark(level, _held_text(post, claim, path), release, once, paths=[path])


def _claims(post: Post, paths: list[str]) -> dict[str, list[Claim]]:
    if os.path.isdir(os.path.join(post.root, ".psx")):
        from repotector.operations.visiting import presence

        return presence.holders(post.workspace, paths)
    return {path: post.register.claims.holders(path) for path in paths}


def _has_lapsed(post: Post, claim: Claim, path: str) -> bool:
    if not claim.soft or claim.visit.is_remote:
        return False
    from repotector.operations.guard.lapsing import has_lapsed

    return has_lapsed(post, claim, path)


def _held_text(post: Post, claim: Claim, path: str) -> str:
    other = claim.visit
    where = "in this checkout" if other.worktree == post.root else f"on {other.branch or 'HEAD'}"
    where += f" at {other.host}" if other.is_remote else ""
    name = one_line(f"{other.who[:40]} ({f'visit {other.id}, {where}' if other.id else 'lease'})")
    aim = claim.reason or (other.mission["goal"] if other.mission else other.purpose)
    why = ', for "{}"'.format(one_line(aim, 120).replace('"', "'")) if aim else ""
    deed = "has changed" if claim.soft else "holds"
    way = "Work elsewhere, or wait for them; merge_check shows whether you collide."
    return f"{name} {deed} {show_path(path)}{why}. {way}"


def dependents(post: Post, paths: list[str]) -> Iterator[Remark]:
    if post.mark(VISIT, hubs.PREPARED):
        # No start was reported for this worktree.
        post.perform(hubs.prepare)
    notes = hubs.notes(post.location)
    for path in filter(notes.__contains__, paths):
        if sum(mark.startswith(_HUB) for mark in post.marks(VISIT)) < _MOST_NOTES:
            text = f"{one_line(show_path(path), 80)} has {notes[path]}"
            yield Remark(NOTE, text, once=_HUB + path, topic=VISIT)
