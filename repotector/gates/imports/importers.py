"""Finds the files whose imports can be broken or mended by a change to other files' names."""

from __future__ import annotations

from collections import defaultdict

from repotector.atlas.atlas import Atlas
from repotector.atlas.blast import links_into
from repotector.gates.imports.augmented import names_added_by
from repotector.gates.imports.certainty import is_build_file
from repotector.languages.facts import REEXPORT, STAR, Link
from repotector.symbols.names import is_offered


def affected_importers(one: Atlas, other: Atlas, reconsidered: set[str]) -> set[str]:
    """The files whose imports may be broken or mended.

    Editing a function's body affects no importer.
    """
    return _importers_of(one, other, _changed_names(one, other, reconsidered))


def endangered_importers(earlier: Atlas, later: Atlas, reconsidered: set[str]) -> set[str]:
    """The files whose imports may be newly broken. A name that a file now defines breaks none."""
    changed = _changed_names(earlier, later, reconsidered)
    doubtful = {path: names - _defined_names(later, path) for path, names in changed.items()}
    return _importers_of(earlier, later, doubtful)


def _importers_of(one: Atlas, other: Atlas, changed: dict[str, set[str]]) -> set[str]:
    """The changed files, and those that take one of their changed names, even by re-export."""
    affected = set(changed)
    pending = list(changed.items())
    for path in changed:
        added = names_added_by(one, path) ^ names_added_by(other, path)
        pending += ((module, {name}) for module, name in added)
    followed: defaultdict[str, set[str]] = defaultdict(set)
    while pending:
        path, names = pending.pop()
        names = names - followed[path]
        if not names:
            continue
        followed[path] |= names
        for importer, link in links_into(other, {path}):
            if taken := _taken(link, names):
                affected.add(importer)
                pending.append((importer, _passed_on(other, importer, link, taken)))
    # Whether a missing file may be built depends on the files around it, and on what git ignores.
    if any(not (one.file(p) and other.file(p)) or is_build_file(p) for p in changed):
        affected.update(path for path, (_, unresolved) in other.gaps.items() if unresolved)
    return affected


def _changed_names(one: Atlas, other: Atlas, paths: set[str]) -> dict[str, set[str]]:
    """For each file, the names that it offers differently. STAR stands for every name."""
    for atlas in (one, other):
        atlas.load_facts(paths)
    return {path: {name for name, _ in _offers(one, path) ^ _offers(other, path)} for path in paths}


def _defined_names(atlas: Atlas, path: str) -> set[str]:
    """The names that the file offers from definitions of its own."""
    facts = atlas.facts(path)
    if facts is None:
        return set()
    defined = {definition.name for definition in facts.definitions}
    own = (name for name, local in facts.bindings.items() if local in defined)
    return {name for name in own if is_offered(path, facts, name)}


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
    # What an unread part may define is as good as offered.
    unread = {(word, "unread") for word in facts.unread_words}
    return {*offers, *unread, (STAR, (file.kind, facts.open_exports, frozenset(sources[STAR])))}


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
