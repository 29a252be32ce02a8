"""The one shape of our SQLite caches: a table of packed values by key."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice, starmap

from repotector.base.hints import Any
from repotector.base.packing import pack, unpack

# For a cache that is written at each edit: no waiting for the disk, and no journal made anew.
QUICK_WRITES = "PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE"

_KEYS_A_QUERY = 400
_TABLE = "CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, value BLOB NOT NULL)"


def encode_key(key: str) -> bytes:
    return key.encode("utf-8", "surrogatepass")


def read_rows(database: sqlite3.Connection, keys: list[str]) -> Iterator[tuple[str, Any]]:
    for start in range(0, len(keys), _KEYS_A_QUERY):
        chunk = [encode_key(key) for key in keys[start : start + _KEYS_A_QUERY]]
        query = f"SELECT key, value FROM rows WHERE key IN ({','.join('?' * len(chunk))})"
        for key, value in database.execute(query, chunk).fetchall():
            yield _decoded(key, value)


def read_range(database: sqlite3.Connection, first: str, past: str) -> Iterator[tuple[str, Any]]:
    query = "SELECT key, value FROM rows WHERE key >= ? AND key < ?"
    return starmap(_decoded, database.execute(query, (encode_key(first), encode_key(past))))


def _decoded(key: bytes, value: bytes) -> tuple[str, Any]:
    unpacked = unpack(value, key)
    return key.decode("utf-8", "surrogatepass"), unpacked


def write_rows(database: sqlite3.Connection, rows: Iterable[tuple[str, Any]]) -> None:
    # Many rows to a statement, bound as bytearrays: sqlite3 looks for an adapter for each `bytes`.
    encoded = ((encode_key(key), value) for key, value in rows)
    values = (bytearray(each) for key, value in encoded for each in (key, pack(value, key)))
    with database:
        database.execute(_TABLE)
        while chunk := list(islice(values, 2 * _KEYS_A_QUERY)):
            slots = ",".join(["(?, ?)"] * (len(chunk) // 2))
            database.execute(f"INSERT OR REPLACE INTO rows VALUES {slots}", chunk)


def delete_rows(database: sqlite3.Connection, keys: Iterable[str]) -> None:
    with database:
        database.executemany("DELETE FROM rows WHERE key = ?", ((encode_key(k),) for k in keys))


def has_table(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchone() is not None
