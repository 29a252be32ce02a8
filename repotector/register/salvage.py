"""Gets the rows out of a damaged SQLite file, by having SQLite read each page on its own.

A query stops at the first bad page, and finds nothing under a bad header or root. So a scratch copy
gets a sound header and one table, and each page of rows in turn is put in as all of that table.
"""

from __future__ import annotations

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing

from repotector.register.backend import Row

# SQLite's default, which the register never changes.
_PAGE = 4096
# From https://sqlite.org/fileformat.html. With a count of zero, SQLite goes by the file's size.
_PAGE_OF_ROWS, _PAGE_COUNT_AT = 0x0D, 28
# More than any table of the register has.
_COLUMNS = ", ".join(f"c{number}" for number in range(12))


def stored_rows(data: bytes, folder: str) -> Iterator[Row]:
    """Every row of texts and integers that can be read, of any table. Some may be stale.

    The scratch copy is made in `folder`.
    """
    data += bytes(-len(data) % _PAGE)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        file = os.path.join(scratch, "pages.db")
        with open(file, "wb") as copy:
            copy.write(_first_page() + data[_PAGE:])
            for start in range(_PAGE, len(data), _PAGE):
                if data[start] == _PAGE_OF_ROWS:
                    copy.seek(_PAGE)
                    copy.write(data[start : start + _PAGE])
                    copy.flush()
                    yield from _rows_in(file)


def _first_page() -> bytes:
    """The header and schema of a database whose one table starts on the second page."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"PRAGMA page_size = {_PAGE}; CREATE TABLE page ({_COLUMNS})")
        page = database.serialize()[:_PAGE]
    return page[:_PAGE_COUNT_AT] + bytes(4) + page[_PAGE_COUNT_AT + 4 :]


def _rows_in(file: str) -> Iterator[Row]:
    """Each row is asked for by its place, so that a bad one does not take the others with it."""
    with closing(sqlite3.connect(file)) as database:
        [(total,)] = _unless_damaged(database, "SELECT COUNT(*) FROM page") or [(0,)]
        for place in range(min(total, _PAGE // 4)):
            for row in _unless_damaged(database, f"SELECT * FROM page LIMIT 1 OFFSET {place}"):
                values = row[: row.index(None)] if None in row else row
                if all(type(value) in (int, str) for value in values):
                    yield values


def _unless_damaged(database: sqlite3.Connection, query: str) -> list[Row]:
    try:
        return database.execute(query).fetchall()
    except sqlite3.Error as error:
        # Text that is not UTF-8 fails with no name. A failing disk must not pass for lost rows.
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
            raise OSError(str(error)) from error
        return []
    except UnicodeDecodeError:
        return []
