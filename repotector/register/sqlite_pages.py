"""Reads rows straight from the pages of a SQLite file, for one that SQLite itself refuses.

A query stops at the first bad page, and finds nothing under a bad root. Here each page stands
alone. The layout is that of https://sqlite.org/fileformat.html.
"""

from __future__ import annotations

from collections.abc import Iterator

from repotector.register.backend import Row

_MAGIC = b"SQLite format 3\0"
_USUAL_PAGE_SIZE = 4096
_TABLE_LEAF = 0x0D
# By the number that gives a value's kind.
_CONSTANTS = {8: 0, 9: 1}
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}


def stored_rows(data: bytes) -> Iterator[Row]:
    """Every row of texts and integers that can be read, of any table. Some may be stale."""
    size = int.from_bytes(data[16:18])
    if not (data.startswith(_MAGIC) and size >= 512 and size.bit_count() == 1):
        size = _USUAL_PAGE_SIZE
    # The first page holds the schema.
    for start in range(size, len(data), size):
        page = data[start : start + size]
        cells = min(int.from_bytes(page[3:5]), size // 2) if page[0] == _TABLE_LEAF else 0
        for pointer in range(8, 8 + 2 * cells, 2):
            cell = page[int.from_bytes(page[pointer : pointer + 2]) :]
            try:
                yield tuple(_values(_record(cell, data, size)))
            except (ValueError, IndexError):
                continue


def _record(cell: bytes, data: bytes, size: int) -> bytes:
    """A long one goes on in a chain of overflow pages."""
    length, place = _varint(cell, 0)
    _, place = _varint(cell, place)
    most, least = size - 35, (size - 12) * 32 // 255 - 23
    local = length if length <= most else least + (length - least) % (size - 4)
    if local > most:
        local = least
    record = bytearray(cell[place : place + local])
    link = cell[place + local :]
    seen = {0}
    while len(record) < length:
        if (number := int.from_bytes(link[:4])) in seen:
            raise ValueError
        seen.add(number)
        link = data[(number - 1) * size : number * size]
        record += link[4:]
    return bytes(record[:length])


def _values(record: bytes) -> Iterator[str | int]:
    header_end, place = _varint(record, 0)
    start = header_end
    while place < header_end:
        kind, place = _varint(record, place)
        is_text = kind >= 13 and kind % 2
        end = start + ((kind - 13) // 2 if is_text else _INTEGER_SIZES.get(kind, 0))
        if is_text:
            yield record[start:end].decode()
        elif kind in _INTEGER_SIZES:
            yield int.from_bytes(record[start:end], signed=True)
        elif kind in _CONSTANTS:
            yield _CONSTANTS[kind]
        else:
            raise ValueError  # The register stores no other kind.
        start = end
    if start != len(record):
        raise ValueError


def _varint(data: bytes, place: int) -> tuple[int, int]:
    """The number at `place`, and the place after it."""
    number = 0
    for end in range(place, place + 8):
        number = number << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return number, end + 1
    raise ValueError
