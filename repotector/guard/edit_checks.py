"""The edits that the repository's policy refuses."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice

from repotector.base.hints import TYPE_CHECKING
from repotector.base.secrets import Secret, find_secrets
from repotector.base.text import one_line, show_path
from repotector.guard.event import ASK, DENY_THEN_ASK, VISIT, Notice
from repotector.register.backend import RegisterError

if TYPE_CHECKING:
    from repotector.guard.agent import Worktree
    from repotector.guard.edits import Draft

ALLOWED = "hook allowed"
"""The files that a person, when asked, let the agent change."""

_BY_HAND = "make this change themselves"
_MOST_SHOWN = 5


def asked_about(path: str) -> str:
    """The name of the mark that says that a person was asked about this file."""
    return f"asked {path}"


def _ask_person(worktree: Worktree, path: str, text: str, by_hand: str = _BY_HAND) -> Notice:
    asked = asked_about(path) if worktree.event.can_ask else ""
    return Notice(ASK, text, by_hand, asked, VISIT, [path])


def _protected(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    path = draft.path
    if path not in worktree.intent.protected or not worktree.blocks("protected-paths"):
        return
    from shlex import quote

    if not _is_allowed(worktree, draft):
        command = f'`repotector accept {show_path(quote(path))} --why "..."`'
        text = f"{show_path(path)} is protected: it changes only with a person's approval."
        lasting = f" To commit the change, they run {command}." if worktree.event.can_ask else ""
        yield _ask_person(worktree, path, text + lasting, f"run {command}")


def _is_allowed(worktree: Worktree, draft: Draft) -> bool:
    """Whether the edit is approved in advance, or leaves what a commit may hold."""
    from repotector.gates.approval_files import advance_file, content_files

    location, path = worktree.location, draft.path
    was_approved = os.path.isfile(advance_file(location, path)) or content_files(location, path)
    # Asking git is slow, and without an earlier edit there is nothing to follow or take back.
    if not (was_approved or _was_let_through(worktree, path)):
        return False
    from repotector.gates.protection import LocalRules

    text = draft.after
    rules = LocalRules(worktree.workspace.repo, worktree.intent)
    return rules.allow_edit(draft.path, text if draft.is_whole else "")


def _was_let_through(worktree: Worktree, path: str) -> bool:
    try:
        return path in worktree.marks(ALLOWED)
    except RegisterError as error:
        worktree.register_error = error
        return False


def forbidden_among(worktree: Worktree, paths: list[str]) -> list[str]:
    """Those of `paths` that the visit's mission forbids it to change."""
    mission = worktree.visit.mission
    if not mission:
        return []
    from repotector.intent.zones import Zone, inside

    return inside([Zone.from_plain(zone) for zone in mission["forbiddenZones"]], paths)


def _forbidden(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    if forbidden_among(worktree, [draft.path]):
        text = f"your mission forbids changes to {show_path(draft.path)}. Keep to its other paths."
        by_hand = f"run `repotector mission --visit {worktree.visit.id}` with other forbidden paths"
        yield _ask_person(worktree, draft.path, text, by_hand)


def _secrets(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    if not any(secret.certain for secret in find_secrets(draft.added)):
        return
    from repotector.git.paths import ignored

    before, after = (text.encode("utf-8", "surrogatepass") for text in (draft.before, draft.after))

    def is_new(secret: Secret) -> bool:
        blocks = secret.certain and not secret.allowed
        return blocks and after[secret.start : secret.end] not in before

    found = list(islice(filter(is_new, find_secrets(after)), _MOST_SHOWN))
    if not (found and worktree.blocks("secret-hygiene")):
        return
    if ignored(worktree.workspace.repo, [draft.path]):
        return
    for secret in found:
        text = (
            f"{_place(draft, secret.line)} would hold a secret ({secret.label}). "
            "Read it from the environment, or from a file that git ignores."
        )
        by_hand = "have the comment `repotector:allow` put on its line, if it is no secret"
        yield Notice(DENY_THEN_ASK, text, by_hand, paths=[draft.path])


def _canon(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    if draft.deletes or not worktree.intent.data["canonRules"]:
        return
    from repotector.guard.canon import new_violations

    for violation in new_violations(worktree, draft)[:_MOST_SHOWN]:
        fix = violation.rule["canonicalFix"]
        text = f"{_place(draft, violation.line)} would break canon rule {violation.message}"
        text += f" Instead: {one_line(fix, 300)}" if fix else ""
        by_hand = f"{_BY_HAND}, then `repotector accept` it"
        yield Notice(DENY_THEN_ASK, text, by_hand, paths=[draft.path])


def _own_policy(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    # Most paths can be ruled out without the import.
    if draft.path.startswith((".", "lefthook")):
        from repotector.guard.own_policy import loosened

        if text := loosened(worktree, draft):
            yield _ask_person(worktree, draft.path, text)


def _place(draft: Draft, line: int) -> str:
    return show_path(draft.path) + (f":{line}" if draft.is_whole else "")


CHECKS = (_protected, _own_policy, _forbidden, _secrets, _canon)
