"""Gathers what the checks say about one event, and weighs it into an answer."""

import zlib
from collections.abc import Callable, Iterable, Mapping

from repotector.base.errors import RepotectorError
from repotector.base.hints import Any
from repotector.base.text import fitting, one_line, shorten
from repotector.operations.guard import trace
from repotector.operations.guard.event import ASK, COMPACT, DENY, END, TURN_END, Answer
from repotector.operations.guard.post import Post, Posts
from repotector.operations.guard.remark import MENDABLE, NOTE, PERSON, REFUSAL, VISIT, Remark
from repotector.register import events
from repotector.register.backend import RegisterError

Check = Callable[..., Iterable[Remark] | None]

UNHEARD = "hook unheard"
# Codex spills a longer context to a file.
_LIMIT = 7500
_HELD_ONCE = "Fix this, or tell the person why not. You will not be held for it again."


class Hearing:
    def __init__(self, posts: Posts, home: Post | None) -> None:
        self.event = posts.event
        self.posts = posts
        self.home = home
        """Where the agent stands."""
        self.arguments: Mapping[str, Any] | None = None
        self._remarks: list[tuple[Post, Remark]] = []
        self._troubles: list[str] = []
        self._is_late = False

    def run(self, check: Check, post: Post, *arguments: object) -> None:
        """One check that cannot be made does not stop the others."""
        if self._is_late:
            return
        try:
            for remark in check(post, *arguments) or ():
                self._remarks.append((post, remark))
            if post.intent_error:
                raise post.intent_error
        except RepotectorError as error:
            if isinstance(error, RegisterError):
                post.register_error = error
            self._give_up(post, "; ".join(filter(None, (error.message, error.hint))))
        except OSError as error:
            self._give_up(post, error.strerror or type(error).__name__)
        except KeyboardInterrupt:
            # The deadline. What was found until now is still answered.
            self._is_late = True
            self._give_up(post, trace.LATE)

    def _give_up(self, post: Post, cause: str) -> None:
        text = f"could not check everything: {one_line(cause, 400)}"
        if text not in self._troubles:
            self._troubles.append(text)
            trace.failed_open(post.root, self.event.client, cause)
            self._remarks.append((post, Remark(NOTE, text, once=text)))

    def _keeps_marks(self, post: Post) -> bool:
        return not (self._is_late or post.register_error)

    @property
    def is_refused(self) -> bool:
        return any(remark.level != NOTE for _, remark in self._remarks)

    @property
    def may_run(self) -> bool:
        """Whether the tool call can still go through, if need be by a person's leave."""
        levels = {remark.level for _, remark in self._remarks}
        return REFUSAL not in levels and (self.event.can_ask or levels <= {NOTE})

    def conclude(self) -> Answer:
        refusals = [(post, remark) for post, remark in self._remarks if remark.level != NOTE]
        insisted: list[Remark] = []
        for post, remark in refusals:
            self.run(_enter_refusal, post, remark, insisted)
        troubles: list[str] = []
        for post in {post for post, _ in refusals if post.intent_error}:
            self.run(self._admit, post, troubles)
        # Without its receipt, a gotcha would refuse every retry too.
        remarks = [
            r for post, r in refusals if self._keeps_marks(post) or not (r.once and r.record)
        ]
        if not remarks:
            return Answer(context=self._context(), arguments=self.arguments)
        if self.event.can_ask and all(r.level == PERSON or r in insisted for r in remarks):
            return Answer(ASK, _joined([remark.text for remark in remarks], troubles))
        ways = (
            [_HELD_ONCE] if self.event.kind == TURN_END else _ways_on(remarks, self.event.can_ask)
        )
        return Answer(DENY, _joined([remark.text for remark in remarks], troubles + ways))

    def _admit(self, post: Post, lines: list[str]) -> None:
        """A refusal by an earlier intent says that the one on disk is broken, if nothing has."""
        notes = (remark for _, remark in self._remarks if remark.text in self._troubles)
        lines += (note.text for note in notes if post.mark(note.topic, note.once))

    def _context(self) -> str:
        if self.event.kind in (TURN_END, END):
            # The model no longer listens, but the person may be told that something went unchecked.
            return _joined(self._troubles) if self._troubles and self.event.kind != END else ""
        lines: list[str] = []
        is_heard = self.event.hears and self.event.kind != COMPACT
        for post in self.posts.by_root.values():
            self.run(self._tell, post, lines, is_heard)
            if is_heard and not self._keeps_marks(post):
                lines += (r.text for at, r in self._remarks if at is post and r.level == NOTE)
        return _joined(lines) if lines else ""

    def _tell(self, post: Post, lines: list[str], is_heard: bool) -> None:
        """A note that the model would not see now waits for the next event that it does."""
        notes = [remark for at, remark in self._remarks if at is post]
        if post.register_error or not (notes or "visit" in vars(post)):
            return
        waiting = post.marks(UNHEARD)
        fresh = [note for note in notes if not note.once or note.once not in post.marks(note.topic)]
        if not (fresh or post.news or (waiting and is_heard)):
            return
        with post.register.transaction:
            fresh = [note for note in fresh if not note.once or post.mark(note.topic, note.once)]
            texts = [*post.news, *(note.text for note in fresh)]
            if is_heard:
                lines += [*sorted(waiting), *texts]
                post.forget(UNHEARD)
            else:
                for text in texts:
                    post.mark(UNHEARD, text)


