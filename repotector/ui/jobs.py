"""Decides where each of the page's requests runs, and keeps a slow one until it is collected."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor

from repotector.operations.ui.panels import DETAILS, EDITS, PANELS, Panel
from repotector.operations.ui.pulse import Scan, pulse
from repotector.ui.workers import Workers, answer_as_json
from repotector.workspace.workspace import Workspace

_WATCHES: dict[str, Panel] = {"pulse": pulse, "scan": Scan().take}
QUESTIONS = {**PANELS, **DETAILS, **_WATCHES}
_MOST_WAITING = 32
_UNCOLLECTED_SECONDS = 120

Job = asyncio.Future[bytes]


class Jobs:
    def __init__(self, root: str) -> None:
        self.root = root
        self._workers = Workers(root)
        # The watches wait on git and the register alone, so a thread each will do.
        self._watching = {name: ThreadPoolExecutor(1) for name in _WATCHES}
        self._asking = ThreadPoolExecutor(_MOST_WAITING)
        # One edit at a time, so that none comes between another's check of a version and its write.
        self._editing = ThreadPoolExecutor(1)
        self._by_ticket: dict[str, Job] = {}

    def job(self, name: str, arguments: dict[str, str], ticket: str | None) -> Job:
        """The job that `ticket` stands for, started now if it is new."""
        if ticket is None:
            return self._start(name, arguments)
        if ticket not in self._by_ticket:
            later, forget = asyncio.get_running_loop().call_later, self._by_ticket.pop
            job = self._by_ticket[ticket] = self._start(name, arguments)
            job.add_done_callback(lambda _: later(_UNCOLLECTED_SECONDS, forget, ticket, None))
        return self._by_ticket[ticket]

    def collect(self, job: Job, ticket: str | None) -> bytes:
        """The answer of a job that is done. Its ticket is then spent."""
        self._by_ticket.pop(ticket or "", None)
        return job.result()

    def close(self) -> None:
        self._editing.shutdown()
        self._workers.close()

    def _start(self, name: str, arguments: dict[str, str]) -> Job:
        run = asyncio.get_running_loop().run_in_executor
        if name in _WATCHES:
            watch, workspace = _WATCHES[name], Workspace(self.root)
            return run(self._watching[name], answer_as_json, workspace, watch, arguments)
        threads = self._editing if name in EDITS else self._asking
        return run(threads, self._workers.ask, name, arguments)
