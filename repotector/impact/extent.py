"""How near a change comes to a route or a component."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from repotector.impact.reach import Reached
from repotector.languages.model.values import Symbol
from repotector.languages.wiring import CONSTRUCTOR_NAMES
from repotector.symbols.changed_users import User
from repotector.symbols.code import Code

# Ahead of the distance of a file that counts whole, so that what is traced by name comes first.
_UNTRACED = 1000


def is_direct(nearness: int) -> bool:
    """Whether something this near holds the change, or uses or imports it itself."""
    return nearness in (0, 1, _UNTRACED + 1)


class Extent:
    def __init__(
        self, code: Code, reached: Reached, users: Iterable[User], files: Mapping[str, int]
    ) -> None:
        """`files` count whole, each with its distance."""
        self._code, self._symbols, self._files = code, reached.symbols, files
        self._lines: defaultdict[str, dict[int, int]] = defaultdict(dict)
        direct = {(user.path, user.line): 1 for user in users}
        for (path, line), steps in (reached.lines | direct).items():
            self._lines[path][line] = steps

    @property
    def paths(self) -> Collection[str]:
        return {*self._files, *self._lines, *(symbol.path for symbol in self._symbols)}

    def nearness(self, path: str, name: str, first: int, last: int) -> int | None:
        """For the definition on these lines, which may have no name. None if it is not reached."""
        lines = self._lines.get(path, {})
        found = [steps for line, steps in lines.items() if first <= line <= last]
        if name and Symbol(path, name) in self._symbols:
            found.append(self._symbols[Symbol(path, name)])
        if "." in name:
            found += (steps + 1 for line, steps in lines.items() if self._equips(path, line, name))
        if path in self._files:
            found.append(self._files[path] and _UNTRACED + self._files[path])
        return min(found, default=None)

    def _equips(self, path: str, line: int, method: str) -> bool:
        """Whether a line is a field of the method's class, or in its constructor."""
        owner = method.rpartition(".")[0]
        constructors = (*CONSTRUCTOR_NAMES, owner.rpartition(".")[2])
        parts = {owner, *(f"{owner}.{name}" for name in constructors)}
        holders = self._code.holders(path).get(line, ())
        return any(n in parts or self._code.kind(Symbol(path, n)) == "field" for n in holders)
