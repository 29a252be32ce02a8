"""Which `tsconfig.json` or `jsconfig.json` governs a file, and what it says about resolution."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from repotector.languages.javascript import manifests
from repotector.languages.javascript.settings import (
    UNREADABLE,
    best_pattern,
    glob_matches,
    mapping,
    read_json,
    strings,
)
from repotector.languages.source_tree import SourceTree, ancestors, folder_of, follow, join

_NAMES = ("tsconfig.json", "jsconfig.json")
_PATH_OPTIONS = ("baseUrl", "rootDirs", "rootDir", "outDir", "declarationDir")
_WORD_OPTIONS = ("module", "moduleResolution", "customConditions", "moduleSuffixes", UNREADABLE)
_FILE_LISTS = ("files", "include", "exclude")
_CONFIG_FOLDER = "${configDir}"


def governing(tree: SourceTree, path: str) -> str:
    """The nearest project, or reference of one, that lists the file; failing that, the nearest."""
    only = tree.memo(_only_candidate, folder_of(path))
    return tree.memo(_first_to_list, path) if only is None else only


def _only_candidate(tree: SourceTree, folder: str) -> str | None:
    configs = list(islice(_candidates(tree, folder), 2))
    return None if len(configs) > 1 else "".join(configs)


def _candidates(tree: SourceTree, folder: str) -> Iterator[str]:
    for each in ancestors(folder):
        yield from tree.memo(projects_at, each)


def projects_at(tree: SourceTree, folder: str) -> list[str]:
    """The configs in a folder, then all that they refer to."""
    configs = [path for name in _NAMES if tree.is_file(path := join(folder, name))]
    for config in configs:
        configs += (each for each in tree.memo(_own, config)["references"] if each not in configs)
    return configs


def _first_to_list(tree: SourceTree, path: str) -> str:
    nearest = ""
    for config in _candidates(tree, folder_of(path)):
        if _lists(tree.memo(_file_lists, config), path):
            return config
        nearest = nearest or config
    return nearest


def _lists(lists: dict[str, list[str]], path: str) -> bool:
    if path in lists["files"]:
        return True
    is_included = any(glob_matches(join(glob, "**"), path) for glob in lists["include"])
    return is_included and not any(glob_matches(join(g, "**"), path) for g in lists["exclude"])


def _file_lists(tree: SourceTree, config: str) -> dict[str, list[str]]:
    merged = _merged(tree, config)
    if "files" not in merged:
        merged.setdefault("include", ([""], folder_of(config)))
    return {key: _paths(config, *merged.get(key, ([], ""))) for key in _FILE_LISTS}


def options(tree: SourceTree, config: str) -> dict[str, Any]:
    """Each option as a list, with paths from the root. Empty if `config` is "", for no project."""
    merged = _merged(tree, config) if config else {}
    found: dict[str, Any] = {key: strings(merged[key][0]) for key in _WORD_OPTIONS if key in merged}
    found |= {key: _paths(config, *merged[key]) for key in _PATH_OPTIONS if key in merged}
    if "paths" in merged:
        aliases, home = merged["paths"]
        base = next(iter(found.get("baseUrl", ())), home)
        found["paths"] = {key: _paths(config, v, base) for key, v in mapping(aliases).items()}
    return found


def _paths(config: str, value: Any, home: str) -> list[str]:
    """`home` is the folder of the file that gives the value, which `config` may only extend."""
    paths = []
    for text in strings(value):
        start = folder_of(config) if text.startswith(_CONFIG_FOLDER) else home
        path = follow(start, text.removeprefix(_CONFIG_FOLDER).replace("\\", "/"))
        if path is not None:
            paths.append(path)
    return paths


def _merged(tree: SourceTree, config: str) -> dict[str, tuple[Any, str]]:
    """Each setting with the folder that it comes from. A later base overrides an earlier one."""
    merged: dict[str, tuple[Any, str]] = {}
    pending, seen = [config], set()
    while pending:
        path = pending.pop()
        if path not in seen:
            seen.add(path)
            own = tree.memo(_own, path)
            merged = {key: (v, folder_of(path)) for key, v in own["settings"].items()} | merged
            pending += own["extends"]
    return {key: setting for key, setting in merged.items() if setting[0] is not None}


def _own(tree: SourceTree, config: str) -> dict[str, Any]:
    raw, folder = read_json(tree, config), folder_of(config)
    compiler = mapping(raw.get("compilerOptions"))
    keys = ("paths", *_PATH_OPTIONS, *_WORD_OPTIONS)
    references = raw.get("references")
    referred = (
        [mapping(each).get("path") for each in references] if type(references) is list else []
    )
    bases = (_base(tree, folder, name) for name in strings(raw.get("extends")))
    projects = (_config_at(tree, follow(folder, path)) for path in strings(referred))
    return {
        "settings": {key: compiler[key] for key in keys if key in compiler}
        | {key: raw[key] for key in (*_FILE_LISTS, UNREADABLE) if key in raw},
        "extends": list(filter(None, bases)),
        "references": list(filter(None, projects)),
    }


def _base(tree: SourceTree, folder: str, specifier: str) -> str:
    specifier = specifier.replace("\\", "/").rpartition("node_modules/")[2]
    if specifier.startswith("."):
        return _config_at(tree, follow(folder, specifier))
    name, subpath = manifests.split_package(specifier)
    package = manifests.linked_folder(tree, folder, name)
    if package is None:
        return ""
    exports = tree.memo(manifests.manifest, package).get("exports", {})
    if (match := best_pattern(exports, subpath)) and exports[match[0]]:
        subpath = exports[match[0]][0][1].replace("*", match[1])
    return _config_at(tree, follow(package, subpath))


def _config_at(tree: SourceTree, path: str | None) -> str:
    forms = () if path is None else (path, f"{path}.json", join(path, _NAMES[0]))
    return next(filter(tree.is_file, forms), "")
