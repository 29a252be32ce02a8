"""The tracked files of a repository, and the record that each language's reader gives."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import git

# These are not built, and some are broken on purpose.
_SAMPLES = r"(^|/)(_*fixtures?_*|testdata|templates?|resources|vendor|_vendor|node_modules|ui)/"
_COMMENT_OR_STRING = r"""(?s)//[^\n]*|/\*.*?\*/|`[^`]*`|'\\?.'|"(?:\\.|[^"\\])*+\""""


class OwnImport(NamedTuple):
    importer: str
    specifier: str
    targets: frozenset[str]
    """The files that it may mean. If empty, any link that is made for this specifier will do."""
    needed_file: str = ""
    """A file without which the import certainly fails."""
    needed_names: tuple[tuple[str, str], ...] = ()
    """Each file, with a name defined in it, without which the importer certainly fails."""


class Sources:
    def __init__(self, root: Path) -> None:
        self._root = root
        tracked = git(root, "ls-files", "-z").split("\0")[:-1]
        self.paths = {p for p in tracked if (root / p).is_file() and not (root / p).is_symlink()}

    def text(self, path: str) -> str:
        return (self._root / path).read_text("utf-8-sig", errors="replace")

    def built(self, *endings: str) -> Iterator[str]:
        """The paths with one of these endings that are neither samples nor vendored."""
        return (p for p in sorted(self.paths) if p.endswith(endings) and not is_sample(p))


def is_sample(path: str) -> bool:
    # Only Rust keeps code that must not compile in a folder called `ui`.
    return (
        re.search(_SAMPLES, path if path.endswith(".rs") else path.replace("ui/", "")) is not None
    )


def bare_code(text: str) -> str:
    """Code in the style of C, without its comments and strings."""
    return re.sub(_COMMENT_OR_STRING, "", text)
