"""Trial merges as a tool."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool


class _MergeCheck(Arguments):
    target: str | None = None


def _merge_check(call: Call, arguments: _MergeCheck) -> Result:
    from repotector.operations.merge_check.check import merge_check

    return merge_check(call.workspace, arguments.target)


TOOLS = (
    Tool(
        "merge_check",
        "Trial-merge your work, uncommitted too, with the main branch and other worktrees (or just "
        "the ref `target`): conflicts and merge-only breakage.",
        _MergeCheck,
        _merge_check,
    ),
)
