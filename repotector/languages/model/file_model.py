"""The declarations and references of one blob."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from repotector.languages.model.declarations import Declaration, Parameter
from repotector.languages.model.references import Reference

Members = Mapping[str, tuple[Declaration, ...]]
"""The declarations of each short name, in the order of the source."""


class FileModel:
    """A pure function of a blob and a `Focus`. The focus bears on the references alone."""

    def __init__(
        self,
        declarations: Iterable[Declaration] = (),
        references: Iterable[Reference] = (),
        *,
        is_whole: bool = True,
    ) -> None:
        self.declarations = tuple(declarations)
        self.references = tuple(references)
        self.is_whole = is_whole
        """False if the file was not wholly parsed. Nothing is then missing from it or in it."""

    def members(self, owner: str = "") -> Members:
        """What the class of this name declares in this file, or else the top level."""
        return self._by_owner.get(owner, {})

    def named(self, name: str) -> tuple[Declaration, ...]:
        """The declarations with this dotted name."""
        owner, _, short_name = name.rpartition(".")
        return self.members(owner).get(short_name, ())

    @cached_property
    def _by_owner(self) -> dict[str, dict[str, tuple[Declaration, ...]]]:
        owners: dict[str, dict[str, tuple[Declaration, ...]]] = {}
        for declaration in self.declarations:
            owner, _, name = declaration.name.rpartition(".")
            members = owners.setdefault(owner, {})
            members[name] = (*members.get(name, ()), declaration)
        return owners

    def to_plain(self) -> tuple[Any, ...]:
        """The model in built-in types, for the cache."""
        declarations = [
            (*each[:6], tuple(map(tuple, each.parameters)), *each[7:]) for each in self.declarations
        ]
        return declarations, list(map(tuple, self.references)), self.is_whole

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> FileModel:
        rows, references, is_whole = plain
        declarations = (
            Declaration._make((*row[:6], tuple(map(Parameter._make, row[6])), *row[7:]))
            for row in rows
        )
        return cls(declarations, map(Reference._make, references), is_whole=is_whole)
