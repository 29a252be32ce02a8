"""What the repository's memory adds to a visit. A fault in it never keeps a visit from going on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import fitting, one_line
from repotector.decisions.layout import CANDIDATE_FOLDER
from repotector.register.events import VERIFICATION
from repotector.workspace.workspace import Workspace


class Served(NamedTuple):
    lines: Sequence[str] = ()
    records: Sequence[dict[str, Any]] = ()


def served_records(
    workspace: Workspace, visit: str, topic: str, paths: Sequence[str], budget: int
) -> Served:
    from repotector.operations.decisions.recall import applicable_records

    try:
        found = applicable_records(workspace, paths=paths, topic=topic, visit=visit, budget=budget)
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        return Served([f"warning: could not read the decisions: {one_line(error.message, 120)}"])
    return Served(fitting(found.lines(), budget), found.data()["records"])


def contract_runs(workspace: Workspace) -> list[dict[str, Any]]:
    """The runs of `verify` on the tree as it is now. One that cannot be read proves nothing."""
    if not workspace.register.events.latest(1, VERIFICATION):
        return []  # Most visits need not pay for the import.
    from repotector.operations.verify.contracts import verified_runs

    try:
        return verified_runs(workspace)
    except CorruptCacheError:
        raise
    except RepotectorError:
        return []


def is_candidate_record(path: str) -> bool:
    return path.endswith(".md") and path.split("/")[-2:-1] == [CANDIDATE_FOLDER]
