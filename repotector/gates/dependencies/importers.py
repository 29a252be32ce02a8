"""Which files' imports of packages are judged, and what may satisfy one that is not declared."""

from __future__ import annotations

import re
from collections.abc import Collection

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.atlas.dependencies import Declarations
from repotector.base.paths import ancestors, folder_of, join
from repotector.base.text import show_path
from repotector.languages.dependency_files import dependency_family
from repotector.languages.facts import GUARDED, Import
from repotector.languages.indirect_dependencies import (
    ALWAYS_INSTALLED,
    LOCK_FILES,
    bringer,
    is_named_in,
    may_declare_unread,
)
from repotector.languages.outside_imports import outside_imports

NAME = "dependencies"

# A script that lists its own dependencies, and a Go file that no build takes in.
_STANDS_ALONE = r"(?m)^(# /// script|//go:build ignore|// \+build ignore)\b"


def package_imports(atlas: Atlas, path: str) -> list[Import]:
    """The file's imports of third-party packages, except those whose failure is caught."""
    facts, family = atlas.facts(path), dependency_family(path)
    imports = outside_imports(family, facts, atlas.resolution(path)) if facts else []
    return [i for i in imports if not i.flags & GUARDED and i.specifier not in ALWAYS_INSTALLED]


def relies_on_manifests(atlas: Atlas, path: str) -> bool:
    is_ours = atlas.kinds([path])[path] not in (VENDORED, GENERATED)
    return is_ours and not re.search(_STANDS_ALONE, atlas.text(path) or "")


def other_source(
    now: Declarations, path: str, library: str, name: str, fresh: Collection[str] | None = None
) -> str:
    """How the package `name` may be installed for a file all the same. Empty if we see no way.

    Only the lock files among `fresh` count, if it is given: a stale one lists what was removed.
    """
    around = now.around(path)
    for manifest in around:
        text = now.view.text(manifest) or ""
        if now.of(manifest) is None or may_declare_unread(manifest, text, name):
            return f"{show_path(manifest)} may provide it in another way"
    if other := bringer(now.family, library, now.declared(around)):
        return f"{other} may bring it in"
    locks = LOCK_FILES.get(now.family, ())
    for lock in (join(home, each) for home in ancestors(folder_of(path)) for each in locks):
        if (fresh is None or lock in fresh) and now.view.is_file(lock):
            locked = now.view.text(lock)
            if locked is None or is_named_in(locked, name, r"""[\s"']/?"""):
                return f"{show_path(lock)} still installs it for another package"
    homes = ancestors(folder_of(path))
    is_shared = now.family != "rust" and (
        now.family != "go" or any(now.view.is_file(join(home, "go.work")) for home in homes)
    )
    others = [each for each in now.manifests if each not in around] if is_shared else []
    elsewhere = (m for m in others if now.suppliers([m], library))
    return next((f"only {show_path(manifest)} declares it" for manifest in elsewhere), "")
