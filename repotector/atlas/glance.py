"""A look at the atlas that was stored last, for a hook that has no time to bring it up to date."""

import os
import sqlite3
from collections.abc import Iterable

from repotector.atlas.tables import FILE, IMPORTERS, StoredTables, Tables
from repotector.base.errors import CorruptCacheError
from repotector.git.location import Location

_KIND, _TEST = 4, "test"
_MOST_TESTS = 3


def glance(
    location: Location, paths: Iterable[str], fewest: int
) -> list[tuple[str, int, list[str]]]:
    """Each file with at least `fewest` importers: how many, and the likeliest tests among them."""
    try:
        tables = Tables(StoredTables(max(_stored(location), key=os.path.getmtime)))
        rows = ((path, tables.get(IMPORTERS + path) or {}) for path in paths)
        return [(p, len(row), _tests(tables, p, row)) for p, row in rows if len(row) >= fewest]
    except (OSError, ValueError, sqlite3.Error, CorruptCacheError):
        return []


def _stored(location: Location) -> list[str]:
    folders = (each.path for each in os.scandir(location.cache_dir) if each.name[:6] == "atlas-")
    files = (entry.path for folder in folders for entry in os.scandir(folder))
    return [file for file in files if file.endswith(".atlas")]


def _tests(tables: Tables, path: str, importers: Iterable[str]) -> list[str]:
    """Those that share the most words with its path come first."""
    *folders, name = path.lower().split("/")
    words = [name.partition(".")[0].strip("_"), *folders[:0:-1]][:3]
    named = [each for each in importers if "test" in each.lower() or "spec" in each.lower()]
    for word in words:
        named = [each for each in named if word in each] or named
    likeliest = sorted(named, key=lambda each: ("conftest" in each, len(each), each))
    rows = ((each, tables.get(FILE + each)) for each in likeliest[: _MOST_TESTS * 3])
    return [each for each, row in rows if row and row[_KIND] == _TEST][:_MOST_TESTS]
