"""Checks an edit before it is made, and records it afterwards."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from repotector.decisions.evidence import text_on_disk
from repotector.guard import claims, edit_checks, records, whereabouts
from repotector.guard.agent import Agent, Agents
from repotector.guard.event import VISIT, Draft, Notice
from repotector.guard.hook_call import HookCall
from repotector.rescue.copies import CURRENT, UNSURE, select
from repotector.rescue.saving import Look, claim, settle

_MOST_FILES = 1000


def handle(call: HookCall) -> None:
    """Check each file of the edit and claim it, or afterwards note what was written."""
    if len(call.event.edits) > _MOST_FILES and call.home:
        call.give_up(call.home, f"the edit has over {_MOST_FILES:,} files")
    for agent, drafts in _drafts(call.agents).items():
        paths = [draft.path for draft in drafts if not draft.path.startswith(".git/")]
        # Git looks at the files while the checks run.
        looks: list[Look] = []
        call.run(_start_look, agent, paths, looks)
        if call.event.is_done:
            call.run(_record_edit, agent, paths)
            call.run(_save_after, agent, looks)
            continue
        for check in edit_checks.CHECKS:
            for draft in drafts:
                call.run(check, agent, draft)
        call.run(records.of_edits, agent, drafts)
        call.run(claims.holders, agent, paths, drafts)
        if not call.is_refused:
            call.run(_claim, agent, paths)
            call.run(whereabouts.of_write, agent, call.home)
        if call.may_run:
            call.run(_save_before, agent, looks)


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


def _start_look(agent: Agent, paths: list[str], looks: list[Look]) -> None:
    if paths:
        looks.append(Look(agent.workspace.location, paths))


def _save_before(agent: Agent, looks: list[Look]) -> None:
    for look in looks:
        settle(agent.saved_work, look.save(agent.saved_work).values())


def _save_after(agent: Agent, looks: list[Look]) -> Iterator[Notice]:
    for look in looks:
        written = look.save(agent.saved_work).values()
        visit = agent.ensure_visit()
        claim(agent.saved_work, dict.fromkeys(written, visit.id), visit.who)
        # To change some lines, an agent must quote them. It can replace a whole file unread.
        if any(edit.deletes or edit.content is not None for edit in agent.event.edits):
            others = "fate != ? AND ended = ? AND writer NOT IN (?, ?)"
            ended = select(
                agent.saved_work, others, CURRENT, look.began, visit.id, UNSURE + visit.id
            )
            if ended:
                from repotector.guard.wipes import notices

                yield from notices(agent, ended, "edit")


def _claim(agent: Agent, paths: list[str]) -> None:
    agent.register.claims.touch(agent.ensure_visit(), paths)


def _record_edit(agent: Agent, paths: list[str]) -> Iterator[Notice]:
    """Claim the edited files.

    If the guard had asked about a file, the edit shows that a person agreed, and that is remembered
    too.
    """
    visit = agent.ensure_visit()
    with agent.register.transaction:
        agent.register.claims.touch(visit, paths)
        for path in paths:
            if edit_checks.asked_about(path) in agent.flags(VISIT):
                agent.set_flag(edit_checks.ALLOWED, path)
    yield from records.manifest_reminder(agent, paths)
