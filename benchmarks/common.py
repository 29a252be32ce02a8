"""What every benchmark shares: running commands, throwaway clones, the clock and the report."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

REPOTECTOR = os.path.join(os.path.dirname(sys.executable), "repotector")

missed_targets: list[str] = []
clock: Callable[[], float] = time.perf_counter
"""What timings go by. `--cpu` sets it to `cpu_of_children`."""


def cpu_of_children() -> float:
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run(
    command: Sequence[str | Path], cwd: Path, *, ok: Sequence[int] = (0,), stdin: str = ""
) -> str:
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, text=True)
    if done.returncode not in ok:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def git(repo: Path, *arguments: str | Path) -> str:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    return run(["git", *identity, "-c", "gc.auto=0", *arguments], repo).strip()


def median_seconds(
    action: Callable[[], object], rounds: int = 11, before: Callable[[], object] = lambda: None
) -> float:
    """`before` runs ahead of each round, off the clock."""
    times = []
    for _ in range(rounds):
        before()
        start = clock()
        action()
        times.append(clock() - start)
    return statistics.median(times)


def python_start() -> float:
    """One bare `python -c pass`: the unit of the latency targets."""
    return median_seconds(lambda: run([sys.executable, "-c", "pass"], Path.cwd()), 31)


def median_starts(
    action: Callable[[], object], rounds: int = 11, before: Callable[[], object] = lambda: None
) -> float:
    """Each round times a bare start beside the action, so that a busy moment weighs on both."""
    bare = partial(run, [sys.executable, "-c", "pass"], Path.cwd())
    pairs = [(median_seconds(action, 1, before), median_seconds(bare, 3)) for _ in range(rounds)]
    seconds, start = map(statistics.median, zip(*pairs, strict=True))
    return seconds / start


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A throwaway folder that is also the home, so that nothing real is touched."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, HOME=folder):
        yield Path(folder).resolve()


@contextmanager
def scratch_clone(source: Path) -> Iterator[Path]:
    with scratch_folder() as folder:
        clone = folder / source.resolve().name
        git(folder, "clone", "--quiet", "--shared", source.resolve(), clone)
        settle(clone)
        yield clone


def settle(*worktrees: Path) -> None:
    """Git distrusts the times of files as young as its index, and hashes them at each look."""
    time.sleep(1.1)
    for worktree in worktrees:
        git(worktree, "update-index", "-q", "--refresh", "--force-write-index")


def report(
    name: str, value: float, unit: str, most: float | None = None, least: float | None = None
) -> None:
    verdict = ""
    if most is not None or least is not None:
        is_met = value <= most if most is not None else value >= least
        verdict = f"  (target {least if most is None else most:g}: {'met' if is_met else 'MISSED'})"
        missed_targets.extend([] if is_met else [name])
    print(f"{name:<64}{value:>10.2f} {unit}{verdict}", flush=True)
