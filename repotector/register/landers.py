"""The running `land` commands: which one may act, and what it is doing.

The turn to act is a row with a lease, and no lock of the database's. Such a lock would not last
through a transaction pooler, and would be invisible to the control room.
"""

from __future__ import annotations

import json
from typing import NamedTuple

from repotector.register.backend import Backend
from repotector.register.liveness import Process
from repotector.register.shapes import is_lander, parse_stored

LEASE_MILLISECONDS = 120_000


class Lander(NamedTuple):
    id: str
    user: str
    process: Process | None
    is_watching: bool = False
    is_acting: bool = False
    branches: tuple[str, ...] = ()
    """The branches of the landing in hand."""
    step: str = ""
    output: str = ""
    """The end of the running check's output, redacted."""
    seen: int = 0

    def is_gone(self, now: int) -> bool:
        return now - self.seen > LEASE_MILLISECONDS or bool(self.process and self.process.is_gone)


class Landers:
    def __init__(self, backend: Backend) -> None:
        self._db = backend

    def live(self) -> list[Lander]:
        now = self._db.now()
        return [each for each in self._all() if not each.is_gone(now)]

    def post(self, lander: Lander) -> Lander | None:
        """Stores what a lander is doing, and renews its lease.

        If it would act while another does, it is stored as waiting, and that other one is returned.
        """
        with self._db:
            now = self._db.now()
            others = [each for each in self._all() if each.id != lander.id]
            for each in (each for each in others if each.is_gone(now)):
                self.leave(each)
            acting = (each for each in others if each.is_acting and not each.is_gone(now))
            in_the_way = next(acting, None) if lander.is_acting else None
            stored = lander._replace(seen=now, is_acting=lander.is_acting and not in_the_way)
            self._db.run(
                "INSERT INTO landers VALUES (:repo, :id, :state)"
                " ON CONFLICT (repo, id) DO UPDATE SET state = :state",
                id=lander.id,
                state=json.dumps(stored._asdict()),
            )
        return in_the_way

    def leave(self, lander: Lander) -> None:
        self._db.run("DELETE FROM landers WHERE repo = :repo AND id = :id", id=lander.id)

    def _all(self) -> list[Lander]:
        rows = self._db.run("SELECT state FROM landers WHERE repo = :repo ORDER BY id")
        stored = (parse_stored(state, is_lander) for (state,) in rows)
        landers = (Lander._make(each[name] for name in Lander._fields) for each in stored)
        return [each._replace(process=each.process and Process(*each.process)) for each in landers]
