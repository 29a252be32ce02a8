"""The tool that unlocks the others with a passphrase."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import WRITES, Arguments, Call, Tool


class _Unlock(Arguments):
    passphrase: str


def _unlock(call: Call, arguments: _Unlock) -> Result:
    from repotector.operations.lock import unlock

    return unlock(call.workspace, call.visit, arguments.passphrase)


TOOLS = (Tool("unlock", "Use when a tool answers LOCKED.", _Unlock, _unlock, WRITES),)
