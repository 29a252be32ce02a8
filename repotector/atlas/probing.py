"""The view that resolvers get of an atlas, which records who asked what."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from repotector.atlas.tables import CHILDREN, FILE, MEMO, NAMED, RESOLUTION, Tables
from repotector.base.errors import CorruptCacheError
from repotector.languages.facts import Facts
from repotector.languages.source_tree import Value

if TYPE_CHECKING:
    from repotector.atlas.atlas import Atlas

# A question's key is one of these letters, or CHILDREN, NAMED or MEMO, and then its subject.
EXISTS, IS_FOLDER, CONTENT = "e", "d", "c"
_RESOLVERS = ("repotector.languages.", "repotector.atlas.classify")


class ProbingTree:
    """A `SourceTree` that records each question and its asker, so that a change redoes only the
    work that depended on it."""

    def __init__(self, atlas: Atlas, tables: Tables) -> None:
        self._atlas = atlas
        self._tables = tables
        self._asked: defaultdict[str, set[str]] = defaultdict(set)
        tables.new_readers.append(self._asked)
        self._doubted: set[str] = set()
        self.asker = ""
        """The key of the resolution or memo being worked out."""

    def is_file(self, path: str) -> bool:
        self._asked[EXISTS + path].add(self.asker)
        return self._tables.get(FILE + path) is not None

    def is_folder(self, path: str) -> bool:
        self._asked[IS_FOLDER + path].add(self.asker)
        return self._tables.get(CHILDREN + path) is not None

    def children(self, folder: str) -> Sequence[str]:
        return self._listing(CHILDREN + folder)

    def named(self, name: str) -> Sequence[str]:
        return self._listing(NAMED + name)

    def _listing(self, key: str) -> Sequence[str]:
        self._asked[key].add(self.asker)
        return self._tables.get(key) or ()

    def text(self, path: str) -> str | None:
        self._asked[CONTENT + path].add(self.asker)
        return self._atlas.text(path)

    def facts(self, path: str) -> Facts | None:
        self._asked[CONTENT + path].add(self.asker)
        return self._atlas.facts(path)

    def memo(self, function: Callable[..., Value], *arguments: str) -> Value:
        key = "\0".join((MEMO + function.__name__, function.__module__, *arguments))
        self._asked[key].add(self.asker)
        row = self._tables.get(key)
        if row is None or key in self._doubted:
            row = self._work_out(key, function, arguments)
        value: Value = row[3]
        return value

    def _work_out(self, key: str, function: Callable[..., Any], arguments: Sequence[str]) -> Any:
        self._doubted.discard(key)
        outer, self.asker = self.asker, key
        row = function.__module__, function.__name__, arguments, function(self, *arguments)
        self.asker = outer
        self._tables.changed[key] = row
        return row

    def outdated_files(self, changed_questions: set[str]) -> set[str]:
        """Bring the memos up to date, and name the files that relied on an answer that changed."""
        tables = self._tables
        changed, frontier = set(changed_questions), changed_questions
        while frontier:
            self._doubted = {key for key in tables.readers(frontier) if key[0] == MEMO}
            tables.preload(self._doubted)
            before = {key: tables.get(key) for key in sorted(self._doubted)}
            for key, (module, name, arguments, _) in before.items():
                if key in self._doubted:
                    self._work_out(key, _own_function(module, name), arguments)
            frontier = {key for key in before if tables.get(key) != before[key]}
            changed |= frontier
        return {key[1:] for key in tables.readers(changed) if key[0] == RESOLUTION}


def _own_function(module: str, name: str) -> Any:
    """The resolver function that a stored memo names.

    Any other is refused, because a cache can come with a stranger's `.git`.
    """
    function = getattr(import_module(module), name, None) if module.startswith(_RESOLVERS) else None
    if getattr(function, "__module__", None) != module:
        raise CorruptCacheError("the stored atlas names an unknown function")
    return function
