"""What every benchmark shares. A target is a ratio between two things timed in the same run."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

REPOTECTOR = os.path.join(os.path.dirname(sys.executable), "repotector")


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
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def python_start() -> float:
    """One bare `python -c pass`: the unit of the latency targets."""
    return median_seconds(lambda: run([sys.executable, "-c", "pass"], Path.cwd()), 31)


@contextmanager
def scratch_clone(source: Path) -> Iterator[Path]:
    """A throwaway checkout of `source` under a throwaway home, so that nothing real is touched."""
    with tempfile.TemporaryDirectory() as folder:
        home, clone = os.environ.get("HOME", ""), Path(folder, source.resolve().name)
        git(Path(folder), "clone", "--quiet", "--shared", source.resolve(), clone)
        # Git distrusts the times of files as young as its index, and would hash them at each look.
        time.sleep(1.1)
        git(clone, "update-index", "--refresh", "--force-write-index")
        os.environ["HOME"] = folder
        try:
            yield clone
        finally:
            os.environ["HOME"] = home


def report(name: str, value: float, unit: str, most: float | None = None) -> None:
    verdict = "" if most is None else f"  (target {most:g}: {'met' if value <= most else 'MISSED'})"
    print(f"{name:<52}{value:>10.2f} {unit}{verdict}", flush=True)
