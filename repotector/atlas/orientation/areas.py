"""The parts that a repository's code falls into, and what each is for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.files import File
from repotector.atlas.orientation.manifests import described, is_aside
from repotector.base.text import some
from repotector.languages.prose import first_sentence
from repotector.languages.source_tree import join

MOST_AREAS = 12
# A folder with a large share of the code is shown by its parts, if they fit or it is most of it.
_LARGE_SHARE, _MOST_SHARE = 0.3, 0.7
_FEWEST_TO_SPLIT = 6
_FRONT_FILES = "__init__.py lib.rs mod.rs package-info.java index.ts index.js".split()


class Area(NamedTuple):
    path: str
    files: int
    lines: int
    purpose: str


def areas_of(code: Sequence[File]) -> dict[str, list[File]]:
    """The files of each area, the weightiest first."""
    areas: dict[str, list[File]] = {}
    waiting = list(_parts("", code).items())
    whole = _weight(code)
    while waiting:
        folder, files = waiting.pop()
        parts = _parts(folder, files)
        do_fit = len(areas) + len(waiting) + len(parts) <= MOST_AREAS
        share = _LARGE_SHARE if do_fit else _MOST_SHARE
        is_large = len(files) > _FEWEST_TO_SPLIT and _weight(files) > share * whole
        is_flat = 2 * len(parts.get(folder, ())) > len(files)
        if not is_flat and (is_large or len(parts) == 1):
            waiting += parts.items()
        else:
            areas[folder] = files
    return dict(sorted(areas.items(), key=lambda area: (-_weight(area[1]), area[0])))


def _weight(files: Sequence[File]) -> int:
    return sum(file.lines for file in files if not is_aside(file.path))


def _parts(folder: str, files: Sequence[File]) -> dict[str, list[File]]:
    parts = defaultdict(list)
    for file in files:
        name, slash, _ = file.path.removeprefix(f"{folder}/").partition("/")
        parts[join(folder, name) if slash else folder].append(file)
    return parts


def area(atlas: Atlas, folder: str, files: Sequence[File], users: Mapping[str, int]) -> Area:
    """Where nobody has said what it is for, its weightiest parts stand in."""
    weights: defaultdict[str, float] = defaultdict(float)
    for part, inside in _parts(folder, files).items():
        for file in inside:
            name = (file.path if part == folder else f"{part}/").removeprefix(f"{folder}/")
            weights[name] += users.get(file.path, 0) + file.lines / 100
    names = sorted(weights.keys() - _FRONT_FILES or weights, key=lambda n: (-weights[n], n))
    purpose = (folder and purpose_of(atlas, folder)) or f"holds {some(names, 4)}"
    return Area(folder or ".", len(files), sum(file.lines for file in files), purpose)


def purpose_of(atlas: Atlas, folder: str) -> str:
    """By its manifest, its front file or its README."""
    if description := described(atlas, folder):
        return first_sentence(description)
    for file in atlas.files(join(folder, name) for name in atlas.children(folder)):
        is_front = file.path.rpartition("/")[2] in _FRONT_FILES
        if file.purpose and (is_front or file.purpose.startswith("Package ")):
            return file.purpose
    readmes = (name for name in atlas.children(folder) if name.lower().startswith("readme"))
    return next((_opening(atlas.text(join(folder, name)) or "") for name in readmes), "")


def _opening(readme: str) -> str:
    """The first paragraph that is prose: no badge, table or code, nor a later chapter's."""
    for paragraph in re.split(r"\n##+ ", readme[:5000])[0].replace("\r\n", "\n").split("\n\n"):
        lines = [line for line in paragraph.strip("\n").split("\n") if not line.startswith("#")]
        text = " ".join(lines).removeprefix("> ").replace("**", "")
        if text[:1].isalpha() and " " in text and not text.endswith(("==", "--", ":")):
            return first_sentence(re.sub(r"\[([^\[\]]*)\](\([^()]*\)|\[\w*\])", r"\1", text))
    return ""
