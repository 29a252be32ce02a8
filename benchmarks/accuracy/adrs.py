"""What is read from real folders of architecture decision records."""

from __future__ import annotations

from collections import Counter

from benchmarks.common import report, scratch_clone
from benchmarks.scoring import ask
from benchmarks.subject import Cases


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        with scratch_clone(subject.source) as clone:
            answer = ask(clone, "decisions", "list", "--all")
        adrs = [record for record in answer["records"] if record["format"] == "adr"]
        report(f"{subject.name}: read", len(adrs), "ADRs")
        for status, number in Counter(adr["status"] for adr in adrs).most_common():
            report(f"{subject.name}: {status}", number, "ADRs")
        report(f"{subject.name}: closed", sum(len(adr["rejected"]) for adr in adrs), "options")
        report(f"{subject.name}: reported", len(answer["problems"]), "problems", 0)
