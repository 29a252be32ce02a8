"""The failures that a user is told about, as a cause and a next step."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class RepotectorError(Exception):
    """A request could not be answered, or was wrong.

    It is shown without a traceback, and a command exits with 2.
    """

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def text(self) -> str:
        return f"error: {self.message}" + (f"\nhint: {self.hint}" if self.hint else "")


class CorruptCacheError(RepotectorError):
    """A cache file is damaged. Discarding the cache and asking again is always safe."""


def nearest_word(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known word that `word` is probably a misspelling of, if any."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(word[:100].lower(), spellings, n=1, cutoff=likeness)
    return spellings[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    nearest = nearest_word(word, known)
    return f'did you mean "{nearest}"?' if nearest else otherwise
