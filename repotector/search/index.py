"""The FTS5 tables of one worktree. The caller decides what goes in and how scores combine."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repotector.base.text import decode_path, encode_path
from repotector.search.words import any_of

# A symbol's or a section's rowid is its file's, shifted, plus its number in the file.
_SHIFT = 16
_MOST_PARTS = 1 << _SHIFT
_TOKENIZE = "tokenize = 'porter unicode61'"
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB UNIQUE);
CREATE VIRTUAL TABLE IF NOT EXISTS names USING fts5(name, folder, defined, purpose, {_TOKENIZE});
CREATE VIRTUAL TABLE IF NOT EXISTS bodies USING fts5(body, {_TOKENIZE});
CREATE VIRTUAL TABLE IF NOT EXISTS symbols USING fts5(name, about, title UNINDEXED, {_TOKENIZE});
CREATE VIRTUAL TABLE IF NOT EXISTS sections USING fts5(name, about, title UNINDEXED, {_TOKENIZE});
CREATE TABLE IF NOT EXISTS commits (id INTEGER PRIMARY KEY, oid TEXT UNIQUE, time INTEGER);
CREATE VIRTUAL TABLE IF NOT EXISTS subjects USING fts5(subject, {_TOKENIZE});
CREATE TABLE IF NOT EXISTS touches (
    path BLOB, commit_id INTEGER, share REAL, time INTEGER, PRIMARY KEY (path, commit_id)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS touches_by_commit ON touches (commit_id, share);
"""
_DAY = 86_400
_SIMILAR_COMMITS = 60


class Document(NamedTuple):
    """What the index holds of one file. Each text is already split into words."""

    path: str
    name: str
    folder: str
    defined: str
    purpose: str
    body: str
    symbols: dict[int, tuple[str, str, str]]
    """By number in the file: the words of its name, the words about it, and its name as is."""
    sections: dict[int, tuple[str, str, str]]


class PastChange(NamedTuple):
    oid: str
    time: int
    subject: str
    paths: Sequence[str]


class Part(NamedTuple):
    """A symbol or a section that matched."""

    path: str
    number: int
    title: str
    score: float


class TextIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        if not database.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'touches_by_commit'"
        ).fetchone():
            database.executescript(_SCHEMA)

    def state(self, key: str) -> str | None:
        row = self.database.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else None

    def set_state(self, key: str, value: str) -> None:
        self.database.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, value))

    def remove(self, paths: Iterable[str]) -> None:
        execute = self.database.execute
        for path in map(encode_path, paths):
            for (file,) in execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
                for table in ("files", "names", "bodies"):
                    execute(f"DELETE FROM {table} WHERE rowid = ?", (file,))
                for table in ("symbols", "sections"):
                    span = file << _SHIFT, (file + 1) << _SHIFT
                    execute(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", span)

    def add(self, document: Document) -> None:
        execute = self.database.execute
        file = execute(
            "INSERT INTO files (path) VALUES (?)", (encode_path(document.path),)
        ).lastrowid
        assert file is not None
        columns = "rowid, name, folder, defined, purpose"
        execute(f"INSERT INTO names ({columns}) VALUES (?, ?, ?, ?, ?)", (file, *document[1:5]))
        execute("INSERT INTO bodies (rowid, body) VALUES (?, ?)", (file, document.body))
        for table, parts in (("symbols", document.symbols), ("sections", document.sections)):
            rows = [((file << _SHIFT) + n, *texts) for n, texts in parts.items() if n < _MOST_PARTS]
            insert = f"INSERT INTO {table} (rowid, name, about, title) VALUES (?, ?, ?, ?)"
            self.database.executemany(insert, rows)

    def commits(self) -> set[str]:
        return {oid for (oid,) in self.database.execute("SELECT oid FROM commits")}

    def forget_commits(self, oids: Iterable[str]) -> None:
        execute = self.database.execute
        for oid in oids:
            row = execute("SELECT id FROM commits WHERE oid = ?", (oid,)).fetchone()
            execute("DELETE FROM touches WHERE commit_id = ?", row)
            execute("DELETE FROM subjects WHERE rowid = ?", row)
            execute("DELETE FROM commits WHERE id = ?", row)

    def add_commit(self, change: PastChange) -> None:
        execute = self.database.execute
        row = execute("INSERT INTO commits (oid, time) VALUES (?, ?)", change[:2]).lastrowid
        execute("INSERT INTO subjects (rowid, subject) VALUES (?, ?)", (row, change.subject))
        # The more files a commit changed, the less its subject says about each.
        share = max(1, len(change.paths)) ** -0.5
        touches = [(encode_path(path), row, share, change.time) for path in change.paths]
        self.database.executemany("INSERT OR IGNORE INTO touches VALUES (?, ?, ?, ?)", touches)

    def by_names(self, terms: list[str], limit: int) -> dict[str, float]:
        return self._files("names", "bm25(names, 6, 2, 1, 1)", terms, limit)

    def by_body(self, terms: list[str], limit: int) -> dict[str, float]:
        return self._files("bodies", "bm25(bodies)", terms, limit)

    def _files(self, table: str, rank: str, terms: list[str], limit: int) -> dict[str, float]:
        query = f"""
            SELECT path, score FROM (
                SELECT rowid AS file, -{rank} AS score FROM {table} WHERE {table} MATCH ?
                ORDER BY score DESC LIMIT ?
            ) JOIN files ON id = file"""
        return self._scores(query, any_of(terms), limit)

    def parts(self, table: str, terms: list[str], limit: int) -> list[Part]:
        """The best `symbols` or `sections`."""
        query = f"""
            SELECT path, part & {_MOST_PARTS - 1}, title, score FROM (
                SELECT rowid AS part, -bm25({table}, 4, 1) AS score FROM {table}
                WHERE {table} MATCH ? ORDER BY score DESC LIMIT ?
            ) JOIN files ON id = part >> {_SHIFT} JOIN {table} ON {table}.rowid = part
            ORDER BY score DESC, path, part"""
        rows = self.database.execute(query, (any_of(terms), limit))
        return [Part(decode_path(path), *fields) for path, *fields in rows]

    def count(self, terms: list[str]) -> int:
        """How many files hold any of the terms."""
        query = """
            SELECT count(*) FROM (
                SELECT rowid FROM bodies WHERE bodies MATCH ?1
                UNION SELECT rowid FROM names WHERE names MATCH ?1)"""
        return int(self.database.execute(query, (any_of(terms),)).fetchone()[0])

    def by_history(self, terms: list[str], limit: int) -> dict[str, float]:
        """The files that commits with such a subject changed."""
        query = f"""
            SELECT path, sum(score * score * share) AS total FROM (
                SELECT rowid AS found, -bm25(subjects) AS score FROM subjects
                WHERE subjects MATCH ? ORDER BY score DESC LIMIT {_SIMILAR_COMMITS}
            ) JOIN touches ON commit_id = found GROUP BY path ORDER BY total DESC, path LIMIT ?"""
        return self._scores(query, any_of(terms), limit)

    def activity(self, paths: Sequence[str]) -> dict[str, float]:
        """How much each file has been worked on, with a month-old commit counting half."""
        (now,) = self.database.execute("SELECT max(time) FROM commits").fetchone()
        query = f"""
            SELECT path, sum(share / (1 + max(0, ? - time) / {30.0 * _DAY})) FROM touches
            WHERE path IN ({",".join("?" * len(paths))}) GROUP BY path"""
        return self._scores(query, now, *map(encode_path, paths))

    def _scores(self, query: str, *values: object) -> dict[str, float]:
        return {decode_path(path): score for path, score in self.database.execute(query, values)}
