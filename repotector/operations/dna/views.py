"""`dna.json`, which is what the code holds, and `dna.inferred.json`, the clauses inferred."""

from __future__ import annotations

import json
import os
from typing import Any

from repotector.base.files import OWN_FOLDER
from repotector.dna.clause import INFERRED
from repotector.operations.dna.clauses import dna_key, dna_or_trouble, with_observed
from repotector.surface.entities import relationships
from repotector.workspace.surface import components_of, entities_of, ledger_of, routes_of
from repotector.workspace.views import write_view
from repotector.workspace.workspace import Workspace

FORMAT_VERSION = 1


def write_dna_views(workspace: Workspace) -> None:
    """Writes both views, if what they show has changed or one of them is gone."""
    if not workspace.is_set_up:
        return
    key = dna_key(workspace, workspace.atlas)
    written = ledger_of(workspace).kept("dna-views", key, lambda: _write(workspace))
    if not all(os.path.exists(os.path.join(workspace.repo.root, path)) for path in written):
        _write(workspace)


def _write(workspace: Workspace) -> list[str]:
    documents = {"dna.json": _from_code(workspace)}
    clauses = _inferred(workspace)
    # One that is left from before clauses were authored is emptied, so that none are mixed.
    older = os.path.join(workspace.repo.root, OWN_FOLDER, "dna.inferred.json")
    if clauses is not None or os.path.exists(older):
        documents["dna.inferred.json"] = {"clauses": clauses or []}
    # No fingerprint of the atlas, or every edit would rewrite views that say the same.
    head = {"version": FORMAT_VERSION}
    written = (
        write_view(workspace, name, _rendered(head | each)) for name, each in documents.items()
    )
    return [path for path in written if path]


def _from_code(workspace: Workspace) -> dict[str, Any]:
    entities = entities_of(workspace)
    return {
        "domain": workspace.name,
        "intent": workspace.intent.data["intent"],
        "derivation": "reverse from code",
        "api_contracts": [route.data() for route in routes_of(workspace)],
        "components": [component.data() for component in components_of(workspace)],
        "entities": [entity.data() for entity in entities],
        "relationships": list(relationships(entities)),
    }


def _inferred(workspace: Workspace) -> list[dict[str, Any]] | None:
    dna, _ = dna_or_trouble(workspace)
    if dna is None or dna.provenance != INFERRED:
        return None
    return [clause.data() for clause in with_observed(workspace, dna)]


def _rendered(document: dict[str, Any]) -> str:
    """The document as JSON, with one list entry a line."""

    def spelled(value: Any) -> str:
        is_list = isinstance(value, list) and value
        return "[\n" + ",\n".join(map(json.dumps, value)) + "\n]" if is_list else json.dumps(value)

    return "{" + ",\n".join(f'"{key}": {spelled(value)}' for key, value in document.items()) + "}\n"
