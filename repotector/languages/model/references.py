"""Where a file uses a name, and how."""

from __future__ import annotations

from typing import NamedTuple

from repotector.languages.model.expressions import Expression

# The roles of a reference.
READS = "reads"
WRITES = "writes"
CALLS = "calls"  # `new` too
BUILDS = "builds"  # a literal of the target's type, whose keys are the `keywords`
IMPORTS = "imports"  # it counts as a use, but only `broken-imports` judges it
BINDS = "binds"  # it gives a local name its meaning, and has no target

# The flags of a reference.
SPREADS = 1  # there may be more positional arguments than those listed
SPREADS_NAMED = 2  # there may be more keywords than those listed
GUARDED = 4  # the code tests for it first, or expects it to fail, so it is never broken
TENTATIVE = 8  # it may never be reached, so it is broken only if it worked before
FIRST_PRIVATE_FLAG = 256  # a language may give the bits from here upward its own meanings


class Reference(NamedTuple):
    """One use. `a.b.c()` is three: it reads `a`, reads `a.b` and calls `a.b.c`."""

    name: str
    """The word that is written."""
    role: str
    target: Expression
    """What is used. A member of an unknown receiver is `(MEMBER, UNKNOWN, name)`."""
    line: int
    within: str = ""
    """The name of the enclosing declaration. Empty at the top level."""
    flags: int = 0
    arguments: tuple[Expression, ...] = ()
    """One for each positional argument. UNKNOWN will do where only their number matters."""
    keywords: tuple[str, ...] = ()

    @property
    def shape(self) -> tuple[object, ...]:
        """All that decides whether it is sound, which is everything but its line."""
        return self[:3] + self[4:]
