"""Packs cached values into bytes, with a checksum so that damage is noticed."""

from __future__ import annotations

import marshal
import os
import sys
import zlib

from repotector.base.errors import CorruptCacheError
from repotector.base.files import read_optional, write_cache
from repotector.base.hints import Any

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def pack(value: Any, label: bytes = b"") -> bytes:
    """The bytes for `value`, which may hold built-in types only: make a NamedTuple a tuple
    first."""
    body = marshal.dumps(value)
    return _checksum(body, label) + body


def unpack(data: bytes, label: bytes = b"") -> Any:
    """The value that `pack` stored.

    Raises CorruptCacheError if it is damaged or has another `label`, as the row of another key
    would.
    """
    if not isinstance(data, bytes) or len(data) < 5 or _checksum(data[4:], label) != data[:4]:
        raise CorruptCacheError("the cache is damaged")
    return marshal.loads(data[4:])


def _checksum(body: bytes, label: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(label)).to_bytes(4)


def read_packed(file: str) -> Any:
    """The value that `pack` left in `file`, or None if it is absent or damaged."""
    try:
        return unpack(read_optional(file) or b"")
    except (CorruptCacheError, OSError):
        return None


def store(file: str, key: object, value: object) -> None:
    """Caches `value` in `file`. `key` is all that it was made from. Built-in types only."""
    write_cache(file, pack((key, value)))


def last_stored(file: str) -> tuple[Any, Any]:
    """The key and the value in a cache file, for a caller that can use an outdated value.

    Both are None if the file is absent or damaged.
    """
    entry = read_packed(file)
    return entry if isinstance(entry, tuple) and len(entry) == 2 else (None, None)


def stored(file: str, key: object) -> Any:
    """The value in a cache file, or None unless it was stored under `key`."""
    stored_key, value = last_stored(file)
    return value if stored_key == key else None


def code_version(*packages: str) -> str:
    """A checksum of these packages of ours. What they cached is void once they change."""
    checksum = zlib.crc32(sys.implementation.cache_tag.encode())
    folders = [os.path.join(_PACKAGE, package) for package in packages]
    for folder in folders:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.endswith((".py", ".scm")):
                with open(entry.path, "rb", buffering=0) as stream:
                    checksum = zlib.crc32(stream.readall(), checksum)
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    return f"{checksum:08x}"
