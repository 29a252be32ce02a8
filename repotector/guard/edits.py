"""Checks an edit before it is made, and records it afterwards."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from repotector.decisions.evidence import text_on_disk
from repotector.guard import claims, edit_checks, hubs, records
from repotector.guard.agent import Agent, Agents
from repotector.guard.event import VISIT, Draft, Notice
from repotector.guard.hook_call import HookCall

_MOST_FILES = 1000


def handle(call: HookCall) -> None:
    """Check each file of the edit and claim it, or afterwards note what was written."""
    if len(call.event.edits) > _MOST_FILES and call.home:
        call.give_up(call.home, f"the edit has over {_MOST_FILES:,} files")
    for agent, drafts in _drafts(call.agents).items():
        paths = [draft.path for draft in drafts if not draft.path.startswith(".git/")]
        if call.event.is_done:
            call.run(_record_edit, agent, paths)
            continue
        for check in edit_checks.CHECKS:
            for draft in drafts:
                call.run(check, agent, draft)
        call.run(records.of_edits, agent, drafts)
        call.run(claims.holders, agent, paths)
        if not call.is_refused:
            call.run(_claim, agent, paths)


def _drafts(agents: Agents) -> dict[Agent, list[Draft]]:
    drafts: dict[Agent, list[Draft]] = {}
    for edit in agents.event.edits[:_MOST_FILES]:
        found = agents.of_file(edit.file, follows_link=not edit.deletes)
        if found is None:
            continue
        agent, path = found
        if path:
            moved_from = agents.of_file(edit.source) if edit.source else None
            there, source = moved_from or found
            read_old = partial(text_on_disk, there.workspace.root, source)
            drafts.setdefault(agent, []).append(Draft(path, edit, read_old))
    return drafts


def _claim(agent: Agent, paths: list[str]) -> Iterator[Notice]:
    agent.register.claims.touch(agent.ensure_visit(), paths)
    yield from hubs.dependents(agent, paths)


def _record_edit(agent: Agent, paths: list[str]) -> Iterator[Notice]:
    """Claim the edited files and remember their content.

    If the guard had asked about a file, the edit shows that a person agreed, and that is remembered
    too.
    """
    from repotector.guard.authorship import note_contents

    visit = agent.ensure_visit()
    with agent.register.transaction:
        agent.register.claims.touch(visit, paths)
        note_contents(agent, visit, paths)
        for path in paths:
            if edit_checks.asked_about(path) in agent.flags(VISIT):
                agent.set_flag(edit_checks.ALLOWED, path)
    yield from records.manifest_reminder(paths)
