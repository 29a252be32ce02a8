"""The canon rules as a tool."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool


class Files(Arguments):
    changedFiles: list[str] = []


def _canon_check(call: Call, arguments: Files) -> Result:
    from repotector.operations.canon_check import canon_check

    return canon_check(call.workspace, arguments.changedFiles)


TOOLS = (Tool("canon_check", "Breaches of the pattern rules, with fixes.", Files, _canon_check),)
