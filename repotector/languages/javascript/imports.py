"""Which file an import means: by TypeScript's rules first, then by those of Node and bundlers."""

from __future__ import annotations

from typing import Any

from repotector.base.paths import ancestors, folder_of, follow, follow_all, join
from repotector.languages.facts import TYPE_ONLY, Facts, Link, Resolution, Unresolved
from repotector.languages.javascript import conventions, deno, manifests, packages, tsconfig
from repotector.languages.javascript.fact_flags import AUGMENTING, REQUIRED
from repotector.languages.javascript.files import (
    DECLARATIONS,
    Files,
    entry_points,
    expected_files,
    first_module,
)
from repotector.languages.javascript.interop import links_to
from repotector.languages.javascript.patterns import best_pattern
from repotector.languages.settings import UNREADABLE
from repotector.languages.source_tree import SourceTree

Answer = tuple[Files, Files | None, str]
"""Where an import leads: the files found, the files expected, and a package's name. The second
is None unless the import is ours and leads nowhere. It is a plain tuple, since memos hold
built-in types only."""

_NOTHING: Answer = ((), None, "")
"""The answer for an import that leads outside the repository, and to no package."""
_UNKNOWN: Answer = ((), (), "")
"""The answer for an import that may be ours, although we cannot say which file it means."""


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    if not facts.imports:
        return Resolution()
    folder, config = folder_of(path), tsconfig.governing(tree, path)
    package = tree.memo(manifests.package_of, folder)
    options = tree.memo(tsconfig.options, config)
    deno_homes = tree.memo(deno.homes_around, folder)
    erased = TYPE_ONLY if path.endswith(DECLARATIONS) else 0
    links: list[Link] = []
    unresolved: list[Unresolved] = []
    external: dict[str, int] = {}
    for found in facts.imports:
        specifier = _without_loaders(found.specifier)
        if specifier.startswith(("./", "../", ".\\", "..\\")) or specifier in (".", ".."):
            files, expected, library = _relative(tree, options, folder, specifier)
        elif deno_homes and (mapped := tree.memo(deno.path_of, deno_homes[0], specifier)):
            files, expected, library = _at_paths(tree, options, [mapped])
        else:
            mode = "require" if found.flags & REQUIRED or path.endswith(".cts") else "import"
            files, expected, library = tree.memo(_bare, config, package, specifier, mode)
        if expected and not files:
            files, expected, library = _for_browsers(tree, package, expected)
        if erased:
            found = found._replace(flags=found.flags | erased)
        if specifier != found.specifier:
            found = found._replace(names=())  # A loader decides what the module exports.
        if files:
            links += links_to(tree, path, found, files)
        elif found.flags & AUGMENTING:
            continue
        elif library:
            external.setdefault(library, found.line)
        elif expected is not None and not conventions.is_virtual(specifier):
            broken = "" if expected else _unreadable_settings(tree, options, package)
            unresolved.append(
                Unresolved(found.specifier, found.line, found.public_flags, expected, broken)
            )
    return Resolution(tuple(links), tuple(unresolved), tuple(external.items()))


def _unreadable_settings(tree: SourceTree, options: dict[str, Any], package: str) -> str:
    return "".join(options.get(UNREADABLE, ())) or tree.memo(manifests.unreadable, package)


def _without_loaders(specifier: str) -> str:
    """The file's own specifier, out of `raw-loader!./a.txt`, `./a.txt?raw` or `./a.svg#icon`."""
    specifier = specifier.rpartition("!")[2].partition("?")[0]
    head, mark, fragment = specifier.rpartition("#")
    return head if mark and "." in head.rpartition("/")[2] and "/" not in fragment else specifier


def _relative(tree: SourceTree, options: dict[str, Any], folder: str, specifier: str) -> Answer:
    path = follow(folder, specifier)
    if path is None:
        return _NOTHING
    if specifier.rpartition("/")[2] in ("", ".", ".."):
        path += "/"
    paths = [path]
    roots = options.get("rootDirs", ())
    home = next((each for each in ancestors(path) if each in roots), None) if roots else None
    if home is not None:
        paths += (join(root, path[len(home) :].lstrip("/")) for root in roots)
    return _at_paths(tree, options, paths)


