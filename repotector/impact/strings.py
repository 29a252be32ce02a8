"""Where a string spells a Python definition in full, as `mock.patch` and settings do."""

from __future__ import annotations

import re
from collections.abc import Iterable

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import DOCS, GENERATED, VENDORED
from repotector.git.grep import lines_with
from repotector.symbols.by_name.code import Symbol

_QUOTED_PATH = r"""["'](\w+(?:[.:]\w+)+)["']"""


def quoted_names(atlas: Atlas, symbols: Iterable[Symbol]) -> list[tuple[str, int]]:
    """Each path and line. The string names the module too, but may start below a source root."""
    full_names = []
    clues: set[str] = set()
    for path, name in symbols:
        if path.endswith(".py") and path.isprintable():
            module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            full_names.append(f".{module}.{name}")
            clues.update(f"{module.rpartition('.')[2]}{joint}{name}" for joint in ".:")
    places = [
        (path, line)
        for path, line, text in (lines_with(atlas.repo, clues) if clues else ())
        for written in re.findall(_QUOTED_PATH, text)
        if any(name.endswith("." + written.replace(":", ".")) for name in full_names)
    ]
    files = atlas.files({path for path, _ in places})
    own = {file.path for file in files if file.kind not in (DOCS, GENERATED, VENDORED)}
    return [place for place in dict.fromkeys(places) if place[0] in own]
