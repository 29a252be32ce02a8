"""A visit's flags: what it has been told or has done, so that nothing is said to it twice.

A flag is a name under a topic, and ends with its visit. Its table is called `marks`.
"""

from __future__ import annotations

import json

from repotector.register.backend import Backend
from repotector.register.shapes import is_text, parse_stored

_OF_TOPIC = "FROM marks WHERE repo = :repo AND visit = :visit AND topic = :topic"


class Flags:
    def __init__(self, backend: Backend) -> None:
        self._db = backend

    def set_once(self, visit: str, topic: str, name: str = "") -> bool:
        """Set a flag. Of all the callers that try, exactly one gets True."""
        key = {"visit": visit, "topic": topic, "name": json.dumps(name)}
        lookup = f"SELECT 1 {_OF_TOPIC} AND name = :name"
        if self._db.run(lookup, **key):
            return False
        with self._db:
            if self._db.run(lookup, **key):
                return False
            self._db.write(
                "INSERT INTO marks VALUES (:repo, :visit, :topic, :name) ON CONFLICT DO NOTHING",
                **key,
            )
        return True

    def names(self, visit: str, topic: str) -> set[str]:
        rows = self._db.run(f"SELECT name {_OF_TOPIC}", visit=visit, topic=topic)
        return {parse_stored(name, is_text) for (name,) in rows}

    def clear(self, visit: str, topic: str) -> None:
        self._db.write(f"DELETE {_OF_TOPIC}", visit=visit, topic=topic)
