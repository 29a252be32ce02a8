"""Keeps a worktree's text index in step with its files and its history, by change."""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.classify import ASSET, GENERATED, TEST, VENDORED
from repotector.atlas.files import File
from repotector.atlas.keyed_rows import QUICK_WRITES
from repotector.base.errors import CorruptCacheError
from repotector.base.files import remove_quietly
from repotector.base.packing import code_version
from repotector.base.paths import is_env_file
from repotector.base.secrets import redact
from repotector.git.history import WIDEST_COMMIT, latest_commit_ids, read_commits
from repotector.git.process import GitError
from repotector.git.snapshot import Snapshot, diff
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.facts import MINIFIED, Facts
from repotector.search.content import Passage, searchable
from repotector.search.index import Document, PastChange, TextIndex
from repotector.search.words import bag, spelled_out

_COMMITS = 4000
_MOST_INDEXES = 8
_SECONDS_TO_WAIT = 120
_FILES_A_BATCH = 4000


@cache
def content_scan() -> Scan:
    version = code_version("search", "base/secrets")
    return Scan("search", searchable, version, PARSE_LIMIT)


@contextmanager
def current_index(atlas: Atlas, folder: str) -> Iterator[TextIndex]:
    """The index of the atlas's files, kept in `folder`. If it cannot be, it is built in memory."""
    try:
        try:
            index = _updated(_open(atlas, folder), atlas)
        except (OSError, sqlite3.OperationalError):
            index = _updated(sqlite3.connect(":memory:"), atlas)
        with closing(index.database):
            yield index
    except sqlite3.DatabaseError as error:
        raise CorruptCacheError(f"the search index is damaged: {error}") from None


def _open(atlas: Atlas, folder: str) -> sqlite3.Connection:
    version = content_scan().version
    worktree = zlib.crc32(os.fsencode(atlas.repo.location.git_dir))
    file = os.path.join(folder, f"{worktree:08x}-{version}.search")
    os.makedirs(folder, exist_ok=True)
    is_new = not os.path.exists(file)
    others = [e for e in os.scandir(folder) if e.name.endswith(".search")] if is_new else []
    others.sort(key=lambda entry: -entry.stat().st_mtime)
    database = sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)
    try:
        database.executescript(QUICK_WRITES)
        # A new worktree starts from another's index, and then catches up like any other.
        for sibling in [entry for entry in others if version in entry.name][:1]:
            with closing(sqlite3.connect(sibling.path)) as source:
                source.backup(database)
    except BaseException:
        database.close()  # Windows would not let a damaged file be deleted while it is open.
        raise
    for entry in others[_MOST_INDEXES:]:
        remove_quietly(entry.path)
        remove_quietly(f"{entry.path}-journal")
    return database


def _updated(database: sqlite3.Connection, atlas: Atlas) -> TextIndex:
    try:
        index = TextIndex(database)
        wanted = json.dumps(atlas.snapshot.to_plain())
        if index.state("snapshot") != wanted:
            with database:
                database.execute("BEGIN IMMEDIATE")
                _update_files(index, atlas)
                # History only helps the ranking, and a partial clone may not have it.
                with suppress(GitError):
                    _update_history(index, atlas)
                index.set_state("snapshot", wanted)
    except BaseException:
        database.close()
        raise
    return index


def _update_files(index: TextIndex, atlas: Atlas) -> None:
    stored = index.state("snapshot")
    try:
        before = Snapshot.from_plain(json.loads(stored)) if stored else Snapshot(None)
        changed = sorted(diff(atlas.repo, before, atlas.snapshot))
    except (GitError, ValueError, TypeError):
        raise CorruptCacheError("the search index is of a commit that is gone") from None
    if stored:
        index.remove(changed)
    files = [file for file in atlas.files(changed) if file.is_regular and file.kind != ASSET]
    atlas.blobs.places.update((file.oid, file.path) for file in files)
    for start in range(0, len(files), _FILES_A_BATCH):
        batch = files[start : start + _FILES_A_BATCH]
        atlas.load_facts(file.path for file in batch)
        read = [file for file in batch if _is_read(file) and file.oid not in atlas.repo.unfetched]
        blobs = [(file.oid, file.language) for file in read]
        # Each is added as it arrives, while the workers read the next.
        contents = atlas.blobs.results(content_scan(), atlas.snapshot, blobs)
        for file, (body, passages) in zip(read, contents, strict=True):
            index.add(_document(file, atlas.facts(file.path) or Facts(), body, passages))
        for file in sorted(set(batch).difference(read)):
            index.add(_document(file, atlas.facts(file.path) or Facts(), "", []))


def _is_read(file: File) -> bool:
    """Data and machine-made text are found by their names only."""
    is_bulk = file.kind in (GENERATED, VENDORED) or file.state == MINIFIED
    return not (is_bulk or is_env_file(file.path)) and file.language not in ("", "json", "xml")


def _document(file: File, facts: Facts, body: str, passages: list[Passage]) -> Document:
    folder, _, name = redact(file.path).rpartition("/")
    stem = name.rpartition(".")[0] or name
    if stem in ("index", "__init__", "mod", "main"):
        stem = f"{folder.rpartition('/')[2]} {stem}"
    symbols = {}
    for number, each in enumerate(facts.definitions):
        owner, _, own = each.name.rpartition(".")
        # Test cases outnumber everything else, and are nothing to reuse.
        if not (file.kind == TEST and each.kind == "method"):
            symbols[number] = spelled_out(own), spelled_out(f"{owner} {each.purpose}"), own
    sections = {
        number: (spelled_out(trail), words, trail)
        for number, (_, trail, _, _, words) in enumerate(passages)
    }
    defined = bag(" ".join(each.name.rpartition(".")[2] for each in facts.definitions))
    names = spelled_out(stem), spelled_out(folder), defined, spelled_out(file.purpose)
    return Document(file.path, *names, body, symbols, sections)


def _update_history(index: TextIndex, atlas: Atlas) -> None:
    repo = atlas.repo
    if index.state("head") == str(repo.head):
        return
    wanted, known = latest_commit_ids(repo, _COMMITS, roots=False), index.commits()
    changes = list(read_commits(repo, [oid for oid in wanted if oid not in known]))
    index.forget_commits(known.difference(wanted))
    for commit in changes:
        paths = [] if len(commit.paths) > WIDEST_COMMIT else commit.paths
        words = spelled_out(redact(commit.subject))
        index.add_commit(PastChange(commit.id, commit.time, words, paths))
    index.set_state("head", str(repo.head))
