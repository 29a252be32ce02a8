"""Who is at work in which worktree, and who holds which paths."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.operations.workspace import Workspace


class Company(NamedTuple):
    trouble: str = ""

    @property
    def roots(self) -> set[str]:
        return set()

    def inside(self, root: str) -> list[str]:
        return []

    def holders(self, path: str) -> list[Any]:
        return []


def read_company(workspace: Workspace) -> Company:
    return Company()
