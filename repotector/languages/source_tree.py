"""All that a resolver may know of the repository."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from repotector.base.hints import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from repotector.languages.facts import Facts

Value = TypeVar("Value")


class SourceTree(Protocol):
    """The questions that a resolver may ask about the repository's files.

    Every question is recorded, misses too, so a file is resolved again exactly when an answer that
    it relied on changes. A resolver must therefore keep no state of its own. Paths are relative to
    the root, which is "".
    """

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def children(self, folder: str) -> Sequence[str]:
        """The sorted names of the files and folders directly inside."""

    def named(self, name: str) -> Sequence[str]:
        """The sorted paths of all files with this name, or with an extension given as `*.go`."""

    def text(self, path: str) -> str | None: ...

    def facts(self, path: str) -> Facts | None: ...

    def memo(self, function: Callable[..., Value], *arguments: str) -> Value:
        """`function(self, *arguments)`, worked out once and stored with the atlas.

        If its inputs change and its value does not, nothing that used it is resolved again. So put
        wide questions (`named`, `text`, `facts`) in a memo with a small value. The function must be
        at module level, must answer for paths that no longer exist, must not depend on its own
        result, and must return built-in types, which nobody may change afterwards.
        """