def _enter_refusal(post: Post, remark: Remark, insisted: list[Remark]) -> None:
    """Enters the chain once, though a client may fire twice and an agent may try again."""
    if post.register_error:
        raise post.register_error
    event, visit = post.event, post.visit
    name = f"refused {zlib.crc32(ascii((remark.text, event.command)).encode()):08x}"
    with post.register.transaction:
        if not post.mark(VISIT, f"{name} by {event.route}") and remark.level == MENDABLE:
            insisted.append(remark)
        has_receipt = bool(remark.once) and post.mark(remark.topic, remark.once)
        if has_receipt or post.mark(VISIT, name):
            from repotector.base.secrets import redact

            data: dict[str, Any] = {"who": visit.who, "paths": list(remark.paths[:20])}
            data |= {"record": remark.record} if remark.record else {}
            # The further lines may quote source code, which a team's register must not hold.
            reason = one_line(redact(remark.text.partition("\n")[0]), 300)
            post.register.events.append(
                events.REFUSAL, {**data, "hook": event.kind, "reason": reason}, visit.user, visit.id
            )
            post.mark(VISIT, name)
            if has_receipt and remark.record:
                receipt = {**data, "version": remark.once.rpartition("@")[2]}
                post.register.events.append("receipt", receipt, visit.user, visit.id)


def _ways_on(remarks: list[Remark], can_ask: bool) -> list[str]:
    levels = {remark.level for remark in remarks}
    if can_ask:
        return ["If the person ordered just this, try again and they will be asked."] * (
            MENDABLE in levels
        )
    ways = dict.fromkeys(remark.by_hand for remark in remarks if remark.by_hand)
    opening = (
        "Stop and tell the person." if PERSON in levels else "If the person ordered this, stop."
    )
    return [f"{opening} They can {'; and '.join(list(ways)[:4])}."] if ways else []


def _joined(lines: list[str], closing: list[str] | None = None) -> str:
    lines, closing = list(dict.fromkeys(lines)), [shorten(each, 900) for each in closing or ()]
    shown = fitting([shorten(line, 5000) for line in lines], _LIMIT - sum(map(len, closing)))
    cut = [f"({len(shown)} of {len(lines):,} shown)"] * (len(shown) < len(lines))
    return "Repotector: " + "\n".join([*shown, *cut, *closing])
