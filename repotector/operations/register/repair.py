"""Mends this clone's register file."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.text import count, show_path
from repotector.operations.result import Verdicts
from repotector.register.register import register_file
from repotector.register.repair import Repair, repair
from repotector.register.team import copy_file
from repotector.workspace.register_access import git_user
from repotector.workspace.workspace import Workspace


class Repaired(NamedTuple):
    done: Repair | None

    @property
    def verdicts(self) -> Verdicts:
        return {"repaired: true": "pass"} if self.done else {}

    def text(self) -> str:
        if self.done is None:
            return "repaired: false (this clone's register file is sound)"
        problem, kept_in, events, lost, visits = self.done
        known = f"At least {count(lost, 'event')} could not be read." if lost else ""
        return "\n".join(
            [
                f"repaired: true ({problem})",
                f"Saved {count(events, 'event')} and {count(visits, 'visit')}. {known}".rstrip(),
                f"The old file is kept in {show_path(kept_in)}.",
                "Claims may be missing: see `repotector register`, and have agents claim again.",
            ]
        )

    def data(self) -> dict[str, Any]:
        if self.done is None:
            return {"repaired": False}
        problem, kept_in, events, lost, visits = self.done
        counts = {"events": events, "lost": lost, "visits": visits}
        return {"repaired": True, "problem": problem, "keptIn": kept_in, **counts}


def repair_register(workspace: Workspace) -> Repaired:
    """Repair this clone's register file.

    With a team's database, only the local copy is repaired.
    """
    register, location = workspace.register, workspace.repo.location
    file = copy_file(location) if register.copy else register_file(location)
    return Repaired(repair(register.copy or register, file, location, git_user(workspace)))
