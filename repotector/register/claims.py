"""Which visit holds which paths, and which files each is known to have changed."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

from repotector.base.hints import TYPE_CHECKING, NamedTuple
from repotector.register.backend import Backend, UnreachableError
from repotector.register.events import CLAIM, REFUSAL, RELEASE, EventLog
from repotector.register.shapes import is_text, is_zone, parse_stored
from repotector.register.visits import Visit, Visits

if TYPE_CHECKING:
    # Most hook calls meet no claim, and do without the import.
    from repotector.intent.zones import Zone

# What a visit is known to have left in a file, where that is no blob id.
ANY_CONTENT, DELETED = "", "deleted"

# One statement for all who are inside, because each is a round trip to a team's database.
_HELD_NOW = (
    "WHERE repo = :repo AND held = 1"
    " AND visit IN (SELECT id FROM visits WHERE repo = :repo AND state = 'open')"
)


class Claim(NamedTuple):
    visit: Visit
    zone: Zone
    reason: str
    since: int
    soft: bool = False
    """Whether the claim comes from editing a file. Such a claim warns others, and never refuses
    them."""

    @property
    def purpose(self) -> str:
        """The reason that was given, or else what its visit is for."""
        mission = self.visit.mission
        return self.reason or (mission["goal"] if mission else self.visit.purpose)


class Claims:
    def __init__(self, backend: Backend, events: EventLog, visits: Visits) -> None:
        self._db = backend
        self._events = events
        self._visits = visits

    def request(
        self, visit: Visit, zones: Sequence[Zone], reason: str, outside: Iterable[Claim] = ()
    ) -> list[Claim]:
        """Grant all of `zones` or none, and return the claims that are in the way.

        `outside` are leases from other tools. Every open visit counts, even one that looks gone, so
        depart those first. Otherwise a visit that renews at this very moment would share its paths
        with the newcomer.
        """
        if self._db.is_copy:
            raise UnreachableError("could not tell: the team's register is unreachable", "wait")
        with self._db:
            others = [each for each in self._visits.open() if each.id != visit.id]
            held = [*outside, *self.held_by(others)]
            conflicts = clashing(held, zones)
            asked = {"who": visit.who, "paths": [zone.name for zone in zones], "reason": reason}
            if conflicts:
                holders = sorted({claim.visit.who for claim in conflicts})
                self._events.append(REFUSAL, {**asked, "heldBy": holders}, visit.user, visit.id)
                return conflicts
            event = self._events.append(CLAIM, asked, visit.user, visit.id)
            for zone in set(zones).difference(claim.zone for claim in self.of(visit)):
                self._db.write(
                    "INSERT INTO claims VALUES (:repo, :id, :zone, :reason, :since, 1)",
                    id=visit.id, zone=json.dumps(zone), reason=json.dumps(reason), since=event.at,
                )  # fmt: skip
        return []

    def release(self, visit: Visit) -> list[str]:
        """End all the visit's claims, log that, and return the names of the explicit ones."""
        with self._db:
            names = [claim.zone.name for claim in self.of(visit)]
            self.drop(visit)
            if names:
                released = {"who": visit.who, "paths": names}
                self._events.append(RELEASE, released, visit.user, visit.id)
        return names

    def drop(self, visit: Visit) -> None:
        """End all the visit's claims.

        The rows stay, to show later that its work was under a claim.
        """
        for table in ("claims", "touches"):
            statement = f"UPDATE {table} SET held = 0 WHERE repo = :repo AND visit = :id"
            self._db.write(statement, id=visit.id)

    def drop_named(self, visit: Visit, names: Collection[str]) -> None:
        """End the visit's claims with these names, and its soft claims on what they cover."""
        key = "WHERE repo = :repo AND visit = :id"
        for zone, *row in self._db.run(
            f"SELECT zone, reason, since FROM claims {key}", id=visit.id
        ):
            claimed = _claim(visit, zone, *row).zone
            if claimed.name in names:
                statement = f"UPDATE claims SET held = 0 {key} AND zone = :zone"
                self._db.write(statement, id=visit.id, zone=zone)
                for path in filter(claimed.covers, self.softly_held(visit)):
                    statement = f"UPDATE touches SET held = 0 {key} AND path = :path"
                    self._db.write(statement, id=visit.id, path=json.dumps(path))

    def of(self, visit: Visit, *, released_too: bool = False) -> list[Claim]:
        rows = self._db.run(
            "SELECT zone, reason, since FROM claims"
            " WHERE repo = :repo AND visit = :id AND held >= :held ORDER BY since, zone",
            id=visit.id,
            held=int(not released_too),
        )
        return [_claim(visit, *row) for row in rows]

    def held_by(self, visits: Sequence[Visit], path: str = "") -> list[Claim]:
        """The explicit claims of these open visits, oldest first: on one file, or on any."""
        by_id = {visit.id: visit for visit in visits}
        statement = f"SELECT visit, zone, reason, since FROM claims {_HELD_NOW}"
        rows = self._db.run(f"{statement} ORDER BY since, zone") if visits else []
        claims = [
            _claim(by_id[visit], zone, reason, since)
            for visit, zone, reason, since in rows
            if visit in by_id and (not path or _may_cover(zone, path))
        ]
        return [claim for claim in claims if not path or claim.zone.covers(path)]

    def edited_by(self, visits: Sequence[Visit], path: str = "") -> list[Claim]:
        """The soft claims of these open visits: on one file, or on any."""
        by_id = {visit.id: visit for visit in visits}
        only = "AND path = :path" if path else "ORDER BY path"
        statement = f"SELECT visit, path, since FROM touches {_HELD_NOW} {only}"
        rows = self._db.run(statement, path=json.dumps(path)) if visits else []
        return [_soft_claim(by_id[visit], file, at) for visit, file, at in rows if visit in by_id]

    def holders(self, path: str, editor: str = "", live: Sequence[Visit] = ()) -> list[Claim]:
        """The live visits' claims on a file: for each visit one on the whole file, explicit
        rather than soft, and those on its definitions. The soft claim of the visit `editor` is left
        out, so that its hooks need not import the glob code. A caller with many files passes the
        `live` visits, which are slow to list."""
        live = live or self._visits.live()
        explicit = self.held_by(live, path)
        soft = self.edited_by([visit for visit in live if visit.id != editor], path)
        definitions = [claim for claim in explicit if claim.zone.definition]
        whole = [claim for claim in explicit if not claim.zone.definition]
        found = {claim.visit.id: claim for claim in soft + whole[::-1]}
        return [*definitions, *(found[visit.id] for visit in live if visit.id in found)]

    def touch(self, visit: Visit, paths: Iterable[str]) -> None:
        """Give the visit a soft claim on each of these files, which its own tool call changes."""
        held = self._softly_held_as_stored(visit)
        if fresh := [path for path in paths if json.dumps(path) not in held]:
            self._record(visit, dict.fromkeys(fresh, ANY_CONTENT), held=True)

    def settle(self, visit: Visit, contents: Mapping[str, str]) -> None:
        """End the soft claims on these files, and store their blob ids.

        Each file counts as the visit's work for as long as it keeps that content.
        """
        self._record(visit, contents, held=False)

    def touched(self, visit: Visit) -> dict[str, str]:
        """The files known to be this visit's, each with a blob id or ANY_CONTENT."""
        statement = "SELECT path, content FROM touches WHERE repo = :repo AND visit = :id"
        return {
            parse_stored(path, is_text): oid for path, oid in self._db.run(statement, id=visit.id)
        }

    def softly_held(self, visit: Visit) -> list[str]:
        return sorted(parse_stored(path, is_text) for path in self._softly_held_as_stored(visit))

    def _softly_held_as_stored(self, visit: Visit) -> set[str]:
        statement = "SELECT path FROM touches WHERE repo = :repo AND visit = :id AND held = 1"
        return {path for (path,) in self._db.run(statement, id=visit.id)}

    def _record(self, visit: Visit, contents: Mapping[str, str], *, held: bool) -> None:
        with self._db:
            now = self._db.now()
            for path, content in contents.items():
                self._db.write(
                    "INSERT INTO touches VALUES (:repo, :id, :path, :content, :now, :held)"
                    " ON CONFLICT (repo, visit, path)"
                    " DO UPDATE SET content = :content, since = :now, held = :held",
                    id=visit.id, path=json.dumps(path), content=content, now=now, held=int(held),
                )  # fmt: skip


