"""Which file of a package in the repository a subpath means, whether or not it has been built."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from repotector.base.paths import follow_all, join
from repotector.languages.javascript import tsconfig
from repotector.languages.javascript.files import (
    Files,
    entry_points,
    expected_files,
    first_module,
    split_extension,
)
from repotector.languages.javascript.manifests import manifest
from repotector.languages.javascript.patterns import best_pattern
from repotector.languages.source_tree import SourceTree

_SOURCE_FOLDERS = ("src", "src/lib", "source", "lib", "")
_FORMAT_FOLDERS = frozenset(
    "browser cjs commonjs dev dts es esm legacy lib mjs modern node prod src types umd".split()
)


def mapped_targets(table: dict[str, Any], subpath: str, conditions: Collection[str]) -> list[str]:
    """What `exports` or `imports` offers, with the targets of other conditions last."""
    match = best_pattern(table, subpath)
    if match is None:
        return []
    pattern, starred = match
    ranked = sorted(table[pattern], key=lambda each: not set(each[0]).issubset(conditions))
    return [target.replace("*", starred) for _, target in ranked]


def package_file(
    tree: SourceTree, folder: str, subpath: str, conditions: Collection[str]
) -> tuple[Files, Files]:
    """The files that a package's subpath means, or else those expected.

    Without conditions, `exports` is a last resort.
    """
    exports = tree.memo(manifest, folder).get("exports", {})
    exported = follow_all(folder, mapped_targets(exports, subpath, conditions))
    if subpath == ".":
        plain = [*entry_points(tree, folder), join(folder, "index")]
    else:
        plain = follow_all(folder, [subpath])
    paths = (exported or plain) if conditions else plain + exported
    found, expected = built_file(tree, folder, paths)
    if found or (expected and exported):
        return found, expected
    name = "index" if subpath == "." else subpath[2:]
    by_name = (join(join(folder, each), name) for each in _SOURCE_FOLDERS)
    return first_module(tree, by_name), expected


def built_file(tree: SourceTree, folder: str, paths: list[str]) -> tuple[Files, Files]:
    """The first of `paths` that exists, or else its source; or else the files expected."""
    if found := first_module(tree, paths):
        return found, ()
    compiled = [source for path in paths for source in _compiled_from(tree, folder, path)]
    built = [path for path in paths if _is_built(tree, folder, path)]
    guessed = (source for path in built for source in _customary_sources(folder, path))
    if found := first_module(tree, compiled) or first_module(tree, guessed):
        return found, ()
    # A bundler may make its output from any file, so only a compiler's source is expected.
    return (), expected_files(compiled if built else paths)


def _compiled_from(tree: SourceTree, folder: str, path: str) -> Iterator[str]:
    stem = split_extension(path)[0]
    for config in tsconfig.projects_from(tree, [folder]) if stem != path else ():
        options = tree.memo(tsconfig.options, config)
        for output in (*options.get("outDir", ()), *options.get("declarationDir", ())):
            if stem.startswith(f"{output}/"):
                yield from (join(r, stem[len(output) + 1 :]) for r in options.get("rootDir", ()))


def _is_built(tree: SourceTree, folder: str, path: str) -> bool:
    top, is_nested, _ = path.removeprefix(folder).lstrip("/").partition("/")
    if not is_nested or top in ("src", "source"):
        return False
    return top in ("dist", "build", "out") or not tree.is_folder(join(folder, top))


def _customary_sources(folder: str, path: str) -> Iterator[str]:
    """The usual sources of a built file. `dist/esm/a.js` may come from `src/esm/a` or `src/a`."""
    names = split_extension(path)[0].removeprefix(folder).lstrip("/").split("/")
    for depth in range(1, len(names)):
        yield from (join(join(folder, each), "/".join(names[depth:])) for each in _SOURCE_FOLDERS)
        if names[depth] not in _FORMAT_FOLDERS:
            return
