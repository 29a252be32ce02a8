"""Where a few files use a function. The rest of the repository is not read for it."""

from __future__ import annotations

import re
from collections.abc import Collection

from repotector.atlas.atlas import Atlas
from repotector.symbols.by_name.code import Code, Symbol
from repotector.symbols.by_name.uses import CONSTRUCTORS, Uses
from repotector.symbols.by_name.views import View


class UsesIn(Uses):
    def __init__(self, atlas: Atlas, paths: Collection[str]) -> None:
        super().__init__(Code(atlas))
        self._paths = paths

    def views(self, symbol: Symbol) -> list[View]:
        return [view for view in super().views(symbol) if view.path in self._paths]

    def in_view(self, owner: Symbol) -> set[str]:
        return super().in_view(owner).intersection(self._paths)

    def lines(self, path: str, home: str, name: str) -> dict[int, str]:
        """The lines of `path` that use the definition `name` in `home`, by number."""
        found = (use for use in self.of(Symbol(home, name)) if use.path == path)
        numbers = [use.line for use in found if not use.is_import]
        lines = {number: self.code.lines(path)[number - 1].strip() for number in numbers}
        if name.rpartition(".")[2] not in CONSTRUCTORS:
            return lines
        # A class is also named in types, which its constructor does not bear on.
        views = self.views(Symbol(home, name.rpartition(".")[0]))
        spellings = "|".join(re.escape(view.spelling) for view in views if view.path == path)
        return {n: text for n, text in lines.items() if re.search(rf"(?:{spellings})[(<]", text)}
