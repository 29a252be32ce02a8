"""What the readers of migrations and manifests may know of a snapshot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol


class FileListing(Protocol):
    """The part of `SourceTree` that needs no parsed code, so any snapshot offers it cheaply."""

    def is_file(self, path: str) -> bool: ...

    def children(self, folder: str) -> Sequence[str]: ...

    def named(self, name: str) -> Sequence[str]: ...

    def text(self, path: str) -> str | None: ...
