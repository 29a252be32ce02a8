"""Times the hooks that run before an edit and before a shell command, in Python starts.

python benchmarks/hook_latency.py REPOSITORY...

Each round times a bare start beside the hook, so that a busy moment weighs on both.
"""

from __future__ import annotations

import json
import resource
import shutil
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, repeat
from pathlib import Path

from common import REPOTECTOR, git, median_seconds, report, run, scratch_clone

TARGET, ROUNDS, RECORDS = 4, 31, 1000
NEW_CODE = "def added(items):\n    return sorted(items)\n\n\n"

Payload = dict[str, object]


def cost(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return median_seconds(action, 1), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def show_starts(name: str, action: Callable[[], object], clone: Path, most: float | None) -> None:
    bare = partial(run, [sys.executable, "-c", "pass"], clone)
    rounds = [(*cost(action), *cost(bare)) for _ in range(ROUNDS)]
    clock, cpu, bare_clock, bare_cpu = map(statistics.median, zip(*rounds, strict=True))
    report(name, clock / bare_clock, f"starts ({cpu / bare_cpu:.2f} by processor time)", most)


def hook(clone: Path, event: str, payloads: Iterator[Payload]) -> str:
    payload = {"session_id": "timed", "cwd": str(clone), "hook_event_name": event, **next(payloads)}
    return run([REPOTECTOR, "hook", "claude"], clone, stdin=json.dumps(payload))


def edit(clone: Path, path: str) -> Payload:
    first_line = (clone / path).read_text().partition("\n")[0]
    change = {"old_string": first_line, "new_string": NEW_CODE + first_line}
    return {"tool_name": "Edit", "tool_input": {"file_path": str(clone / path), **change}}


def shell(command: str) -> Payload:
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def write_records(clone: Path, files: list[str]) -> None:
    """Conventions over one file each. Every tenth also closes an option."""
    folder = clone / ".repotector/decisions"
    folder.mkdir(exist_ok=True)
    for number, path in zip(range(RECORDS), cycle(files)):
        closed = f"rejected: [{{option: library{number}, why: slow}}]\n" * (number % 10 == 0)
        (folder / f"rule-{number}.md").write_text(
            f"---\ntype: Metatron Decision\nkind: convention\nscope: [{json.dumps(path)}]\n{closed}"
            f"---\n\n## Pattern\nKeep rule {number}.\n\n## Rationale\nIt broke once.\n"
        )


def measure(clone: Path) -> None:
    tracked = git(clone, "ls-files", "*.py", "*.ts", "*.go").splitlines()
    files = [path for path in tracked if (clone / path).is_file() and (clone / path).stat().st_size]
    spread = files[:: max(1, len(files) // (2 * ROUNDS + 2))]
    unedited = (edit(clone, path) for path in cycle(spread))

    def case(name: str, payloads: Iterator[Payload], most: float | None = TARGET) -> None:
        before_tool = partial(hook, clone, "PreToolUse", payloads)
        before_tool()
        show_starts(f"{clone.name}: {name}", before_tool, clone, most)

    run([REPOTECTOR, "init", "--client", "claude"], clone)
    assert "visit: " in hook(clone, "SessionStart", repeat({}))
    case("first edit of a file", unedited)
    case("later edit", repeat(edit(clone, spread[0])))
    workflow = {"file_path": ".github/workflows/new.yml", "content": "on: push\n"}
    case("protected edit", repeat({"tool_name": "Write", "tool_input": workflow}))
    case("shell, tests", (shell(f"cd . && pytest -k case{n} 2>&1 | tail") for n in range(99)))
    case("shell, a read", repeat(shell(f"head -n 40 {spread[0]}")))
    case("shell, git stash (runs git)", repeat(shell("git stash")), None)
    write_records(clone, spread[ROUNDS + 1 :] + files)
    case(f"first edit, {RECORDS:,} records", unedited)
    case(f"later edit, {RECORDS:,} records", repeat(edit(clone, spread[0])))
    assert not (clone / ".git/repotector/hooks/failures.log").exists(), "a hook failed open"
    if node := shutil.which("node"):
        show_starts("node -e 0", partial(run, [node, "-e", "0"], clone), clone, None)


if __name__ == "__main__":
    for source in sys.argv[1:]:
        with scratch_clone(Path(source)) as clone:
            measure(clone)
