"""Which definitions and references differ between two snapshots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from repotector.languages.model.binding import accepts_all_calls
from repotector.languages.model.declarations import FUNCTION, VARIABLE, Declaration
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import DECLARATIONS_ONLY, EVERYTHING, on_lines
from repotector.languages.model.references import Reference
from repotector.languages.model.values import Symbol
from repotector.languages.registry import symbol_family
from repotector.symbols.program import Program


class ChangedDefinition(NamedTuple):
    """A definition whose shape differs. A new body alone is no change of shape."""

    symbol: Symbol
    before: tuple[Declaration, ...]
    """Empty if it was added."""
    after: tuple[Declaration, ...]
    """Empty if it was removed."""

    @property
    def is_compatible(self) -> bool:
        """Whether it is a function that only gained optional parameters, or the like."""
        if len(self.before) != 1 or len(self.after) != 1:
            return False
        (old,), (new,) = self.before, self.after
        if new.kind == VARIABLE and not new.type:  # Nothing can be missing from an unknown value.
            return old._replace(type=new.type).shape == new.shape
        is_otherwise_alike = old._replace(parameters=new.parameters).shape == new.shape
        is_widened = accepts_all_calls(old.parameters, new.parameters)
        return new.kind == FUNCTION and is_otherwise_alike and is_widened


class Difference(NamedTuple):
    definitions: list[ChangedDefinition]
    references: dict[str, list[Reference]]
    """For each edited or added file, the references that it did not have."""


def difference(before: Program, after: Program, paths: Iterable[str]) -> Difference:
    """What differs in these files. Only the functions around changed lines are read."""
    edited = [path for path in sorted(paths) if symbol_family(path)]
    texts = {path: (before.sources.text(path), after.sources.text(path)) for path in edited}
    texts = {path: (old, new) for path, (old, new) in texts.items() if old != new}
    olds = before.sources.models(
        {path: _focus(old, new) if new else DECLARATIONS_ONLY for path, (old, new) in texts.items()}
    )
    news = after.sources.models(
        {path: _focus(new, old) if old else EVERYTHING for path, (old, new) in texts.items()}
    )
    definitions, references = [], {}
    for path, (_, text) in texts.items():
        old, new = olds[path], news[path]
        if new.is_whole or not text:
            definitions += _changed_definitions(path, old, new)
            known = {each.shape for each in old.references}
            references[path] = [each for each in new.references if each.shape not in known]
    return Difference(definitions, references)


def _changed_definitions(path: str, old: FileModel, new: FileModel) -> list[ChangedDefinition]:
    names = dict.fromkeys(each.name for each in (*old.declarations, *new.declarations))
    return [
        ChangedDefinition(Symbol(path, name), old.named(name), new.named(name))
        for name in names
        if _shapes(old.named(name)) != _shapes(new.named(name))
    ]


def _shapes(declarations: tuple[Declaration, ...]) -> list[tuple[object, ...]]:
    return [each.shape for each in declarations]


def _focus(text: bytes, other: bytes) -> str:
    """The lines of `text` that have a neighbour which they lack in `other`.

    Comparing pairs of lines shows deletions and moves too, at a cost that grows only with the text.
    """
    pairs = list(pairwise([b"", *text.split(b"\n"), b""]))
    fresh = Counter(pairs) - Counter(pairwise([b"", *other.split(b"\n"), b""]))
    return on_lines(
        {at + step for at, pair in enumerate(pairs) if pair in fresh for step in (0, 1)}
    )
