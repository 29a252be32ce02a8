"""The records shown at a handshake or a mission. One that cannot be read stops neither."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import fitting, one_line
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
