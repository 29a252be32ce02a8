"""One hook call: it runs the guard's checks, and turns their notices into an answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from repotector.base.errors import RepotectorError
from repotector.base.hints import Any
from repotector.base.text import (
    cut_line,
    fitting,
    one_line,
    shorten,
)
from repotector.guard.agent import Agent, Agents
from repotector.guard.event import ASK, COMPACT, DENY, END, NOTE, TURN_END, Answer, Notice
from repotector.guard.mail import take_mail
from repotector.register.backend import RegisterError
from repotector.workspace import hook_trace

Check = Callable[..., Iterable[Notice] | None]

_UNSHOWN = "hook unheard"
"""The topic of the notes that wait for an event whose answer the model sees."""
# Codex spills a longer context to a file.
_LIMIT = 7500


class HookCall:
    """Gathers the notices of one event's checks, by worktree."""

    def __init__(self, agents: Agents, home: Agent | None) -> None:
        self.event = agents.event
        self.agents = agents
        self.home = home
        """The agent in the worktree of its working folder."""
        self.arguments: Mapping[str, Any] | None = None
        self._notes: dict[Agent, list[Notice]] = {}
        self._refusals: dict[Agent, list[Notice]] = {}
        self._failures: list[str] = []
        self._is_late = False

    def add(self, agent: Agent, notice: Notice) -> None:
        kept = self._notes if notice.level == NOTE else self._refusals
        kept.setdefault(agent, []).append(notice)

    def run(self, check: Check, agent: Agent, *arguments: object) -> None:
        """Run a check and keep its notices. A check that fails to run does not stop the others."""
        if self._is_late:
            return
        try:
            for notice in check(agent, *arguments) or ():
                self.add(agent, notice)
            if agent.intent_error:
                raise agent.intent_error
        except RepotectorError as error:
            if isinstance(error, RegisterError):
                agent.register_error = error
            self.give_up(agent, "; ".join(filter(None, (error.message, error.hint))))
        except OSError as error:
            self.give_up(agent, error.strerror or type(error).__name__)
        except Exception as error:
            self.give_up(agent, hook_trace.fault(error))
        except KeyboardInterrupt:
            # The deadline. What was found until now is still answered.
            self._is_late = True
            self.give_up(agent, hook_trace.LATE)

    def give_up(self, agent: Agent, cause: str) -> None:
        """Log that something goes unchecked, and tell the agent once."""
        text = f"could not check everything: {one_line(cause, 400)}"
        if text not in self._failures:
            self._failures.append(text)
            hook_trace.failed_open(agent.workspace.root, self.event.client, cause)
            self.add(agent, Notice(NOTE, text, once=text))

    @property
    def is_refused(self) -> bool:
        return bool(self._refusals)

    @property
    def may_run(self) -> bool:
        """Whether the tool call can still go through, if need be with a person's consent."""
        levels = {each.level for refusals in self._refusals.values() for each in refusals}
        return not levels or (self.event.can_ask and DENY not in levels)

    def answer(self) -> Answer:
        refusal = self._refusal() if self._refusals else None
        return refusal or Answer(context=self._context(), arguments=self.arguments)

    def _can_set_flags(self, agent: Agent) -> bool:
        return not (self._is_late or agent.register_error)

    def _refusal(self) -> Answer | None:
        from repotector.guard import refusals

        upheld: list[Notice] = []
        repeated: set[str] = set()
        closing: list[str] = []
        for agent, notices in self._refusals.items():
            self.run(refusals.enter, agent, notices, repeated)
            if agent.intent_error:
                self.run(self._report_failures, agent, closing)
            # A record refuses an edit only until a flag says that the agent has seen it.
            # If no flag can be set, it would refuse every retry, so that refusal is dropped.
            can_set_flags = self._can_set_flags(agent)
            upheld += (each for each in notices if can_set_flags or not (each.once and each.record))
        if not upheld:
            return None
        texts = [each.text for each in upheld]
        if self.event.can_ask and refusals.needs_only_a_yes(upheld, repeated):
            return Answer(ASK, _joined(texts, closing))
        return Answer(DENY, _joined(texts, closing + refusals.next_steps(self.event, upheld)))

    def _report_failures(self, agent: Agent, lines: list[str]) -> None:
        """Add to `lines` the failures that the agent has not been told of yet.

        That is how a refusal under an earlier intent also says that the intent on disk is broken.
        """
        notes = (note for note in self._notes.get(agent, ()) if note.text in self._failures)
        lines += (note.text for note in notes if agent.set_flag(note.topic, note.once))

    def _context(self) -> str:
        if self.event.kind in (TURN_END, END):
            # The model no longer listens, but the person may be told that something went unchecked.
            return _joined(self._failures) if self._failures and self.event.kind != END else ""
        lines: list[str] = []
        is_shown = self.event.shows_notes and self.event.kind != COMPACT
        for agent in self.agents.by_root.values():
            self.run(self._deliver_notes, agent, lines, is_shown)
            if is_shown and not self._can_set_flags(agent):
                lines += (note.text for note in self._notes.get(agent, ()))
        return _joined(lines) if lines else ""

    def _deliver_notes(self, agent: Agent, lines: list[str], is_shown: bool) -> None:
        """Add the agent's new and waiting notes to `lines`.

        If the model would not see this answer, keep them for the next event whose answer it does
        see.
        """
        if is_shown:
            lines += take_mail(agent)
        notes = self._notes.get(agent, [])
        if agent.register_error or not (notes or agent.has_visit):
            return
        waiting = agent.flags(_UNSHOWN)
        fresh = [note for note in notes if note.once not in agent.flags(note.topic)]
        if not (fresh or agent.news or (waiting and is_shown)):
            return
        with agent.register.transaction:
            told = (
                note for note in fresh if not note.once or agent.set_flag(note.topic, note.once)
            )
            texts = [*agent.news, *(note.text for note in told)]
            if is_shown:
                lines += [*sorted(waiting), *texts]
                agent.clear_flags(_UNSHOWN)
            else:
                for text in texts:
                    agent.set_flag(_UNSHOWN, text)


def _joined(lines: list[str], closing: Sequence[str] = ()) -> str:
    lines = list(dict.fromkeys(lines))
    closing = [shorten(each, 900) for each in closing]
    shown = fitting([shorten(line, 5000) for line in lines], _LIMIT - sum(map(len, closing)))
    shown += cut_line(len(shown), len(lines), rest="")
    # A strict JSON reader would drop the whole answer for one lone surrogate.
    return "Repotector: " + "\n".join([*shown, *closing]).encode("utf-8", "replace").decode()
