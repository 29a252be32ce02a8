"""One thing that a check has to say about an event."""

from collections.abc import Sequence

from repotector.base.hints import NamedTuple

NOTE = "note"
PERSON = "person"  # only a person may let it through
MENDABLE = "mendable"  # the agent can find another way; if it insists, the person is asked
REFUSAL = "refusal"

# What an agent was told lapses with its context. The rest holds for the whole visit.
CONTEXT, VISIT = "hook context", "hook visit"


class Remark(NamedTuple):
    level: str
    text: str
    by_hand: str = ""
    """What the person can do, where the client cannot ask them."""
    once: str = ""
    """The name under which it is said only once."""
    topic: str = CONTEXT
    paths: Sequence[str] = ()
    record: str = ""
    """The decision record behind it."""
