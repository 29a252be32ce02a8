"""Packages that a change starts to import, and that no manifest declares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache

from repotector.atlas.dependencies import Declarations, changed_dependencies
from repotector.atlas.file_view import ADDED, FileView
from repotector.base.text import show_path
from repotector.gates.dependencies.importers import (
    NAME,
    other_source,
    package_imports,
    relies_on_manifests,
)
from repotector.gates.finding import WARNS, Finding
from repotector.gates.gate import JudgedChange
from repotector.gates.imports.certainty import doubt_about
from repotector.languages.dependencies import ecosystem_of
from repotector.languages.dependency_files import dependency_family
from repotector.languages.facts import CONDITIONAL

# Aliases that a framework or a bundler answers itself.
_VIRTUAL = (
    r"[#$~]|@(/|[^/]*$|(theme|site|generated|docusaurus)\b)"
    r"|\w+:|(bun|k6|meteor|(server|client)-only)$"
)


def undeclared(change: JudgedChange, new_names: Mapping[str, set[str]]) -> Iterator[Finding]:
    """One warning for each package. `new_names` has, by file, the names that are worth a look."""
    atlas, view = change.tree.atlas, FileView(change.tree.atlas)
    declarations = cache(lambda family: Declarations(view, family))
    seen: set[str] = set()
    for path, names in sorted(new_names.items()):
        now, file = declarations(dependency_family(path)), atlas.file(path)
        around = now.around(path)
        for found in package_imports(atlas, path) if around else ():
            library = found.specifier
            is_new = any(f"{library}/".startswith((f"{name}/", f"{name}.")) for name in names)
            if not is_new or library in seen or found.flags & CONDITIONAL:
                continue
            if re.match(_VIRTUAL, library) or now.suppliers(around, library):
                continue
            if not file or doubt_about(atlas, file, found.line, found.flags):
                continue
            if now.family == "python" and _has_other_name(change, now, library):
                continue
            # A lock file holds what others need today, which is no declaration.
            if relies_on_manifests(atlas, path) and not other_source(
                now, path, library, library, ()
            ):
                seen.add(library)
                message = f'imports "{library}", which no manifest declares'
                fix = f"add its package to {show_path(around[0])}"
                yield Finding(
                    NAME, "undeclared-package", path, library, found.line, message, fix, WARNS
                )


def _has_other_name(change: JudgedChange, now: Declarations, library: str) -> bool:
    """Whether the module may be ours, or come from a distribution that is named differently."""
    atlas = change.tree.atlas
    if atlas.named(f"{library}.py") or any(
        f"/{library}/" in f"/{p}" for p in now.view.named("*.py")
    ):
        return True
    plain = library.lower().replace("_", "")
    if any(plain in re.sub(r"[\W_]", "", d.name.lower()) for d in now.declared(now.manifests)):
        return True
    imported = [name for family, name in atlas.libraries if family == "python"]
    return any(
        each.change == ADDED and not any(ecosystem.supplies(each.name, name) for name in imported)
        for each in changed_dependencies(FileView.of_parent(atlas, change.parents[0]), now.view)
        if (ecosystem := ecosystem_of(each.manifest)) and "python" in ecosystem.families
    )
