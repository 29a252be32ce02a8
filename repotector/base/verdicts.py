"""The three outcomes of any judgement, and the exit status of each."""

from __future__ import annotations

from collections.abc import Iterable

PASS, FAIL, UNKNOWN = "pass", "fail", "unknown"
EXIT_STATUS = {PASS: 0, FAIL: 1, UNKNOWN: 2}


def worst(verdicts: Iterable[str]) -> str:
    """A failure outweighs a doubt, and a doubt a pass. With no verdicts, it is a pass."""
    found = set(verdicts)
    return next((verdict for verdict in (FAIL, UNKNOWN) if verdict in found), PASS)
