"""The agent behind a hook call: its visit, its flags, and the intent that it is held to."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property, partial

from repotector.base import paths
from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional, write_cache
from repotector.base.hints import TYPE_CHECKING, Any
from repotector.git.location import Location, locate
from repotector.git.policy_files import read_policy_file
from repotector.guard.event import Event
from repotector.intent import INTENT_PATH
from repotector.register.backend import RegisterError
from repotector.register.register import Register
from repotector.register.visits import KILLED, Visit, agent_key, session_prefix
from repotector.workspace.hook_trace import hooks_file
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from typing import Concatenate, ParamSpec, TypeVar

    from repotector.intent.intent import Intent
    from repotector.rescue.copies import Copy
    from repotector.rescue.store import Store

    Rest = ParamSpec("Rest")
    Result = TypeVar("Result")
    Operation = Callable[Concatenate[Workspace, Rest], Result]

_TIMEOUT_SECONDS = 3


class Agent:
    """One agent in one workspace. An agent that works in two worktrees has a visit in each."""

    def __init__(self, event: Event, workspace: Workspace) -> None:
        self.event = event
        self.workspace = workspace.tolerating_broken_intent()
        self.key = agent_key(event.client, event.session, event.subagent)
        self.visit: Visit | None = None
        """The agent's open visit, once `ensure_visit` or a handshake has found it."""
        self.register_error: RegisterError | None = None
        """The register's failure in this call, kept so that a locked register is waited for only
        once."""
        self.intent_error: RepotectorError | None = None
        """Why the intent on disk could not be read, if an earlier one is being used instead."""
        self.news: list[str] = []
        """What happened to the visit since the agent's last call."""
        self.may_write = False
        """Whether the command that is about to run may write in this worktree."""
        self._uncommitted: dict[str, Copy] | None = None
        self._intent: Intent | None = None
        self._flags: dict[str, set[str]] = {}

    def load_intent(self) -> Intent:
        """The intent on disk. A copy is saved, which stands in if that file is broken later."""
        if self._intent is None:
            self._intent = self._read_intent()
        return self._intent

    def _read_intent(self) -> Intent:
        from repotector.intent.intent import NotSetUpError

        location = self.workspace.location
        copy = hooks_file(location, "intents", f"{zlib.crc32(os.fsencode(location.root)):08x}")
        try:
            source = read_policy_file(location, INTENT_PATH)
            intent = None if source is None else self.workspace.compile(source)
        except RepotectorError as error:
            from repotector.guard.last_intent import last_intent

            self.intent_error = error
            return last_intent(location, copy)
        if intent is None:
            raise NotSetUpError
        if read_optional(copy) != intent.source:
            write_cache(copy, intent.source)
        return intent

    def blocks(self, gate: str) -> bool:
        """Whether the intent lets this gate block. Ask only about gates that block by default."""
        levels: Mapping[Any, str] = self.load_intent().data["gates"]
        return levels.get(gate, "error") == "error"

    @cached_property
    def register(self) -> Register:
        """The register, or its copy in an outage. It gives up soon, as the agent is waiting."""
        return self.workspace.open_register(_TIMEOUT_SECONDS).reachable()

    @cached_property
    def saved_work(self) -> Store:
        from repotector.rescue.store import Store

        store = Store(self.workspace.location)
        self.workspace.on_close(store.close)
        return store

    def uncommitted(self) -> dict[str, Copy]:
        """The copy of each uncommitted file here. The first call looks, and saves what is new."""
        if self._uncommitted is None:
            from repotector.rescue.saving import Look

            self._uncommitted = Look(self.workspace.location).save(self.saved_work)
        return self._uncommitted

    @cached_property
    def last_visit(self) -> Visit | None:
        """The agent's latest visit to this worktree, which may have ended."""
        self._require_register()
        return self.register.visits.of_agent(self.key, self.workspace.root)

    def ensure_visit(self) -> Visit:
        """The agent's open visit. The first call renews it, or opens one if there is none."""
        if self.visit is None:
            self._require_register()
            last = self.last_visit
            if last and last.is_open and not (last.process and last.process.is_gone):
                self.register.visits.renew(last)
                self.visit = last
            else:
                self.visit = self._open_visit(last)
        return self.visit

    @property
    def has_visit(self) -> bool:
        """Whether this hook call has found or opened the visit already."""
        return self.visit is not None

    def keep_visit_open(self) -> None:
        """Open or renew the agent's visit. It fails if the register has failed in this call."""
        self._require_register()
        self.ensure_visit()

    def _open_visit(self, last: Visit | None) -> Visit:
        """Reopen a visit that lapsed, or else start a new one."""
        from repotector.base.text import some
        from repotector.guard.client_process import client_process
        from repotector.visits.arrival import enter, new_visit, reopen

        if last and last.is_open:
            from repotector.operations.depart.ending import abandon

            self.perform(abandon, last.id, KILLED)
        elif last and last.has_lapsed:
            if lost := self.register.claims.of(last, released_too=True):
                names = some(sorted({claim.zone.name for claim in lost}))
                self.news.append(f"your visit lapsed, and its claims were released: {names}.")
            return self.perform(reopen, last)
        visit = new_visit(self.workspace, self.name, self.model, "")
        process = client_process(self.event.client)
        return self.perform(enter, visit._replace(agent_key=self.key, process=process), {})

    @property
    def name(self) -> str:
        """What the register calls this agent."""
        event = self.event
        if event.subagent:
            return f"{event.client} subagent {event.role[:40]}".strip()
        return event.client

    @property
    def model(self) -> str:
        return self.event.model[:200]

    def _require_register(self) -> None:
        if self.register_error:
            raise self.register_error

    def is_same_session(self, other: Visit) -> bool:
        """Whether `other` is a visit of this agent, of its parent or of a subagent in its
        session."""
        return other.agent_key.startswith(session_prefix(self.event.client, self.event.session))

    def flags(self, topic: str) -> set[str]:
        """The visit's flags under a topic. They remember what the agent was told or did."""
        self._require_register()
        if topic not in self._flags:
            self._flags[topic] = self.register.flags.names(self.ensure_visit().id, topic)
        return self._flags[topic]

    def set_flag(self, topic: str, name: str) -> bool:
        """Set a flag, and say whether it is new. Of several hook calls, only one gets True."""
        if name in self.flags(topic):
            return False
        self.flags(topic).add(name)
        return self.register.flags.set_once(self.ensure_visit().id, topic, name)

    def clear_flags(self, topic: str) -> None:
        self.register.flags.clear(self.ensure_visit().id, topic)
        self._flags[topic] = set()

    def perform(
        self, operation: Operation[Rest, Result], *rest: Rest.args, **named: Rest.kwargs
    ) -> Result:
        """Run an operation on the workspace.

        If the team's register is down, it uses the local copy.
        """
        from repotector.workspace.register_access import despite_outage

        bound = partial(operation, self.workspace, *rest, **named)
        return self.workspace.perform(lambda here: despite_outage(here, bound))

    def perform_for(self, visit: Visit, operation: Callable[[Workspace], Result]) -> Result:
        """Run an operation in the worktree of `visit`, which need not be this one."""
        from repotector.workspace.register_access import in_worktree

        return self.perform(in_worktree, visit, operation)


