"""Which visit holds which paths, and which files each is known to have changed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from repotector.intent.zones import Zone
from repotector.register.backend import Backend
from repotector.register.events import CLAIM, REFUSAL, RELEASE, EventLog, parse_stored
from repotector.register.visits import Visit, Visits

ANY_CONTENT = ""


class Claim(NamedTuple):
    visit: Visit
    zone: Zone
    reason: str
    since: int
    soft: bool = False
    """Made by editing one file. It warns others, and never refuses them."""


class Claims:
    def __init__(self, backend: Backend, events: EventLog, visits: Visits) -> None:
        self._db = backend
        self._events = events
        self._visits = visits

    def request(
        self, visit: Visit, zones: Sequence[Zone], reason: str, outside: Iterable[Claim] = ()
    ) -> list[Claim]:
        """Grant all of `zones`, or none and say what is in the way. `outside` are others' leases.

        Every open visit counts, even one that looks gone: depart those first. Otherwise a visit
        that renews at this very moment would share its paths with the newcomer.
        """
        with self._db:
            others = [each for each in self._visits.open() if each.id != visit.id]
            held = [*outside, *(claim for other in others for claim in self.of(other))]
            conflicts = [claim for claim in held if any(map(claim.zone.overlaps, zones))]
            asked = {"who": visit.who, "paths": [zone.name for zone in zones], "reason": reason}
            if conflicts:
                holders = sorted({claim.visit.who for claim in conflicts})
                self._events.append(REFUSAL, {**asked, "heldBy": holders}, visit.user, visit.id)
                return conflicts
            event = self._events.append(CLAIM, asked, visit.user, visit.id)
            for zone in set(zones).difference(claim.zone for claim in self.of(visit)):
                self._db.run(
                    "INSERT INTO claims VALUES (:repo, :id, :zone, :reason, :since, 1)",
                    id=visit.id, zone=json.dumps(zone), reason=json.dumps(reason), since=event.at,
                )  # fmt: skip
        return []

    def release(self, visit: Visit) -> list[str]:
        with self._db:
            names = [claim.zone.name for claim in self.of(visit)]
            self.drop(visit)
            if names:
                released = {"who": visit.who, "paths": names}
                self._events.append(RELEASE, released, visit.user, visit.id)
        return names

    def drop(self, visit: Visit) -> None:
        """The rows stay, because work under a claim since released was not off-claim."""
        for table in ("claims", "touches"):
            statement = f"UPDATE {table} SET held = 0 WHERE repo = :repo AND visit = :id"
            self._db.run(statement, id=visit.id)

    def of(self, visit: Visit, *, released_too: bool = False) -> list[Claim]:
        rows = self._db.run(
            "SELECT zone, reason, since FROM claims"
            " WHERE repo = :repo AND visit = :id AND held >= :held ORDER BY since, zone",
            id=visit.id,
            held=int(not released_too),
        )
        return [
            Claim(visit, Zone.from_plain(parse_stored(zone)), parse_stored(reason), since)
            for zone, reason, since in rows
        ]

    def holders(self, path: str) -> list[Claim]:
        """The live visits' claims on a file: at most one a visit, explicit rather than soft."""
        found = []
        for visit in self._visits.live():
            explicit = [claim for claim in self.of(visit) if claim.zone.covers(path)]
            found += explicit[:1] or self._soft(visit, path)
        return found

    def touch(self, visit: Visit, paths: Iterable[str]) -> None:
        """The visit's own tool call changes these files. That claims them softly."""
        if fresh := [path for path in paths if not self._soft(visit, path)]:
            self._record(visit, dict.fromkeys(fresh, ANY_CONTENT), held=True)

    def settle(self, visit: Visit, contents: Mapping[str, str]) -> None:
        """End the soft claims on these files. Each stays the visit's while it has this blob id."""
        self._record(visit, contents, held=False)

    def touched(self, visit: Visit) -> dict[str, str]:
        """The files known to be this visit's, each with a blob id or ANY_CONTENT."""
        statement = "SELECT path, content FROM touches WHERE repo = :repo AND visit = :id"
        return {parse_stored(path): oid for path, oid in self._db.run(statement, id=visit.id)}

    def softly_held(self, visit: Visit) -> list[str]:
        statement = "SELECT path FROM touches WHERE repo = :repo AND visit = :id AND held = 1"
        return sorted(parse_stored(path) for (path,) in self._db.run(statement, id=visit.id))

    def _soft(self, visit: Visit, path: str) -> list[Claim]:
        rows = self._db.run(
            "SELECT since FROM touches"
            " WHERE repo = :repo AND visit = :id AND path = :path AND held = 1",
            id=visit.id,
            path=json.dumps(path),
        )
        return [Claim(visit, Zone.of_file(path), "", since, soft=True) for (since,) in rows]

    def _record(self, visit: Visit, contents: Mapping[str, str], *, held: bool) -> None:
        with self._db:
            now = self._db.now()
            for path, content in contents.items():
                self._db.run(
                    "INSERT INTO touches VALUES (:repo, :id, :path, :content, :now, :held)"
                    " ON CONFLICT (repo, visit, path)"
                    " DO UPDATE SET content = :content, since = :now, held = :held",
                    id=visit.id, path=json.dumps(path), content=content, now=now, held=int(held),
                )  # fmt: skip
