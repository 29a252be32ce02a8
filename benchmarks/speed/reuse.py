"""What the first answer parses in a new worktree, and after a branch switch."""

from __future__ import annotations

import json
import time
from pathlib import Path

from benchmarks.common import REPOTECTOR, git, report, run, settle
from benchmarks.subject import Cases

_CHANGED_FILES = 5


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        worktree = subject.clone.with_name("reuse")
        git(subject.clone, "worktree", "add", "--quiet", "-b", "reuse", worktree)
        settle(worktree)
        _first_answer(f"{subject.name}: a new worktree", worktree, 0)
        git(worktree, "checkout", "--quiet", "-b", "changed")
        changed = subject.sources[-_CHANGED_FILES:]
        for path in changed:
            subject.edit(path, worktree)
        git(worktree, "commit", "-qam", "Change files")
        _first_answer(
            f"{subject.name}: a branch with {len(changed)} new blobs", worktree, len(changed)
        )
        git(worktree, "checkout", "--quiet", "reuse")
        _first_answer(f"{subject.name}: back on the first branch", worktree, 0)
        git(subject.clone, "worktree", "remove", "--force", worktree)
        git(subject.clone, "branch", "-D", "reuse", "changed")


def _first_answer(name: str, worktree: Path, unseen: int) -> None:
    start = time.perf_counter()
    answer = json.loads(run([REPOTECTOR, "refresh", "--json"], worktree))
    report(f"{name}, refresh", time.perf_counter() - start, "s")
    report(f"{name}, parsed", answer["parsed"], "files", unseen)
