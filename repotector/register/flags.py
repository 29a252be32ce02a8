"""What a visit has been told already, so that it is told once. Marks end with their visit."""

from __future__ import annotations

import json

from repotector.register.backend import Backend
from repotector.register.shapes import is_text, parse_stored

_OF_TOPIC = "FROM marks WHERE repo = :repo AND visit = :visit AND topic = :topic"


class Marks:
    def __init__(self, backend: Backend) -> None:
        self._db = backend

    def first_time(self, visit: str, topic: str, name: str = "") -> bool:
        """Set a mark. True for exactly one of all who try."""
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

    def forget(self, visit: str, topic: str) -> None:
        self._db.write(f"DELETE {_OF_TOPIC}", visit=visit, topic=topic)
