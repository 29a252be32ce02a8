"""`init --user` and `uninstall --user`: the hooks in a person's home folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.install.clients import CLIENTS, Client
from repotector.install.plan import Edit, Skip
from repotector.install.user_level import UserHooks
from repotector.install.wiring import client_name
from repotector.workspace.wiring import edit_data, edit_lines, path_warnings

_OFFERED = [client for client in CLIENTS.values() if client.user_level]
_NAMES = ", ".join(client.name for client in _OFFERED)


class UserLevel(NamedTuple):
    title: str
    edits: list[Edit]
    skips: list[Skip]
    dry_run: bool
    warnings: Sequence[str] = ()

    @property
    def exit_status(self) -> int:
        return 1 if self.skips else 0

    def text(self) -> str:
        lines = edit_lines(self.edits, dry_run=self.dry_run) or ["  nothing to change"]
        lines += (skip.text() for skip in self.skips)
        lines += (f"warning: {warning}" for warning in self.warnings)
        return "\n".join([f"{self.title}:", *lines])

    def data(self) -> dict[str, Any]:
        changes = edit_data(self.edits, self.skips)
        return {**changes, "warnings": list(self.warnings), "dryRun": self.dry_run}


def install_for_user(names: Sequence[str], *, dry_run: bool) -> UserLevel:
    """Install the hooks of the named clients, or else of those that this person uses."""
    clients = [CLIENTS[name] for name in sorted(set(map(client_name, names)))]
    for client in clients:
        if not client.user_level:
            raise RepotectorError(
                f"{client.title} needs no hooks in your home folder",
                f"run `repotector init --client {client.name}` in the repository",
            )
    clients = clients or [c for c in _OFFERED if os.path.isdir(os.path.expanduser(f"~/{c.home}"))]
    if not clients:
        raise RepotectorError(
            "no client that needs hooks in your home folder was found",
            f"name one with --client: {_NAMES}",
        )
    edits, skips = _change(clients, UserHooks.added, None if dry_run else UserHooks.install)
    titles = ", ".join(client.title for client in clients)
    title = f"Your own hooks for {titles}, which act only where Repotector is set up"
    return UserLevel(title, edits, skips, dry_run, path_warnings())


def uninstall_for_user(*, dry_run: bool) -> UserLevel:
    edits, skips = _change(_OFFERED, UserHooks.removed, None if dry_run else UserHooks.uninstall)
    return UserLevel("Repotector's hooks in your home folder", edits, skips, dry_run)


def _change(
    clients: Sequence[Client],
    plan: Callable[[UserHooks], Edit],
    apply: Callable[[UserHooks, Edit], None] | None,
) -> tuple[list[Edit], list[Skip]]:
    edits, skips = [], []
    for hooks in map(UserHooks, clients):
        try:
            edit = plan(hooks)
        except (ValueError, RecursionError) as error:
            skips.append(Skip(hooks.file, str(error)))
            continue
        if edit.before != edit.after:
            edits.append(edit)
            if apply:
                apply(hooks, edit)
    return edits, skips