def _at_paths(tree: SourceTree, options: dict[str, Any], paths: list[str]) -> Answer:
    suffixes = (*options.get("moduleSuffixes", ()), "")
    if files := first_module(tree, [path + suffix for path in paths for suffix in suffixes]):
        return files, None, ""
    if not paths or any("node_modules" in path.split("/") for path in paths):
        return _NOTHING
    if any(tree.is_file(each) for path in paths for each in ancestors(folder_of(path))):
        return _UNKNOWN  # The way leads through a submodule or a symbolic link.
    for folder in (path.rstrip("/") for path in paths):
        if entries := entry_points(tree, folder):
            # The folder's own `package.json` names a file, which may be one that a build writes.
            files, expected = packages.built_file(tree, folder, entries)
            if files or not expected:
                return (files, None, "") if files else _UNKNOWN
    return (), expected_files(paths), ""


def _for_browsers(tree: SourceTree, package: str, expected: Files) -> Answer:
    """The answer for an absent file, which the `browser` field may replace by another or by
    nothing."""
    for replaced, stand_in in tree.memo(manifests.manifest, package).get("browser", {}).items():
        if follow(package, replaced) in expected:
            return first_module(tree, follow_all(package, stand_in)), None, ""
    return (), expected, ""


def _bare(tree: SourceTree, config: str, package: str, specifier: str, mode: str) -> Answer:
    options = tree.memo(tsconfig.options, config)
    files, _, _ = aliased = _aliased(tree, options, package, specifier)
    if files:
        return aliased
    if specifier.startswith("/"):
        served = follow_all(package, (specifier, f"public{specifier}"))
        return first_module(tree, served), None, ""
    conditions = _conditions(options, mode)
    if specifier.startswith("#"):
        table = tree.memo(manifests.manifest, package).get("imports", {})
        targets = packages.mapped_targets(table, specifier, conditions or ("default", mode))
        if targets and targets[0].startswith("."):
            return (*packages.built_file(tree, package, follow_all(package, targets)), "")
        specifier = targets[0] if targets else specifier
    return _in_package(tree, package, specifier, conditions, aliased)


def _aliased(tree: SourceTree, options: dict[str, Any], package: str, specifier: str) -> Answer:
    if UNREADABLE in options:
        return _UNKNOWN  # Any name that is not a declared package may be one of its aliases.
    declared = (
        tree.memo(tsconfig.alias_for, specifier, *options["paths"]) if "paths" in options else {}
    )
    aliases = tree.memo(conventions.framework_aliases, package) | declared
    if match := best_pattern(aliases, specifier):
        pattern, rest = match
        paths = follow_all("", (target.replace("*", rest, 1) for target in aliases[pattern]))
        files, _, _ = answer = _at_paths(tree, options, paths)
        if pattern not in declared and not any(tree.is_folder(folder_of(each)) for each in paths):
            return _UNKNOWN  # A framework's own config may have moved the folder.
        # A pattern such as `*` takes in every package too, so a miss proves nothing.
        return answer if files or pattern not in ("*", "@*") else _NOTHING
    for base in options.get("baseUrl", ()):
        files, _, _ = answer = _at_paths(tree, options, follow_all(base, [specifier]))
        if files or ("/" in specifier and tree.is_folder(join(base, specifier.split("/")[0]))):
            return answer
    return _NOTHING


def _conditions(options: dict[str, Any], mode: str) -> tuple[str, ...]:
    """The conditions that hold in `exports`.

    There are none under the old rules, which ignore it.
    """
    kind = "".join(options.get("moduleResolution") or options.get("module", ())).lower()
    if kind in ("node", "node10", "commonjs"):
        return ()
    runtime = ("node",) if kind.startswith("node") else ()
    return ("default", "types", mode, *runtime, *options.get("customConditions", ()))


def _in_package(
    tree: SourceTree, package: str, specifier: str, conditions: tuple[str, ...], aliased: Answer
) -> Answer:
    _, expected_by_alias, _ = aliased
    name, subpath = manifests.split_package(specifier)
    is_declared = bool(manifests.declared_among(tree, package, [name]))
    if not name or (name in conventions.NODE_BUILTINS and not is_declared):
        return _NOTHING
    own = tree.memo(manifests.manifest, package)
    is_own = own.get("name") == name and own["exports"]
    folder = package if is_own else tree.memo(manifests.linked_folder, package, name)
    if folder is not None:
        files, expected = packages.package_file(tree, folder, subpath, conditions)
        return files, (*(expected_by_alias or ()), *expected), ""
    if manifests.is_workspace_dependency(tree, package, name):
        return _UNKNOWN  # Its manifest is gone or broken.
    if tree.memo(manifests.unreadable, package):
        return _UNKNOWN  # It may be a member of the workspace.
    if is_declared:
        return (), None, name
    if expected_by_alias is not None or conventions.is_virtual(specifier):
        return aliased
    return _UNKNOWN if conventions.looks_like_alias(tree, package, name) else ((), None, name)
