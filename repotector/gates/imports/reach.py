"""Whose imports a change to what some files offer can break, or mend."""

from __future__ import annotations

from collections import defaultdict

from repotector.atlas.atlas import Atlas
from repotector.atlas.names import is_offered
from repotector.gates.imports.augmented import names_added_by
from repotector.gates.imports.certainty import is_build_file
from repotector.languages.facts import REEXPORT, STAR, Link


def affected_importers(one: Atlas, other: Atlas, reconsidered: set[str]) -> set[str]:
    """The files to examine again. Editing the body of a function reaches no other file."""
    affected = set(reconsidered)
    for atlas in (one, other):
        atlas.load_facts(reconsidered)
    pending = [(path, _differing_names(one, other, path)) for path in reconsidered]
    for path in reconsidered:
        added = names_added_by(one, path) ^ names_added_by(other, path)
        pending += ((module, {name}) for module, name in added)
    followed: defaultdict[str, set[str]] = defaultdict(set)
    while pending:
        path, names = pending.pop()
        names = names - followed[path]
        if not names:
            continue
        followed[path] |= names
        for importer, resolution in other.resolutions(other.importers(path)).items():
            for link in resolution.links:
                if link.target == path and (taken := _taken(link, names)):
                    affected.add(importer)
                    pending.append((importer, _passed_on(other, importer, link, taken)))
    # Whether a missing file may be built depends on the files around it, and on what git ignores.
    if any(not (one.file(p) and other.file(p)) or is_build_file(p) for p in reconsidered):
        affected.update(path for path, (_, unresolved) in other.gaps.items() if unresolved)
    return affected


def _differing_names(one: Atlas, other: Atlas, path: str) -> set[str]:
    """STAR stands for every name."""
    return {name for name, _ in _offers(one, path) ^ _offers(other, path)}


def _offers(atlas: Atlas, path: str) -> set[tuple[str, object]]:
    """Each name that can be taken from the file, with all that decides where it leads."""
    file, facts = atlas.file(path), atlas.facts(path)
    if file is None or facts is None:
        return set()
    sources: defaultdict[str, set[object]] = defaultdict(set)
    for definition in facts.definitions:
        sources[definition.name].add("defined")
    for found in facts.imports:
        for name, local in found.names:
            sources[local].add((found.specifier, name))
    for link in atlas.resolution(path).links:
        sources[link.binds].add(link.target)
        for name, local in link.names:
            sources[local].add((link.target, name))
    offers = {
        (name, (local, frozenset(sources[local])))
        for name, local in facts.bindings.items()
        if is_offered(path, facts, name)
    }
    return {*offers, (STAR, (file.kind, facts.open_exports, frozenset(sources[STAR])))}


def _taken(link: Link, names: set[str]) -> set[str]:
    """What the importer calls those of `names` that it takes."""
    if (STAR, STAR) in link.names:
        return names
    return {local for name, local in link.names if name in names or STAR in names}


def _passed_on(atlas: Atlas, importer: str, link: Link, taken: set[str]) -> set[str]:
    if link.flags & REEXPORT and (STAR, STAR) in link.names:
        return taken
    facts = atlas.facts(importer)
    return {name for name, local in facts.bindings.items() if local in taken} if facts else set()
