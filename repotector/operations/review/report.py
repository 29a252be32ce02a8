"""A review on one screen, and as data."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.text import count, cut_heading, one_line, some
from repotector.base.verdicts import EXIT_STATUS
from repotector.operations.review.findings import GUARDED, WEAKENED, Findings
from repotector.operations.review.reading_order import reading_order
from repotector.operations.review.sections import Section, sections_of

_MOST_BYTES, _MOST_ROWS, _LONGEST_ROW = 4000, 8, 200


class Review(NamedTuple):
    found: Findings

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.found.outcome[0]]

    def headline(self) -> str:
        verdict, reason = self.found.outcome
        return f"{verdict} ({one_line(reason, 240)})"

    def extent(self) -> str:
        """What was reviewed. Uncommitted work is named, since `land` leaves it out."""
        found = self.found
        amounts = f"{count(len(found.commits), 'commit')}, {count(len(found.files), 'file')}"
        line = f"{one_line(found.branch, 80)} against {one_line(found.base, 60)}: {amounts}"
        if paths := found.uncommitted:
            line += f"; uncommitted, so not yet for `land`: {one_line(some(paths), 160)}"
        return line

    def sections(self) -> list[Section]:
        return sections_of(self.found)

    def text(self) -> str:
        """To fit, the longest sections give up rows first, and then all rows are shortened."""
        head = [f"verdict: {self.headline()}", *([self.extent()] if self.found.files else [])]
        sections = self.sections()
        limits = [(rows, _LONGEST_ROW) for rows in range(_MOST_ROWS, 1, -1)]
        for rows, width in (*limits, (2, 120), (1, 120), (1, 30)):
            text = "\n".join([*head, *(_shown(each, rows, width) for each in sections)])
            if len(text.encode()) < _MOST_BYTES:
                break
        return text

    def data(self) -> dict[str, Any]:
        found, code = self.found, self.found.code
        gated, (verdict, reason) = found.prospect.gated, found.outcome

        def of_gates(gates: tuple[str, ...]) -> list[dict[str, Any]]:
            return [f.data() | {"approved": f in gated.approved} for f in found.of_gates(gates)]

        by_gates = {name: [each.data() for each in it] for name, it in gated._asdict().items()}
        return {
            "verdict": verdict,
            "reason": reason,
            "branch": found.branch,
            "base": found.base,
            "commit": found.commit,
            "since": found.since,
            "worktree": found.worktree or None,
            "commits": list(found.commits),
            "files": [each._asdict() for each in found.files],
            "uncommitted": found.uncommitted,
            "visits": [each.data() for each in found.authorship.authors],
            "checks": [each._asdict() for each in found.prospect.checks],
            "landing": {"conflicts": list(found.prospect.conflicts), **by_gates},
            "weakened": of_gates(WEAKENED),
            "protected": of_gates(GUARDED),
            "outsideClaims": list(found.authorship.outside_claims),
            "forbidden": list(found.authorship.forbidden),
            "definitions": [each.data() for each in code.definitions],
            "routes": [each.data() for each in code.routes],
            "migrations": [each._asdict() for each in code.migrations],
            "dependencies": [each.data() for each in code.dependencies],
            "decisions": [each._asdict() for each in found.decisions],
            "untested": [each._asdict() for each in code.untested],
            "duplicates": [each.data() for each in code.duplicates],
            "collisions": [each._asdict() for each in found.collisions],
            "readFirst": [each._asdict() for each in reading_order(found)],
            "incomplete": list(found.incomplete),
            "sections": [
                {"title": title, "rows": [one_line(row, 400) for row in rows]}
                for title, rows, _ in self.sections()
            ],
        }


def _shown(section: Section, most_rows: int, width: int) -> str:
    rows = [one_line(row, width) for row in section.rows[: min(most_rows, section.most_rows)]]
    heading = cut_heading(section.title, len(rows), len(section.rows))
    return f"{heading} {rows[0]}" if len(section.rows) == 1 else "\n  ".join([heading, *rows])
