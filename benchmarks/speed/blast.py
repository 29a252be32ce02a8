"""`blast-radius` just after an edit, beside codegraph's update and query."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from benchmarks.common import REPOTECTOR, median_starts, report, run, scratch_clone
from benchmarks.peers import Command, peers_for
from benchmarks.subject import Cases


def measure(cases: Cases) -> None:
    for subject, targets in cases:
        for label, path in (("a popular file", subject.popular), ("the hub", subject.hub)):
            for question, paths in (("the edit", []), ("the whole file", [path])):
                with subject.borrowed() as clone:
                    blast = partial(run, [REPOTECTOR, "blast-radius", *paths], clone)
                    starts = median_starts(blast, 9, partial(subject.edit, path))
                name = f"{subject.name}: {label}, {question}"
                report(name, starts, "starts", targets.get("starts"))
        for peer in peers_for(subject, "impact") if targets.get("peers") else ():
            with scratch_clone(subject.source) as repo:
                run(peer.index, repo)
                ask = partial(_run_all, peer.impact(subject.popular), repo)
                starts = median_starts(ask, 3, partial(subject.edit, subject.popular, repo))
            report(f"{subject.name}: a popular file, {peer.name}", starts, "starts")


def _run_all(commands: list[Command], repo: Path) -> None:
    for command in commands:
        run(command, repo)
