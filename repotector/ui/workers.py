"""Works out each panel in a child process, so that a slow one delays no other.

Threads would not do: they take turns at one interpreter, and the operations' caches have no locks.
A worker reads one request a line, writes one answer a line, and ends with its pipe.
"""

from __future__ import annotations

import gc
import json
import logging
import os
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from threading import Condition, Lock, Thread
from typing import Any

from repotector.atlas.store import AtlasStore
from repotector.base.errors import RepotectorError
from repotector.operations.ui.panels import DETAILS, EDITS, PANELS, Panel, answer
from repotector.workspace.workspace import Workspace

_MOST_WORKERS = 8
# Waiting this long for a busy worker costs less than starting another.
_PATIENCE_SECONDS = 0.25
_DIED = {"error": "the process that worked on it died", "hint": "see if memory has run out"}
_WANTS_TURN = b"may I build the atlas\n"

Worker = subprocess.Popen[bytes]


class Workers:
    """As many as are needed at once. It is safe to ask from several threads."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []
        self._is_growing = False
        self._is_closed = False
        self._changed = Condition()
        self._turn = Lock()
        with self._changed:
            self._grow()

    def ask(self, name: str, arguments: dict[str, str]) -> bytes:
        """The answer of the panel or edit of that name, as JSON."""
        reply = b""
        if worker := self._take():
            with suppress(OSError):
                reply = _exchange(worker, json.dumps([name, arguments]).encode())
                if reply == _WANTS_TURN:
                    with self._turn:
                        _exchange(worker, b"your turn")
                    reply = _exchange(worker, b"go on")
            self._give_back(worker, is_alive=reply.endswith(b"\n"))
        return reply if reply.endswith(b"\n") else json.dumps(_DIED).encode()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            for worker in self._all:
                worker.kill()
            self._changed.notify_all()

    def _take(self) -> Worker | None:
        with self._changed:
            while not self._changed.wait_for(
                lambda: self._idle or self._is_closed, _PATIENCE_SECONDS
            ):
                self._grow()
            # The one used last has the warmest caches.
            return None if self._is_closed else self._idle.pop()

    def _give_back(self, worker: Worker, *, is_alive: bool) -> None:
        with self._changed:
            if is_alive:
                self._idle.append(worker)
                self._changed.notify()
            else:
                self._all.remove(worker)

    def _grow(self) -> None:
        if self._is_growing or len(self._all) >= _MOST_WORKERS:
            return
        worker = subprocess.Popen(
            # -P keeps the repository off the import path.
            [sys.executable, "-P", "-m", __name__, self._root],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the server, which lets an edit finish.
        )
        self._all.add(worker)
        self._is_growing = True
        Thread(target=self._admit_when_ready, args=[worker], daemon=True).start()

    def _admit_when_ready(self, worker: Worker) -> None:
        assert worker.stdout
        worker.stdout.readline()
        with self._changed:
            self._is_growing = False
            self._give_back(worker, is_alive=True)


def _exchange(worker: Worker, line: bytes) -> bytes:
    assert worker.stdin and worker.stdout
    worker.stdin.write(line + b"\n")
    worker.stdin.flush()
    return worker.stdout.readline()


class _TakingTurns(Workspace):
    """A worker's first atlas waits its turn, or each would parse a new repository at once."""

    has_had_turn = False

    @cached_property
    def atlases(self) -> AtlasStore:
        store = super().atlases
        if not _TakingTurns.has_had_turn:
            _TakingTurns.has_had_turn = True
            _say(_WANTS_TURN)
            sys.stdin.buffer.readline()
            try:
                # A panel that needs this atlas meets the same error, and reports it.
                with suppress(RepotectorError):
                    store.atlas(self.snapshot)
            finally:
                _say(b"done\n")
                sys.stdin.buffer.readline()
        return store


def _say(line: bytes) -> None:
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()


def answer_as_json(workspace: Workspace, panel: Panel, arguments: dict[str, str]) -> bytes:
    """A fault of ours is an answer too, so that the page can say that it could not tell."""
    data: dict[str, Any]
    try:
        with workspace:
            data = answer(workspace, panel, **arguments)
    except Exception as error:
        logging.exception("%s failed", panel.__name__)
        fault = f"a fault in Repotector: {type(error).__name__}"
        data = {"error": fault, "hint": "please report it"}
    return json.dumps(data, separators=(",", ":")).encode()


def _work(root: str) -> None:
    known = {**PANELS, **DETAILS, **EDITS}
    gc.freeze()
    gc.set_threshold(50_000)
    with suppress(BrokenPipeError):
        _say(b"ready\n")
        for request in sys.stdin.buffer:
            name, arguments = json.loads(request)
            _say(answer_as_json(_TakingTurns(root), known[name], arguments) + b"\n")
    os._exit(0)


if __name__ == "__main__":
    _work(sys.argv[1])
