"""The files of one snapshot and the imports between them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from repotector.atlas.blob_cache import BlobCache, Scan
from repotector.atlas.files import FACTS, File, has_facts
from repotector.atlas.tables import CHILDREN, FILE, IMPORTERS, NAMED, RESOLUTION, SUMMARY, Tables
from repotector.base.text import decode
from repotector.git.repository import Repository, TooLargeError
from repotector.git.snapshot import SUBMODULE, SYMLINK, Snapshot
from repotector.languages.facts import Facts, Resolution
from repotector.languages.registry import extension_of

_NOTHING = Resolution()


class Atlas:
    """The files of one snapshot and the imports between them.

    Rows are read as they are asked for, so only asking for all files, resolutions or importers is
    costly.
    """

    def __init__(
        self, repo: Repository, blobs: BlobCache, snapshot: Snapshot, tables: Tables
    ) -> None:
        self.repo = repo
        self.blobs = blobs
        self.snapshot = snapshot
        self.tables = tables
        self.reconsidered: set[str] = set()
        """The paths that may differ, in content, kind or links, from the atlas this came from."""
        self._facts: dict[str, Facts | None] = {}
        self._resolutions: dict[str, tuple[Any, Resolution]] = {}
        self._awaited: set[str] = set()
        self._arriving: Iterator[tuple[str, Facts]] = iter(())

    @property
    def fingerprint(self) -> str:
        checksum: int = self.tables.get(SUMMARY + "checksum") or 0
        return hashlib.sha256(checksum.to_bytes(32)).hexdigest()[:16]

    @property
    def census(self) -> Mapping[tuple[str, str], int]:
        """How many files there are of each language and kind."""
        return self.tables.get(SUMMARY + "census") or {}

    @property
    def gaps(self) -> Mapping[str, tuple[str, int]]:
        """The code files that are only partly understood: why each was not read in full, and how
        many of its imports lead nowhere."""
        return self.tables.get(SUMMARY + "gaps") or {}

    @property
    def libraries(self) -> Mapping[tuple[str, str], int]:
        """How many files import each third-party package, by family of languages and name."""
        return self.tables.get(SUMMARY + "libraries") or {}

    @property
    def file_count(self) -> int:
        return sum(self.census.values())

    def file(self, path: str) -> File | None:
        row = self.tables.get(FILE + path)
        return File._make(row) if row else None

    def files(self, paths: Iterable[str] | None = None) -> list[File]:
        """Those of `paths` that exist, or every file in order of path."""
        if paths is None:
            return list(map(File._make, self.tables.whole_table(FILE).values()))
        return [File._make(row) for row in self.tables.rows(FILE, paths).values() if row]

    def kinds(self, paths: Iterable[str]) -> dict[str, str]:
        """The kind of each path, empty if it is absent.

        For many paths this is faster than `files`.
        """
        column = File._fields.index("kind")
        rows = self.tables.rows(FILE, paths)
        return {path: row[column] if row else "" for path, row in rows.items()}

    def children(self, folder: str) -> Sequence[str]:
        return self.tables.get(CHILDREN + folder) or ()

    def named(self, name: str) -> Sequence[str]:
        """The paths with this file name, or with an extension given as `*.py`."""
        return self.tables.get(NAMED + name) or ()

    def paths_under(self, folder: str) -> list[str]:
        paths: list[str] = []
        folders = [folder]
        for current in folders:
            inside = [f"{current}/{name}" if current else name for name in self.children(current)]
            self.tables.preload(CHILDREN + path for path in inside)
            folders += (path for path in inside if self.children(path))
            paths += (path for path in inside if not self.children(path))
        return sorted(paths)

    def resolution(self, path: str) -> Resolution:
        row = self.tables.get(RESOLUTION + path)
        if not row:
            return _NOTHING
        # A barrel is asked for once for each name that it passes on.
        known = self._resolutions.get(path)
        if known is None or known[0] is not row:
            known = self._resolutions[path] = row, Resolution.from_plain(row)
        return known[1]

    def resolutions(self, paths: Iterable[str] | None = None) -> dict[str, Resolution]:
        """The resolved imports of `paths`, or of every file that imports anything."""
        if paths is None:
            rows = self.tables.whole_table(RESOLUTION)
            return {path: Resolution.from_plain(row) for path, row in rows.items()}
        paths = list(paths)
        self.tables.preload(RESOLUTION + path for path in paths)
        return {path: self.resolution(path) for path in paths}

    def importers(self, path: str) -> Mapping[str, int]:
        """Who imports `path`, each with the flags that all its imports of it share."""
        return self.tables.get(IMPORTERS + path) or {}

    def importers_of(self, paths: Iterable[str] | None = None) -> dict[str, Mapping[str, int]]:
        """The importers of each of `paths`, or of every file that is imported."""
        if paths is None:
            return self.tables.whole_table(IMPORTERS)
        return {path: row or {} for path, row in self.tables.rows(IMPORTERS, paths).items()}

    def facts(self, path: str) -> Facts | None:
        """The file's facts. None for an absent file, a link, and a format that is only listed."""
        if path not in self._facts:
            self.load_facts([path])
        return self._facts[path]

    def load_facts(self, paths: Iterable[str]) -> None:
        """Load the facts of many files at once.

        That is faster, and parses new blobs on all cores.
        """
        wanted = [path for path in paths if path not in self._facts]
        for path in wanted:
            while path in self._awaited:
                self._take_next()
        if unasked := [path for path in wanted if path not in self._facts]:
            self._facts.update(self._read_facts(self._with_facts(unasked)))

    @contextmanager
    def parsing(self, paths: Iterable[str]) -> Iterator[None]:
        """Parse in the background, in this order, so that the first can be used before the last."""
        files = self._with_facts([path for path in paths if path not in self._facts])
        self._awaited, self._arriving = {file.path for file in files}, self._read_facts(files)
        yield
        self._facts.update(self._arriving)
        self._awaited = set()

    def _take_next(self) -> None:
        path, self._facts[path] = next(self._arriving)
        self._awaited.remove(path)

    def _with_facts(self, paths: list[str]) -> list[File]:
        """The files among `paths` that have facts. The other paths are noted as having none."""
        files = self._regular([path for path in paths if has_facts(path)])
        self._facts.update(dict.fromkeys(set(paths).difference(file.path for file in files)))
        return files

    def _read_facts(self, files: list[File]) -> Iterator[tuple[str, Facts]]:
        blobs = [(file.oid, extension_of(file.path)) for file in files]
        rows = self.blobs.results(FACTS, self.snapshot, blobs)
        return zip((file.path for file in files), map(Facts.from_plain, rows), strict=True)

    def scan(self, scan: Scan, variants: Mapping[str, str]) -> dict[str, Any]:
        """The result of `scan` for each regular file among the keys, given its variant."""
        files = self._regular(variants)
        blobs = [(file.oid, variants[file.path]) for file in files]
        results = self.blobs.results(scan, self.snapshot, blobs)
        return {file.path: result for file, result in zip(files, results, strict=True)}

    def text(self, path: str) -> str | None:
        """The file's text. None for an absent file, a link, and a file too large to read."""
        for file in self._regular([path]):
            try:
                return decode(self.blobs.read(self.snapshot, file.oid, place=path))
            except TooLargeError:
                break
        return None

    def _regular(self, paths: Iterable[str]) -> list[File]:
        files, unfetched = self.files(paths), self.repo.unfetched
        return [f for f in files if f.mode not in (SYMLINK, SUBMODULE) and f.oid not in unfetched]
