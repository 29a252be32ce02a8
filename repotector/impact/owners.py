"""Who owns a file, by CODEOWNERS as GitHub and GitLab read it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.codeowners import codeowners
from repotector.intent.globs import Globs


class Owner(NamedTuple):
    name: str
    paths: list[str]


def owners_of(atlas: Atlas, paths: Iterable[str]) -> list[Owner]:
    """Those with the most of `paths` first."""
    _, sections = codeowners(atlas)
    owned: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for path in paths:
        for rules in sections:
            # Compiling a pattern is slow, and a large file has thousands.
            likely = (rule for rule in reversed(rules) if rule[0] in path)
            for name in next((names for _, glob, names, _ in likely if _matches(glob, path)), ()):
                owned[name][path] = None
    ranked = sorted(owned, key=lambda name: -len(owned[name]))
    return [Owner(name, list(owned[name])) for name in ranked]


def _matches(glob: str, path: str) -> bool:
    if glob == "*":
        return True
    if glob.startswith("/") and set(glob).isdisjoint("*?[{\\"):
        return f"/{path}/".startswith(glob.rstrip("/") + "/")
    # Unlike in gitignore, `docs/*` does not take in the folders inside.
    is_nested = glob.endswith("/*") and path.rpartition("/")[0] in _compiled(glob)
    return path in _compiled(glob) and not is_nested


@lru_cache(maxsize=512)
def _compiled(glob: str) -> Globs:
    try:
        return Globs.of([glob])
    except ValueError:
        return Globs(())  # GitHub skips a malformed line too.
