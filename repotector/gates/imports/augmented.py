"""Names that a TypeScript file adds to another module, with `declare module "./other"`."""

from __future__ import annotations

from repotector.atlas.atlas import Atlas
from repotector.languages.facts import REEXPORT, STAR, TYPE_ONLY


def names_added_by(atlas: Atlas, path: str) -> set[tuple[str, str]]:
    """Each module that this file adds a name to, with that name."""
    facts = atlas.facts(path)
    added = facts.extra.get("augments", {}) if facts else {}
    links = atlas.resolution(path).links if added else ()
    return {(link.target, name) for link in links for name in added.get(link.specifier, ())}


def is_added(atlas: Atlas, module: str, name: str) -> bool:
    """Whether some file adds the name to this module, or to one that it takes all names from."""
    modules = [module]
    for each in modules:
        for importer, resolution in atlas.resolutions(atlas.importers(each)).items():
            # A `declare module` is a type-only link that takes nothing. Few others are.
            links = (link for link in resolution.links if link.target == each)
            is_likely = any(link.flags & TYPE_ONLY and not link.names for link in links)
            if is_likely and (each, name) in names_added_by(atlas, importer):
                return True
        links = (link for link in atlas.resolution(each).links if link.flags & REEXPORT)
        stars = {link.target for link in links if (STAR, STAR) in link.names}
        modules += stars.difference(modules)
    return False
