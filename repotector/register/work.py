"""What each visit has changed and not pushed, for other clones to compare with. Names only."""

from __future__ import annotations

import json
from typing import NamedTuple

from repotector.register.backend import Backend
from repotector.register.shapes import is_text, is_work, parse_stored
from repotector.register.visits import Visit


class Work(NamedTuple):
    pushed_as: str = ""
    """The name of its branch on the remote."""
    pushed: str = ""
    """That branch's commit, as its clone knows it."""
    unpushed: tuple[str, ...] = ()
    omitted: int = 0
    """How many more unpushed paths there are."""
    at: int = 0


class WorkBoard:
    def __init__(self, backend: Backend) -> None:
        self._db = backend

    def post(self, visit: Visit, work: Work) -> None:
        self._db.run(
            "INSERT INTO work VALUES (:repo, :id, :state)"
            " ON CONFLICT (repo, visit) DO UPDATE SET state = :state",
            id=visit.id,
            state=json.dumps(work._replace(at=self._db.now())._asdict()),
        )

    def of(self, visit: Visit) -> Work:
        """The visit's posted work, plus the files that hooks saw it edit since it last posted."""
        rows = self._db.run(
            "SELECT state FROM work WHERE repo = :repo AND visit = :id", id=visit.id
        )
        stored = parse_stored(rows[0][0], is_work) if rows else {}
        work = Work(**{name: stored[name] for name in Work._fields if name in stored})
        edited = self._db.run(
            "SELECT path FROM touches"
            " WHERE repo = :repo AND visit = :id AND held = 1 AND since >= :at",
            id=visit.id,
            at=work.at,
        )
        paths = {*work.unpushed, *(parse_stored(path, is_text) for (path,) in edited)}
        return work._replace(unpushed=tuple(sorted(paths)))
