"""Whether a name may mean an installed library rather than a file of the repository."""

from __future__ import annotations

import re

from repotector.atlas.atlas import Atlas
from repotector.base.paths import ancestors, folder_of, join

_MANIFEST = (
    r"(requirements.*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile"
    r"|package\.json|deno\.jsonc?|go\.mod|Cargo\.toml|Gemfile|composer\.json)$"
)


def _is_mentioned(atlas: Atlas, importer: str, library: str) -> bool:
    """Whether a manifest above the importer names it."""
    spelling = re.escape(library).replace("_", "[-_]")
    # Not the project's own name, prose about it, nor a path or an entry point inside it.
    other_line = r'^(?![ \t]*(#|"?(name|module|packages|py.modules|description|keywords)\b))'
    mention = rf"(?im){other_line}.*(?<![\w/.-]){spelling}(?![\w/.:-])"
    return any(
        re.search(mention, atlas.text(join(folder, name)) or "")
        for folder in ancestors(folder_of(importer))
        for name in atlas.children(folder)
        if re.match(_MANIFEST, name)
    )


def is_namesake(atlas: Atlas, importer: str, specifier: str, target: str) -> bool:
    """Whether `target` only shares a library's name, as a folder `examples/pydantic/` does."""
    top = specifier.partition(".")[0]
    root, found, _ = target.removesuffix(".py").rpartition(f"/{top}/")
    if not (top and found and importer.endswith(".py")) or root.endswith(("src", "lib")):
        return False
    is_project = any(re.match(_MANIFEST, name) for name in atlas.children(root))
    return not is_project and _is_mentioned(atlas, importer, top) and not _is_root(atlas, root)


def _is_root(atlas: Atlas, folder: str) -> bool:
    """Whether a project around the folder names it as a source root."""
    from repotector.gates.imports.lost import tree_of
    from repotector.languages.python.roots import project_roots

    tree = tree_of(atlas)
    return any(folder in tree.memo(project_roots, home) for home in ancestors(folder))
