"""Whether a package's `exports` let an import in. The resolver links to its files regardless."""

from __future__ import annotations

from repotector.languages.javascript import manifests, tsconfig
from repotector.languages.javascript.packages import mapped_targets
from repotector.languages.source_tree import SourceTree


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
