"""What each language's compiler says of a checkout. A module here is named as its language."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple, Protocol


class Complaint(NamedTuple):
    path: str
    """Relative to the checkout."""
    message: str
    """It holds no line number and no absolute path, since it is compared between checkouts."""
    is_missing: bool
    """Whether it says that a name, a member or an argument is missing, or is one too many."""


class Compiler(Protocol):
    ENDINGS: tuple[str, ...]

    def complaints(self, checkout: Path, paths: list[str]) -> list[Complaint]:
        """The errors in at least these files. Those that every checkout has do no harm."""
