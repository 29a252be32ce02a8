"""`gates --staged` on one changed file with every gate on, beside the peers' commit gates."""

from __future__ import annotations

from functools import partial

from benchmarks.common import REPOTECTOR, git, median_starts, report, run
from benchmarks.peers import peers_for
from benchmarks.subject import Cases, Subject


def measure(cases: Cases) -> None:
    for subject, targets in cases:
        for label, path in (("a popular file", subject.popular), ("the hub", subject.hub)):
            with subject.borrowed() as clone:
                gates = partial(run, [REPOTECTOR, "gates", "--staged"], clone)
                starts = median_starts(gates, 15, partial(_stage, subject, path))
            report(f"{subject.name}: {label}, {path}", starts, "starts", targets.get("starts"))
        for peer in peers_for(subject, "gate") if targets.get("peers", True) else ():
            with subject.borrowed() as clone:
                peer.configure(clone, subject.popular)
                gate = partial(run, peer.gate(subject.popular), clone)
                starts = median_starts(gate, 5, partial(_stage, subject, subject.popular))
            report(f"{subject.name}: a popular file, {peer.name}", starts, "starts")


def _stage(subject: Subject, path: str) -> None:
    subject.edit(path)
    git(subject.clone, "add", path)
