"""What the decision records have to say about an edit or a read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from repotector.base.hints import TYPE_CHECKING
from repotector.base.text import show_path
from repotector.memory.evidence import lost_evidence
from repotector.memory.index import Index, added_lines, disk_layout, index_for
from repotector.memory.layout import CONFIRMED_FOLDER, Place
from repotector.memory.record import ADR, ASK, BLOCK, Record
from repotector.operations.guard.remark import CONTEXT, NOTE, PERSON, REFUSAL, VISIT, Remark

if TYPE_CHECKING:
    from repotector.operations.guard.edits import Draft
    from repotector.operations.guard.hearing import Hearing
    from repotector.operations.guard.post import Post

_LEVELS = {BLOCK: REFUSAL, ASK: PERSON}
_ADR_ENDING = r"(?im)^\W*(status\W+)?(supersede[sd]\b|(deprecated|rejected)\W*$)"
_MOST_SHOWN, _RULE_LIMIT, _REFUSAL_ROOM = 3, 1500, 5000


def of_edits(post: Post, drafts: Sequence[Draft]) -> Iterator[Remark]:
    index = _index(post, [draft.path for draft in drafts])
    for draft in drafts:
        yield from _confirmed_record(post, draft)
        yield from _reopenings(post, index, draft)
    covering = [(draft.path, record) for draft in drafts for record in index.covering(draft.path)]
    yield from _gates(post, [pair for pair in covering if pair[1].gates_edits])
    yield from _shown(post, [pair for pair in covering if not pair[1].gates_edits])


def hear_reads(hearing: Hearing) -> None:
    if not hearing.event.is_done:
        check_access(hearing, hearing.event.files, ())


def check_access(hearing: Hearing, read: Iterable[str], written: Iterable[str]) -> None:
    """For a tool that shows which files it reads or writes, but not what it writes."""
    paths: dict[Post, dict[str, bool]] = {}
    for files, writes in ((read, False), (written, True)):
        for post, path in filter(None, map(hearing.posts.of_file, files)):
            paths.setdefault(post, {})[path] = writes
    for post in paths:
        hearing.run(_of_access, post, paths[post])


def _of_access(post: Post, writes: dict[str, bool]) -> Iterator[Remark]:
    index = _index(post, list(writes))
    gating = [
        (path, record)
        for path in writes
        if writes[path] or index.gates_reads
        for record in index.covering(path)
        if (record.gates_edits if writes[path] else record.gates_reads)
    ]
    yield from _gates(post, gating)


def reminder(paths: Iterable[str]) -> Iterator[Remark]:
    from repotector.memory.options.manifests import is_manifest

    for path in filter(is_manifest, paths):
        text = (
            f"you changed {show_path(path)}. If you added, dropped or swapped a dependency, "
            "record why with record_decision(chose, because, over)."
        )
        yield Remark(NOTE, text, once="manifest", topic=VISIT)


def _index(post: Post, paths: list[str]) -> Index:
    return index_for(post.location, post.intent.data["decisions"], paths)


def _confirmed_record(post: Post, draft: Draft) -> Iterator[Remark]:
    path = draft.path
    if path.lower().endswith(".md") and (is_confirmed_record(post, path) or _ends_adr(post, draft)):
        text = (
            f"this edit to {show_path(path)} changes what is confirmed, which only a person does. "
            "Propose yours with record_decision(..., supersedes)."
        )
        yield Remark(PERSON, text, "run `repotector decisions promote` or `retire`", paths=[path])


def is_confirmed_record(post: Post, path: str) -> bool:
    return _place(post, path).shelf == CONFIRMED_FOLDER


def _ends_adr(post: Post, draft: Draft) -> bool:
    """An agent may write an ADR, but not take one out of force."""
    if _place(post, draft.path).format != ADR:
        return False
    added = "\n".join(line for _, line in added_lines(draft.before, draft.after))
    return draft.deletes or re.search(_ADR_ENDING, added) is not None


def _place(post: Post, path: str) -> Place:
    return disk_layout(post.root, post.intent.data["decisions"]).place_of(path) or Place("", "")


def _reopenings(post: Post, index: Index, draft: Draft) -> Iterator[Remark]:
    if not index.triggers or post.intent.data["gates"].get("closed-options") == "off":
        return
    for reopening in index.reopened(post.root, draft.path, draft.before, draft.after):
        record = reopening.ruling.record
        level = _LEVELS.get(reopening.level, NOTE) if post.blocks("closed-options") else NOTE
        once = f"closed {reopening.name} in {draft.path}" if level == NOTE else ""
        by_hand = f"run `repotector decisions retire {record.id}`"
        yield Remark(level, reopening.text(), by_hand, once, paths=[draft.path], record=record.id)


def of_install(post: Post, command: str) -> Iterator[Remark]:
    """Only a warning: the manifest that it changes is judged at the end of the turn."""
    for reopening in _index(post, []).reopened(post.root, "command.sh", "", command):
        yield Remark(NOTE, reopening.text(), once=f"closed {reopening.name} in a command")


def _receipt(record: Record) -> str:
    return f"{record.id}@{record.version}"


def _unseen(post: Post, covering: list[tuple[str, Record]]) -> list[tuple[str, Record]]:
    distinct = {_receipt(record): (path, record) for path, record in covering}
    return [pair for name, pair in distinct.items() if name not in post.marks(CONTEXT)]


def _gates(post: Post, covering: list[tuple[str, Record]]) -> Iterator[Remark]:
    """All of them in one refusal, so that the retry passes."""
    unseen = _unseen(post, covering)
    for path, record in unseen:
        limit = max(60, min(_RULE_LIMIT, _REFUSAL_ROOM // 2 // len(unseen)))
        rule = record.summary(limit, lost_evidence(post.root, record))
        asks = record.on_edit == ASK and post.event.can_ask
        text = f"before you work on {show_path(path)}: {rule}"
        text += "" if asks else " Take this into account and repeat the call: it will pass."
        level = PERSON if asks else REFUSAL
        yield Remark(level, text, once=_receipt(record), paths=[path], record=record.id)


def _shown(post: Post, covering: list[tuple[str, Record]]) -> Iterator[Remark]:
    """Only the gravest few of a file, so that each further edit does not bring the next few."""
    unseen = _unseen(post, covering[:_MOST_SHOWN])
    for path, record in unseen:
        text = f"for {show_path(path)}: {record.summary(200, lost_evidence(post.root, record))}"
        yield Remark(NOTE, text, once=_receipt(record))
    if unseen and len(covering) > _MOST_SHOWN:
        yield Remark(NOTE, f"({_MOST_SHOWN} of {len(covering):,} records; decisions_query has all)")
