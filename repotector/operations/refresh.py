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
from repotector.workspace.views import write_view
from repotector.workspace.wiring import edit_lines, update_wiring
from repotector.workspace.workspace import Workspace

_STALE = "atlas.json could not be written: is the disk full, or the folder read-only?"


class Refreshed(NamedTuple):
    fingerprint: str
    files: int
    parsed: int
    edits: Sequence[Edit] = ()
    warnings: Sequence[str] = ()

    def text(self) -> str:
        atlas = f"atlas {self.fingerprint}: {count(self.files, 'file')}, {self.parsed:,} parsed"
        warnings = (f"warning: {warning}" for warning in self.warnings)
        return "\n".join([atlas, *edit_lines(self.edits), *warnings])

    def data(self) -> dict[str, Any]:
        atlas = {"fingerprint": self.fingerprint, "files": self.files, "parsed": self.parsed}
        changes = [edit.data() for edit in self.edits]
        return atlas | {"changes": changes, "warnings": self.warnings}


def refresh(workspace: Workspace) -> Refreshed:
    edits = update_wiring(workspace)
    write_decisions_view(workspace)
    write_dna_views(workspace)
    atlas, warnings = workspace.atlas, []
    if workspace.is_set_up:
        document = atlas_document(atlas, workspace.intent.excluded)
        if write_view(workspace, "atlas.json", document) is None:
            warnings.append(_STALE)
    return summarise(workspace, atlas)._replace(edits=edits, warnings=warnings)


def summarise(workspace: Workspace, atlas: Atlas) -> Refreshed:
    parsed = workspace.atlases.blobs.computed[FACTS.name]
    return Refreshed(atlas.fingerprint, atlas.file_count, parsed)
