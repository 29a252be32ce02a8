"""A closed option with the record that closed it, and how that reads in an answer."""

from __future__ import annotations

from typing import NamedTuple

from repotector.base.text import one_line, some
from repotector.decisions.index import ClosedOption
from repotector.decisions.record import Record, sentence


class Ruling(NamedTuple):
    closed_option: ClosedOption
    record: Record

    def text(self) -> str:
        """The reason, the date and the choice, on one line."""
        closed_option, record = self.closed_option, self.record
        verb = (
            f"was superseded ({one_line(closed_option.former)})"
            if closed_option.former
            else "was rejected"
        )
        date = f" on {one_line(record.date, 30)}" if record.date else ""
        why = one_line(closed_option.why or record.reason, 220)
        outcome = f"{one_line(closed_option.option, 80)} {verb}{date}"
        parts = [
            sentence(f"{outcome}: {why}" if why else outcome),
            f"Chosen: {sentence(one_line(record.choice, 120))}",
            f"({one_line(record.id)}: {record.label()})",
        ]
        if upheld := one_line(closed_option.upheld_by):
            parts.append(f"Until a person agrees, {upheld} holds, which chose it.")
        return " ".join(parts)

    def scope_note(self) -> str:
        """A sentence on where the ruling holds. Empty if it holds everywhere."""
        where = some(self.record.scope or [self.record.base])
        return f" It holds in {one_line(where)}." if where else ""
