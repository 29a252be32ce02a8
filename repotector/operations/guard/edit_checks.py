"""The edits that the repository's policy refuses."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.hints import TYPE_CHECKING
from repotector.base.secrets import Secret, find_secrets
from repotector.base.text import one_line, show_path
from repotector.intent.zones import Zone, inside
from repotector.operations.guard.event import ASK, DENY_THEN_ASK, VISIT, Notice

if TYPE_CHECKING:
    from repotector.operations.guard.edits import Draft
    from repotector.operations.guard.worktree import Worktree

ALLOWED = "hook allowed"
"""The files that a person, when asked, let the agent change."""
BY_HAND = "make this change themselves"

_MOST_SHOWN = 5


def asked_about(path: str) -> str:
    return f"asked {path}"


def for_a_person(worktree: Worktree, path: str, text: str, by_hand: str = BY_HAND) -> Notice:
    asked = asked_about(path) if worktree.event.can_ask else ""
    return Notice(ASK, text, by_hand, asked, VISIT, [path])


def _is_gated(worktree: Worktree, gate: str, path: str) -> bool:
    from repotector.gates.gate import is_in_scope

    return worktree.blocks(gate) and is_in_scope(path, worktree.intent)


def _protected(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    path = draft.path
    if path not in worktree.intent.protected or not worktree.blocks("protected-paths"):
        return
    from shlex import quote

    from repotector.gates.approvals import is_approved

    if not is_approved(worktree.location, path):
        command = f'`repotector accept {show_path(quote(path))} --why "..."`'
        text = f"{show_path(path)} is protected: it changes only with a person's approval."
        lasting = f" To commit the change, they run {command}." if worktree.event.can_ask else ""
        yield for_a_person(worktree, path, text + lasting, f"run {command}")


def forbidden_among(worktree: Worktree, paths: list[str]) -> list[str]:
    mission = worktree.visit.mission
    return inside(list(map(Zone.from_plain, mission["forbiddenZones"])), paths) if mission else []


def _forbidden(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    if forbidden_among(worktree, [draft.path]):
        text = f"your mission forbids changes to {show_path(draft.path)}. Keep to its other paths."
        by_hand = f"run `repotector mission --visit {worktree.visit.id}` with other forbidden paths"
        yield for_a_person(worktree, draft.path, text, by_hand)


def _secrets(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    old_lines = set(draft.before.split("\n"))
    added = "\n".join(line for line in draft.after.split("\n") if line not in old_lines)
    if not any(secret.certain for secret in find_secrets(added)):
        return
    from repotector.git.paths import ignored

    before, after = (text.encode("utf-8", "surrogatepass") for text in (draft.before, draft.after))

    def is_new(secret: Secret) -> bool:
        blocks = secret.certain and not secret.allowed
        return blocks and after[secret.start : secret.end] not in before

    found = list(filter(is_new, find_secrets(after)))
    if not (found and worktree.blocks("secret-hygiene")) or ignored(
        worktree.workspace.repo, [draft.path]
    ):
        return
    for secret in found[:_MOST_SHOWN]:
        text = (
            f"{_place(draft, secret.line)} would hold a secret ({secret.label}). "
            "Read it from the environment, or from a file that git ignores."
        )
        by_hand = "have the comment `repotector:allow` put on its line, if it is no secret"
        yield Notice(DENY_THEN_ASK, text, by_hand, paths=[draft.path])


def _canon(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    if draft.deletes or not worktree.intent.data["canonRules"]:
        return
    from repotector.gates.canon_patterns import rules_for, violations

    rules = [rule for rule in rules_for(worktree.intent, draft.path) if rule["severity"] == "error"]
    found = violations(rules, draft.after)
    if not (found and _is_gated(worktree, "canon", draft.path)):
        return
    old = [(v.rule["id"], draft.before[v.start : v.end]) for v in violations(rules, draft.before)]
    old_lines, lines = set(draft.before.split("\n")), draft.after.split("\n")
    # The old ones are matched off first against lines that the edit leaves alone.
    for violation in sorted(found, key=lambda each: lines[each.line - 1] not in old_lines):
        match = violation.rule["id"], draft.after[violation.start : violation.end]
        if match in old:
            old.remove(match)
            continue
        fix = violation.rule["canonicalFix"]
        text = f"{_place(draft, violation.line)} would break canon rule {violation.message}"
        text += f" Instead: {one_line(fix, 300)}" if fix else ""
        yield Notice(
            DENY_THEN_ASK, text, f"{BY_HAND}, then `repotector accept` it", paths=[draft.path]
        )


def _own_policy(worktree: Worktree, draft: Draft) -> Iterator[Notice]:
    if draft.path.startswith((".", "lefthook")):
        from repotector.operations.guard.own_policy import loosened

        if text := loosened(worktree, draft):
            yield for_a_person(worktree, draft.path, text)


def _place(draft: Draft, line: int) -> str:
    return show_path(draft.path) + (f":{line}" if draft.is_whole else "")


CHECKS = (_protected, _own_policy, _secrets, _canon, _forbidden)
