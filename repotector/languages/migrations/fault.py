"""One thing that is wrong with a series of migrations."""

from __future__ import annotations

from typing import NamedTuple

TWO_HEADS, REPEATED, MISSING = "two-heads", "repeated-number", "missing-migration"


class Fault(NamedTuple):
    rule: str
    series: str
    """The folder that stands for the series."""
    subject: str
    """What tells it from other faults of its rule in the series, such as the repeated number."""
    paths: tuple[str, ...]
    """The files at fault. The fault has grown if there are more of them than before."""
    message: str
    fix: str
    doubt: str = ""
    """Why the tool may accept it all the same. Empty if it certainly does not."""
    line: int = 0
    causes: tuple[str, ...] = ()
    """Other files that had a part in it, such as the migration that is gone."""
    may_be_custom: bool = False
    """Whether the tool is unknown, so that older faults of this rule show that it allows them."""
