"""Which bounded context a file belongs to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.intent.intent import Intent

if TYPE_CHECKING:
    from repotector.intent.schema import BoundedContext


def contexts_of(intent: Intent) -> dict[str, BoundedContext]:
    """The intent's bounded contexts by name, without those that are only a name and have no
    files."""
    written = intent.data["boundedContexts"]
    return {each["name"]: each for each in written if not isinstance(each, str)}


class Contexts:
    def __init__(self, intent: Intent) -> None:
        self._intent = intent
        self.by_name = contexts_of(intent)
        self._context_by_path: dict[str, str | None] = {}

    @property
    def has_rules(self) -> bool:
        return any(context["mayImport"] is not None for context in self.by_name.values())

    def home_of(self, path: str) -> str | None:
        """The file's context. Of several, the one whose glob spells out most of the path."""
        if path not in self._context_by_path:
            globs = self._intent.globs
            claims = [
                (len(glob.replace("*", "")), name)
                for name, context in self.by_name.items()
                if path in globs(context["paths"])
                for glob in context["paths"]
                if path in globs([glob])
            ]
            self._context_by_path[path] = (
                max(claims, key=lambda claim: claim[0])[1] if claims else None
            )
        return self._context_by_path[path]

    def allowed_in(self, path: str) -> list[str] | None:
        """The contexts that this file may import, its own first. None if it may import any."""
        home = self.home_of(path)
        if not home:
            return None
        others = self.by_name[home]["mayImport"]
        return None if others is None else [home, *others]
