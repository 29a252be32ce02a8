"""One way in which a change makes a check prove less."""

from typing import NamedTuple

UNREAD = "unread"
"""The rule for a file that could not be compared, which is listed and not objected to."""


class Weakening(NamedTuple):
    rule: str
    path: str
    subject: str
    line: int
    message: str
    """What happened, with `{}` for the subject, or for several that it happened to at once."""
