"""What a client tells a hook and what the hook answers, in no client's words."""

from collections.abc import Mapping, Sequence

from repotector.base.hints import Any, NamedTuple

START, COMPACT, TURN_END, END = "start", "compact", "turn end", "end"
CLEAR = "clear"
EDIT, READ, SHELL, OUR_TOOL = "edit", "read", "shell", "our tool"

ASK, DENY = "ask", "deny"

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
    hears = True
    """Whether the model sees a note that comes with no refusal."""

    is_done = False
    """Whether the tool has run already."""
    edits: Sequence[Edit] = ()
    files: Sequence[str] = ()
    command = ""
    tool = ""
    arguments: Mapping[str, Any] = {}

    amnesia = ""
    """COMPACT or CLEAR, if the agent starts again without its earlier context."""
    is_of_subagent = False
    is_repeat = False
    """Whether this turn was itself forced by a hook."""
    message = ""

    def __init__(self, kind: str, name: str) -> None:
        self.kind = kind
        self.name = name


class Answer(NamedTuple):
    decision: str = ""
    """ASK or DENY. At the end of a turn, DENY keeps the agent working."""
    reason: str = ""
    context: str = ""
    arguments: Mapping[str, Any] | None = None
    """For one of our MCP tools, the arguments to call it with instead."""
