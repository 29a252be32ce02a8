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
    from repotector.guard.agent import Agent
    from repotector.guard.event import Draft

ALLOWED = "hook allowed"
"""The topic of the flags for files that a person, when asked, let the agent change."""

_BY_HAND = "make this change themselves"
_MOST_SHOWN = 5


def asked_about(path: str) -> str:
    """The name of the flag that says that a person was asked about this file."""
    return f"asked {path}"


def _ask_person(agent: Agent, path: str, text: str, by_hand: str = _BY_HAND) -> Notice:
    asked = asked_about(path) if agent.event.can_ask else ""
    return Notice(ASK, text, by_hand, asked, VISIT, [path])


def _protected(agent: Agent, draft: Draft) -> Iterator[Notice]:
    path = draft.path
    if path not in agent.load_intent().protected or not agent.blocks("protected-paths"):
        return
    from shlex import quote

    if not _is_allowed(agent, draft):
        command = f'`repotector accept {show_path(quote(path))} --why "..."`'
        text = f"{show_path(path)} is protected: it changes only with a person's approval."
        lasting = f" To commit the change, they run {command}." if agent.event.can_ask else ""
        yield _ask_person(agent, path, text + lasting, f"run {command}")


def _is_allowed(agent: Agent, draft: Draft) -> bool:
    """Whether an edit to a protected file is approved, or leaves content that may be committed."""
    from repotector.gates.approval_files import advance_file, content_files

    location, path = agent.workspace.location, draft.path
    was_approved = os.path.isfile(advance_file(location, path)) or content_files(location, path)
    # Asking git is slow, and without an earlier edit there is nothing to follow or take back.
    if not (was_approved or _was_let_through(agent, path)):
        return False
    from repotector.gates.protection import LocalRules

    text = draft.after
    rules = LocalRules(agent.workspace.repo, agent.load_intent())
    return rules.allow_edit(draft.path, text if draft.is_whole else "")


def _was_let_through(agent: Agent, path: str) -> bool:
    try:
        return path in agent.flags(ALLOWED)
    except RegisterError as error:
        agent.register_error = error
        return False


def forbidden_among(agent: Agent, paths: list[str]) -> list[str]:
    """Those of `paths` that the visit's mission forbids it to change."""
    mission = agent.ensure_visit().mission
    if not mission:
        return []
    from repotector.intent.zones import Zone, inside

    return inside([Zone.from_plain(zone) for zone in mission["forbiddenZones"]], paths)


def _forbidden(agent: Agent, draft: Draft) -> Iterator[Notice]:
    if forbidden_among(agent, [draft.path]):
        text = f"your mission forbids changes to {show_path(draft.path)}. Keep to its other paths."
        by_hand = (
            f"run `repotector mission --visit {agent.ensure_visit().id}` with other forbidden paths"
        )
        yield _ask_person(agent, draft.path, text, by_hand)


def _secrets(agent: Agent, draft: Draft) -> Iterator[Notice]:
    if not any(secret.certain for secret in find_secrets(draft.added)):
        return
    from repotector.git.paths import ignored

    before, after = (text.encode("utf-8", "surrogatepass") for text in (draft.before, draft.after))

    def is_new(secret: Secret) -> bool:
        blocks = secret.certain and not secret.allowed
        return blocks and after[secret.start : secret.end] not in before

    found = list(islice(filter(is_new, find_secrets(after)), _MOST_SHOWN))
    if not (found and agent.blocks("secret-hygiene")):
        return
    if ignored(agent.workspace.repo, [draft.path]):
        return
    for secret in found:
        text = (
            f"{_place(draft, secret.line)} would hold a secret ({secret.label}). "
            "Read it from the environment, or from a file that git ignores."
        )
        by_hand = "have the comment `repotector:allow` put on its line, if it is no secret"
        yield Notice(DENY_THEN_ASK, text, by_hand, paths=[draft.path])


def _canon(agent: Agent, draft: Draft) -> Iterator[Notice]:
    if draft.deletes or not agent.load_intent().data["canonRules"]:
        return
    from repotector.guard.canon import new_violations

    for violation in new_violations(agent, draft)[:_MOST_SHOWN]:
        fix = violation.rule["canonicalFix"]
        text = f"{_place(draft, violation.line)} would break canon rule {violation.message}"
        text += f" Instead: {one_line(fix, 300)}" if fix else ""
        by_hand = f"{_BY_HAND}, then `repotector accept` it"
        yield Notice(DENY_THEN_ASK, text, by_hand, paths=[draft.path])


def _own_policy(agent: Agent, draft: Draft) -> Iterator[Notice]:
    # Most paths can be ruled out without the import.
    if draft.path.startswith((".", "lefthook")):
        from repotector.guard.own_policy import loosened

        if text := loosened(agent, draft):
            yield _ask_person(agent, draft.path, text)


def _place(draft: Draft, line: int) -> str:
    return show_path(draft.path) + (f":{line}" if draft.is_whole else "")


CHECKS = (_protected, _own_policy, _forbidden, _secrets, _canon)
