"""The agent hooks, in Python starts."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import count, cycle, repeat
from pathlib import Path

from benchmarks.common import REPOTECTOR, median_starts, report, run
from benchmarks.subject import Cases, Subject
from repotector.git.location import locate
from repotector.rescue.saving import Look
from repotector.rescue.store import Store

ROUNDS = 21

_TARGET = 4
_RECORDS = _EDITS = 1000
_NEW_CODE = "def added(items):\n    return sorted(items)\n\n\n"
_CANON = [{"id": "no-print", "pattern": r"\bprint\(", "message": "Use the logger"}]

Payload = dict[str, object]


def hook(clone: Path, event: str, payloads: Iterator[Payload]) -> str:
    payload = {"session_id": "timed", "cwd": str(clone), "hook_event_name": event, **next(payloads)}
    return run([REPOTECTOR, "hook", "claude"], clone, stdin=json.dumps(payload))


def edit(clone: Path, path: str) -> Payload:
    first_line = (clone / path).read_text("utf-8").partition("\n")[0]
    change = {"old_string": first_line, "new_string": _NEW_CODE + first_line}
    return {"tool_name": "Edit", "tool_input": {"file_path": str(clone / path), **change}}


def shell(command: str) -> Payload:
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        with subject.borrowed() as clone:
            _measure_one(subject, clone)
            assert not (clone / ".git/repotector/hooks/failures.log").exists(), "a hook failed open"


def _measure_one(subject: Subject, clone: Path) -> None:
    def case(
        name: str, payloads: Iterator[Payload], event: str = "PreToolUse", most: int | None = None
    ) -> None:
        call = partial(hook, clone, event, payloads)
        call()
        report(f"{subject.name}: {name}", median_starts(call, ROUNDS), "starts", most)

    files, popular = subject.sources, subject.popular
    unedited = (edit(clone, path) for path in cycle(files[:: max(1, len(files) // 70)]))
    workflow = {"file_path": ".github/workflows/new.yml", "content": "on: push\n"}
    tests = (shell(f"cd . && pytest -k case{number} 2>&1 | tail") for number in count())

    assert "visit: " in hook(clone, "SessionStart", repeat({}))
    case("before the first edit of a file", unedited, most=_TARGET)
    case("before a later edit", repeat(edit(clone, popular)), most=_TARGET)
    case(
        "before a refused edit",
        repeat({"tool_name": "Write", "tool_input": workflow}),
        most=_TARGET,
    )
    case("before a command that only reads", repeat(shell("grep -rn x . | head")), most=3)
    _measure_saving(subject, clone, tests)
    case("before `git stash`", repeat(shell("git stash")))
    subject.edit(popular)
    edited = partial(hook, clone, "PostToolUse", repeat(edit(clone, popular)))
    after = median_starts(edited, ROUNDS, partial(subject.edit, popular))
    report(f"{subject.name}: after an edit", after, "starts", _TARGET)
    case("at the end of a turn", repeat({"last_assistant_message": "Done."}), "Stop")
    case("at a resumed session's start", repeat({"source": "compact"}), "SessionStart")
    _add_rules(clone, files)
    case(f"before an edit, {_RECORDS:,} records and a canon rule", unedited, most=_TARGET)
    hook(clone, "SessionEnd", repeat({}))
    report(f"{subject.name}: saved work after {_EDITS:,} edits", store_size(subject, clone), "MB")


def _measure_saving(subject: Subject, clone: Path, commands: Iterator[Payload]) -> None:
    """What a command that may write costs beyond a hook that only reads it, and `git status`."""
    bare = median_starts(partial(hook, clone, "PreToolUse", repeat(shell("ls"))), ROUNDS)
    status = median_starts(partial(run, ["git", "status", "--porcelain"], clone), ROUNDS)
    same = repeat(next(commands))
    before = median_starts(partial(hook, clone, "PreToolUse", commands), ROUNDS)
    after = median_starts(
        partial(hook, clone, "PostToolUse", same), ROUNDS, partial(hook, clone, "PreToolUse", same)
    )
    for when, starts in (("before", before), ("after", after)):
        name = f"{subject.name}: {when} a command, past a bare hook and git status"
        report(name, starts - bare - status, "starts", 1)


def store_size(subject: Subject, clone: Path) -> float:
    """The store's megabytes once ten edits to each of a hundred files have been saved too."""
    location = locate(str(clone))
    assert location
    files = subject.sources[:: max(1, len(subject.sources) // 100)][:100]
    with closing(Store(location)) as store:
        for _, path in zip(range(_EDITS), cycle(files)):
            subject.edit(path)
            Look(location, [path]).save(store)
        return Path(store.file).stat().st_size / 1e6


def _add_rules(clone: Path, files: list[str]) -> None:
    """Conventions over one file each. Every tenth also closes an option."""
    intent = clone / ".repotector/intent.json"
    intent.write_text(json.dumps(json.loads(intent.read_bytes()) | {"canonRules": _CANON}))
    folder = clone / ".repotector/decisions"
    folder.mkdir(exist_ok=True)
    for number, path in zip(range(_RECORDS), cycle(files)):
        closed = f"rejected: [{{option: library{number}, why: slow}}]\n" if number % 10 == 0 else ""
        (folder / f"rule-{number}.md").write_text(
            f"---\ntype: Metatron Decision\nkind: convention\nscope: [{json.dumps(path)}]\n{closed}"
            f"---\n\n## Pattern\nKeep rule {number}.\n\n## Rationale\nIt broke once.\n"
        )
