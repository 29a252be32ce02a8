"""Many agents with hooks, each in a worktree of its own with fresh edits."""

from __future__ import annotations

import json
import os
import resource
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from unittest import mock

from benchmarks.common import (
    REPOTECTOR,
    git,
    median_seconds,
    median_starts,
    python_start,
    report,
    run,
    scratch_clone,
    settle,
)
from benchmarks.subject import Cases, Subject

_SUMMARY = "My part works"
_edits = count()


class Worker:
    """An agent that adds a function to one file of its own in each turn."""

    def __init__(self, clone: Path, number: int, path: str) -> None:
        self.name, self.path = f"agent-{number}", path
        self.root = clone.with_name(self.name)
        git(clone, "worktree", "add", "--quiet", "-b", self.name, self.root)

    def hook(self, event: str, **fields: object) -> str:
        payload = {"session_id": self.name, "cwd": str(self.root), "hook_event_name": event}
        return run([REPOTECTOR, "hook", "claude"], self.root, stdin=json.dumps(payload | fields))

    def edit(self) -> None:
        file, name = self.root / self.path, f"added_{next(_edits)}"
        is_python = self.path.endswith(".py")
        code = f"def {name}(x):\n    return x" if is_python else f"function {name}(x) {{}}"
        file.write_text(f"{file.read_text()}\n\n{code}\n")
        self.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": str(file)})

    def stop(self) -> str:
        return self.hook("Stop", last_assistant_message=_SUMMARY)


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        with scratch_clone(subject.source) as clone:
            run([REPOTECTOR, "init"], clone)
            git(clone, "add", "--all")
            git(clone, "commit", "--quiet", "--message", "Guard")
            workers = _at_work(subject, clone, range(30))
            _turn_end(subject, workers, 30)
            _all_at_once(subject, workers)
            _every_pair(subject, clone, workers)
            if settings.get("hundred", True):
                workers += _at_work(subject, clone, range(30, 100))
                _turn_end(subject, workers, 40)
            _after_a_crash(subject, clone, workers)


def _at_work(subject: Subject, clone: Path, numbers: range) -> list[Worker]:
    """Agents that have had a first turn. Their files are spread evenly over the repository."""
    files = [path for path in subject.sources if path.endswith((".py", ".js", ".ts", ".tsx"))]
    spread = files[:: max(1, len(files) // 100)]
    workers = [Worker(clone, number, spread[number * 37 % len(spread)]) for number in numbers]
    settle(*(worker.root for worker in workers))
    for worker in workers:
        worker.hook("SessionStart")
        worker.edit()
    for worker in workers:
        worker.stop()
    return workers


def _turn_end(subject: Subject, workers: Sequence[Worker], target: int) -> None:
    for worker in workers:
        worker.edit()
    turns = iter(workers)
    starts = median_starts(lambda: next(turns).stop())
    report(f"{subject.name}: a turn's end among {len(workers)} agents", starts, "starts", target)


def _all_at_once(subject: Subject, workers: Sequence[Worker]) -> None:
    for worker in workers:
        worker.edit()
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with ThreadPoolExecutor(len(workers)) as pool:
        replies = list(pool.map(Worker.stop, workers))
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    title = f"{subject.name}: {len(workers)} turns ending at once"
    report(title, seconds, "s of CPU")
    report(title, seconds / python_start(), "starts of CPU")
    report(f"{title}, deadlines missed", sum("out of time" in it for it in replies), "", 0)


def _every_pair(subject: Subject, clone: Path, workers: Sequence[Worker]) -> None:
    check = partial(run, [REPOTECTOR, "merge-check", "--all"], clone, ok=(0, 1))
    check()
    statuses = median_seconds(lambda: [git(worker.root, "status") for worker in workers])
    seconds = median_seconds(check, before=workers[0].edit)
    title = f"{subject.name}: merge-check --all after one edit"
    report(title, seconds / statuses, f"times {len(workers)} git status", 2)


def _after_a_crash(subject: Subject, clone: Path, workers: Sequence[Worker]) -> None:
    """Thirty agents come back with a short lease, end a turn, and are never heard from again."""
    lease = 20
    for worker in workers[:30]:
        worker.name += "-again"
        with mock.patch.dict(os.environ, REPOTECTOR_LEASE_SECONDS=str(lease)):
            worker.hook("SessionStart")
        worker.edit()
        worker.stop()
    time.sleep(lease + 1)
    payload = json.dumps(
        {"session_id": "next", "cwd": str(clone), "hook_event_name": "SessionStart"}
    )
    starts = median_starts(lambda: run([REPOTECTOR, "hook", "claude"], clone, stdin=payload), 1)
    report(f"{subject.name}: a start after 30 visits were cut off", starts, "starts", 25)
    entries = json.loads(run([REPOTECTOR, "journal", "--json", "--limit", "30"], clone))["entries"]
    kept = sum(entry["summary"] == _SUMMARY for entry in entries)
    report(f"{subject.name}: their summaries kept", kept, "", least=30)
