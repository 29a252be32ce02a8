"""`merge-check` between two dirty Django worktrees, and beside forty that were squash-merged."""

from __future__ import annotations

import os
import time
from itertools import count
from pathlib import Path

from benchmarks.common import (
    REPOTECTOR,
    git,
    median_seconds,
    python_start,
    report,
    run,
    scratch_clone,
    settle,
)
from benchmarks.subject import Cases

SHARED = "django/utils/text.py"
EDITED = {
    "alpha": ("django/db/models/query.py", "django/forms/fields.py", SHARED),
    "beta": ("django/http/request.py", "django/urls/base.py", SHARED),
}
OLD_WORKTREES = 40

rounds = count()


def add_worktree(clone: Path, name: str) -> Path:
    git(clone, "worktree", "add", "--quiet", "-b", name, clone.with_name(name))
    return clone.with_name(name)


def edit(worktree: Path) -> None:
    """New bytes each time, so that every round has to parse them."""
    for path in EDITED[worktree.name]:
        text, line = (worktree / path).read_text(), f"EDIT_{next(rounds)} = 1\n"
        (worktree / path).write_text(line + text if worktree.name == "alpha" else text + line)
    user = f"from django.utils.text import slugify\n\nVALUE = slugify('{next(rounds)}')\n"
    (worktree / f"django/utils/{worktree.name}.py").write_text(user)


def add_squashed(clone: Path, number: int) -> Path:
    worktree = add_worktree(clone, f"old-{number}")
    (worktree / "INSTALL").write_text(f"version {number}\n")
    git(worktree, "commit", "--quiet", "-am", "change")
    git(clone, "merge", "--quiet", "--squash", worktree.name)
    git(clone, "commit", "--quiet", "-m", "squash")
    return worktree


def age(worktree: Path, days: int) -> None:
    git_dir = Path(git(worktree, "rev-parse", "--absolute-git-dir"))
    then = time.time() - days * 24 * 3600
    for file in (worktree, *git_dir.rglob("*")):
        os.utime(file, (then, then))


def measure(cases: Cases) -> None:
    with scratch_clone(cases[0][0].source) as clone:
        alpha, beta = (add_worktree(clone, name) for name in EDITED)
        settle(alpha, beta)

        def check() -> None:
            run([REPOTECTOR, "merge-check"], alpha)

        def edit_both() -> None:
            edit(alpha)
            edit(beta)

        edit_both()
        check()
        start, alone = python_start(), median_seconds(check)
        report("two dirty worktrees", alone / start, "starts", 60)
        edited = median_seconds(check, before=edit_both)
        report("two dirty worktrees, 8 files edited anew", edited / start, "starts", 60)

        old = [add_squashed(clone, number) for number in range(OLD_WORKTREES)]
        settle(*old)
        check()
        report("beside 40 worktrees squash-merged today", median_seconds(check) / start, "starts")
        for worktree in old:
            age(worktree, 2)
        report("beside 40 squash-merged two days ago", median_seconds(check) / start, "starts", 60)
