"""How well the records serve: what they cover, and which are stale, unhelpful or enforced."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.text import count, cut_heading, one_line, show_path
from repotector.decisions.links import RecordFinder
from repotector.decisions.record import CONTRACT, STATUSES, Record
from repotector.git.history import Commit, recent_commits
from repotector.operations.decisions import feedback
from repotector.operations.decisions.feedback import Gap
from repotector.register.events import REFUSAL
from repotector.workspace.records import layout_of, open_records, staleness
from repotector.workspace.workspace import Workspace

_COMMITS_READ = 2000
_MOST_HOT, _MOST_SHOWN = 50, 5
_UNHELPFUL = -0.1
_ENFORCEMENTS = (REFUSAL, feedback.GATE_FAILURE, feedback.CLOSED)
_TRAILER = r"(?im)^decisions-(applied|considered|violated):(.*)"


class Stats(NamedTuple):
    statuses: dict[str, int]
    hot_files: int
    uncovered: dict[str, int]
    """Each hot file that no record covers, with its commits."""
    stale: dict[str, list[str]]
    unhelpful: list[str]
    enforced: dict[str, int]
    served: dict[str, int]
    trailers: dict[str, dict[str, int]]
    unknown_trailers: list[str]
    gaps: list[Gap]
    disagreements: dict[str, tuple[str, ...]]

    def text(self) -> str:
        statuses = ", ".join(f"{number:,} {status}" for status, number in self.statuses.items())
        lines = [
            f"records: {statuses or 'none'}",
            f"hot files covered: {self.hot_files - len(self.uncovered)} of {self.hot_files}",
        ]
        trailers = {
            record: ", ".join(f"{kind} {number}" for kind, number in kinds.items())
            for record, kinds in self.trailers.items()
        }
        lists = {
            "Hot and uncovered": [
                f"{show_path(p)} ({count(n, 'commit')})" for p, n in self.uncovered.items()
            ],
            "Stale": [f"{record}: {reasons[0]}" for record, reasons in self.stale.items()],
            "In dispute": [f"{record}: {notes[0]}" for record, notes in self.disagreements.items()],
            "Rated unhelpful": self.unhelpful,
            "Most enforced": [
                f"{record} ({count(n, 'time')})" for record, n in self.enforced.items()
            ],
            "Most served": [f"{record} ({count(n, 'time')})" for record, n in self.served.items()],
            "Commit trailers": [f"{record}: {kinds}" for record, kinds in trailers.items()],
            "Trailers that name no record": self.unknown_trailers,
            "Gaps to review": [f"{gap.id}, from {gap.who}: {gap.text}" for gap in self.gaps],
        }
        for title, items in lists.items():
            shown = [f"  {one_line(item, 150)}" for item in items[:_MOST_SHOWN]]
            lines += [cut_heading(title, len(shown), len(items)), *shown] if items else []
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        fields = {re.sub(r"_(\w)", lambda m: m[1].upper(), k): v for k, v in self._asdict().items()}
        return fields | {"gaps": [gap._asdict() for gap in self.gaps]}


def record_stats(workspace: Workspace) -> Stats:
    """The records' coverage and use, from the files, the history and the register."""
    index = open_records(workspace)
    commits = recent_commits(workspace.repo, _COMMITS_READ)
    records = [record for record in index.records() if record.kind != CONTRACT]
    live = {record.id for record in records if record.is_live}
    statuses = Counter(record.status for record in records)
    hot = _hot_files(workspace, commits)
    helpful = feedback.helpful(workspace)
    unhelpful = [record for record in live if helpful.get(record, 0) < _UNHELPFUL]
    trailers, unknown_trailers = _trailers(records, commits)
    return Stats(
        statuses={status: statuses[status] for status in STATUSES if statuses[status]},
        hot_files=len(hot),
        uncovered={path: changes for path, changes in hot.items() if not index.covering(path)},
        stale=staleness(workspace, records),
        unhelpful=sorted(unhelpful, key=lambda record: (helpful[record], record)),
        enforced=_tally(workspace, _ENFORCEMENTS),
        served=_tally(workspace, [feedback.SERVED]),
        trailers=trailers,
        unknown_trailers=unknown_trailers,
        gaps=feedback.open_gaps(workspace),
        disagreements={each.id: each.notes for each in records if each.notes and each.is_live},
    )


def _hot_files(workspace: Workspace, commits: Sequence[Commit]) -> dict[str, int]:
    """The most often changed tenth of the source files."""
    changes = Counter(path for commit in commits for path in commit.paths)
    layout = layout_of(workspace)
    source = [f.path for f in workspace.atlas.files(changes) if f.kind == "source"]
    busy = Counter({path: changes[path] for path in source if not layout.place_of(path)})
    return dict(busy.most_common(min(_MOST_HOT, max(_MOST_SHOWN, len(busy) // 10))))


def _tally(workspace: Workspace, kinds: Sequence[str]) -> dict[str, int]:
    events = (event.data for kind in kinds for event in feedback.events_of(workspace, kind))
    named = (record for data in events for record in data.get("records") or [data.get("record")])
    return dict(Counter(filter(None, named)).most_common())


def _trailers(
    records: Sequence[Record], commits: Sequence[Commit]
) -> tuple[dict[str, dict[str, int]], list[str]]:
    """Metatron's `Decisions-Applied:` and its like, by record, and the ids that match none."""
    finder = RecordFinder(records)
    unknown = set()
    counts: dict[str, Counter[str]] = {}
    for commit in commits:
        for kind, names in re.findall(_TRAILER, commit.message):
            for name in filter(None, map(str.strip, names.split(","))):
                if record := finder.find(name):
                    counts.setdefault(record.id, Counter())[kind.lower()] += 1
                else:
                    unknown.add(name)
    ranked = sorted(counts.items(), key=lambda pair: -pair[1].total())
    return {record: dict(kinds) for record, kinds in ranked}, sorted(unknown)
