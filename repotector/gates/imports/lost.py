"""Imports that led into the repository before a change, and lead nowhere after it.

`import utils` may mean a library, `@/cart` an alias that only a bundler knows, and `./build/steps`
a file that a build writes. Only the state before shows that they meant files of the repository.
The cause does not matter: a deletion, a move, or an edit to a manifest, an alias or a source root.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from posixpath import basename
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.probing import ProbingTree
from repotector.gates.imports.certainty import stem_of
from repotector.gates.imports.changed import Dropped
from repotector.git.renames import find_renames
from repotector.languages.dangling import leads_nowhere, mentions
from repotector.languages.facts import Import, Link
from repotector.languages.registry import family_of


class Lost(NamedTuple):
    path: str
    found: Import
    old: Link
    """Where the import led in `parent`."""
    parent: Atlas


def lost_imports(atlas: Atlas, dropped: Mapping[Atlas, Dropped]) -> Iterator[Lost]:
    """Each import that worked in one parent, unless another parent had broken it already."""
    parents = [_Parent(parent, atlas, links) for parent, links in dropped.items()]
    for parent in parents:
        for lost in parent.lost():
            if not any(each.had_broken(lost) for each in parents if each is not parent):
                yield lost


def tree_of(atlas: Atlas) -> ProbingTree:
    """A tree for questions to a language, which leave no trace in the atlas."""
    return ProbingTree(atlas, atlas.tables.branch())


class _Parent:
    """One state before the change, beside the state after it."""

    def __init__(self, before: Atlas, now: Atlas, dropped: Dropped) -> None:
        self._before, self._now, self._dropped = before, now, dropped
        self._trees = tree_of(before), tree_of(now)

    def lost(self) -> Iterator[Lost]:
        paths = sorted(self._before.reconsidered) if self._dropped else []
        self._now.load_facts(paths)
        for path, resolution in self._now.resolutions(paths).items():
            for found in self._unlinked(path):
                for old in self._earlier_links(path, found):
                    if leads_nowhere(*self._trees, path, found, old, resolution):
                        yield Lost(path, found, old, self._before)
                        break

    def had_broken(self, lost: Lost) -> bool:
        """Whether the import was broken in this parent already: it is there, and leads nowhere."""
        path = self._old_path(lost.path)
        facts = self._before.facts(path)
        is_made = facts is not None and any(mentions(path, facts, lost.found.specifier))
        return is_made and not _has_link(self._before, path, lost.old)

    def _unlinked(self, path: str) -> Iterator[Import]:
        """The file's imports of those specifiers that have lost a link somewhere."""
        facts = self._now.facts(path)
        if facts is None:
            return
        written = {each.specifier for each in facts.imports}
        own = (specifier for specifier, importers in self._dropped.items() if path in importers)
        for specifier in sorted(written.intersection(self._dropped).union(own)):
            yield from mentions(path, facts, specifier)

    def _earlier_links(self, path: str, found: Import) -> Iterator[Link]:
        """Where the import led before: from this file or, if it is new here, from other files."""
        importers = self._dropped[found.specifier]
        candidates = (
            (importer, link)
            for importer in ([path] if path in importers else importers)
            for link in importers[importer]
            if family_of(importer) == family_of(path) and _is_made_by(link, found)
        )
        tried = set()
        for importer, link in candidates:
            if _has_link(self._now, path, link):
                continue
            if importer == self._old_path(path):
                yield link
            elif link.target not in tried:
                tried.add(link.target)
                if self._is_new(path, found) and self._has_lost_its_meaning(link):
                    yield link

    def _is_new(self, path: str, found: Import) -> bool:
        facts = self._before.facts(self._old_path(path))
        return facts is None or not any(mentions(path, facts, found.specifier))

    def _has_lost_its_meaning(self, link: Link) -> bool:
        """Whether no file can still reach the link's target by that name."""
        if link.specifier.startswith("."):
            return False  # It means something else in each folder.
        importers = self._now.importers(link.target)
        return not any(_has_link(self._now, importer, link) for importer in importers)

    def _old_path(self, path: str) -> str:
        return path if self._before.file(path) else self._renames.get(path, path)

    @cached_property
    def _renames(self) -> dict[str, str]:
        return find_renames(self._now.repo, self._before.snapshot, self._now.snapshot)


def _has_link(atlas: Atlas, path: str, old: Link) -> bool:
    """Whether the file's import of that specifier, or of that submodule, leads to a file."""
    links = (link for link in atlas.resolution(path).links if link.specifier == old.specifier)
    name = _submodule(old)
    return any(not name or name in (_submodule(link), *dict(link.names)) for link in links)


def _is_made_by(old: Link, found: Import) -> bool:
    return _submodule(old) in ("", *dict(found.names))


def _submodule(link: Link) -> str:
    """The Python submodule that this link is for, or an empty string.

    `from shop import a, b` links to each submodule, and either may be lost alone.
    """
    if not link.binds or family_of(link.target) != "python":
        return ""
    stem = stem_of(link.target)
    is_whole = f"/{stem}".endswith("/" + link.specifier.lstrip(".").replace(".", "/"))
    return "" if is_whole else basename(stem)
