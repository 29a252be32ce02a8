"""Keeps one answer in a cache file, for as long as its inputs stay the same."""

from __future__ import annotations

from collections.abc import Callable

from repotector.base.files import write_cache
from repotector.base.hints import TypeVar
from repotector.base.packing import pack, read_packed

Value = TypeVar("Value")


def remembered(file: str, key: object, compute: Callable[[], Value]) -> Value:
    """What `compute` gives, from `file` if it was stored under `key`. Built-in types only."""
    stored = read_packed(file)
    if not stored or stored[0] != key:
        stored = key, compute()
        write_cache(file, pack(stored))
    value: Value = stored[1]
    return value
