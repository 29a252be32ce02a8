"""Everything that the page may ask for, by name."""

from __future__ import annotations

import json
from collections.abc import Callable, Container
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.secrets import redact_json
from repotector.operations.now.work import work
from repotector.operations.ui import (
    acts,
    contexts,
    debt,
    excerpts,
    file_map,
    history,
    impact,
    now,
    people,
    records,
)
from repotector.workspace.workspace import Workspace

Panel = Callable[..., dict[str, Any]]

PANELS: dict[str, Panel] = {
    "about": people.about,
    "agents": now.agents,
    "verdicts": now.verdicts,
    "collisions": now.collisions,
    "lost": now.lost,
    "files": file_map.files,
    "claims": file_map.claims,
    "churn": file_map.churn,
    "contexts": contexts.contexts,
    "gates": debt.gates,
    "records": records.records,
    "visits": history.visits,
    "chain": history.chain,
}
DETAILS: dict[str, Panel] = {
    "work": work,
    "review": now.review_of,
    "impact": impact.impact,
    "excerpts": excerpts.excerpts,
    "source": records.source,
}
"""Each is about one file, record or piece of work."""
EDITS: dict[str, Panel] = {
    "free": acts.free,
    "free-all": acts.free_all,
    "end": acts.end,
    "message": acts.message,
    "enqueue": acts.enqueue,
    "withdraw": acts.withdraw,
    "approve": acts.approve,
    "promote": records.promote,
    "demote": records.demote,
    "reject": records.reject,
    "retire": records.retire,
    "edit": records.edit,
    "restore": records.restore,
    "close-gap": records.close_gap,
}

# These hold nothing but paths and numbers, and tens of thousands of them.
_PATHS_ONLY = (file_map.files, file_map.churn)
# The page has no use for them, and an export must not hold them.
_UNSHOWN = ("worktree", "machine")


def answer(workspace: Workspace, panel: Panel, **arguments: str) -> dict[str, Any]:
    """The panel's data without secrets, or under `error` why it could not tell."""
    try:
        data = workspace.perform(lambda workspace: panel(workspace, **arguments))
    except RepotectorError as error:
        data = {"error": error.message, "hint": error.hint}
    shown = data if panel in _PATHS_ONLY else each_text(data, str, _UNSHOWN)
    return dict(json.loads(redact_json(json.dumps(shown))))


def each_text(data: Any, change: Callable[[str], str], dropped: Container[str]) -> Any:
    """`data` with `change` made to each text, and without the `dropped` keys."""
    if isinstance(data, dict):
        return {
            key: each_text(item, change, dropped)
            for key, item in data.items()
            if key not in dropped
        }
    if isinstance(data, list | tuple):
        return [each_text(item, change, dropped) for item in data]
    return change(data) if isinstance(data, str) else data
