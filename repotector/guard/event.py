"""What a client tells a hook, what the checks say of it, and the answer, in no client's words."""

from collections.abc import Mapping, Sequence

from repotector.base.hints import Any, NamedTuple

START, COMPACT, TURN_END, END = "start", "compact", "turn end", "end"
CLEAR = "clear"
EDIT, READ, SHELL, OUR_TOOL = "edit", "read", "shell", "our tool"

NOTE, ASK, DENY = "note", "ask", "deny"
DENY_THEN_ASK = "deny, then ask"
"""The agent can find another way. If it tries the same again, the person is asked."""

# Topics of marks. The first is forgotten with the agent's context, the second with its visit.
CONTEXT, VISIT = "hook context", "hook visit"

Replacement = tuple[str, str, bool]
"""The old text, the new one, and whether it is replaced everywhere."""


class Edit(NamedTuple):
    file: str
    replacements: Sequence[Replacement] = ()
    content: str | None = None
    """The whole new text, where the tool gives that."""
    deletes: bool = False
    source: str = ""
    """The file that it is moved from."""


class Event:
    """An adapter fills in what its client gives."""

    client = ""
    route = ""
    """The client whose settings ran the hook. A client that reads two files fires twice."""
    session = ""
    agent = ""
    """A subagent's id, where the client gives one."""
    role = ""
    model = ""
    folder = ""

    can_ask = True
    shows_notes = True
    """Whether the model sees a note that comes with no refusal."""

    is_done = False
    """Whether the tool has run already."""
    edits: Sequence[Edit] = ()
    files: Sequence[str] = ()
    command = ""
    is_powershell = False
    tool = ""
    arguments: Mapping[str, Any] = {}

    context_loss = ""
    """COMPACT or CLEAR, if the agent starts again without its earlier context."""
    is_of_subagent = False
    is_repeat = False
    """Whether this turn was itself forced by a hook."""
    message = ""

    def __init__(self, kind: str, name: str) -> None:
        self.kind = kind
        self.name = name


class Notice(NamedTuple):
    """One thing that a check has to say about an event."""

    level: str
    """NOTE, ASK, DENY_THEN_ASK or DENY."""
    text: str
    by_hand: str = ""
    """What the person can do, where the client cannot ask them."""
    once: str = ""
    """The name under which it is said only once."""
    topic: str = CONTEXT
    paths: Sequence[str] = ()
    record: str = ""
    """The decision record behind it."""


class Answer(NamedTuple):
    decision: str = ""
    """ASK or DENY. At the end of a turn, DENY keeps the agent working."""
    reason: str = ""
    context: str = ""
    arguments: Mapping[str, Any] | None = None
    """For one of our MCP tools, the arguments to call it with instead."""
