"""The local names of a language whose blocks are scopes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from repotector.languages.model.expressions import UNKNOWN, Expression

_MOST_PARTS = 200


class Locals:
    """What each local name holds at the point that a walk has reached."""

    def __init__(self) -> None:
        self._held: dict[str, Expression] = {}
        self._hidden: list[dict[str, Expression | None]] = [{}]

    def get(self, name: str) -> Expression | None:
        """None if the name is not local."""
        return self._held.get(name)

    def is_in_block(self, name: str) -> bool:
        """Whether the innermost block has bound the name."""
        return name in self._hidden[-1]

    def bind(self, name: str, value: Expression) -> None:
        """A very large value counts as unknown, since each use would hold a copy of it."""
        self._hidden[-1].setdefault(name, self._held.get(name))
        self._held[name] = value if _is_small(value) else UNKNOWN

    @contextmanager
    def block(self) -> Iterator[None]:
        """What is bound inside is forgotten at the end."""
        self._hidden.append({})
        yield
        for name, earlier in self._hidden.pop().items():
            if earlier is None:
                del self._held[name]
            else:
                self._held[name] = earlier


def _is_small(value: Expression) -> bool:
    parts = [value]
    for part in parts:
        parts += (each for each in part if isinstance(each, tuple))
        if len(parts) > _MOST_PARTS:
            return False
    return True
