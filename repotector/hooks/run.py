"""One hook call, from stdin to stdout. Whatever happens, it ends in time and with status 0."""

import _thread
import json
import os
import sys
import time

from repotector.base import paths
from repotector.base.hints import Any, NoReturn, Protocol
from repotector.guard.decide import decide
from repotector.guard.event import EDIT, END, START, TURN_END, Answer, Event
from repotector.hooks import senders
from repotector.hooks.payload import Payload
from repotector.workspace import hook_trace

CLIENTS = ("claude", "codex", "gemini", "copilot", "cursor", "vscode", "opencode")

_PAYLOAD_LIMIT = 32_000_000
# Clients are told to wait for 30 s. An agent waits for a tool call far more often than for a turn.
_TOOL_SECONDS = 8
_LIFECYCLE_SECONDS = 25
_GRACE_SECONDS = 2
_SIGINT = 2  # Importing `signal` for it would slow every call.


def serve(folder: str, route: str, event_name: str = "") -> NoReturn:
    """Answer the payload on stdin, and exit. `route` is the client whose settings ran us."""
    if route.removesuffix(senders.USER_SUFFIX) not in CLIENTS:
        print(f"error: unknown client\nhint: one of {', '.join(CLIENTS)}", file=sys.stderr)
        sys.exit(0)
    # The driver for a team's register loads `ssl` if it can, which takes most of a Python start.
    # It has no need of it, since libpq does the TLS.
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    call = _Call(folder, route)
    try:
        _thread.start_new_thread(call.enforce_deadline, ())
        call.answer(event_name)
    except KeyboardInterrupt:
        call.fail_open(hook_trace.LATE)
    except Exception as error:
        call.fail_open(hook_trace.fault(error))
    finally:
        call.finish()


class _Call:
    def __init__(self, folder: str, route: str) -> None:
        self._folder = folder
        self._route = route
        self._client = route.removesuffix(senders.USER_SUFFIX)
        self._reply = ""
        self._is_detached = False
        self._began = time.monotonic()
        self._seconds: float = _TOOL_SECONDS
        self._finishing = _thread.allocate_lock()

    def answer(self, event_name: str) -> None:
        payload = self._read_payload()
        if payload is None:
            return
        self._client = senders.sender(self._route, payload)
        if os.environ.get(hook_trace.SWITCH, "").lower() in hook_trace.OFF:
            return
        adapter = _adapter(self._client)
        event = adapter.read(payload, payload.text("hook_event_name") or event_name)
        if event is None:
            return
        event.client = self._client
        event.route = self._route
        # Claude Code brings Git Bash to Windows. The others use the system's own shell there.
        event.is_powershell |= sys.platform == "win32" and event.client != "claude"
        event.folder = self._folder = _real_folder(self._folder, event.folder)
        if senders.is_left_to_project(event, payload):
            return
        if senders.is_echo(event, payload):
            # As a route of its own, it is counted once, and no refusal can be lost.
            event.route += " again"
        if event.kind in (START, TURN_END, END):
            self._seconds = _LIFECYCLE_SECONDS
        if event.kind == EDIT and not event.edits:
            self.fail_open("its edit named no file")
        if event.kind == END:
            self._outlive_client()
        answer = decide(event)
        if any(answer) and (reply := adapter.write(event, _redacted(answer))):
            self._reply = json.dumps(reply, allow_nan=False)

    def _outlive_client(self) -> None:
        """Continue in a child process, which survives if the client kills this one.

        Codex waits only 3 s for a departure, and Gemini not at all.
        """
        if sys.platform != "win32":
            if child := os.fork():
                os.waitpid(child, 0)
                self.finish()
            os.setsid()
            self._is_detached = True
            _thread.start_new_thread(self.enforce_deadline, ())

    def _read_payload(self) -> Payload | None:
        data = sys.stdin.buffer.read(_PAYLOAD_LIMIT + 1)
        if len(data) > _PAYLOAD_LIMIT:
            self.fail_open(f"its payload was over {_PAYLOAD_LIMIT:,} bytes")
            return None
        # PowerShell may put a byte order mark before the client's own, or recode all in UTF-16.
        encoding = json.detect_encoding(data)
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        payload = Payload(data.decode(encoding, errors).lstrip("\ufeff"))
        if not payload.fields:
            self.fail_open("its payload was not a JSON object")
            return None
        return payload

    def enforce_deadline(self) -> None:
        """Wait for the deadline, then interrupt the work so that it can clean up.

        If it hangs in a library, exit without waiting for it.
        """
        chosen = os.environ.get(hook_trace.DEADLINE, "")
        limit = int(chosen) if chosen.isdecimal() and len(chosen) < 6 else None
        while (left := self._began + (limit or self._seconds) - time.monotonic()) > 0:
            time.sleep(left)
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:
            os.kill(os.getpid(), _SIGINT)
        time.sleep(_GRACE_SECONDS)
        try:
            self.fail_open(hook_trace.LATE)
        finally:
            self.finish()

    def fail_open(self, reason: str) -> None:
        hook_trace.failed_open(_real_folder(self._folder), self._client, reason)

    def finish(self) -> NoReturn:
        try:
            self._finishing.acquire()
            # Cursor can take silence for invalid JSON.
            if (self._reply or self._client == "cursor") and not self._is_detached:
                print(self._reply or "{}", flush=True)
        finally:
            # Taking the interpreter apart would cost half a Python start.
            os._exit(0)


def _redacted(answer: Answer) -> Answer:
    """The answer without secrets. Its arguments are the agent's own, and go back whole."""
    if not (answer.reason or answer.context):
        return answer
    from repotector.base.secrets import redact

    return answer._replace(reason=redact(answer.reason), context=redact(answer.context))


class Adapter(Protocol):
    """A client's module. It reads that client's payloads and writes its replies."""

    def read(self, payload: Payload, name: str, /) -> Event | None: ...

    def write(self, event: Event, answer: Answer, /) -> Any: ...


def _adapter(client: str) -> Adapter:
    """The adapter for this client. Only its module is imported, to save time."""
    if client == "codex":
        from repotector.hooks import codex

        return codex
    if client == "gemini":
        from repotector.hooks import gemini

        return gemini
    if client == "copilot":
        from repotector.hooks import copilot

        return copilot
    if client == "cursor":
        from repotector.hooks import cursor

        return cursor
    if client == "vscode":
        from repotector.hooks import vscode

        return vscode
    if client == "opencode":
        from repotector.hooks import opencode

        return opencode
    from repotector.hooks import claude

    return claude


def _real_folder(start: str, named: str = "") -> str:
    try:
        return paths.real(paths.absolute(start, named))
    except FileNotFoundError:
        # Our own folder was deleted. The files in the payload may still lie in a worktree.
        return os.path.abspath(os.sep)
