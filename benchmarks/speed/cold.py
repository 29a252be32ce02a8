"""A first `init`, beside a bare parse and the peers' first index."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tree_sitter_language_pack import get_parser

from benchmarks.common import REPOTECTOR, git, median_seconds, report, run, scratch_clone
from benchmarks.peers import peers_for
from benchmarks.subject import Cases, Subject
from repotector.languages.registry import language_of

_INIT = [REPOTECTOR, "init"]
_ROUNDS = 5
_SECONDS_A_TIMING = 20
_SAMPLE_SECONDS = 0.02


def measure(cases: Cases) -> None:
    paces = {}
    for subject, targets in cases:
        with scratch_clone(subject.source) as repo:
            paces[subject.name] = pace = _measure_one(subject, repo, targets)
        if "pace" in targets:
            original = paces[subject.name.removesuffix("-x10")]
            name = f"{subject.name}: time per MB against the original's"
            report(name, pace / original, "x", targets["pace"])


def _measure_one(subject: Subject, repo: Path, targets: dict[str, float]) -> float:
    """Returns the seconds that a megabyte of the main language takes."""
    name, sources = subject.name, _sources(repo, subject.language)
    megabytes = sum(len(data) for _, data in sources) / 1e6
    report(f"{name}: {len(sources):,} files of {subject.language}", megabytes, "MB")
    # The two take turns, so that a busy moment slows both.
    parse, init = partial(_parse, sources), partial(run, _INIT, repo)
    forget = partial(_forget, repo)
    rounds = _repeat(lambda: (median_seconds(parse, 1), median_seconds(init, 1, forget)))
    parsing, seconds = map(statistics.median, zip(*rounds, strict=True))
    report(f"{name}: their bare parse on one core", parsing, "s")
    report(f"{name}: init", seconds, "s")
    report(f"{name}: init against the bare parse", seconds / parsing, "x", targets.get("parse"))
    forget()
    report(f"{name}: init, peak memory", _peak_megabytes(_INIT, repo), "MB", targets.get("memory"))
    for peer in peers_for(subject, "index") if targets.get("peers", True) else ():

        def prepare(configure=peer.configure) -> None:
            forget()
            configure(repo, subject.popular)

        index = partial(run, peer.index, repo, ok=(0, 1))
        theirs = statistics.median(_repeat(partial(median_seconds, index, 1, prepare)))
        report(f"{name}: {peer.name}", theirs, "s")
        least = targets.get(peer.name)
        report(f"{name}: {peer.name} against init", theirs / seconds, "x", least=least)
    return seconds / megabytes


def _repeat(once: Callable[[], Any]) -> list[Any]:
    """Slow work gets fewer rounds."""
    deadline, results = time.monotonic() + _SECONDS_A_TIMING, [once()]
    while len(results) < _ROUNDS and time.monotonic() < deadline:
        results.append(once())
    return results


def _sources(repo: Path, language: str) -> list[tuple[str, bytes]]:
    """The grammar and the bytes of each file of the language."""
    paths = git(repo, "ls-files", "-z").split("\0")
    return [
        (found.grammar, (repo / path).read_bytes())
        for path in paths
        if (found := language_of(path)) and found.name == language and (repo / path).is_file()
    ]


def _parse(sources: list[tuple[str, bytes]]) -> None:
    parsers = {grammar: get_parser(grammar) for grammar in {grammar for grammar, _ in sources}}
    for grammar, data in sources:
        parsers[grammar].parse(data)


def _forget(repo: Path) -> None:
    shutil.rmtree(repo / ".git/repotector", ignore_errors=True)
    git(repo, "checkout", "--quiet", "--", ".")
    git(repo, "clean", "-fdxq")


def _peak_megabytes(command: Sequence[str], repo: Path) -> float:
    """The largest sum of resident memory over the command and its children (Linux)."""
    process = subprocess.Popen(command, cwd=repo, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        pages, family = 0, [process.pid]
        for pid in family:
            try:
                pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
                family += map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
            except OSError:
                continue
        peak = max(peak, pages)
        time.sleep(_SAMPLE_SECONDS)
    return peak * os.sysconf("SC_PAGE_SIZE") / 1e6
