"""The members that a change took from the only class that had them."""

from __future__ import annotations

from functools import cached_property

from repotector.languages.model.expressions import MEMBER
from repotector.languages.model.references import Reference
from repotector.languages.model.values import MISSING, TYPE, Symbol
from repotector.symbols.program import Program


class LostMembers:
    """Where a receiver's type is unknown, such a member is the best guess at what a use meant."""

    def __init__(self, before: Program, after: Program) -> None:
        self._before = before
        self._after = after
        self._verdicts: dict[str, bool] = {}

    def only_home_of(self, use: Reference, path: str) -> Symbol | None:
        """The lost member that this use, in the file at `path`, may have meant."""
        homes = self._removed.get(use.name, ())
        if len(homes) != 1 or use.target[:1] != (MEMBER,):
            return None
        if use.name not in self._verdicts:
            self._verdicts[use.name] = self._is_gone_for_good(homes[0], use.name)
        is_same_language = self._after.semantics(path) is self._after.semantics(homes[0].path)
        return homes[0] if self._verdicts[use.name] and is_same_language else None

    @cached_property
    def _removed(self) -> dict[str, list[Symbol]]:
        removed: dict[str, list[Symbol]] = {}
        before, after = self._before, self._after
        paths = [
            path
            for path in sorted(before.files.reconsidered)
            if before.files.file(path) != after.files.file(path) and after.files.file(path)
        ]
        before.sources.load(paths)
        after.sources.load(paths)
        for path in paths:
            model = after.model(path)
            for name in {each.name for each in before.model(path).declarations if each.owner}:
                if model.is_whole and not model.named(name):
                    removed.setdefault(name.rpartition(".")[2], []).append(Symbol(path, name))
        return removed

    def _is_gone_for_good(self, home: Symbol, name: str) -> bool:
        """An override of a library's method is not: the library's own is still there."""
        program = self._after
        semantics = program.semantics(home.path)
        owner = program.value_of(Symbol(home.path, home.name.rpartition(".")[0]))
        if semantics.is_common(name) or owner is None or owner.kind != TYPE:
            return False
        if semantics.member(owner, name).status != MISSING:
            return False
        for path in program.mentioning([name], home.path):
            if any(each.short_name == name for each in program.model(path).declarations):
                return False
        return True
