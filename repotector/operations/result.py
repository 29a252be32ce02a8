"""What every operation returns."""

from __future__ import annotations

from typing import Any, Protocol

Verdicts = dict[str, str]
"""How each line that states a verdict begins, up to its verdict word, and what that word means:
"pass", "fail" or "unknown". For example, `{"granted: false": "fail"}`."""

_OUTCOME_OF_STATUS = {0: "pass", 1: "fail", 2: "unknown"}


class Result(Protocol):
    """The answer of an operation.

    One that can fail also has `exit_status`: 0 for a pass, 1 for findings or a refusal, and 2 if it
    could not tell.
    """

    def text(self) -> str:
        """The answer for a person or an agent: the verdict first, then ranked lists of bounded
        length with their true totals."""

    def data(self) -> dict[str, Any]:
        """The complete answer, for `--json`."""


def verdicts_of(result: Result) -> Verdicts:
    """The verdicts that `result` states, so that a terminal can colour them.

    A result lists them in `verdicts`, unless all it has is a `verdict:` line for its exit status.
    """
    outcome = _OUTCOME_OF_STATUS.get(getattr(result, "exit_status", -1))
    headline = {f"verdict: {outcome}": outcome} if outcome else {}
    return {**headline, **getattr(result, "verdicts", {})}
