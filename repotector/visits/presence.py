"""Lists the visits that are at work, and the paths that they hold."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import read_inside
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import one_line, some
from repotector.intent.zones import Zone
from repotector.register.claims import Claim
from repotector.register.visits import Visit
from repotector.visits.briefing import ago, iso_time, quoted
from repotector.workspace.workspace import Workspace

_LEASE_FILES = (".psx/merge/leases.json", ".psx/merge-machine/leases.json")
_LEASE_SOURCE = "psx-merge-machine"
_LARGEST_MIRROR = 100_000


class Occupant(NamedTuple):
    visit: Visit
    """For the holder of a `.psx` lease, this is a stand-in without an id."""
    claims: list[Claim]

    def text(self, now: int, room: int = 80) -> str:
        visit, mission = self.visit, self.visit.mission
        parts = [holder_name(visit) + (f", came {ago(visit.entered, now)}" if visit.id else "")]
        if self.claims:
            held = some([claim.zone.name for claim in self.claims], room // 25)
            parts.append(f"holds {one_line(held, room)}")
        if mission:
            parts.append(f"mission {quoted(mission['goal'], room)} ({mission['risk']} risk)")
        elif visit.purpose:
            parts.append(quoted(visit.purpose, room))
        return "; ".join(parts)

    def data(self) -> dict[str, Any]:
        visit = self.visit
        return {
            **holder_data(visit),
            **{name: getattr(visit, name) for name in ("model", "purpose", "user", "worktree")},
            "since": iso_time(visit.entered) if visit.id else None,
            "mission": visit.mission and mission_data(visit.mission),
            "claims": [claim.zone.name for claim in self.claims],
        }


def occupants(workspace: Workspace) -> list[Occupant]:
    """Everyone who is at work, with their claims. Those with claims or a mission come first."""
    register = workspace.register
    live = register.visits.live()
    found = {(visit.id, visit.who): Occupant(visit, []) for visit in live}
    for claim in (*register.claims.held_by(live), *mirrored_leases(workspace)):
        holder = claim.visit
        found.setdefault((holder.id, holder.who), Occupant(holder, [])).claims.append(claim)
    return sorted(found.values(), key=lambda each: not (each.claims or each.visit.mission))


def holders(workspace: Workspace, paths: Iterable[str]) -> dict[str, list[Claim]]:
    """Who holds each of these files: by claim, by having edited it, or by a `.psx` lease."""
    claims, leases = workspace.register.claims, mirrored_leases(workspace)
    live = workspace.register.visits.live()
    return {
        path: [*claims.holders(path, live=live), *(it for it in leases if it.zone.covers(path))]
        for path in paths
    }


def holder_name(visit: Visit) -> str:
    branch = f" on {one_line(visit.branch, 40)}" if visit.branch else ""
    machine = f" at {one_line(visit.host, 40)}" if visit.is_remote else ""
    where = f"visit {visit.id}{branch}{machine}" if visit.id else ".psx lease"
    return f"{one_line(visit.who, 40)} ({where})"


def holder_data(visit: Visit) -> dict[str, Any]:
    source = "claim" if visit.id else _LEASE_SOURCE
    place = {"branch": visit.branch, "machine": visit.host}
    return {"who": visit.who, "visit": visit.id or None, **place, "source": source}


def claim_data(claim: Claim) -> dict[str, Any]:
    visit = claim.visit
    return {
        **holder_data(visit),
        "paths": [claim.zone.name],
        "reason": claim.purpose,
        "since": iso_time(claim.since) if visit.id else None,
        "expiresAt": iso_time(visit.seen + visit.lease) if visit.id else None,
    }


def mission_data(mission: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mission.items() if key != "forbiddenZones"}


def mirrored_leases(workspace: Workspace) -> list[Claim]:
    """The leases in `.psx/`, as claims.

    An unreadable file is an error, since it may hold a lease on any path.
    """
    root = workspace.repo.root
    for path in _LEASE_FILES:
        if os.path.exists(os.path.join(root, path)):
            return _read_leases(root, path)
    return []


def _read_leases(root: str, path: str) -> list[Claim]:
    try:
        if os.path.getsize(os.path.join(root, path)) > _LARGEST_MIRROR:
            raise ValueError(f"it is over {_LARGEST_MIRROR // 1000} kB")
        written = json.loads(read_inside(root, path) or b"[]")
        leases = written["leases"] if isinstance(written, dict) else written
        return [claim for lease in leases for claim in _claims_of(lease, root)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise RepotectorError(
            f"could not check the leases in {path}: {one_line(str(error))}",
            'it must hold a list of {"who", "paths", "reason"}',
        ) from None


def _claims_of(lease: dict[str, Any], root: str) -> list[Claim]:
    who = scrubbed_line(str(lease.get("who") or lease.get("sessionId") or "merge-machine"), 80)
    reason = scrubbed_line(str(lease.get("reason") or ""))
    paths = lease.get("paths") or []
    names = [paths] if isinstance(paths, str) else paths
    zones = (Zone.parse(name.lstrip("/"), root) for name in names)
    return [Claim(Visit("", who=who), zone, reason, 0) for zone in zones]
