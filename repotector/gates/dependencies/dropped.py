"""Packages that left a manifest while code still imports them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from repotector.atlas.atlas import Atlas
from repotector.atlas.dependencies import ChangedDependency, Declarations, changed_dependencies
from repotector.atlas.file_view import ADDED, FileView
from repotector.atlas.orientation.manifests import is_aside
from repotector.base.paths import folder_of, is_within
from repotector.base.text import count, show_path
from repotector.gates.dependencies.importers import (
    NAME,
    other_source,
    package_imports,
    relies_on_manifests,
)
from repotector.gates.finding import Finding
from repotector.gates.gate import JudgedTree
from repotector.gates.imports.certainty import doubt_about, doubted
from repotector.languages.dependencies import ecosystem_of, home_of
from repotector.languages.dependency_files import FAMILIES, dependency_family
from repotector.languages.dependency_readers import Dependency
from repotector.languages.facts import CONDITIONAL, TYPE_ONLY, Import, Resolution
from repotector.languages.indirect_dependencies import is_named_in, is_stub
from repotector.languages.settings import mapping

RULE = "dropped-package"

_INSTALLERS = r"(?i)dockerfile|makefile|(tox\.ini|noxfile\.py|\.ya?ml|\.sh|\.nix)$"


def dropped(tree: JudgedTree, before: FileView, others: Sequence[Atlas] = ()) -> Iterator[Finding]:
    """One finding for each such package. `others` are the other parents of a merge."""
    manifests = _ManifestChange(tree, before, others)
    deleted: set[str] = set()
    for each in manifests.dependencies:
        ecosystem = ecosystem_of(each.manifest)
        if each.manifest in deleted:
            continue
        if not ecosystem or ecosystem.families[0] not in FAMILIES or is_stub(each.name):
            continue
        if _is_imported(each.before) and not _is_imported(each.now):
            for finding in manifests.still_imported(each, ecosystem.families[0]):
                yield finding
                # For a manifest that is gone as a whole, one warning says enough.
                if not tree.atlas.file(each.manifest):
                    deleted.add(each.manifest)
        if ecosystem.families == ("rust",) and _is_offered(each.before) > _is_offered(each.now):
            yield from manifests.still_inherited(each)


def _is_imported(declarations: Sequence[Dependency]) -> bool:
    return any(each.is_imported for each in declarations)


def _is_offered(declarations: Sequence[Dependency]) -> bool:
    return not all(each.is_imported for each in declarations)


class _ManifestChange:
    """What a change did to the manifests of one parent, and whom that leaves without a package."""

    def __init__(self, tree: JudgedTree, before: FileView, others: Sequence[Atlas]) -> None:
        self._tree, self._atlas, self._before, self._others = tree, tree.atlas, before, others
        self.dependencies = changed_dependencies(before, FileView(tree.atlas))
        self._declarations = cache(lambda atlas, family: Declarations(FileView(atlas), family))
        self._resolutions = cache(self._read_resolutions)

    def still_imported(self, gone: ChangedDependency, family: str) -> Iterator[Finding]:
        uses = [
            (self._doubt(gone, family, path, found), path, found)
            for path, found in self._imports_of(gone, family)
            if self._is_stranded(gone, family, path, found)
        ]
        if not uses:
            return
        doubt, path, found = min(uses)
        message = (
            f'imports "{found.specifier}", but {gone.name} has left {show_path(gone.manifest)}'
        )
        if more := len({each for _, each, _ in uses}) - 1:
            message += f"; {count(more, 'other file')} too"
        fix = f"declare {gone.name} again, or remove its imports"
        place = NAME, RULE, path, gone.name, found.line
        finding = Finding(*place, message, fix, causes=(gone.manifest,))
        yield doubted(finding, doubt) if doubt else finding

    def still_inherited(self, gone: ChangedDependency) -> Iterator[Finding]:
        """The members of a Cargo workspace that take the dependency from its root."""
        now, root = self._declarations(self._atlas, "rust"), folder_of(gone.manifest)
        nested = [
            folder_of(each)
            for each in now.manifests
            if each != gone.manifest and "[workspace" in (now.view.text(each) or "")
        ]
        apart = [home for home in nested if is_within(home, root)]
        for member in now.manifests:
            if not is_within(member, root) or any(is_within(member, home) for home in apart):
                continue
            named = (each for each in now.declared([member]) if each.name == gone.name)
            if now.view.is_file(gone.manifest) and any(
                mapping(d.details).get("workspace") for d in named
            ):
                message = f"inherits {gone.name}, which has left {show_path(gone.manifest)}"
                fix = "put it back in [workspace.dependencies], or give its version here"
                yield Finding(
                    NAME, RULE, member, gone.name, 0, message, fix, causes=(gone.manifest,)
                )

    def _read_resolutions(self, family: str, home: str) -> dict[str, Resolution]:
        paths = self._atlas.paths_under(home)
        return self._atlas.resolutions(path for path in paths if dependency_family(path) == family)

    def _imports_of(self, gone: ChangedDependency, family: str) -> list[tuple[str, Import]]:
        """The imports that the dependency supplied, in the folder that its manifest serves."""
        ecosystem = ecosystem_of(gone.manifest)
        is_supplied = cache(lambda name: ecosystem and ecosystem.supplies(gone.name, name))
        # The atlas has no undeclared crate, and only a guess at an undeclared Go module's path.
        paths = [
            path
            for path, resolution in self._resolutions(family, home_of(gone.manifest)).items()
            if family == "rust"
            or any(
                is_supplied(name) or gone.name.startswith(name) for name, _ in resolution.external
            )
        ]
        self._atlas.load_facts(paths)
        imports = ((path, each) for path in paths for each in package_imports(self._atlas, path))
        return [(path, each) for path, each in imports if is_supplied(each.specifier)]

    def _is_stranded(self, gone: ChangedDependency, family: str, path: str, found: Import) -> bool:
        """Whether the import relied on this declaration, and has no other."""
        around = self._declarations(self._atlas, family).around(path)
        if family in ("go", "rust") and around != [gone.manifest]:
            return False
        if path in self._tree.intent.excluded or self._is_supplied(self._atlas, path, found):
            return False
        was_broken = any(
            found.specifier in (each.specifier for each in package_imports(other, path))
            and not self._is_supplied(other, path, found)
            for other in self._others
        )
        return not was_broken and relies_on_manifests(self._atlas, path)

    def _is_supplied(self, atlas: Atlas, path: str, found: Import) -> bool:
        declared = self._declarations(atlas, dependency_family(path))
        suppliers = declared.suppliers(declared.around(path), found.specifier)
        return any(found.flags & TYPE_ONLY or not is_stub(each.name) for _, each in suppliers)

    def _doubt(self, gone: ChangedDependency, family: str, path: str, found: Import) -> str:
        """Why the import may work all the same. Empty if it does not."""
        file = self._atlas.file(path)
        if file and (doubt := doubt_about(self._atlas, file, found.line, found.flags)):
            return doubt
        if found.flags & CONDITIONAL or (found.flags & TYPE_ONLY and family == "python"):
            return "the import may never be made"
        if is_aside(path.removeprefix(home_of(gone.manifest)).lstrip("/")):
            return "this file is an example or a part of the docs"
        if not self._atlas.file(gone.manifest):
            return "the whole manifest is gone"
        now = self._declarations(self._atlas, family)
        source = other_source(now, path, found.specifier, gone.name, self._before.differing)
        return source or self._successor(gone, family)

    def _successor(self, gone: ChangedDependency, family: str) -> str:
        """What the same change added that may install the package under another name."""
        if family not in ("python", "rust"):
            return ""
        ecosystem = ecosystem_of(gone.manifest)
        libraries = [name for each, name in self._atlas.libraries if each == family]
        for each in self.dependencies:
            is_beside = each.change == ADDED and each.manifest == gone.manifest
            if (
                is_beside
                and ecosystem
                and not any(ecosystem.supplies(each.name, name) for name in libraries)
            ):
                return f"{each.name} may have taken its place"
        requirement = rf"""["']{re.escape(gone.name)} ?[~=<>!]="""
        for path in self._before.differing if family == "python" else ():
            is_installer = re.search(_INSTALLERS, path)
            text = (self._atlas.text(path) or "") if is_installer or path.endswith(".py") else ""
            # Code that spells out a requirement, as a build backend does, has it installed later.
            if is_named_in(text, gone.name) if is_installer else re.search(requirement, text):
                return f"{show_path(path)} may install it"
        return ""
