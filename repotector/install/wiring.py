"""Chooses the clients to wire, and the parts that they need."""

from __future__ import annotations

import os
from collections.abc import Sequence

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.text import one_line
from repotector.install.clients import CLAUDE, CLIENTS, SHARED_SERVER, Client
from repotector.install.instructions import ALL_INSTRUCTIONS, instruction_blocks, skills
from repotector.install.parts import HASH, Block, Part
from repotector.install.plan import Plan
from repotector.install.settings import JsonSettings
from repotector.install.user_files import as_spelt

# Claude Code makes its worktrees inside the checkout, where `git add -A` would stage them.
CLAUDE_IGNORED = Block(".claude/.gitignore", "/settings.local.json\n/worktrees/", HASH)


def client_name(given: str) -> str:
    if (name := given.strip().lower()) not in CLIENTS:
        hint = did_you_mean(name, CLIENTS, f"choose from {', '.join(CLIENTS)}")
        raise RepotectorError(f'unknown client "{one_line(given)}"', hint)
    return name


def choose_clients(root: str, chosen: Sequence[str]) -> list[Client]:
    def shows_signs(client: Client) -> bool:
        places = [os.path.join(root, as_spelt(root, sign)) for sign in client.signs]
        return any(map(os.path.lexists, [*places, os.path.expanduser(f"~/{client.home}")]))

    if chosen:
        return [client for name, client in CLIENTS.items() if name in chosen]
    return list(filter(shows_signs, CLIENTS.values())) or [CLAUDE]


def wanted_parts(plan: Plan, clients: Sequence[Client], *, reads: bool) -> list[Part]:
    local = plan.record.local
    names = [client.name for client in clients]
    parts = [*instruction_blocks(plan.repo.root, names, local=local), *skills(names)]
    if not plan.record.clients:
        parts.append(SHARED_SERVER)
    for client in clients:
        parts += client_parts(client, local=local, reads=reads)
    if CLAUDE in clients:
        parts += (CLAUDE_IGNORED, CLAUDE.hook_settings(local=True, reads=reads))
    parts += present_parts(plan, ALL_INSTRUCTIONS)
    return _distinct(parts)


def client_parts(client: Client, *, local: bool, reads: bool) -> list[Part]:
    """The client's server and hooks."""
    hooks = client.hook_settings(local=local, reads=reads)
    return [client.server, hooks] if client.server else [hooks]


def present_parts(plan: Plan, parts: Sequence[Part]) -> list[Part]:
    """As much of `parts` as the repository holds now."""
    return [
        part._replace(updates_only=True) if isinstance(part, JsonSettings) else part
        for part in filter(plan.holds, parts)
    ]


def all_parts(*, reads: bool = False) -> list[Part]:
    parts = [*ALL_INSTRUCTIONS, CLAUDE_IGNORED]
    for client in CLIENTS.values():
        for local in (False, True):
            parts += client_parts(client, local=local, reads=reads)
    return _distinct(parts)


def _distinct(parts: list[Part]) -> list[Part]:
    return [part for index, part in enumerate(parts) if part not in parts[:index]]
