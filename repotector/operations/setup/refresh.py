"""Brings the atlas, its view and the wiring that is already there up to date."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.document import atlas_document
from repotector.atlas.files import FACTS
from repotector.base.text import count
from repotector.install.plan import Edit
from repotector.operations.decisions.view import write_decisions_view
from repotector.operations.dna.views import write_dna_views
from repotector.operations.setup.wiring import edit_lines, restamp
from repotector.operations.views import write_view
from repotector.operations.workspace import Workspace


class Refreshed(NamedTuple):
    fingerprint: str
    files: int
    parsed: int
    edits: Sequence[Edit] = ()

    def text(self) -> str:
        atlas = f"atlas {self.fingerprint}: {count(self.files, 'file')}, {self.parsed:,} parsed"
        return "\n".join([atlas, *edit_lines(self.edits)])

    def data(self) -> dict[str, Any]:
        atlas = {"fingerprint": self.fingerprint, "files": self.files, "parsed": self.parsed}
        return atlas | {"changes": [edit.data() for edit in self.edits]}


def refresh(workspace: Workspace) -> Refreshed:
    edits = restamp(workspace)
    write_decisions_view(workspace)
    write_dna_views(workspace)
    atlas = workspace.atlas
    if workspace.is_set_up:
        write_view(workspace, "atlas.json", atlas_document(atlas, workspace.intent.excluded))
    return summarise(workspace, atlas)._replace(edits=edits)


def summarise(workspace: Workspace, atlas: Atlas) -> Refreshed:
    parsed = workspace.atlases.blobs.computed[FACTS.name]
    return Refreshed(atlas.fingerprint, atlas.file_count, parsed)
