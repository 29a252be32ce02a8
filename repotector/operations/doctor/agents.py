"""Whether each client's instructions, server and hooks are in place, and when the hooks fired."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence

from repotector.base.text import count, show_path
from repotector.install.clients import CLIENTS, Client
from repotector.install.instructions import instruction_blocks
from repotector.install.parts import Part
from repotector.install.settings import is_set
from repotector.install.user_files import peek
from repotector.install.wiring import choose_clients, present_parts
from repotector.operations.doctor.check import AMBER, GREEN, RED, Check
from repotector.visits.briefing import iso_time
from repotector.workspace import hook_trace
from repotector.workspace.wiring import new_plan, wants_read_hooks
from repotector.workspace.workspace import Workspace

_DAY = 24 * 3600


def wiring(workspace: Workspace) -> Iterator[Check]:
    root = workspace.repo.root
    plan = new_plan(workspace)
    local, reads = plan.record.local, wants_read_hooks(workspace)
    wanted = choose_clients(root, plan.record.clients)
    wired = []
    for client in CLIENTS.values():
        hooks = client.hook_settings(local=local, reads=reads)
        fix = f"run `repotector init --client {client.name}`"
        if plan.holds(hooks) or hooks.path in plan.record.empty_places:
            wired.append(client.name)
            fault = _fault(workspace, client.name, [client.server, hooks], fix)
            yield fault or _switched_off(root, client) or _last_fired(workspace, client)
        elif client in wanted:
            yield Check(client.name, AMBER, f"{client.title} is not wired", fix)
    parts = instruction_blocks(root, wired, local=local)
    fault = _fault(workspace, "doorways", parts, "run `repotector init`")
    yield fault or Check("doorways", GREEN, f"in {', '.join(part.path for part in parts)}")


def failures(workspace: Workspace) -> Iterator[Check]:
    since = iso_time(int(time.time() - _DAY) * 1000)
    if recent := [line for line in hook_trace.failures(workspace.repo.location) if line >= since]:
        detail = f"{count(len(recent), 'call')} unchecked in the past day; the last: {recent[-1]}"
        yield Check("hook-failures", AMBER, detail)


def _fault(workspace: Workspace, name: str, parts: Sequence[Part], fix: str) -> Check | None:
    """A failed check if `init` would have to change these parts, or could not. Otherwise None."""
    plan = new_plan(workspace)
    plan.add(present_parts(plan, parts))
    stale = plan.edits
    plan.add(parts)
    if plan.skips:
        skip = plan.skips[0]
        return Check(name, RED, f"{show_path(skip.path)}: {skip.reason}", f"mend it, then {fix}")
    plan.keep_private()
    for edit in plan.edits:
        if edit not in stale:
            return Check(name, RED, f"{show_path(edit.path)} lacks some of our entries", fix)
    if plan.edits:
        detail = f"{show_path(plan.edits[0].path)} is not as `init` writes it"
        return Check(name, AMBER, detail, "run `repotector refresh`")
    if plan.skips:
        skip = plan.skips[0]
        return Check(name, AMBER, f"{show_path(skip.path)} is not wired: {skip.reason}")
    return None


def _switched_off(root: str, client: Client) -> Check | None:
    if os.environ.get(hook_trace.SWITCH, "").lower() in hook_trace.OFF:
        return Check(
            client.name, AMBER, f"{hook_trace.SWITCH} has switched the hooks off", "unset it"
        )
    for path in filter(None, (client.hooks.path, client.personal_hooks)):
        if is_set(peek(root, path), "disableAllHooks"):
            return Check(client.name, RED, f"{path} turns hooks off", 'remove "disableAllHooks"')
    return None


def _last_fired(workspace: Workspace, client: Client) -> Check:
    stamp = hook_trace.hooks_file(workspace.repo.location, f"{client.name}.fired")
    if not os.path.exists(stamp):
        fix = client.first_use or f"start {client.title} here"
        return Check(client.name, AMBER, "wired, but its hooks have never fired", fix)
    moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(os.path.getmtime(stamp)))
    return Check(client.name, GREEN, f"wired; its hooks last fired {moment}")