class Agents:
    """Finds the `Agent` for each worktree that one hook call touches."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.by_root: dict[str, Agent] = {}
        self._by_folder: dict[str, Agent | None] = {}

    def at(self, folder: str) -> Agent | None:
        """The agent in the worktree around a folder. None where Repotector is not set up."""
        if folder not in self._by_folder:
            location = locate(paths.real(folder))
            agent = None
            if location and _is_guarded(location):
                workspace = Workspace(location.root, location=location)
                agent = self.by_root.setdefault(location.root, Agent(self.event, workspace))
            self._by_folder[folder] = agent
        return self._by_folder[folder]

    def of_file(self, given: str, *, follows_link: bool = True) -> tuple[Agent, str] | None:
        """The agent in the worktree that holds the file `given`, and the file's path in that
        worktree. None if the file lies outside every guarded worktree."""
        folder, name = os.path.split(paths.absolute(self.event.folder, os.path.expanduser(given)))
        file = os.path.join(os.path.realpath(folder), name)
        if follows_link or not os.path.islink(file):
            file = os.path.realpath(file)
        file = paths.as_on_disk(file)
        agent = self.at(os.path.dirname(file))
        return (agent, agent.workspace.path_of(file)) if agent else None

    def close(self) -> None:
        for agent in self.by_root.values():
            agent.workspace.close()


def _is_guarded(location: Location) -> bool:
    is_on_disk = os.path.lexists(os.path.join(location.root, INTENT_PATH))
    return is_on_disk or read_policy_file(location, INTENT_PATH) is not None
