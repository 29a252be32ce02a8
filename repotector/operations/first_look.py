"""The first atlas of a repository, with the search for secrets run beside it."""

from __future__ import annotations

from repotector.atlas.atlas import Atlas
from repotector.atlas.head_start import head_start
from repotector.gates.checks.secret_hygiene import is_searched, secret_scan
from repotector.git.snapshot import Snapshot, diff
from repotector.operations.workspace import Workspace


def first_look(workspace: Workspace) -> Atlas:
    """Resolving and storing an atlas take one core, and leave the others free to search."""
    repo = workspace.repo
    workspace.look_ahead()
    committed = diff(repo, Snapshot(None), Snapshot(repo.head)).items()
    places = {new.oid: path for path, (_, new) in committed if new and is_searched(path)}
    with head_start(repo.root, workspace.atlases.folder, secret_scan(), places):
        return workspace.atlas
