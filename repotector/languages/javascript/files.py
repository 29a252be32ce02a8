"""Which file a path means once extensions and index files are tried, in TypeScript's order."""

from __future__ import annotations

from collections.abc import Iterable

from repotector.base.paths import follow_all, join
from repotector.languages.javascript.manifests import manifest
from repotector.languages.linking import files_like
from repotector.languages.source_tree import SourceTree

Files = tuple[str, ...]
"""The file that an import means, then its companions, such as the code behind a declaration."""

DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")

_PLAIN = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
_STANDS_FOR = {
    ".js": _PLAIN,
    ".ts": _PLAIN,
    ".jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    ".tsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    **dict.fromkeys((".mjs", ".mts"), (".mts", ".d.mts", ".mjs")),
    **dict.fromkeys((".cjs", ".cts"), (".cts", ".d.cts", ".cjs")),
}
# What Node and bundlers add, and TypeScript does not.
_LAST_RESORT = (".json", ".mjs", ".mts", ".cjs", ".cts", ".vue", ".svelte", ".node", ".coffee")
_PLATFORMS = (".native", ".ios", ".android", ".web")


def first_module(tree: SourceTree, paths: Iterable[str]) -> Files:
    for path in paths:
        if found := tree.memo(module_at, path):
            return found
    return ()


def module_at(tree: SourceTree, path: str) -> Files:
    """The files that an import of `path` means.

    A path that ends with a slash can only be a folder.
    """
    folder = path.rstrip("/")
    stems = [path] if path and path == folder else []
    present = _files_near(tree, path) if stems else []
    if found := _first_file(present, _forms(path)):
        return found
    if tree.is_folder(folder):
        stems.append(join(folder, "index"))
        for entry in (*entry_points(tree, folder), stems[-1]):
            index = join(entry, "index")
            present += _files_near(tree, entry) + _files_near(tree, index)
            if found := _first_file(present, _forms(entry) + _forms(index)):
                return found
    if not present:
        return ()
    endings = (*_PLAIN, *_LAST_RESORT) if split_extension(path)[1] else _LAST_RESORT
    found = _first_file(present, [stem + ending for stem in stems for ending in endings])
    variants = (stem + each + end for stem in stems for each in _PLATFORMS for end in _PLAIN)
    return found or tuple(each for each in variants if each in present)


def _files_near(tree: SourceTree, path: str) -> list[str]:
    return files_like(tree, split_extension(path)[0])


def entry_points(tree: SourceTree, folder: str) -> list[str]:
    return follow_all(folder, tree.memo(manifest, folder).get("entries", ()))


def expected_files(paths: Iterable[str]) -> Files:
    """The usual files that would satisfy an import of any of `paths`."""
    expected = []
    for path in paths:
        expected += [] if path.endswith("/") else _forms(path)
        if not split_extension(path)[1]:
            expected += _forms(join(path.rstrip("/"), "index"))[1:]
    return tuple(dict.fromkeys(expected))


def split_extension(path: str) -> tuple[str, str]:
    """The path's stem and extension. Only an extension of JavaScript or TypeScript is split off."""
    stem, dot, last = path.rpartition(".")
    if dot + last not in _STANDS_FOR:
        return path, ""
    return (stem[:-2], f".d.{last}") if path.endswith(DECLARATIONS) else (stem, dot + last)


def _forms(path: str) -> list[str]:
    stem, ending = split_extension(path)
    if not ending:
        return [path, *(path + each for each in _PLAIN)]
    written = [] if "js" in ending else [path]
    return written + [stem + each for each in _STANDS_FOR[ending.removeprefix(".d")]]


def _first_file(present: list[str], forms: list[str]) -> Files:
    found = [path for path in dict.fromkeys(forms) if path in present]
    if len(found) < 2:
        return tuple(found)
    if "." not in found[0].rpartition("/")[2]:
        del found[0]  # The script `build` beside `build.js`.
    is_typescript = [path.endswith(("ts", "tsx")) for path in found[:2]]
    is_pair = sum(is_typescript) == 1 and any(path.endswith(DECLARATIONS) for path in found[:2])
    return tuple(found[: 2 if is_pair else 1])
