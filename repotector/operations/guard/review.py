"""Gathers what the checks say about one event, and weighs it into an answer."""

import zlib
from collections.abc import Callable, Iterable, Mapping

from repotector.base.errors import RepotectorError
from repotector.base.hints import Any
from repotector.base.text import fitting, one_line, shorten
from repotector.operations.guard import trace
from repotector.operations.guard.event import (
    ASK,
    COMPACT,
    DENY,
    DENY_THEN_ASK,
    END,
    NOTE,
    TURN_END,
    VISIT,
    Answer,
    Notice,
)
from repotector.operations.guard.worktree import Worktree, Worktrees
from repotector.register import events
from repotector.register.backend import RegisterError

Check = Callable[..., Iterable[Notice] | None]

_UNSHOWN = "hook unheard"
# Codex spills a longer context to a file.
_LIMIT = 7500
_HELD_ONCE = "Fix this, or tell the person why not. You will not be held for it again."


class Review:
    def __init__(self, worktrees: Worktrees, home: Worktree | None) -> None:
        self.event = worktrees.event
        self.worktrees = worktrees
        self.home = home
        """Where the agent stands."""
        self.arguments: Mapping[str, Any] | None = None
        self._notices: list[tuple[Worktree, Notice]] = []
        self._troubles: list[str] = []
        self._is_late = False

    def run(self, check: Check, worktree: Worktree, *arguments: object) -> None:
        """One check that cannot be made does not stop the others."""
        if self._is_late:
            return
        try:
            for notice in check(worktree, *arguments) or ():
                self._notices.append((worktree, notice))
            if worktree.intent_error:
                raise worktree.intent_error
        except RepotectorError as error:
            if isinstance(error, RegisterError):
                worktree.register_error = error
            self._give_up(worktree, "; ".join(filter(None, (error.message, error.hint))))
        except OSError as error:
            self._give_up(worktree, error.strerror or type(error).__name__)
        except KeyboardInterrupt:
            # The deadline. What was found until now is still answered.
            self._is_late = True
            self._give_up(worktree, trace.LATE)

    def _give_up(self, worktree: Worktree, cause: str) -> None:
        text = f"could not check everything: {one_line(cause, 400)}"
        if text not in self._troubles:
            self._troubles.append(text)
            trace.failed_open(worktree.root, self.event.client, cause)
            self._notices.append((worktree, Notice(NOTE, text, once=text)))

    def _keeps_marks(self, worktree: Worktree) -> bool:
        return not (self._is_late or worktree.register_error)

    @property
    def is_refused(self) -> bool:
        return any(notice.level != NOTE for _, notice in self._notices)

    @property
    def may_run(self) -> bool:
        """Whether the tool call can still go through, if need be by a person's leave."""
        levels = {notice.level for _, notice in self._notices}
        return DENY not in levels and (self.event.can_ask or levels <= {NOTE})

    def answer(self) -> Answer:
        refusals = [
            (worktree, notice) for worktree, notice in self._notices if notice.level != NOTE
        ]
        insisted: list[Notice] = []
        for worktree, notice in refusals:
            self.run(_enter_refusal, worktree, notice, insisted)
        troubles: list[str] = []
        for worktree in {worktree for worktree, _ in refusals if worktree.intent_error}:
            self.run(self._admit, worktree, troubles)
        # Without its receipt, a gotcha would refuse every retry too.
        notices = [
            r
            for worktree, r in refusals
            if self._keeps_marks(worktree) or not (r.once and r.record)
        ]
        if not notices:
            return Answer(context=self._context(), arguments=self.arguments)
        if self.event.can_ask and all(r.level == ASK or r in insisted for r in notices):
            return Answer(ASK, _joined([notice.text for notice in notices], troubles))
        ways = (
            [_HELD_ONCE]
            if self.event.kind == TURN_END
            else _next_steps(notices, self.event.can_ask)
        )
        return Answer(DENY, _joined([notice.text for notice in notices], troubles + ways))

    def _admit(self, worktree: Worktree, lines: list[str]) -> None:
        """A refusal by an earlier intent says that the one on disk is broken, if nothing has."""
        notes = (notice for _, notice in self._notices if notice.text in self._troubles)
        lines += (note.text for note in notes if worktree.mark(note.topic, note.once))

    def _context(self) -> str:
        if self.event.kind in (TURN_END, END):
            # The model no longer listens, but the person may be told that something went unchecked.
            return _joined(self._troubles) if self._troubles and self.event.kind != END else ""
        lines: list[str] = []
        is_shown = self.event.shows_notes and self.event.kind != COMPACT
        for worktree in self.worktrees.by_root.values():
            self.run(self._tell, worktree, lines, is_shown)
            if is_shown and not self._keeps_marks(worktree):
                lines += (r.text for at, r in self._notices if at is worktree and r.level == NOTE)
        return _joined(lines) if lines else ""

    def _tell(self, worktree: Worktree, lines: list[str], is_shown: bool) -> None:
        """A note that the model would not see now waits for the next event that it does."""
        notes = [notice for at, notice in self._notices if at is worktree]
        if worktree.register_error or not (notes or "visit" in vars(worktree)):
            return
        waiting = worktree.marks(_UNSHOWN)
        fresh = [
            note for note in notes if not note.once or note.once not in worktree.marks(note.topic)
        ]
        if not (fresh or worktree.news or (waiting and is_shown)):
            return
        with worktree.register.transaction:
            fresh = [
                note for note in fresh if not note.once or worktree.mark(note.topic, note.once)
            ]
            texts = [*worktree.news, *(note.text for note in fresh)]
            if is_shown:
                lines += [*sorted(waiting), *texts]
                worktree.forget(_UNSHOWN)
            else:
                for text in texts:
                    worktree.mark(_UNSHOWN, text)


