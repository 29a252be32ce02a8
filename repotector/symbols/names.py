"""Follows an imported name through re-exports to the file that defines it."""

from __future__ import annotations

from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.languages.facts import REEXPORT, STAR, Facts

DEFINED, MODULE, MISSING, UNKNOWN = "defined", "module", "missing", "unknown"
_MOST_FOLLOWED, _LONGEST_CHAIN = 500, 100
# What Python gives every module.
_BUILT_IN = frozenset(
    f"__{name}__" for name in "name doc file path package spec loader dict annotations".split()
)


class Origin(NamedTuple):
    status: str
    """MISSING is certain. UNKNOWN is a library's name, or one that may be made at run time."""
    path: str
    """The file that defines the name, that the name stands for, or where the trail ends."""
    name: str
    """What it is called there."""


class _Trail(NamedTuple):
    seen: set[tuple[str, str]]
    length: int = 0


def origin_of(atlas: Atlas, path: str, name: str) -> Origin:
    """What an importer gets when it takes `name` from `path`."""
    return _trace(atlas, path, name, _Trail(set()))


def is_offered(path: str, facts: Facts, name: str) -> bool:
    """Facts go by content, so a TypeScript file of mere types offers all that a `.d.ts` would."""
    file_name = path.rpartition("/")[2]
    needs_export = file_name.endswith((".ts", ".tsx", ".mts", ".cts")) and ".d." not in file_name
    return name in facts.bindings and (not needs_export or name in facts.exports)


def _trace(atlas: Atlas, path: str, name: str, trail: _Trail) -> Origin:
    facts, seen = atlas.facts(path), trail.seen
    if facts is None or len(seen) > _MOST_FOLLOWED or trail.length > _LONGEST_CHAIN:
        return Origin(UNKNOWN, path, name)
    if (path, name) in seen:
        return Origin(MISSING, path, name)
    seen.add((path, name))
    trail = _Trail(seen, trail.length + 1)
    origin = _trace_in(atlas, path, facts, name, trail)
    is_hidden = origin.status == MISSING and facts.may_hide(name)
    return Origin(UNKNOWN, path, name) if is_hidden else origin


def _trace_in(atlas: Atlas, path: str, facts: Facts, name: str, trail: _Trail) -> Origin:
    if name not in facts.bindings and name in _BUILT_IN:
        return Origin(UNKNOWN, path, name)
    if is_offered(path, facts, name):
        return _trace_binding(atlas, path, facts, facts.bindings[name], trail)

    if name == "default" and not path.endswith((".py", ".pyi")):
        # JavaScript's `export *` leaves the default behind.
        return Origin(UNKNOWN if facts.open_exports else MISSING, path, name)
    links = atlas.resolution(path).links
    stars = [link for link in links if link.flags & REEXPORT and (STAR, STAR) in link.names]
    passing = (link.target for link in stars if _star_may_pass(atlas, link.target, name))
    origins = [_trace(atlas, target, name, trail) for target in passing]
    if found := next((each for each in origins if each.status in (DEFINED, MODULE)), None):
        return found
    written = {i.specifier for i in facts.imports if i.flags & REEXPORT and (STAR, STAR) in i.names}
    is_open = facts.open_exports or written - {link.specifier for link in stars}
    is_certain = not is_open and all(each.status == MISSING for each in origins)
    return Origin(MISSING if is_certain else UNKNOWN, path, name)


def _star_may_pass(atlas: Atlas, path: str, name: str) -> bool:
    """A literal `__all__` bounds a star import, however dynamic its module is."""
    facts = atlas.facts(path)
    if facts is None or "fixed_star" not in facts.extra or facts.may_hide(name):
        return True
    return name in facts.exports or name in facts.bindings


def _trace_binding(atlas: Atlas, path: str, facts: Facts, local: str, trail: _Trail) -> Origin:
    if any(definition.name == local for definition in facts.definitions):
        return Origin(DEFINED, path, local)
    origins: list[Origin] = []
    for link in sorted(atlas.resolution(path).links, key=lambda link: not link.flags & REEXPORT):
        if link.binds == local:
            return Origin(MODULE, link.target, "")
        taken = (name for name, alias in link.names if alias == local)
        origins += (_trace(atlas, link.target, name, trail) for name in taken)
    sources = sum(
        found.binds.partition(".")[0] == local or any(alias == local for _, alias in found.names)
        for found in facts.imports
    )
    if not sources:
        return Origin(DEFINED, path, local)
    if found_origin := next((each for each in origins if each.status != MISSING), None):
        return found_origin
    return origins[0] if len(origins) >= sources else Origin(UNKNOWN, path, local)
