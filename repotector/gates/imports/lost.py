"""Imports of a file that a change deleted.

`import utils` may mean a library, and `./build/steps` a file that a build writes. Only the state
before shows that they meant files of the repository.
"""

from __future__ import annotations

from collections.abc import Iterator

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED
from repotector.gates.gate import Step
from repotector.gates.imports.certainty import has_source
from repotector.gates.imports.libraries import is_declared
from repotector.languages.facts import IMPLICIT, Link


def lost_links(step: Step) -> Iterator[tuple[str, Link]]:
    """Each importer, with its link of before, on the line where the import is now."""
    atlas = step.scene.atlas
    for parent in step.parents:
        for gone in sorted(path for path in parent.reconsidered if not atlas.file(path)):
            file = parent.file(gone)
            if file is None or file.kind == GENERATED or has_source(atlas, gone):
                continue
            for path, resolution in parent.resolutions(parent.importers(gone)).items():
                for link in (link for link in resolution.links if link.target == gone):
                    line = _dangling_line(atlas, path, link)
                    if line and not any(_dangling_line(each, path, link) for each in step.parents):
                        yield path, link._replace(line=line)


def _dangling_line(atlas: Atlas, path: str, old: Link) -> int:
    """The line where `path` still makes this import, if it leads nowhere. Otherwise 0."""
    facts, resolution = atlas.facts(path), atlas.resolution(path)
    if facts is None or old.flags & IMPLICIT:
        return 0
    lines = [
        each.line
        for each in facts.imports
        if each.specifier == old.specifier and _binds(old.binds, each.binds, each.names)
    ]
    is_linked = any(
        link.specifier == old.specifier and _binds(old.binds, link.binds, link.names)
        for link in resolution.links
    )
    is_unresolved = any(each.specifier == old.specifier for each in resolution.unresolved)
    if not lines or is_linked:
        return 0
    if is_unresolved or old.specifier.startswith("."):
        return lines[0]
    libraries = [name for name, _ in resolution.external if old.specifier.startswith(name)]
    return lines[0] if libraries and not is_declared(atlas, path, libraries[0]) else 0


def _binds(local: str, binds: str, names: tuple[tuple[str, str], ...]) -> bool:
    return not local or local == binds or any(local == alias for _, alias in names)
