"""A line that uses a definition, and how sure that is."""

from __future__ import annotations

from typing import NamedTuple

CERTAIN = "certain"
THROUGH_BASE = "through-base"  # it uses a member that the definition overrides
IMPORT = "import"  # the file takes the name and does no more with it, as a re-export does
GUESSED = "guessed"  # it spells a member's name on an object of unknown type


class Place(NamedTuple):
    path: str
    line: int
    kind: str = CERTAIN
