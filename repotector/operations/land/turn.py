"""A lander's place in the register: it waits for its turn, and shows others what it is doing."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from repotector.base.secrets import redact
from repotector.base.text import one_line
from repotector.checks.checker import Progress
from repotector.operations.land.land import Watcher
from repotector.register.backend import RegisterError
from repotector.register.landers import Lander
from repotector.register.liveness import Process
from repotector.workspace.register_access import git_user
from repotector.workspace.workspace import Workspace

_PAUSE_SECONDS, _POST_SECONDS = 0.25, 2


class Turns:
    """One `land` command's turns to act.

    A register that cannot be written stops no landing, since the branch moves only by
    compare-and-swap. The turn saves landers in several clones from checking in vain.
    """

    def __init__(self, workspace: Workspace, shown: Watcher, *, is_watching: bool) -> None:
        self._workspace = workspace
        self._shown = shown
        user, process = git_user(workspace), Process.of(os.getpid())
        self._idle = self._lander = Lander(os.urandom(6).hex(), user, process, is_watching)
        self._posted = 0.0
        self._shows_steps = True
        self.watcher = Watcher(self._step, self._check)
        """It passes progress on to `shown`, and to the register."""

    @contextmanager
    def turn(self, *, is_retry: bool = False) -> Iterator[None]:
        """Waits until no other lander of the repository acts. A retry's steps are no news."""
        self._shows_steps = not is_retry
        self._lander = self._idle._replace(is_acting=True)
        try:
            if other := self._post():
                self._shown.step(f"waiting for a landing by {one_line(other.user, 60)}")
            while other:
                time.sleep(_PAUSE_SECONDS)
                other = self._post()
            yield
        finally:
            self._lander = self._idle
            self._post()

    def working_on(self, branches: Sequence[str]) -> None:
        self._lander = self._lander._replace(branches=tuple(branches))
        self._post()

    def keep_alive(self, every: float = _POST_SECONDS) -> None:
        if time.monotonic() - self._posted >= every:
            self._post()

    def _step(self, line: str) -> None:
        if self._shows_steps:
            self._shown.step(line)
        self._lander = self._lander._replace(step=redact(one_line(line)), output="")
        self.keep_alive()

    def _check(self, progress: Progress) -> None:
        self._shown.check(progress)
        step = f"running {progress.check} on {progress.subject}, for {progress.seconds:.0f} s"
        self._lander = self._lander._replace(step=redact(one_line(step)), output=progress.output)
        self.keep_alive(_POST_SECONDS if progress.seconds else 0)

    def _post(self) -> Lander | None:
        self._posted = time.monotonic()
        with suppress(RegisterError):
            return self._workspace.register.landers.post(self._lander)
        return None

    def close(self) -> None:
        with suppress(RegisterError):
            self._workspace.register.landers.leave(self._lander)
