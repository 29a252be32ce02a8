"""One agent in one guarded worktree, as a hook call sees them. Each part is read when asked for."""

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
from repotector.intent.intent import Intent, NotSetUpError, compile_intent
from repotector.register.backend import RegisterError
from repotector.register.opening import open_register
from repotector.register.register import Register
from repotector.register.visits import Visit, agent_key, session_prefix
from repotector.workspace.hook_trace import hooks_file

if TYPE_CHECKING:
    from typing import Concatenate, ParamSpec, TypeVar

    from repotector.workspace.workspace import Workspace

    Rest = ParamSpec("Rest")
    Result = TypeVar("Result")
    Operation = Callable[Concatenate[Workspace, Rest], Result]

_TIMEOUT_SECONDS = 3


class Worktree:
    """A mark, kept in the register under a topic, remembers what the agent was told or did."""

    def __init__(self, event: Event, location: Location) -> None:
        self.event = event
        self.location = location
        self.root = location.root
        self.key = agent_key(event.client, event.session, event.agent)
        self.register_error: RegisterError | None = None
        """Kept, so that a locked register is waited for only once."""
        self.intent_error: RepotectorError | None = None
        """Why an earlier intent stands in for the one on disk."""
        self.news: list[str] = []
        """What happened to the visit since the agent's last call."""
        self._marks: dict[str, set[str]] = {}

    @cached_property
    def intent(self) -> Intent:
        name = f"{zlib.crc32(os.fsencode(self.root)):08x}"
        kept = hooks_file(self.location, "intents", name)
        try:
            source = read_policy_file(self.location, INTENT_PATH)
            intent = None if source is None else compile_intent(source, self.location.cache_dir)
        except RepotectorError as error:
            from repotector.guard.last_intent import last_intent

            self.intent_error = error
            return last_intent(self.location, kept)
        if intent is None:
            raise NotSetUpError
        if read_optional(kept) != intent.source:
            write_cache(kept, intent.source)
        return intent

    def blocks(self, gate: str) -> bool:
        """For the gates that block unless the intent says otherwise."""
        levels: Mapping[Any, str] = self.intent.data["gates"]
        return levels.get(gate, "error") == "error"

    @cached_property
    def register(self) -> Register:
        return open_register(self.location, _TIMEOUT_SECONDS).reachable()

    @cached_property
    def last_visit(self) -> Visit | None:
        """It may have ended."""
        self._require_register()
        return self.register.visits.of_agent(self.key, self.root)

    @cached_property
    def visit(self) -> Visit:
        """The agent's open visit. Any activity opens one, and renews it."""
        self._require_register()
        visit = self.last_visit
        if visit and visit.is_open and not (visit.process and visit.process.is_gone):
            self.register.visits.renew(visit)
            return visit
        from repotector.guard.lifecycle import open_visit

        return open_visit(self)

    @property
    def has_read_visit(self) -> bool:
        return "visit" in vars(self)

    def keep_visit_open(self) -> None:
        """Open or renew the agent's visit, if this call has not yet."""
        self._require_register()
        _ = self.visit

    def _require_register(self) -> None:
        if self.register_error:
            raise self.register_error

    def is_same_session(self, other: Visit) -> bool:
        """Whether it is of the same session: the agent itself, its parent or a subagent."""
        return other.agent_key.startswith(session_prefix(self.event.client, self.event.session))

    def marks(self, topic: str) -> set[str]:
        self._require_register()
        if topic not in self._marks:
            self._marks[topic] = self.register.marks.names(self.visit.id, topic)
        return self._marks[topic]

    def mark(self, topic: str, name: str) -> bool:
        """True for the one call that sets it."""
        if name in self.marks(topic):
            return False
        self.marks(topic).add(name)
        return self.register.marks.first_time(self.visit.id, topic, name)

    def forget(self, topic: str) -> None:
        self.register.marks.forget(self.visit.id, topic)
        self._marks[topic] = set()

    @cached_property
    def workspace(self) -> Workspace:
        """It runs git, so the usual call before a tool does without."""
        from repotector.workspace.workspace import Workspace

        return Workspace(self.root).tolerating_broken_intent()

    def perform(
        self, operation: Operation[Rest, Result], *rest: Rest.args, **named: Rest.kwargs
    ) -> Result:
        """Run it on the workspace. During an outage it makes do with the register's copy."""
        from repotector.workspace.register_access import despite_outage

        call = partial(operation, self.workspace, *rest, **named)
        return self.workspace.perform(lambda here: despite_outage(here, call))

    def perform_for(self, visit: Visit, operation: Callable[[Workspace], Result]) -> Result:
        """In the worktree of that visit."""
        from repotector.workspace.register_access import in_worktree

        return self.perform(in_worktree, visit, operation)

    def relative(self, file: str) -> str:
        """The path that git has for a file in this worktree."""
        return paths.as_in_git(file[len(self.root) :].lstrip(os.sep))

    def close(self) -> None:
        if "workspace" in vars(self):
            self.workspace.__exit__()
        if "register" in vars(self):
            self.register.close()


class Worktrees:
    """One call may reach into several worktrees, or into none that is guarded."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.by_root: dict[str, Worktree] = {}
        self._by_folder: dict[str, Worktree | None] = {}

    def at(self, folder: str) -> Worktree | None:
        """The worktree around a folder. None if there is none, or Repotector is not set up."""
        if folder not in self._by_folder:
            location = locate(paths.real(folder))
            worktree = None
            if location and _is_guarded(location):
                worktree = self.by_root.setdefault(location.root, Worktree(self.event, location))
            self._by_folder[folder] = worktree
        return self._by_folder[folder]

    def of_file(self, given: str, *, follows_link: bool = True) -> tuple[Worktree, str] | None:
        """The worktree and the path in it, for a file as the agent names it."""
        folder, name = os.path.split(paths.absolute(self.event.folder, os.path.expanduser(given)))
        file = os.path.join(os.path.realpath(folder), name)
        if follows_link or not os.path.islink(file):
            file = os.path.realpath(file)
        file = paths.as_on_disk(file)
        worktree = self.at(os.path.dirname(file))
        return (worktree, worktree.relative(file)) if worktree else None


def _is_guarded(location: Location) -> bool:
    is_on_disk = os.path.lexists(os.path.join(location.root, INTENT_PATH))
    return is_on_disk or read_policy_file(location, INTENT_PATH) is not None
