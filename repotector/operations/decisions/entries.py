"""How records and their problems read in an answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.text import (
    count,
    cut_to_fit,
    one_line,
    shorten,
    show_path,
    some,
    visible,
)
from repotector.decisions.record import CANDIDATE, Problem, Record

CHARACTERS_A_TOKEN = 4
DEFAULT_BUDGET = 1500 * CHARACTERS_A_TOKEN

_HIDDEN = ("scope_rules", "moved", "overruled_in")
_LINKS = {"supersedes": "Supersedes", "depends_on": "Depends on", "related": "Related"}


class Entry(NamedTuple):
    record: Record
    stale: Sequence[str] = ()
    linked: Sequence[Record] = ()
    """The live records that it depends on or is related to."""

    def lines(self, limit: int) -> list[str]:
        """The record as a list entry. `limit` is the most characters for each of its texts."""
        record = self.record
        lines = [f"- {record.summary(limit, self.stale)}"]
        details = [f"In: {one_line(some(record.scope), limit)}."] if record.scope else []
        if record.rejected and record.is_live:
            details.append(f"Closed: {shorten('; '.join(self._options(80)), limit)}")
        lines += [f"  {' '.join(details)}"] if details else []
        lines += (f"  ! {one_line(note, 250)}" for note in record.notes[:3])
        for other in self.linked[:3]:
            relation = "Depends on" if other.id in record.depends_on else "Related:"
            lines.append(f"  {relation} {other.summary(limit // 2)}")
        return lines

    def _options(self, limit: int) -> list[str]:
        return [
            one_line(option, limit) + (f" ({one_line(why, limit)})" if why else "")
            for option, why, _ in self.record.rejected
        ]

    def in_full(self) -> list[str]:
        record = self.record
        lines = [f"{one_line(record.id)} [{record.label()}] {one_line(record.title)}"]
        if not record.is_live:
            lines.append("This record is not binding.")
        elif record.status == CANDIDATE:
            lines.append("No person has confirmed this record: it warns, and never blocks.")
        lines += (f"! {one_line(note, 250)}" for note in record.notes[:5])
        lines += (f"! stale: {one_line(reason)}" for reason in self.stale[:5])
        texts = {"Rule": record.rule, "Why": record.reason, "Consequences": record.consequences}
        lines += (f"{name}: {indented(text, 1200)}" for name, text in texts.items() if text)
        lists = {
            "Rejected": self._options(200),
            "Evidence": [
                f'{show_path(path)}: "{one_line(quote)}"' for path, quote in record.evidence
            ],
            "Linked": [other.summary(150) for other in self.linked],
        }
        for name, items in lists.items():
            lines += [f"{name}:", *(f"  - {item}" for item in items)] if items else []
        facts = {
            "Scope": some(record.scope, 10)
            or f"all of {show_path(record.base) or 'the repository'}",
            **{name: some(getattr(record, field), 10) for field, name in _LINKS.items()},
            "Sources": some(record.sources, 10),
            "Recorded": ", ".join(filter(None, (record.date, record.author))),
            "File": show_path(record.path),
        }
        return lines + [f"{name}: {one_line(fact, 400)}" for name, fact in facts.items() if fact]

    def data(self) -> dict[str, Any]:
        record = self.record
        fields = {key: value for key, value in record._asdict().items() if key not in _HIDDEN}
        return fields | {
            "rejected": [{"option": option, "why": why} for option, why, _ in record.rejected],
            "evidence": [{"path": path, "quote": quote} for path, quote in record.evidence],
            "gatesEdits": record.gates_edits,
            "stale": list(self.stale),
        }


def within_budget(lines: Sequence[str], budget: int = DEFAULT_BUDGET) -> list[str]:
    """As many of `lines` as fit, and a last one that says so if some do not."""
    return cut_to_fit(lines, budget)


def problem_lines(problems: Sequence[Problem]) -> list[str]:
    """The first few problems as warnings, and how many more there are."""
    lines = [f"warning: {one_line(f'{show_path(p.path)}: {p.message}')}" for p in problems[:3]]
    more = f"{count(len(problems) - 3, 'more problem')}: see `repotector decisions lint`"
    return [*lines, f"warning: {more}"] if len(problems) > 3 else lines


def indented(text: str, limit: int) -> str:
    """The text with a bar before each further line, so that none can pass for a line of ours."""
    return "\n  | ".join(filter(str.strip, shorten(visible(text), limit).split("\n")))
