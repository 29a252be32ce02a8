"""The packages of a JavaScript workspace that are on disk, and in no snapshot."""

from __future__ import annotations

import json
import os
from glob import glob

from repotector.atlas.atlas import Atlas
from repotector.base.errors import RepotectorError
from repotector.base.files import read_inside
from repotector.base.paths import folder_of, follow_all, join
from repotector.gates.imports.lost import tree_of
from repotector.languages.javascript.manifests import member_globs, split_package
from repotector.languages.settings import mapping, strings

_USUAL_ENTRIES = [f"{top}index.{end}" for top in ("src/", "") for end in ("ts", "tsx", "js", "mjs")]


def hidden_package_entry(atlas: Atlas, importer: str, specifier: str) -> str:
    """A source file of the untracked workspace package that the import names, if there is one."""
    root, name = atlas.repo.root, split_package(specifier)[0]
    for pattern in member_globs(tree_of(atlas), folder_of(importer)):
        # `**` is taken for one level, so that no `node_modules` is walked.
        for found in sorted(glob(f"{pattern}/package.json", root_dir=root)):
            path = found.replace(os.sep, "/")
            manifest = {} if atlas.file(path) else _manifest(root, path)
            if manifest.get("name") == name:
                named = strings([manifest.get("exports"), manifest.get("main")])
                named += strings(list(mapping(manifest.get("exports")).values()))
                entries = follow_all(folder_of(path), [*_USUAL_ENTRIES, *named])
                return next((each for each in entries if os.path.isfile(join(root, each))), path)
    return ""


def _manifest(root: str, path: str) -> dict[str, object]:
    try:
        return mapping(json.loads(read_inside(root, path) or b"{}"))
    except (OSError, ValueError, RecursionError, RepotectorError):
        return {}
