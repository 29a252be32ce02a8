"""Makes a record that an agent wrote part of that agent's work.

No edit tool wrote the file, so no hook saw it, and the agent does not think of it when it commits.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.base.files import read_inside, write_inside
from repotector.git.paths import stage
from repotector.git.policy_files import local_home
from repotector.register.visits import Visit
from repotector.rescue.saving import Look, claim
from repotector.rescue.store import Store
from repotector.workspace.register_access import despite_outage
from repotector.workspace.workspace import Workspace


def keep_with_work(workspace: Workspace, visit: Visit, paths: Sequence[str]) -> None:
    """Credit these new files to the visit, and save a copy of each.

    A linked worktree is removed once its commits are merged, so there they are staged too. The
    index of the main checkout is the person's. The records are written by now, so a step that
    fails, as in a sandbox that keeps `.git` read-only, is passed over.
    """
    location = workspace.location
    with suppress(RepotectorError):
        despite_outage(workspace, lambda: workspace.register.claims.touch(visit, paths))
    with suppress(RepotectorError, OSError):
        store = Store(location)
        workspace.on_close(store.close)
        written = Look(location, paths).save(store).values()
        claim(store, dict.fromkeys(written, visit.id), visit.who)
    with suppress(RepotectorError, OSError):
        if home := local_home(location):
            # Git ignores the records of a local set-up, so only the main checkout can keep them.
            for path in paths:
                if not os.path.lexists(os.path.join(home, path)):
                    write_inside(home, path, read_inside(location.root, path) or b"")
        elif location.git_dir != location.common_dir:
            stage(workspace.repo, paths)
