"""Which file of a package in the repository a subpath means, whether or not it has been built."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from repotector.languages.javascript import tsconfig
from repotector.languages.javascript.files import (
    Files,
    entry_points,
    expected_files,
    first_module,
    split_extension,
)
from repotector.languages.javascript.manifests import manifest
from repotector.languages.javascript.settings import best_pattern
from repotector.languages.source_tree import SourceTree, follow, join

_SOURCE_FOLDERS = ("src", "src/lib", "source", "lib", "")


def mapped_targets(table: dict[str, Any], subpath: str, conditions: Collection[str]) -> list[str]:
    """What `exports` or `imports` offers, with the targets of other conditions last."""
    match = best_pattern(table, subpath)
    if match is None:
        return []
    ranked = sorted(table[match[0]], key=lambda each: not set(each[0]).issubset(conditions))
    return [target.replace("*", match[1]) for _, target in ranked]


def package_file(
    tree: SourceTree, folder: str, subpath: str, conditions: Collection[str]
) -> tuple[Files, Files]:
    """The files found, or else those expected. Without conditions, `exports` is a last resort."""
    exports = tree.memo(manifest, folder).get("exports", {})
    targets = mapped_targets(exports, subpath, conditions)
    exported = [path for target in targets if (path := follow(folder, target))]
    if subpath == ".":
        plain = [*entry_points(tree, folder), join(folder, "index")]
    else:
        plain = [path for path in [follow(folder, subpath)] if path is not None]
    paths = (exported or plain) if conditions else plain + exported
    found, expected = built_file(tree, folder, paths)
    if found or (expected and exported):
        return found, expected
    name = "index" if subpath == "." else subpath[2:]
    by_name = (join(join(folder, each), name) for each in _SOURCE_FOLDERS)
    return first_module(tree, by_name), expected


def built_file(tree: SourceTree, folder: str, paths: list[str]) -> tuple[Files, Files]:
    """The first of `paths` that exists, or else its source. Nothing is expected of a build."""
    sources = (source for path in paths for source in _sources(tree, folder, path))
    if found := first_module(tree, paths) or first_module(tree, sources):
        return found, ()
    top, nested, _ = "".join(paths[:1]).removeprefix(folder).lstrip("/").partition("/")
    is_unbuilt = nested and not tree.is_folder(join(folder, top))
    return (), () if is_unbuilt else expected_files(paths)


def _sources(tree: SourceTree, folder: str, path: str) -> Iterator[str]:
    """Where the source of a built file may be: by the tsconfig, then by custom."""
    stem = split_extension(path)[0]
    for config in tree.memo(tsconfig.projects_at, folder):
        options = tree.memo(tsconfig.options, config)
        for output in (*options.get("outDir", ()), *options.get("declarationDir", ())):
            if stem.startswith(f"{output}/"):
                yield from (join(r, stem[len(output) + 1 :]) for r in options.get("rootDir", ()))
    names = stem.removeprefix(folder).lstrip("/").split("/")
    if tree.is_folder(join(folder, names[0])):
        return
    # The build folder may be nested, as in `dist/esm/` or `dist/types/src/`.
    for depth in range(1, min(len(names), 4)):
        for source_folder in _SOURCE_FOLDERS:
            yield join(join(folder, source_folder), "/".join(names[depth:]))
