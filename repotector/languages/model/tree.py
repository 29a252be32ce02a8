"""Lets a language's semantics ask its import resolver, so that both follow one set of rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from repotector.languages.facts import Facts
from repotector.languages.model.semantics import Files

Result = TypeVar("Result")


class FinishedTree:
    """A `SourceTree` over an atlas that no longer changes. Its memos are kept only in memory."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._memos: dict[tuple[object, ...], Any] = {}

    def is_file(self, path: str) -> bool:
        return self._files.file(path) is not None

    def is_folder(self, path: str) -> bool:
        return bool(self._files.children(path))

    def children(self, folder: str) -> Sequence[str]:
        return self._files.children(folder)

    def named(self, name: str) -> Sequence[str]:
        return self._files.named(name)

    def text(self, path: str) -> str | None:
        return self._files.text(path)

    def facts(self, path: str) -> Facts | None:
        return self._files.facts(path)

    def memo(self, function: Callable[..., Result], *arguments: str) -> Result:
        key = function, *arguments
        if key not in self._memos:
            self._memos[key] = function(self, *arguments)
        result: Result = self._memos[key]
        return result
