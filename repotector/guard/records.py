"""What the decision records have to say about an edit or a read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from repotector.base.hints import TYPE_CHECKING
from repotector.base.text import cut_line, decode, one_line, show_path, some
from repotector.decisions.index import Index
from repotector.decisions.layout import CONFIRMED_FOLDER, MARKDOWN_ENDINGS, Place
from repotector.decisions.opening import disk_layout, index_for, reopened
from repotector.decisions.record import ADR, BLOCK, Record
from repotector.guard.event import ASK, CONTEXT, DENY, NOTE, VISIT, Notice

if TYPE_CHECKING:
    from repotector.guard.agent import Agent
    from repotector.guard.event import Draft
    from repotector.guard.hook_call import HookCall
    from repotector.workspace.workspace import Workspace

_LEVELS = {BLOCK: DENY, ASK: ASK}
_ADR_ENDING = r"(?im)^[^\w\n]*+(status\W++)?(supersede[sd]\b|(deprecated|rejected)[^\w\n]*+$)"
_MANIFEST = "manifest"
_MOST_SHOWN = 3
_RULE_LIMIT = 1500
_REFUSAL_ROOM = 5000


def of_edits(agent: Agent, drafts: Sequence[Draft]) -> Iterator[Notice]:
    """The records that cover these edits, and the closed options that they would reopen."""
    index = _index(agent, [draft.path for draft in drafts])
    for problem in index.unread[:_MOST_SHOWN]:
        text = f"{show_path(problem.path)} is not enforced: {one_line(problem.message)}"
        yield Notice(NOTE, text, once=f"unread {problem.path}")
    for draft in drafts:
        yield from _confirmed_record(agent, draft)
        yield from _reopenings(agent, index, draft)
    covering = [(draft.path, record) for draft in drafts for record in index.covering(draft.path)]
    yield from _refusals(agent, [(path, each) for path, each in covering if each.gates_edits])
    yield from _notes(agent, [(path, each) for path, each in covering if not each.gates_edits])


def handle_reads(call: HookCall) -> None:
    if not call.event.is_done:
        check_access(call, call.event.files, ())


def check_access(call: HookCall, read: Iterable[str], written: Iterable[str]) -> None:
    """Apply the records to a tool call that shows which files it uses, but not what it writes."""
    paths: dict[Agent, dict[str, bool]] = {}
    for files, writes in ((read, False), (written, True)):
        for agent, path in filter(None, map(call.agents.of_file, files)):
            paths.setdefault(agent, {})[path] = writes
    for agent in paths:
        call.run(_of_access, agent, paths[agent])


def _of_access(agent: Agent, writes: dict[str, bool]) -> Iterator[Notice]:
    index = _index(agent, list(writes))
    gating = [
        (path, record)
        for path in writes
        if writes[path] or index.gates_reads
        for record in index.covering(path)
        if (record.gates_edits if writes[path] else record.gates_reads)
    ]
    yield from _refusals(agent, gating)


def manifest_reminder(agent: Agent, paths: Iterable[str]) -> Iterator[Notice]:
    """After a dependency was added or dropped, a note that asks for the reason to be recorded."""
    from repotector.decisions.options.manifests import is_manifest

    for path in filter(is_manifest, paths):
        if _MANIFEST not in agent.flags(VISIT) and (what := agent.perform(_new_choices, path)):
            text = f"you {what}. Record why with record_decision(chose, because, over)."
            yield Notice(NOTE, text, once=_MANIFEST, topic=VISIT)


def _new_choices(workspace: Workspace, path: str) -> str:
    """What the manifest has gained and lost since HEAD. A new version or script is no choice."""
    from repotector.decisions.evidence import text_on_disk
    from repotector.decisions.options.manifests import direct_dependencies
    from repotector.git.snapshot import Snapshot, read_file

    committed = read_file(workspace.repo, Snapshot(workspace.repo.head), path)
    texts = decode(committed or b""), text_on_disk(workspace.root, path) or ""
    old, new = (set(direct_dependencies(path, text)) for text in texts)
    changes = {"added": sorted(new - old), "dropped": sorted(old - new)}
    what = " and ".join(f"{verb} {some(names)}" for verb, names in changes.items() if names)
    return what and one_line(f"{what} in {show_path(path)}")


def _index(agent: Agent, paths: list[str]) -> Index:
    return index_for(agent.workspace.location, agent.load_intent().data["decisions"], paths)


def _confirmed_record(agent: Agent, draft: Draft) -> Iterator[Notice]:
    path = draft.path
    if path.lower().endswith(MARKDOWN_ENDINGS) and (
        is_confirmed_record(agent, path) or _ends_adr(agent, draft)
    ):
        text = (
            f"this edit to {show_path(path)} changes what is confirmed, which only a person does. "
            "Propose yours with record_decision(..., supersedes)."
        )
        yield Notice(ASK, text, "run `repotector decisions promote` or `retire`", paths=[path])


def is_confirmed_record(agent: Agent, path: str) -> bool:
    return _place(agent, path).subfolder == CONFIRMED_FOLDER


def _ends_adr(agent: Agent, draft: Draft) -> bool:
    """Whether the edit would delete an ADR or take it out of force, which only a person may do."""
    if _place(agent, draft.path).format != ADR:
        return False
    return draft.deletes or re.search(_ADR_ENDING, draft.added) is not None


def _place(agent: Agent, path: str) -> Place:
    layout = disk_layout(agent.workspace.root, agent.load_intent().data["decisions"])
    return layout.place_of(path) or Place("", "")


def _reopenings(agent: Agent, index: Index, draft: Draft) -> Iterator[Notice]:
    if not index.triggers or agent.load_intent().data["gates"].get("closed-options") == "off":
        return
    for reopening in reopened(index, agent.workspace.root, draft.path, draft.before, draft.after):
        record = reopening.ruling.record
        level = _LEVELS.get(reopening.level, NOTE) if agent.blocks("closed-options") else NOTE
        once = f"closed {reopening.name} in {draft.path}" if level == NOTE else ""
        by_hand = f"run `repotector decisions retire {record.id}`"
        yield Notice(level, reopening.text(), by_hand, once, paths=[draft.path], record=record.id)


def of_install(agent: Agent, command: str) -> Iterator[Notice]:
    """A note on each closed option that an install command would bring in.

    It does not refuse, because the manifest that the command changes is judged at the end of the
    turn.
    """
    for reopening in reopened(_index(agent, []), agent.workspace.root, "command.sh", "", command):
        yield Notice(NOTE, reopening.text(), once=f"closed {reopening.name} in a command")


def _seen_flag(record: Record) -> str:
    """The name of the flag that says that the agent has seen this wording."""
    return f"{record.id}@{record.version}"


def _unseen(agent: Agent, covering: list[tuple[str, Record]]) -> list[tuple[str, Record]]:
    distinct = {_seen_flag(record): (path, record) for path, record in covering}
    return [pair for name, pair in distinct.items() if name not in agent.flags(CONTEXT)]


def _summary(agent: Agent, record: Record, limit: int) -> str:
    from repotector.decisions.evidence import lost_evidence

    return record.summary(limit, lost_evidence(agent.workspace.root, record))


def _refusals(agent: Agent, covering: list[tuple[str, Record]]) -> Iterator[Notice]:
    """A refusal for each blocking record that the agent has not seen.

    They are all given at once, so that the next attempt passes.
    """
    unseen = _unseen(agent, covering)
    for path, record in unseen:
        limit = max(60, min(_RULE_LIMIT, _REFUSAL_ROOM // 2 // len(unseen)))
        rule = _summary(agent, record, limit)
        asks = record.on_edit == ASK and agent.event.can_ask
        text = f"before you work on {show_path(path)}: {rule}"
        if not asks:
            text += " Take this into account and repeat the call: it will pass."
        level = ASK if asks else DENY
        yield Notice(level, text, once=_seen_flag(record), paths=[path], record=record.id)


def _notes(agent: Agent, covering: list[tuple[str, Record]]) -> Iterator[Notice]:
    """Notes on the most severe records that cover the files, unless the agent has seen them.

    The list is cut before seen records are dropped, so that further edits do not bring ever more
    notes.
    """
    unseen = _unseen(agent, covering[:_MOST_SHOWN])
    for path, record in unseen:
        rule = _summary(agent, record, 200)
        yield Notice(NOTE, f"for {show_path(path)}: {rule}", once=_seen_flag(record))
    if unseen:
        for line in cut_line(_MOST_SHOWN, len(covering), "records", "decisions_query has all"):
            yield Notice(NOTE, line)
