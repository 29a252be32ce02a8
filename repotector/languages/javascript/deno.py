"""What `deno.json` files say: import maps, and the packages of a workspace."""

from __future__ import annotations

import re
from typing import Any

from repotector.base.paths import ancestors, folder_of, follow, follow_all, join
from repotector.languages.javascript.patterns import glob_matches
from repotector.languages.settings import mapping, read_json, strings
from repotector.languages.source_tree import SourceTree

_CONFIGS = ("deno.json", "deno.jsonc")
_VERSIONED_PACKAGE = r"^jsr:/?(@[^/]+/[^/@]+)(?:@[^/]*)?"


def homes_around(tree: SourceTree, folder: str) -> list[str]:
    """The folders that hold a config, nearest first."""
    configured = tree.memo(_homes)
    return [home for home in ancestors(folder) if home in configured]


def path_of(tree: SourceTree, home: str, specifier: str) -> str | None:
    """The path that a bare specifier means under the config in `home`, if it is one of ours."""
    homes = homes_around(tree, home)
    for each in homes:
        config = tree.memo(_config, each)
        keys = (key for key in config["imports"] if f"{specifier}/".startswith(_as_folder(key)))
        if key := max(keys, key=len, default=""):
            specifier = config["imports"][key] + specifier[len(key) :]
            if specifier.startswith(("./", "../")):
                return follow(config["imports_from"], specifier)
            break
    # A member of the workspace stands in for its own release on JSR.
    specifier = re.sub(_VERSIONED_PACKAGE, r"\1", specifier)
    for member in (member for each in homes for member in tree.memo(_members, each)):
        config = tree.memo(_config, member)
        if config["name"] and f"{specifier}/".startswith(f"{config['name']}/"):
            target = config["exports"].get("." + specifier.removeprefix(config["name"]))
            return follow(member, target) if target else None
    return None


def _as_folder(key: str) -> str:
    return f"{key.removesuffix('/')}/"


def _homes(tree: SourceTree) -> list[str]:
    return sorted({folder_of(path) for name in _CONFIGS for path in tree.named(name)})


def _members(tree: SourceTree, root: str) -> list[str]:
    """The folders of the workspace at `root`, itself included."""
    globs = [follow(root, glob) or "" for glob in tree.memo(_config, root)["workspace"]]
    homes = tree.memo(_homes)
    return [root, *(home for home in homes if any(glob_matches(glob, home) for glob in globs))]


def _config(tree: SourceTree, folder: str) -> dict[str, Any]:
    """The parts of a Deno config that bear on resolution.

    The rest is left out, so that a new version or task causes no import to be resolved again.
    """
    raw = next(filter(None, (read_json(tree, join(folder, name)) for name in _CONFIGS)), {})
    named_maps = [] if "imports" in raw else follow_all(folder, strings(raw.get("importMap")))
    map_file = next(iter(named_maps), "")
    exports, workspace = raw.get("exports"), raw.get("workspace")
    return {
        "name": "".join(strings(raw.get("name"))),
        "exports": _text_values({".": exports} if isinstance(exports, str) else exports),
        "imports": _text_values((read_json(tree, map_file) if map_file else raw).get("imports")),
        "imports_from": folder_of(map_file) if map_file else folder,
        "workspace": strings(mapping(workspace).get("members", workspace)),
    }


def _text_values(table: Any) -> dict[str, str]:
    return {key: value for key, value in mapping(table).items() if isinstance(value, str)}
