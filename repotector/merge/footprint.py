"""A footprint: what one piece of work changes and what it relies on, as two sets of tokens.

Two pieces of work can only collide if one changes what the other relies on. So among thirty
worktrees, most pairs need no trial merge. Footprints err wide: a needless merge costs only time.
"""

from __future__ import annotations

from typing import Any, NamedTuple

# What a token is about. One without such a prefix is a name in the code.
PATH = "path:"
IMPORT_WORD = "import:"
NEW_MEMBER = "member:"
READER = "reader:"
MIGRATION, DELETION = "a migration", "a deletion"


class Footprint(NamedTuple):
    changes: frozenset[str] = frozenset()
    relies_on: frozenset[str] = frozenset()
    """It holds all of `changes` too, since two changes to one thing may collide."""
    importers: frozenset[str] = frozenset()
    """The files that gained an import."""
    loaded: frozenset[str] = frozenset()
    """Every file that those new imports load, directly or not."""
    is_wide: bool = False
    """Whether it may bear on any other work, as a change to a manifest or the intent does."""

    def meets(self, other: Footprint) -> bool:
        """Whether a merge of the two may have a conflict or a finding that neither has alone."""
        if self.is_wide or other.is_wide:
            return True
        may_close_a_cycle = self.loaded & other.importers and other.loaded & self.importers
        return bool(
            self.changes & other.relies_on or other.changes & self.relies_on or may_close_a_cycle
        )

    def touches(self, path: str) -> bool:
        """Whether it changes this file."""
        return path_token(path) in self.changes

    def to_plain(self) -> tuple[Any, ...]:
        return tuple(self)


WIDE = Footprint(is_wide=True)


def path_token(path: str) -> str:
    """Two paths that differ only in case are one file on some disks."""
    return PATH + path.lower()
