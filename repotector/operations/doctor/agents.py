"""Whether each client's instructions, server and hooks are in place, and when the hooks fired."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from repotector.base.text import count, show_path
from repotector.install.clients import CLIENTS, TURN_STARTS, Client
from repotector.install.instructions import instruction_blocks
from repotector.install.parts import Part
from repotector.install.settings import is_set
from repotector.install.user_files import peek
from repotector.install.user_level import UserHooks
from repotector.install.wiring import choose_clients, client_parts, present_parts
from repotector.operations.doctor.health import AMBER, GREEN, RED, Health
from repotector.visits.briefing import iso_time
from repotector.workspace import hook_trace
from repotector.workspace.wiring import new_plan, wants_read_hooks
from repotector.workspace.workspace import Workspace

_DAY = 24 * 3600


def wiring(workspace: Workspace) -> Iterator[Health]:
    root = workspace.repo.root
    plan = new_plan(workspace)
    local, reads = plan.record.local, wants_read_hooks(workspace)
    wanted = choose_clients(root, plan.record.clients)
    wired = []
    for client in CLIENTS.values():
        hooks = client.hook_settings(local=local, reads=reads)
        fix = f"run `repotector init --client {client.name}`"
        if plan.holds(hooks) or hooks.path in plan.record.empty_places:
            if _is_only_along(workspace, client, wanted):
                continue
            wired.append(client.name)
            fault = _fault(
                workspace, client.name, client_parts(client, local=local, reads=reads), fix
            )
            if fault and fault.status == RED and _lacks_only_turn_start(workspace, client):
                detail = "work is not saved at the start of a turn, as that hook is missing"
                fault = Health(client.name, AMBER, detail, fix)
            yield _switched_off(root, client) or fault or _proof(workspace, client)
        elif client in wanted:
            yield Health(client.name, AMBER, f"{client.title} is not wired", fix)
    parts = instruction_blocks(root, wired, local=local)
    fault = _fault(workspace, "doorways", parts, "run `repotector init`")
    yield fault or Health("doorways", GREEN, f"in {', '.join(part.path for part in parts)}")


def failures(workspace: Workspace) -> Iterator[Health]:
    since = iso_time(int(time.time() - _DAY) * 1000)
    if recent := [line for line in hook_trace.failures(workspace.repo.location) if line >= since]:
        detail = f"{count(len(recent), 'call')} unchecked in the past day; the last: {recent[-1]}"
        yield Health("hook-failures", AMBER, detail)


def _is_only_along(workspace: Workspace, client: Client, wanted: Sequence[Client]) -> bool:
    """Whether the client is wired only because it shares a file with another, and is not in use."""
    location = workspace.repo.location
    stamps = (hook_trace.stamp_file(location, client.name, is_check=each) for each in (True, False))
    if client in wanted or any(map(os.path.exists, stamps)):
        return False
    return bool(client.route) or any(other.route == client.name for other in wanted)


def _lacks_only_turn_start(workspace: Workspace, client: Client) -> bool:
    """Whether the wiring is whole but for that hook, as release 0.2.0 left it. It still guards."""
    events = {event: role for event, role in client.events.items() if event not in TURN_STARTS}
    plan = new_plan(workspace)
    parts = client_parts(
        client._replace(events=events), local=plan.record.local, reads=wants_read_hooks(workspace)
    )
    fault = _fault(workspace, client.name, parts, "")
    return fault is None or fault.status != RED


def _fault(workspace: Workspace, name: str, parts: Sequence[Part], fix: str) -> Health | None:
    """What is wrong, if `init` would have to change these parts or could not. Otherwise None."""
    plan = new_plan(workspace)
    plan.add(present_parts(plan, parts))
    stale = plan.edits
    plan.add(parts)
    if plan.skips:
        skip = plan.skips[0]
        return Health(name, RED, f"{show_path(skip.path)}: {skip.reason}", f"mend it, then {fix}")
    plan.keep_private()
    for edit in plan.edits:
        if edit not in stale:
            return Health(name, RED, f"{show_path(edit.path)} lacks some of our entries", fix)
    if plan.edits:
        detail = f"{show_path(plan.edits[0].path)} is not as `init` writes it"
        return Health(name, AMBER, detail, "run `repotector refresh`")
    if plan.skips:
        skip = plan.skips[0]
        return Health(name, AMBER, f"{show_path(skip.path)} is not wired: {skip.reason}")
    return None


def _switched_off(root: str, client: Client) -> Health | None:
    if os.environ.get(hook_trace.SWITCH, "").lower() in hook_trace.OFF:
        return Health(
            client.name, AMBER, f"{hook_trace.SWITCH} has switched the hooks off", "unset it"
        )
    for path in filter(None, (client.hooks.path, client.personal_hooks)):
        if is_set(peek(root, path), "disableAllHooks"):
            return Health(client.name, RED, f"{path} turns hooks off", 'remove "disableAllHooks"')
    return None


def _proof(workspace: Workspace, client: Client) -> Health:
    """Green if the client was seen to have an action checked, and is guarded wherever it starts."""
    checked, called = (
        hook_trace.stamp_file(workspace.repo.location, client.name, is_check=is_check)
        for is_check in (True, False)
    )
    if os.path.exists(checked):
        moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(os.path.getmtime(checked)))
        seen, fix = f"wired; its hooks last fired {moment}", ""
    elif os.path.exists(called):
        seen = "wired, but its hooks have checked no edit or command yet"
        fix = "have its agent run a command"
    else:
        seen = "wired, but its hooks have never fired"
        fix = client.first_use or f"start {client.title} here"
    if step := _step_for_subfolders(workspace, client):
        seen += "; an agent that starts in a subfolder is not guarded"
        fix = f"{step}; then {fix}" if fix else step
    return Health(client.name, AMBER if fix else GREEN, seen, fix)


def _step_for_subfolders(workspace: Workspace, client: Client) -> str:
    """What is still needed for the client to run our hooks when it starts in a subfolder."""
    if client.user_level and not UserHooks(client).is_installed:
        return f"run `repotector init --user --client {client.name}`"
    if client.personal_hooks:
        main = workspace.repo.location.main_root or workspace.repo.root
        personal = peek(main, client.personal_hooks)
        hooks = client.hook_settings(local=True, reads=wants_read_hooks(workspace))
        with suppress(ValueError):
            if hooks.add(personal) == personal:
                return ""
        place = "" if main == workspace.repo.root else " in the main checkout"
        return f"run `repotector init --client {client.name}`{place}"
    return ""
