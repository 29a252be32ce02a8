"""How many real commits the default gates block or warn on, with no upkeep of the baseline."""

from __future__ import annotations

from itertools import pairwise
from statistics import median

from benchmarks.common import report
from benchmarks.history import History, history_of
from benchmarks.scoring import leave_out, percent
from benchmarks.subject import Cases
from repotector.gates.builtin.weakened_checks import NAME as WEAKENED
from repotector.gates.gate import gate_names
from repotector.git.snapshot import Snapshot

COMMITS = 100


def measure(cases: Cases) -> None:
    shares = []
    for subject, settings in cases:
        with history_of(subject.source, settings.get("commits", COMMITS)) as history:
            if len(history.commits) > 1:
                shares.append(_replay(history, settings.get("gates", [])))
            else:
                leave_out(subject, "it has no history")
    if len(shares) > 2:
        report(f"blocked in the median of {len(shares)} projects", median(shares), "%", 1)


def _replay(history: History, chosen: list[str]) -> float:
    """Judges each commit against its parent. Returns the percentage that was blocked.

    Protected paths count as approved. Weakened checks warn, as they do at a commit and in CI.
    """
    gates = chosen or [name for name in gate_names() if name != "protected-paths"]
    blocked = warned = held = 0
    for parent, commit in pairwise(history.commits):
        verdict = history.verdict(Snapshot(commit), parent, gates).with_warnings_for(WEAKENED)
        held += any(each.gate == WEAKENED for each in verdict.warnings)
        blocked += bool(verdict.regressions)
        warned += bool(verdict.warnings)
        shown = {"blocks": verdict.regressions, "warns": verdict.warnings}
        for effect, findings in shown.items():
            for each in findings:
                print(f"  {commit[:9]} {effect}: {each.text()}", flush=True)
    judged, name = len(history.commits) - 1, history.clone.name
    report(f"{name}: of {judged} commits, warned", percent(warned, judged), "%", 10)
    report(f"{name}: of {judged} commits, with a weakened check", percent(held, judged), "%")
    report(f"{name}: of {judged} commits, blocked", percent(blocked, judged), "%", 3)
    return percent(blocked, judged)