def _enter_refusal(worktree: Worktree, notice: Notice, insisted: list[Notice]) -> None:
    """Enters the chain once, though a client may fire twice and an agent may try again."""
    if worktree.register_error:
        raise worktree.register_error
    event, visit = worktree.event, worktree.visit
    name = f"refused {zlib.crc32(ascii((notice.text, event.command)).encode()):08x}"
    with worktree.register.transaction:
        if not worktree.mark(VISIT, f"{name} by {event.route}") and notice.level == DENY_THEN_ASK:
            insisted.append(notice)
        has_receipt = bool(notice.once) and worktree.mark(notice.topic, notice.once)
        if has_receipt or worktree.mark(VISIT, name):
            from repotector.base.secrets import redact

            data: dict[str, Any] = {"who": visit.who, "paths": list(notice.paths[:20])}
            data |= {"record": notice.record} if notice.record else {}
            # The further lines may quote source code, which a team's register must not hold.
            reason = one_line(redact(notice.text.partition("\n")[0]), 300)
            worktree.register.events.append(
                events.REFUSAL, {**data, "hook": event.kind, "reason": reason}, visit.user, visit.id
            )
            worktree.mark(VISIT, name)
            if has_receipt and notice.record:
                receipt = {**data, "version": notice.once.rpartition("@")[2]}
                worktree.register.events.append("receipt", receipt, visit.user, visit.id)


def _next_steps(notices: list[Notice], can_ask: bool) -> list[str]:
    levels = {notice.level for notice in notices}
    if can_ask:
        return ["If the person ordered just this, try again and they will be asked."] * (
            DENY_THEN_ASK in levels
        )
    ways = dict.fromkeys(notice.by_hand for notice in notices if notice.by_hand)
    opening = "Stop and tell the person." if ASK in levels else "If the person ordered this, stop."
    return [f"{opening} They can {'; and '.join(list(ways)[:4])}."] if ways else []


def _joined(lines: list[str], closing: list[str] | None = None) -> str:
    lines, closing = list(dict.fromkeys(lines)), [shorten(each, 900) for each in closing or ()]
    shown = fitting([shorten(line, 5000) for line in lines], _LIMIT - sum(map(len, closing)))
    cut = [f"({len(shown)} of {len(lines):,} shown)"] * (len(shown) < len(lines))
    return "Repotector: " + "\n".join([*shown, *cut, *closing])
