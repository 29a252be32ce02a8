"""The events, notices and answers of hooks, in a form that is the same for every client."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from repotector.base.hints import Any, NamedTuple

START, COMPACT, TURN_END, END = "start", "compact", "turn end", "end"
TURN_START = "turn start"
CLEAR = "clear"
EDIT, READ, SHELL, OUR_TOOL = "edit", "read", "shell", "our tool"

NOTE, ASK, DENY = "note", "ask", "deny"
DENY_THEN_ASK = "deny, then ask"
"""The level that refuses a first attempt, so that the agent looks for another way. If it tries
the same again, the person is asked."""

# Topics of flags. The first is forgotten with the agent's context, the second with its visit.
CONTEXT, VISIT = "hook context", "hook visit"

_MOST_STEPS = 200
_LONGEST_RESULT = 4_000_000

Replacement = tuple[str, str, bool]
"""The old text, the new text, and whether every occurrence is replaced."""


class Edit(NamedTuple):
    file: str
    replacements: Sequence[Replacement] = ()
    content: str | None = None
    """The whole new text, where the tool gives that."""
    deletes: bool = False
    source: str = ""
    """The file that it is moved from."""


class Draft:
    """A file as it is, and as an edit would leave it."""

    def __init__(self, path: str, edit: Edit, read_old: Callable[[], str | None]) -> None:
        """Prepare a draft, without reading the file yet.

        `read_old` gives the text on disk, which for a move is the text of the source.
        """
        self.path = path
        self.deletes = edit.deletes
        self.is_whole = True
        """Whether `before` and `after` are whole files. If the edit did not fit the file, they
        hold only its old and new pieces."""
        self._edit = edit
        self._read_old = read_old

    @property
    def before(self) -> str:
        return self._texts[0]

    @property
    def after(self) -> str:
        return self._texts[1]

    @property
    def added(self) -> str:
        """The lines that the file does not have yet."""
        if not self.before:
            return self.after
        old_lines = set(self.before.split("\n"))
        return "\n".join(line for line in self.after.split("\n") if line not in old_lines)

    @cached_property
    def _texts(self) -> tuple[str, str]:
        edit = self._edit
        before = _with_lf(self._read_old() or "")
        if edit.deletes or edit.content is not None:
            return before, _with_lf(edit.content or "")
        steps = [
            (_with_lf(old), _with_lf(new), everywhere) for old, new, everywhere in edit.replacements
        ]
        if (after := _applied(steps, before)) is not None:
            return before, after
        self.is_whole = False
        return "\n".join(old for old, _, _ in steps), "\n".join(new for _, new, _ in steps)


def _with_lf(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _applied(steps: list[Replacement], text: str) -> str | None:
    """The text after all the replacements.

    None if one of them does not match, if there are too many, or if the result would be too large.
    """
    if len(steps) > _MOST_STEPS:
        return None
    for old, new, everywhere in steps:
        times = text.count(old) if everywhere and old else 1
        if old not in text or len(text) + times * len(new) > _LONGEST_RESULT:
            return None
        text = text.replace(old, new, times) if old else text + new
    return text


class Event:
    """One thing that a client reports to a hook. Its adapter fills in the fields that it has."""

    client = ""
    route = ""
    """The client whose settings file ran the hook. A client that also reads another client's
    settings fires each event twice, once by each route."""
    session = ""
    subagent = ""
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
    """Whether this turn was itself forced by a hook, which need not be ours."""
    is_interrupted = False
    """Whether the person or an error ended the turn, so that the agent must not go on."""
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
    """The name of a flag that keeps this notice from being given twice. Empty if it may repeat."""
    topic: str = CONTEXT
    paths: Sequence[str] = ()
    record: str = ""
    """The id of the decision record that the notice comes from, if any."""


class Answer(NamedTuple):
    decision: str = ""
    """ASK or DENY. At the end of a turn, DENY keeps the agent working."""
    reason: str = ""
    context: str = ""
    arguments: Mapping[str, Any] | None = None
    """For one of our MCP tools, the arguments to call it with instead."""
