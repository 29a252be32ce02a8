"""What a person does to an agent's work. Each act is logged as the person's, and the agent is told.

An act takes what the person was shown, and is refused if that is no longer so.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import one_line, show_path, some
from repotector.merge.landing.refusals import APPROVAL
from repotector.operations.depart.departure import Departure
from repotector.operations.depart.ending import abandon
from repotector.register.backend import RegisterError
from repotector.register.events import SUPERVISION
from repotector.register.queue import WITHDRAWN, refusal_topic
from repotector.register.visits import ENDED_BY_PERSON, Visit
from repotector.visits.briefing import Briefing, quoted
from repotector.visits.caller import calling_agent
from repotector.visits.lookup import known_visit
from repotector.workspace.register_access import connect_now, git_user
from repotector.workspace.workspace import Workspace

LONGEST_MESSAGE = 1000
LOOK_AGAIN = "look again, and decide on what is there now"


class Done(NamedTuple):
    what: str
    facts: dict[str, Any]

    def text(self) -> str:
        return f"{self.what[0].upper()}{self.what[1:]}."

    def data(self) -> dict[str, Any]:
        return {"done": self.what, **self.facts}


def is_persons_act(workspace: Workspace, visit_id: str) -> bool:
    """Whether a command that names this visit comes from someone else than its agent."""
    visit = workspace.register.reachable().visits.get(visit_id)
    if visit is None or not visit.is_open or os.environ.get("REPOTECTOR_VISIT") == visit_id:
        return False
    if visit.is_by_hand:
        return visit.worktree != workspace.root
    return not calling_agent(workspace.location)


def send_message(workspace: Workspace, visit_id: str, text: str) -> Done:
    """Leaves a message for the agent's next hook or tool call."""
    if len(text) > LONGEST_MESSAGE:
        raise RepotectorError(f"a message holds at most {LONGEST_MESSAGE:,} characters")
    if not (words := scrubbed_line(text, LONGEST_MESSAGE)):
        raise RepotectorError("the message is empty")
    visit = _open_visit(workspace, visit_id)
    told = f"says: {quoted(words, LONGEST_MESSAGE)}"
    return _done(workspace, visit, f"sent {_name(visit)} a message", told, text=words)


def free_claims(workspace: Workspace, visit_id: str, names: Sequence[str] = ()) -> Done:
    """Frees these claims of the visit, or with no `names`, all of them."""
    visit, register = _open_visit(workspace, visit_id), workspace.register
    with register.transaction:
        held = [claim.zone.name for claim in register.claims.of(visit)]
        if gone := [name for name in names if name not in held]:
            raise RepotectorError(f"{_name(visit)} no longer holds {some(gone)}", LOOK_AGAIN)
        freed = list(names or held)
        if names:
            register.claims.drop_named(visit, names)
        else:
            register.claims.drop(visit)
        listed = some(freed, 8) or "the files that it edited"
        told = f"freed your claim on {listed}. Others may now change that: claim it again to go on."
        what = f"freed the claim of {_name(visit)} on {listed}"
        return _done(workspace, visit, what, told, released=True, paths=freed)


def end_visit_of(workspace: Workspace, visit_id: str) -> Done:
    """Ends the visit and frees its claims. Its files stay as they are."""
    visit = _open_visit(workspace, visit_id)
    abandon(workspace, visit.id, ENDED_BY_PERSON)
    told = "ended your visit and freed its claims. Stop, and ask before you go on with this task."
    event = workspace.register.events.get(known_visit(workspace, visit.id).departure)
    done = _done(workspace, visit, f"ended the visit of {_name(visit)}", told)
    briefing = Briefing.of(event) if event else None
    return (
        done._replace(facts=Departure(briefing).data()) if briefing and briefing.evidence else done
    )


def withdraw(workspace: Workspace, branch: str, seen: str = "") -> Done:
    """Takes the branch out of the queue. `seen` is the submitted commit that was shown."""
    connect_now(workspace)
    register, user, name = workspace.register, git_user(workspace), show_path(branch)
    with register.transaction:
        entry = register.queue.get(branch)
        if entry is None:
            raise RepotectorError(f"{one_line(name)} is not in the queue", "see `repotector queue`")
        if not entry.commit.startswith(seen):
            raise RepotectorError(f"{name} was submitted again since it was shown", LOOK_AGAIN)
        if any(each.is_acting and branch in each.branches for each in register.landers.live()):
            raise RepotectorError(f"{name} is being landed now", "stop that `land`, or wait for it")
        register.queue.remove(entry, WITHDRAWN, user, user)
        tell_branch(workspace, branch, f"took {name} out of the landing queue.")
    return Done(f"took {name} out of the queue", {"branch": branch})


def note_approval(workspace: Workspace, branch: str, why: str) -> None:
    """Logs a branch's approval, and lets the queue try it again.

    The approval itself is a file, so it holds even if the register is down.
    """
    user, name = git_user(workspace), show_path(branch)
    with suppress(RegisterError), workspace.register.transaction:
        register = workspace.register
        facts = {"who": user, "action": f"approved {name}", "reason": why}
        register.events.append(SUPERVISION, facts, user)
        entry = register.queue.get(branch)
        if entry and entry.refusal and entry.refusal["kind"] == APPROVAL:
            register.queue.set_refusal(entry, None)
            register.mailbox.recall(refusal_topic(name))
        tell_branch(workspace, branch, f"approved what {name} was held for.")


def note_approved_files(workspace: Workspace, paths: Sequence[str], why: str) -> None:
    """Logs the approval of this worktree's protected files, and tells the agents in it."""
    user, files = git_user(workspace), some(list(map(show_path, paths)), 8)
    with suppress(RegisterError), workspace.register.transaction:
        facts = {"who": user, "action": f"approved {files}", "reason": why}
        workspace.register.events.append(SUPERVISION, facts, user)
        for visit in workspace.register.visits.live():
            if visit.worktree == workspace.root:
                _tell(workspace, visit, f"approved the change to {files}.")


def tell_branch(workspace: Workspace, branch: str, what: str) -> None:
    """Tells the agents on a branch what the person did to it."""
    for visit in workspace.register.visits.live():
        if visit.branch == branch:
            _tell(workspace, visit, what)


def _open_visit(workspace: Workspace, visit_id: str) -> Visit:
    connect_now(workspace)
    visit = known_visit(workspace, visit_id)
    if not visit.is_open:
        raise RepotectorError(f"the visit of {_name(visit)} has ended already")
    return visit


def _done(workspace: Workspace, visit: Visit, what: str, told: str, **facts: Any) -> Done:
    register, user = workspace.register, git_user(workspace)
    with register.transaction:
        register.events.append(SUPERVISION, {"who": user, "action": what, **facts}, user, visit.id)
        _tell(workspace, visit, told)
    return Done(what, {"visit": visit.id, **facts})


def _tell(workspace: Workspace, visit: Visit, what: str) -> None:
    person = f"{one_line(git_user(workspace), 60)}, who supervises this work,"
    workspace.register.mailbox.send(visit, f"{person} {what}", topic=os.urandom(6).hex())


def _name(visit: Visit) -> str:
    return one_line(visit.who, 60)
