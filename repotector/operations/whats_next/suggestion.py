"""One thing to do."""

from __future__ import annotations

from typing import Any, NamedTuple

CERTAIN, DERIVED, WEAK = "certain", "derived", "weak"


class Suggestion(NamedTuple):
    """One thing worth doing. It holds built-in types only, so that it can be cached."""

    id: str
    source: str
    title: str
    citation: str
    """The evidence in a few words."""
    evidence: dict[str, Any]
    confidence: str = DERIVED
