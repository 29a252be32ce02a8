"""What `package.json` files say, and which package names lead to folders of the repository."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from repotector.base.paths import ancestors, folder_of, follow, join
from repotector.languages.javascript.patterns import glob_matches
from repotector.languages.settings import (
    UNREADABLE,
    first_unreadable,
    listed,
    mapping,
    read_json,
    read_yaml,
    strings,
)
from repotector.languages.source_tree import SourceTree

_MANIFEST = "package.json"
_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_ENTRIES = ("typings", "types", "main", "module", "source", "svelte", "browser")
_PATH_PROTOCOLS = ("file", "link", "portal", "workspace")
_ELSEWHERE = ("npm", "jsr", "github", "git", "git+https", "git+ssh", "https")


def manifest(tree: SourceTree, folder: str) -> dict[str, Any]:
    """The parts of a `package.json` that bear on resolution.

    The rest is left out, so that a new version or script causes no import to be resolved again.
    """
    raw = read_json(tree, join(folder, _MANIFEST))
    if not raw or UNREADABLE in raw:
        return raw
    declared = {name: v for key in _DEPENDENCIES for name, v in mapping(raw.get(key)).items()}
    workspaces = raw.get("workspaces")
    return {
        "name": "".join(strings(raw.get("name"))),
        "entries": [entry for key in _ENTRIES for entry in strings(raw.get(key))],
        "browser": {key: strings(v) for key, v in mapping(raw.get("browser")).items()},
        "exports": _ordered(raw.get("exports")),
        "imports": _ordered(mapping(raw.get("imports"))),
        "workspaces": strings(mapping(workspaces).get("packages", workspaces)),
        "dependencies": {name: str(v) if ":" in str(v) else "" for name, v in declared.items()},
    }


def _ordered(field: Any) -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """For each subpath of `exports` or `imports`, its targets in order, with their conditions."""
    if not any(key.startswith((".", "#")) for key in mapping(field)):
        field = {".": field} if field else {}
    return {subpath: list(_targets(value)) for subpath, value in field.items()}


def _targets(value: Any) -> Iterator[tuple[tuple[str, ...], str]]:
    pending: list[tuple[tuple[str, ...], Any]] = [((), value)]
    while pending:
        conditions, value = pending.pop()
        if isinstance(value, str):
            yield conditions, value
        elif isinstance(value, list):
            pending += ((conditions, item) for item in reversed(value))
        else:
            pending += (((*conditions, key), v) for key, v in reversed(mapping(value).items()))


def package_of(tree: SourceTree, folder: str) -> str:
    """The folder of the nearest `package.json`, or the root."""
    return next((each for each in ancestors(folder) if tree.is_file(join(each, _MANIFEST))), "")


def split_package(specifier: str) -> tuple[str, str]:
    """The package and the subpath: `@scope/name` and `./sub` for `@scope/name/sub`."""
    name = "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
    return name, "." + specifier[len(name) :]


def declared_among(tree: SourceTree, package: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that the package, or one around it, depends on."""
    tables = [tree.memo(manifest, each).get("dependencies", ()) for each in ancestors(package)]
    return [name for name in names if any(name in table for table in tables)]


def is_workspace_dependency(tree: SourceTree, package: str, name: str) -> bool:
    return _version(tree, package, name).startswith("workspace:")


def _version(tree: SourceTree, package: str, name: str) -> str:
    return str(tree.memo(manifest, package).get("dependencies", {}).get(name, ""))


def linked_folder(tree: SourceTree, package: str, name: str) -> str | None:
    """The folder that an install would link as `name` for the package in `package`."""
    for folder in ancestors(package):
        protocol, _, place = _version(tree, folder, name).partition(":")
        if protocol in _ELSEWHERE:
            return None
        if protocol == "workspace" and not place.startswith("."):
            name = place.rpartition("@")[0] or name
        elif protocol in _PATH_PROTOCOLS:
            target = follow(folder, place)
            return target if target is not None and tree.is_folder(target) else None
        if (member := tree.memo(_members, folder).get(name)) is not None:
            return member
    return None


def _members(tree: SourceTree, root: str) -> dict[str, str]:
    """The folder of each package of the workspace at `root`, by name."""
    globs, _ = tree.memo(_workspace, root)
    if not globs:
        return {}
    wanted = {follow(root, glob) or "" for glob in globs if not glob.startswith("!")}
    wild = [glob for glob in wanted if "*" in glob or "?" in glob]
    unwanted = [follow(root, glob[1:]) or "" for glob in globs if glob.startswith("!")]
    folders = [
        folder
        for folder in map(folder_of, tree.named(_MANIFEST))
        if (folder in wanted or any(glob_matches(glob, folder) for glob in wild))
        and not any(glob_matches(glob, folder) for glob in unwanted)
        and "node_modules" not in folder.split("/")
    ]
    # Of two packages with one name, the deeper is the fixture or the template.
    folders.sort(key=lambda folder: -folder.count("/"))
    return {tree.memo(manifest, folder).get("name", ""): folder for folder in folders}


def _workspace(tree: SourceTree, root: str) -> tuple[list[str], str]:
    """The globs of the workspace at `root`, and a file that may hold more and cannot be read."""
    own = tree.memo(manifest, root)
    lerna, rush = (read_json(tree, join(root, name)) for name in ("lerna.json", "rush.json"))
    pnpm = read_yaml(tree, join(root, "pnpm-workspace.yaml"))
    globs = [*own.get("workspaces", ()), *strings(lerna.get("packages"))]
    globs += strings([mapping(each).get("projectFolder") for each in listed(rush.get("projects"))])
    globs += [".", *strings(pnpm.get("packages"))] if pnpm else []
    return globs, first_unreadable((own, lerna, rush, pnpm))


def member_globs(tree: SourceTree, folder: str) -> list[str]:
    """Where the workspaces around `folder` have their packages, from the repository's root."""
    globs = ((root, glob) for root in ancestors(folder) for glob in tree.memo(_workspace, root)[0])
    return [path for root, glob in globs if glob[:1] != "!" and (path := follow(root, glob))]


def unreadable(tree: SourceTree, package: str) -> str:
    """The nearest manifest or workspace file that cannot be read."""
    return next(filter(None, (tree.memo(_workspace, each)[1] for each in ancestors(package))), "")
