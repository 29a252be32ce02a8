"""The parts that a repository's code falls into, and what each is for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.orientation.manifests import described, is_aside
from repotector.base.paths import join
from repotector.base.text import some
from repotector.languages.prose import first_sentence

MOST_AREAS = 12
# A folder with a large share of the code is shown by its parts, if they fit or it is most of it.
_LARGE_SHARE, _MOST_SHARE = 0.3, 0.7
_FEWEST_TO_SPLIT = 6
_FRONT_FILES = "__init__.py lib.rs mod.rs package-info.java index.ts index.js".split()

Sizes = Mapping[str, int]
"""The lines of each file."""


class Area(NamedTuple):
    path: str
    files: int
    lines: int
    purpose: str


def areas_of(code: Sizes) -> dict[str, Sizes]:
    """The files of each area, the area with the most code first."""
    counted = {path: 0 if is_aside(path) else lines for path, lines in code.items()}

    def weight(files: Sizes) -> int:
        return sum(map(counted.__getitem__, files))

    areas: dict[str, Sizes] = {}
    waiting, whole = list(_parts("", code).items()), weight(code)
    while waiting:
        folder, files = waiting.pop()
        parts = _parts(folder, files)
        do_fit = len(areas) + len(waiting) + len(parts) <= MOST_AREAS
        share = _LARGE_SHARE if do_fit else _MOST_SHARE
        is_large = len(files) > _FEWEST_TO_SPLIT and weight(files) > share * whole
        is_flat = 2 * len(parts.get(folder, ())) > len(files)
        if not is_flat and (is_large or len(parts) == 1):
            waiting += parts.items()
        else:
            areas[folder] = files
    return dict(sorted(areas.items(), key=lambda area: (-weight(area[1]), area[0])))


def _parts(folder: str, files: Sizes) -> Mapping[str, Sizes]:
    """The files grouped by subfolder.

    Those directly in `folder` are listed under `folder` itself.
    """
    parts: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for path, lines in files.items():
        end = path.find("/", len(folder) + 1)
        parts[folder if end < 0 else path[:end]][path] = lines
    return parts


def area(atlas: Atlas, folder: str, files: Sizes, users: Mapping[str, int]) -> Area:
    """The summary of one area. If nothing says what it is for, its main parts are named instead."""
    purpose = (folder and purpose_of(atlas, folder)) or _weightiest(folder, files, users)
    return Area(folder or ".", len(files), sum(files.values()), purpose)


def _weightiest(folder: str, files: Sizes, users: Mapping[str, int]) -> str:
    weights: defaultdict[str, float] = defaultdict(float)
    for path, lines in files.items():
        name, slash, _ = path.removeprefix(f"{folder}/").partition("/")
        weights[name + slash] += users.get(path, 0) + lines / 100
    names = sorted(weights.keys() - _FRONT_FILES or weights, key=lambda n: (-weights[n], n))
    return f"holds {some(names, 4)}"


def purpose_of(atlas: Atlas, folder: str) -> str:
    """What the folder is for, according to its manifest, its main file or its README."""
    if description := described(atlas, folder):
        return first_sentence(description)
    for file in atlas.files(join(folder, name) for name in atlas.children(folder)):
        is_front = file.path.rpartition("/")[2] in _FRONT_FILES
        if file.purpose and (is_front or file.purpose.startswith("Package ")):
            return file.purpose
    readmes = (name for name in atlas.children(folder) if name.lower().startswith("readme"))
    return next((_opening(atlas.text(join(folder, name)) or "") for name in readmes), "")


def _opening(readme: str) -> str:
    """The first sentence of a README's introduction, skipping badges, tables and code."""
    for paragraph in re.split(r"\n##+ ", readme[:5000])[0].replace("\r\n", "\n").split("\n\n"):
        lines = [line for line in paragraph.strip("\n").split("\n") if not line.startswith("#")]
        text = " ".join(lines).removeprefix("> ").replace("**", "")
        if text[:1].isalpha() and " " in text and not text.endswith(("==", "--", ":")):
            return first_sentence(re.sub(r"\[([^\[\]]*)\](\([^()]*\)|\[\w*\])", r"\1", text))
    return ""
