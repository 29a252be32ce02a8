"""Whether the import graph can be trusted."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.atlas.own_imports import ADVICE, lost_own_imports
from repotector.operations.doctor.health import AMBER, Health
from repotector.workspace.workspace import Workspace


def imports(workspace: Workspace) -> Iterator[Health]:
    """A warning if many imports lead nowhere, since the gates cannot guard those."""
    if reasons := lost_own_imports(workspace.atlas):
        yield Health("imports", AMBER, "; ".join(reasons), ADVICE)