def clashing(claims: Iterable[Claim], zones: Sequence[Zone]) -> list[Claim]:
    """Those of `claims` that overlap any of `zones`."""
    from repotector.intent.zones import meeting

    claims = list(claims)
    met = meeting([claim.zone for claim in claims], zones)
    return [claim for claim in claims if claim.zone in met]


def _may_cover(stored_zone: str, path: str) -> bool:
    """Whether a stored zone may cover the path, judging by its name alone.

    This saves a hook from parsing every zone.
    """
    from repotector.intent.glob_syntax import plain_start

    name = str(stored_zone)[2:].partition('"')[0].partition(":")[0]
    plain = plain_start(name).partition("{")[0]
    start = name.rstrip("/") if plain == name else plain.rpartition("/")[0]
    return start == "." or path.lower().startswith(start.lower())


def _claim(visit: Visit, zone: str, reason: str, since: int) -> Claim:
    from repotector.intent.zones import Zone

    return Claim(
        visit, Zone.from_plain(parse_stored(zone, is_zone)), parse_stored(reason, is_text), since
    )


def _soft_claim(visit: Visit, path: str, since: int) -> Claim:
    from repotector.intent.zones import Zone

    return Claim(visit, Zone.of_file(parse_stored(path, is_text)), "", since, soft=True)
