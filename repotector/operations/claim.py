"""Claims and releases paths for a visit."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import (
    count,
    cut_to_fit,
    one_line,
    show_path,
    some,
)
from repotector.intent.zones import Zone
from repotector.languages.registry import family_of
from repotector.operations.depart.ending import sweep
from repotector.operations.result import Verdicts
from repotector.operations.resume import resume
from repotector.register.claims import Claim
from repotector.register.visits import Visit
from repotector.visits.attribution import delta_of, neighbours_of
from repotector.visits.briefing import ago, iso_time, quoted
from repotector.visits.claim_warnings import Unfinished, near_misses, unfinished_work
from repotector.visits.lookup import still_open
from repotector.visits.presence import claim_data, holder_name, mirrored_leases
from repotector.workspace.register_access import connect_now, in_worktree
from repotector.workspace.workspace import Workspace

_MOST_PATHS = 500
_MOST_GLOBS = 1000
_BUDGET = 1500


class Grant(NamedTuple):
    paths: list[str]
    conflicts: list[Claim]
    now: int
    warnings: Sequence[str] = ()
    unfinished: Sequence[Unfinished] = ()

    @property
    def exit_status(self) -> int:
        return 1 if self.conflicts else 0

    @property
    def verdicts(self) -> Verdicts:
        return {"granted: false": "fail"} if self.exit_status else {"granted: true": "pass"}

    def text(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        asked = one_line(some(self.paths, 8), 400)
        if not self.conflicts:
            warnings = [*(each.text() for each in self.unfinished), *self.warnings]
            return [
                f"granted: true ({asked})",
                *cut_to_fit([f"warning: {w}" for w in warnings], _BUDGET),
            ]
        return [
            f"granted: false (none of {asked})",
            *cut_to_fit([self._conflict_line(claim) for claim in self.conflicts], _BUDGET),
            "Claim other paths, or wait until these are released.",
        ]

    def _conflict_line(self, claim: Claim) -> str:
        since = f" since {iso_time(claim.since)[:19]}Z ({ago(claim.since, self.now)})"
        why = f": {quoted(claim.purpose, 160)}" if claim.purpose else ""
        zone = one_line(show_path(claim.zone.name), 160)
        return f"  {zone} is held by {holder_name(claim.visit)}{since if claim.since else ''}{why}"

    def data(self) -> dict[str, Any]:
        return {
            "granted": not self.conflicts,
            "paths": self.paths,
            "conflicts": [claim_data(claim) for claim in self.conflicts],
            "warnings": self.warnings,
            "unfinished": [each._asdict() for each in self.unfinished],
        }


class Release(NamedTuple):
    paths: list[str]

    def text(self) -> str:
        names = f" ({one_line(some(self.paths, 8), 400)})" if self.paths else ""
        return f"released: {count(len(self.paths), 'claim')}{names}"

    def data(self) -> dict[str, Any]:
        return {"released": True, "paths": self.paths}


def claim(workspace: Workspace, visit_id: str, paths: Sequence[str], reason: str = "") -> Grant:
    """Grants the visit all of these paths, or none."""
    zones = zones_of(workspace, paths)
    why = scrubbed_line(reason)
    if not zones:
        raise RepotectorError("there is nothing to claim", "name at least one path or glob")
    connect_now(workspace)
    visit = resume(workspace, visit_id)
    return in_worktree(workspace, visit, lambda there: request(there, visit, zones, why))


def request(workspace: Workspace, visit: Visit, zones: list[Zone], reason: str) -> Grant:
    """Ask the register for these zones.

    The warnings are worked out first, so that no failure can follow a grant and hide it.
    """
    sweep(workspace)
    register = workspace.register
    leases = mirrored_leases(workspace)
    warnings = [*_undefined(workspace, zones), *near_misses(workspace, visit, zones)]
    unfinished = unfinished_work(workspace, zones)
    now = register.now()
    with register.transaction:
        conflicts = register.claims.request(still_open(workspace, visit), zones, reason, leases)
    grant = Grant([zone.name for zone in zones], conflicts, now)
    theirs = [each for each in unfinished if each.visit != visit.id]
    return grant if conflicts else grant._replace(warnings=warnings, unfinished=theirs)


def release(workspace: Workspace, visit_id: str) -> Release:
    """Frees the visit's paths. What it changed under them stays known as its own."""
    connect_now(workspace)
    register = workspace.register
    visit = resume(workspace, visit_id)
    proven = {}
    if not visit.agent_key and any(other.is_open for other in neighbours_of(workspace, visit)):
        proven = dict(in_worktree(workspace, visit, lambda there: delta_of(there, visit)).proven)
    with register.transaction:
        register.claims.settle(visit, proven)
        return Release(register.claims.release(visit))


