"""Brings the atlas up to date and writes its views."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.atlas.document import atlas_document
from repotector.atlas.files import FACTS
from repotector.base.text import count
from repotector.operations.views import write_view
from repotector.operations.workspace import Workspace


class Refreshed(NamedTuple):
    fingerprint: str
    files: int
    parsed: int

    def text(self) -> str:
        return f"atlas {self.fingerprint}: {count(self.files, 'file')}, {self.parsed:,} parsed"

    def data(self) -> dict[str, Any]:
        return self._asdict()


def refresh(workspace: Workspace) -> Refreshed:
    atlas = workspace.atlas
    if workspace.is_set_up:
        write_view(workspace, "atlas.json", atlas_document(atlas, workspace.intent.excluded))
    parsed = workspace.atlases.blobs.computed[FACTS.name]
    return Refreshed(atlas.fingerprint, atlas.file_count, parsed)
