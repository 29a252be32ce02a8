"""Keeps one answer in a cache file, for as long as its inputs stay the same."""

from __future__ import annotations

from collections.abc import Callable

from repotector.base.hints import TypeVar
from repotector.base.packing import last_stored, store

Value = TypeVar("Value")


def remembered(file: str, key: object, compute: Callable[[], Value]) -> Value:
    """What `compute` gives, from `file` if it was stored under `key`. Built-in types only."""
    value: Value
    stored_key, value = last_stored(file)
    if stored_key != key:
        value = compute()
        store(file, key, value)
    return value
