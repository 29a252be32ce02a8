"""A lock between processes, which a killed holder cannot leave behind."""

from __future__ import annotations

import sqlite3


def try_lock(file: str) -> sqlite3.Connection | None:
    """The lock on `file`, held until it is closed. None if another has it.

    It is SQLite's, which works on every system, between threads too, and ends with its process.
    """
    try:
        lock = sqlite3.connect(file, timeout=0)
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        return None
    return lock
