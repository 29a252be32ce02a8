"""What every operation returns."""

from __future__ import annotations

from typing import Any, Protocol


class Result(Protocol):
    """One that can fail also has `exit_status`: 0 pass, 1 findings or refusal, 2 could not tell."""

    def text(self) -> str:
        """For a person or an agent: the verdict first, ranked, bounded, with true totals."""

    def data(self) -> dict[str, Any]:
        """For `--json`: complete."""
