"""Which `tsconfig.json` or `jsconfig.json` governs a file, and what it says about resolution."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from repotector.base.paths import ancestors, folder_of, follow, follow_all, join
from repotector.languages.javascript import manifests
from repotector.languages.javascript.patterns import best_pattern, glob_matches
from repotector.languages.settings import UNREADABLE, listed, mapping, read_json, strings
from repotector.languages.source_tree import SourceTree

_NAMES = ("tsconfig.json", "jsconfig.json")
_PATH_OPTIONS = ("baseUrl", "rootDirs", "rootDir", "outDir", "declarationDir")
_WORD_OPTIONS = ("module", "moduleResolution", "customConditions", "moduleSuffixes", UNREADABLE)
_FILE_LISTS = ("files", "include", "exclude")
_CONFIG_FOLDER = "${configDir}"
_MOST_PROJECTS = _MOST_BASES = 100


def governing(tree: SourceTree, path: str) -> str:
    """The config that governs a file: the nearest project, or reference of one, that lists it.

    Failing that, the nearest config.
    """
    nearest, has_rivals = tree.memo(_nearest, folder_of(path))
    if not has_rivals or _includes(tree.memo(_file_lists, nearest), path):
        return nearest
    return tree.memo(_first_to_list, path) or nearest


def _nearest(tree: SourceTree, folder: str) -> tuple[str, bool]:
    configs = list(islice(projects_from(tree, ancestors(folder)), 2))
    return "".join(configs[:1]), len(configs) > 1


def projects_from(tree: SourceTree, folders: Iterable[str]) -> Iterator[str]:
    """The configs in each folder, each followed by those that they refer to, up to a limit."""
    seen: set[str] = set()
    for folder in folders:
        configs = list(tree.memo(_configs_in, folder))
        for config in configs:
            if len(seen) == _MOST_PROJECTS:
                return
            if config not in seen:
                seen.add(config)
                yield config
                configs += tree.memo(_own, config)["references"]


def _configs_in(tree: SourceTree, folder: str) -> list[str]:
    return [path for name in _NAMES if tree.is_file(path := join(folder, name))]


def _first_to_list(tree: SourceTree, path: str) -> str:
    folder = folder_of(path)
    configs = chain(projects_from(tree, ancestors(folder)), _referred_around(tree, folder))
    return next((each for each in configs if _includes(tree.memo(_file_lists, each), path)), "")


def _referred_around(tree: SourceTree, folder: str) -> Iterator[str]:
    """The referenced projects that lie in `folder` or above it, for when there are too many to
    try."""
    around = list(ancestors(folder))
    for config in (each for home in around for each in tree.memo(_configs_in, home)):
        by_folder = tree.memo(_references_by_folder, config)
        yield from (each for home in around for each in by_folder.get(home, ()))


def _references_by_folder(tree: SourceTree, config: str) -> dict[str, list[str]]:
    by_folder: dict[str, list[str]] = {}
    for each in tree.memo(_own, config)["references"]:
        by_folder.setdefault(folder_of(each), []).append(each)
    return by_folder


def _includes(lists: dict[str, list[str]], path: str) -> bool:
    if path in lists["files"]:
        return True
    is_included = any(glob_matches(join(glob, "**"), path) for glob in lists["include"])
    return is_included and not any(glob_matches(join(g, "**"), path) for g in lists["exclude"])


def _file_lists(tree: SourceTree, config: str) -> dict[str, list[str]]:
    merged = _merged(tree, config)
    if "files" not in merged:
        merged.setdefault("include", ([""], config))
    return {key: _paths(config, *merged.get(key, ([], ""))) for key in _FILE_LISTS}


def options(tree: SourceTree, config: str) -> dict[str, Any]:
    """Each option as a list, with paths from the root. Empty if `config` is "", for no project.

    `paths` holds the arguments of `alias_for`, as thousands of projects may share one large table.
    """
    merged = _merged(tree, config) if config else {}
    found: dict[str, Any] = {key: strings(merged[key][0]) for key in _WORD_OPTIONS if key in merged}
    found |= {key: _paths(config, *merged[key]) for key in _PATH_OPTIONS if key in merged}
    if "paths" in merged:
        declared_in = merged["paths"][1]
        base = next(iter(found.get("baseUrl", ())), folder_of(declared_in))
        config_folder = folder_of(config) if tree.memo(_uses_config_folder, declared_in) else ""
        found["paths"] = [declared_in, base, config_folder]
    return found


def alias_for(
    tree: SourceTree, specifier: str, declared_in: str, base: str, config_folder: str
) -> dict[str, list[str]]:
    """The entry of `paths` that a specifier takes, if any, with paths from the root."""
    aliases = mapping(tree.memo(_own, declared_in)["settings"], "paths")
    by_prefix = tree.memo(_patterns_by_prefix, declared_in)
    starts = (specifier[:end] for end in range(len(specifier) + 1))
    match = best_pattern([each for start in starts for each in by_prefix.get(start, ())], specifier)
    if match is None:
        return {}
    pattern, _ = match
    return {pattern: _followed(aliases[pattern], base, config_folder)}


def _patterns_by_prefix(tree: SourceTree, declared_in: str) -> dict[str, list[str]]:
    by_prefix: dict[str, list[str]] = {}
    for pattern in mapping(tree.memo(_own, declared_in)["settings"], "paths"):
        by_prefix.setdefault(pattern.partition("*")[0], []).append(pattern)
    return by_prefix


def _uses_config_folder(tree: SourceTree, declared_in: str) -> bool:
    return _CONFIG_FOLDER in str(tree.memo(_own, declared_in)["settings"].get("paths"))


def _paths(config: str, value: Any, declared_in: str) -> list[str]:
    """The paths in a setting, from the root.

    They start at the file that declares the setting, which `config` may only extend.
    """
    return _followed(value, folder_of(declared_in), folder_of(config))


def _followed(value: Any, base: str, config_folder: str) -> list[str]:
    paths = []
    for text in strings(value):
        start = config_folder if text.startswith(_CONFIG_FOLDER) else base
        paths += follow_all(start, [text.removeprefix(_CONFIG_FOLDER)])
    return paths


def _merged(tree: SourceTree, config: str) -> dict[str, tuple[Any, str]]:
    """Each setting with the file that gives it. A later base overrides an earlier one."""
    merged: dict[str, tuple[Any, str]] = {}
    pending, seen = [config], set[str]()
    while pending:
        path = pending.pop()
        if path in seen:
            continue
        if len(seen) == _MOST_BASES:
            return {UNREADABLE: (config, config)}
        seen.add(path)
        own = tree.memo(_own, path)
        merged = {key: (value, path) for key, value in own["settings"].items()} | merged
        pending += own["extends"]
    return {key: setting for key, setting in merged.items() if setting[0] is not None}


def _own(tree: SourceTree, config: str) -> dict[str, Any]:
    raw, folder = read_json(tree, config), folder_of(config)
    compiler = mapping(raw, "compilerOptions")
    keys = ("paths", *_PATH_OPTIONS, *_WORD_OPTIONS)
    referred = [mapping(each).get("path") for each in listed(raw.get("references"))]
    bases = (_base(tree, folder, name) for name in strings(raw.get("extends")))
    projects = (_config_at(tree, follow(folder, path)) for path in strings(referred))
    settings = {key: compiler[key] for key in keys if key in compiler}
    settings |= {key: raw[key] for key in (*_FILE_LISTS, UNREADABLE) if key in raw}
    return {
        "settings": settings,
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
        pattern, starred = match
        _, target = exports[pattern][0]
        subpath = target.replace("*", starred)
    return _config_at(tree, follow(package, subpath))


def _config_at(tree: SourceTree, path: str | None) -> str:
    forms = () if path is None else (path, f"{path}.json", join(path, _NAMES[0]))
    return next(filter(tree.is_file, forms), "")
