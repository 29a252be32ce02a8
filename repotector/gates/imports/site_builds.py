"""Files that a site's build copies in, or generates, beside its sources."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.packing import code_version
from repotector.base.paths import ancestors, folder_of, follow_all, join
from repotector.base.text import decode
from repotector.languages.extraction import PARSE_LIMIT

_BUILD_SCRIPT = r"(\.eleventy|.+\.config(\.\w+)?|[Gg](ulp|runt)file)\.[cm]?[jt]s"
_COPY_COMMAND = r"(?i:copy)|\b(?:cpx?|cpy|ncp)\b"
_COMMAND_LENGTH = 300
_OUTPUT_FOLDER = r"""(?i)\bout(?:put)?[-_]?dir["'\\ :=]{1,9}([\w./@-]{1,200})"""
_MOST_OUTPUTS = 50


def is_site_build(name: str) -> bool:
    """Whether a file of this name may tell a build what to copy or write."""
    if name in ("package.json", "Makefile"):
        return True
    return name.endswith(("js", "ts")) and re.fullmatch(_BUILD_SCRIPT, name) is not None


def is_supplied(atlas: Atlas, importer: str, expected: Sequence[str]) -> bool:
    """Whether a build file above the importer copies one of them in, or fills their folder."""
    names = set(map(basename, expected))
    build_files = {
        join(folder, name): ""
        for folder in ancestors(folder_of(importer))
        for name in filter(is_site_build, atlas.children(folder))
    }
    build_files.pop(importer, None)
    for build_file, (copied, outputs) in atlas.scan(_scan(), build_files).items():
        folders = filter(None, follow_all(folder_of(build_file), outputs))
        # Where git holds files in the folder, the build's output is committed.
        unbuilt = tuple(f"{folder}/" for folder in folders if not atlas.children(folder))
        if not names.isdisjoint(copied) or any(path.startswith(unbuilt) for path in expected):
            return True
    return False


def supplied_by(data: bytes | None, variant: str) -> tuple[list[str], list[str]]:
    """The file names that follow a command to copy, and the output folders."""

    text = decode(data or b"")
    arguments = (part[:_COMMAND_LENGTH] for part in re.split(_COPY_COMMAND, text)[1:])
    words = {word for part in arguments for word in re.findall(r"[\w.-]+", part)}
    # An `index.js` could be any module's.
    copied = sorted(word for word in words if "." in word and not word.startswith("index."))
    return copied, re.findall(_OUTPUT_FOLDER, text)[:_MOST_OUTPUTS]


@cache
def _scan() -> Scan:
    return Scan("site-build", supplied_by, code_version("gates/imports"), PARSE_LIMIT)
