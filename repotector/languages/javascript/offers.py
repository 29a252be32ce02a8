"""What a package of the repository offers to an import, where links do not show it."""

from __future__ import annotations

from repotector.base.paths import folder_of
from repotector.languages.javascript import manifests, tsconfig
from repotector.languages.javascript.packages import mapped_targets
from repotector.languages.source_tree import SourceTree


def reaches_own_package(tree: SourceTree, importer: str, specifier: str) -> bool:
    """Whether an install would link the package that the import names to a folder here."""
    package = tree.memo(manifests.package_of, folder_of(importer))
    name, _ = manifests.split_package(specifier)
    return bool(name) and tree.memo(manifests.linked_folder, package, name) is not None


def is_shut_out(tree: SourceTree, importer: str, specifier: str, folder: str) -> bool:
    """Whether it names the package in `folder` and a subpath that `exports` does not offer."""
    name, subpath = manifests.split_package(specifier)
    manifest = tree.memo(manifests.manifest, folder)
    if manifest.get("name") != name or not manifest.get("exports"):
        return False
    options = tree.memo(tsconfig.options, tsconfig.governing(tree, importer))
    if "paths" in options and tree.memo(tsconfig.alias_for, specifier, *options["paths"]):
        return False
    return not mapped_targets(manifest["exports"], subpath, ())
