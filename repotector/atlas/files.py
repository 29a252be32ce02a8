"""A file's row in the atlas."""

from __future__ import annotations

from typing import NamedTuple

from repotector.atlas.blob_cache import Scan
from repotector.languages.extraction import PARSE_LIMIT, stored_facts
from repotector.languages.registry import DATA, language_of

SYMLINK_STATE, SUBMODULE_STATE = "symlink", "submodule"

FACTS = Scan("facts", stored_facts, limit=PARSE_LIMIT)


class File(NamedTuple):
    path: str
    oid: str
    mode: str
    language: str
    """Empty if we do not know the file's format."""
    kind: str
    state: str
    lines: int
    size: int
    purpose: str

    @property
    def is_regular(self) -> bool:
        return self.state not in (SYMLINK_STATE, SUBMODULE_STATE)


def has_facts(path: str) -> bool:
    """Whether the file is parsed for facts, as code and prose are.

    Data can be most of a repository, so it is only listed.
    """
    language = language_of(path)
    return language is not None and language.role != DATA