def zones_of(workspace: Workspace, paths: Sequence[str]) -> list[Zone]:
    """Paths, globs and definitions as a user gives them: from the request's folder, or absolute."""
    if len(paths) > _MOST_PATHS:
        raise RepotectorError(f"that is over {_MOST_PATHS} paths", "name their folders, or a glob")
    zones = []
    for given in dict.fromkeys(paths):
        try:
            zones.append(_zone(_from_root(workspace, given), workspace.repo.root))
        except ValueError as error:
            raise RepotectorError(f"{quoted(given, 80)} is no path or glob: {error}") from None
    if sum(len(zone.globs) for zone in zones) > _MOST_GLOBS:
        raise RepotectorError(f"that expands to over {_MOST_GLOBS:,} globs", "use fewer braces")
    return [_in_full(workspace, zone) for zone in zones]


def _in_full(workspace: Workspace, zone: Zone) -> Zone:
    """`Cart.total` for a claim on `total`, if nothing else in its file has that name."""
    path = zone.name.rpartition(":")[0]
    facts = workspace.atlas.facts(path) if zone.definition else None
    names = {each.name for each in facts.definitions} if facts else set()
    meant = [name for name in names if f".{name}".endswith(f".{zone.definition}")]
    return Zone.of_definition(path, meant[0], workspace.repo.root) if len(meant) == 1 else zone


def _zone(name: str, root: str) -> Zone:
    """`shop/models.py:Cart` names a definition, unless a file has that very name."""
    found = re.fullmatch(r"(.*?\.\w+)::?([^/]*)", name)
    if found is None or os.path.lexists(os.path.join(root, name)):
        return Zone.parse(name, root)
    path, definition = found[1], found[2].replace("::", ".").removesuffix("()")
    if not family_of(path):
        raise ValueError("definitions are not read in such a file, so claim all of it")
    if "*" in path or "?" in path:
        raise ValueError("a definition is claimed in one file, not in a glob")
    if not all(re.fullmatch(r"(?!\d)[\w$#]+[?!=]?", step) for step in definition.split(".")):
        raise ValueError("after the colon comes a name, such as Cart or Cart.total")
    return Zone.of_definition(path, definition, root)


def _undefined(workspace: Workspace, zones: Sequence[Zone]) -> list[str]:
    """A warning for each claimed definition that is yet to be written, or is misspelt."""
    warnings = []
    for zone in filter(lambda zone: zone.definition, zones):
        from repotector.languages.definition_lines import definition_lines

        path = zone.name.rpartition(":")[0]
        if definition_lines(path, workspace.atlas.text(path) or "", zone.definition) == []:
            warnings.append(f"{show_path(path)} does not define {one_line(zone.definition)} yet")
    return warnings


def _from_root(workspace: Workspace, given: str) -> str:
    if not given.strip() or "\0" in given:
        raise ValueError("it is empty or holds a NUL")
    given = given.replace(os.sep, "/")
    # As in gitignore, a leading slash means the root, unless it names a real place.
    if given.startswith("/") and not os.path.lexists(f"/{given.split('/')[1]}"):
        given = workspace.repo.root + given
    name = workspace.relative(given) or "."
    is_bare_glob = "/" not in name and name != "**" and ("*" in name or "?" in name)
    if is_bare_glob and "/" in given.rstrip("/"):
        # It was given for the root folder, and would otherwise match in every folder.
        return f"./{name}"
    return f"{name}/" if given.endswith("/") else name
