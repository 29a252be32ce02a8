"""The first search for secrets, started early so that it runs beside the first atlas."""

from __future__ import annotations

from repotector.gates.checks.secret_hygiene import is_searched, secret_scan
from repotector.git.snapshot import Snapshot, diff
from repotector.operations.workspace import Workspace


def search_ahead(workspace: Workspace) -> None:
    """Resolving, storing and rendering an atlas take one core, and leave the others free."""
    repo = workspace.repo
    committed = diff(repo, Snapshot(None), Snapshot(repo.head)).items()
    places = {new.oid: path for path, (_, new) in committed if new and is_searched(path)}
    workspace.atlases.blobs.start_ahead(secret_scan(), places)
