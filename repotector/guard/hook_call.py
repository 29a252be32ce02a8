"""Runs the checks of one event, and weighs what they say into an answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from repotector.base.errors import RepotectorError
from repotector.base.hints import Any
from repotector.base.text import fitting, one_line, shorten
from repotector.guard.agent import Worktree, Worktrees
from repotector.guard.event import ASK, COMPACT, DENY, END, NOTE, TURN_END, Answer, Notice
from repotector.register.backend import RegisterError
from repotector.workspace import hook_trace as trace

Check = Callable[..., Iterable[Notice] | None]

_UNSHOWN = "hook unheard"
"""The topic of the notes that wait for an event whose answer the model sees."""
# Codex spills a longer context to a file.
_LIMIT = 7500


class Review:
    """Gathers the notices of one event's checks, by worktree."""

    def __init__(self, worktrees: Worktrees, home: Worktree | None) -> None:
        self.event = worktrees.event
        self.worktrees = worktrees
        self.home = home
        """Where the agent stands."""
        self.arguments: Mapping[str, Any] | None = None
        self._notes: dict[Worktree, list[Notice]] = {}
        self._refusals: dict[Worktree, list[Notice]] = {}
        self._failures: list[str] = []
        self._is_late = False

    def add(self, worktree: Worktree, notice: Notice) -> None:
        kept = self._notes if notice.level == NOTE else self._refusals
        kept.setdefault(worktree, []).append(notice)

    def run(self, check: Check, worktree: Worktree, *arguments: object) -> None:
        """Add what a check says. One that cannot be made does not stop the others."""
        if self._is_late:
            return
        try:
            for notice in check(worktree, *arguments) or ():
                self.add(worktree, notice)
            if worktree.intent_error:
                raise worktree.intent_error
        except RepotectorError as error:
            if isinstance(error, RegisterError):
                worktree.register_error = error
            self.give_up(worktree, "; ".join(filter(None, (error.message, error.hint))))
        except OSError as error:
            self.give_up(worktree, error.strerror or type(error).__name__)
        except Exception as error:
            self.give_up(worktree, trace.fault(error))
        except KeyboardInterrupt:
            # The deadline. What was found until now is still answered.
            self._is_late = True
            self.give_up(worktree, trace.LATE)

    def give_up(self, worktree: Worktree, cause: str) -> None:
        """Log that something goes unchecked, and tell the agent once."""
        text = f"could not check everything: {one_line(cause, 400)}"
        if text not in self._failures:
            self._failures.append(text)
            trace.failed_open(worktree.root, self.event.client, cause)
            self.add(worktree, Notice(NOTE, text, once=text))

    @property
    def is_refused(self) -> bool:
        return bool(self._refusals)

    @property
    def may_run(self) -> bool:
        """Whether the tool call can still go through, if need be by a person's leave."""
        levels = {each.level for refusals in self._refusals.values() for each in refusals}
        return not levels or (self.event.can_ask and DENY not in levels)

    def answer(self) -> Answer:
        refusal = self._refusal() if self._refusals else None
        return refusal or Answer(context=self._context(), arguments=self.arguments)

    def _can_mark(self, worktree: Worktree) -> bool:
        return not (self._is_late or worktree.register_error)

    def _refusal(self) -> Answer | None:
        from repotector.guard import refusals

        standing: list[Notice] = []
        repeated: set[str] = set()
        closing: list[str] = []
        for worktree, notices in self._refusals.items():
            self.run(refusals.enter, worktree, notices, repeated)
            if worktree.intent_error:
                self.run(self._report_failures, worktree, closing)
            # Without its receipt, a gotcha would refuse every retry too.
            can_mark = self._can_mark(worktree)
            standing += (each for each in notices if can_mark or not (each.once and each.record))
        if not standing:
            return None
        texts = [each.text for each in standing]
        if self.event.can_ask and refusals.needs_only_a_yes(standing, repeated):
            return Answer(ASK, _joined(texts, closing))
        return Answer(DENY, _joined(texts, closing + refusals.next_steps(self.event, standing)))

    def _report_failures(self, worktree: Worktree, lines: list[str]) -> None:
        """A refusal by an earlier intent says that the one on disk is broken, if nothing has."""
        notes = (note for note in self._notes.get(worktree, ()) if note.text in self._failures)
        lines += (note.text for note in notes if worktree.mark(note.topic, note.once))

    def _context(self) -> str:
        if self.event.kind in (TURN_END, END):
            # The model no longer listens, but the person may be told that something went unchecked.
            return _joined(self._failures) if self._failures and self.event.kind != END else ""
        lines: list[str] = []
        is_shown = self.event.shows_notes and self.event.kind != COMPACT
        for worktree in self.worktrees.by_root.values():
            self.run(self._deliver_notes, worktree, lines, is_shown)
            if is_shown and not self._can_mark(worktree):
                lines += (note.text for note in self._notes.get(worktree, ()))
        return _joined(lines) if lines else ""

    def _deliver_notes(self, worktree: Worktree, lines: list[str], is_shown: bool) -> None:
        """A note that the model would not see now waits for the next event that it does."""
        notes = self._notes.get(worktree, [])
        if worktree.register_error or not (notes or worktree.has_read_visit):
            return
        waiting = worktree.marks(_UNSHOWN)
        fresh = [note for note in notes if note.once not in worktree.marks(note.topic)]
        if not (fresh or worktree.news or (waiting and is_shown)):
            return
        with worktree.register.transaction:
            told = (note for note in fresh if not note.once or worktree.mark(note.topic, note.once))
            texts = [*worktree.news, *(note.text for note in told)]
            if is_shown:
                lines += [*sorted(waiting), *texts]
                worktree.forget(_UNSHOWN)
            else:
                for text in texts:
                    worktree.mark(_UNSHOWN, text)


def _joined(lines: list[str], closing: Sequence[str] = ()) -> str:
    lines = list(dict.fromkeys(lines))
    closing = [shorten(each, 900) for each in closing]
    shown = fitting([shorten(line, 5000) for line in lines], _LIMIT - sum(map(len, closing)))
    if len(shown) < len(lines):
        shown.append(f"({len(shown)} of {len(lines):,} shown)")
    # A strict JSON reader would drop the whole answer for one lone surrogate.
    return "Repotector: " + "\n".join([*shown, *closing]).encode("utf-8", "replace").decode()
