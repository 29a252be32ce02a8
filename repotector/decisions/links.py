"""Follows the links between records, and works out which of them are superseded."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from repotector.base.paths import ancestors, folder_of, is_within, join
from repotector.decisions.layout import MARKDOWN_ENDINGS, name_of
from repotector.decisions.record import (
    ADR,
    CANDIDATE,
    CONFIRMED,
    LEMA,
    OPENSPEC,
    REJECTED,
    SUPERSEDED,
    Problem,
    Record,
)
from repotector.intent.globs import fold_name

_ADR_NUMBER = r"(?i)(?:adr[-_ ]?)?(\d{1,8})"
_MOST_RIVALS_NAMED, _MOST_SUCCESSORS = 10, 100
_LINKS = ("supersedes", "superseded_by", "depends_on", "related")


class RecordFinder:
    """Finds a record by its id, its file's name or its ADR number."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._by_id: dict[str, Record] = {}
        self._by_number: defaultdict[int, list[Record]] = defaultdict(list)
        # Where an id is taken twice, a candidate must not stand in for a confirmed record.
        for record in sorted(records, key=lambda each: each.status in (CANDIDATE, REJECTED)):
            self._by_id.setdefault(fold_name(record.id), record)
            number = re.match(_ADR_NUMBER, record.path.rpartition("/")[2])
            if record.format == ADR and number:
                self._by_number[int(number[1])].append(record)

    def find(self, reference: str, near: str = "") -> Record | None:
        """The record that `reference` names. `near` is the path of the record that refers to it."""
        name = fold_name(reference.strip())
        if name.endswith(MARKDOWN_ENDINGS):
            name = name_of(name.replace("\\", "/"))
        for base in ancestors(fold_name(folder_of(near))):
            if found := self._by_id.get(join(base, name)):
                return found
        number = re.fullmatch(_ADR_NUMBER, name)
        numbered = self._by_number.get(int(number[1]), []) if number else []
        beside = [each for each in numbered if folder_of(each.path) == folder_of(near)]
        return next(iter(beside or numbered), None)


def successors(record: Record, by_id: Mapping[str, Record]) -> list[str]:
    """The ids of those that superseded it, of those that superseded them, and so on."""
    found = list(dict.fromkeys(record.superseded_by))
    for successor in found:  # The list grows as it is walked.
        if len(found) > _MOST_SUCCESSORS:
            break
        later = by_id[successor].superseded_by if successor in by_id else ()
        found += [each for each in later if each not in found]
    return found


def in_force_for(record: Record, by_id: Mapping[str, Record]) -> list[Record]:
    """The record itself if it is live, or else its live successors."""
    line = [record] if record.is_live else (by_id[each] for each in successors(record, by_id))
    return [each for each in line if each.is_live]


def link(records: Sequence[Record]) -> tuple[list[Record], list[Problem]]:
    """The records with their links as ids and their true status, and the links that dangle."""
    records = _with_designs(records)
    finder = RecordFinder(records)
    problems: list[Problem] = []
    resolved = [_resolved(record, finder, problems) for record in records]
    claims = _claims(resolved)
    settled = [_settled(each, claims[each].values()) for each in resolved]
    notes = _disputes(claims, {record.id for record in settled if record.is_live})
    return [record._replace(notes=tuple(notes[record.id])) for record in settled], problems


def _claims(records: Sequence[Record]) -> dict[Record, dict[str, Record]]:
    """For each record, those that claim to replace it: by a link, or as a nearer namesake."""
    finder = RecordFinder(records)
    claims: defaultdict[Record, dict[str, Record]] = defaultdict(dict)
    for record in records:
        for old in filter(None, map(finder.find, record.supersedes)):
            claims[old][record.id] = record
        for new in filter(None, map(finder.find, record.superseded_by)):
            claims[record][new.id] = new
        for above in list(ancestors(record.base))[1:]:
            namesake = finder.find(join(above, record.id.removeprefix(f"{record.base}/")))
            if namesake and record.status == CONFIRMED and namesake.format == record.format != ADR:
                claims[namesake][record.id] = record
    return claims


def _disputes(
    claims: Mapping[Record, Mapping[str, Record]], live: set[str]
) -> dict[str, list[str]]:
    notes = defaultdict(list)
    for old, claimants in claims.items():
        for new in claimants.values():
            if new.id in live and _only_proposes(new, old):
                notes[old.id].append(
                    f"{new.id} proposes to replace it; it holds until a person agrees"
                )
        rivals = [n.id for n in claimants.values() if n.id in live and is_within(old.base, n.base)]
        if len(rivals) < 2:
            continue
        for rival in rivals:
            others = ", ".join(each for each in rivals[:_MOST_RIVALS_NAMED] if each != rival)
            notes[rival].append(f"disagrees with {others}: both supersede {old.id}")
    return notes


def _with_designs(records: Sequence[Record]) -> list[Record]:
    """The records, with the two files of each openspec change joined into one record."""
    changes: dict[str, Record] = {}
    for record in records:
        if record.format == OPENSPEC:
            design = changes.get(record.id)
            changes[record.id] = record._replace(rejected=design.rejected) if design else record
    return [each for each in records if each.format != OPENSPEC] + list(changes.values())


def _resolved(record: Record, finder: RecordFinder, problems: list[Problem]) -> Record:
    for field in _LINKS:
        ids = []
        for reference in getattr(record, field):
            target = finder.find(reference, record.path)
            if target and target.id != record.id:
                ids.append(target.id)
            elif not record.branch:
                message = f'{field} names "{reference}", which is no other record'
                problems.append(Problem(record.path, message))
        if getattr(record, field):
            record = record._replace(**{field: tuple(dict.fromkeys(ids))})  # type: ignore[arg-type]
    return record


def _only_proposes(new: Record, old: Record) -> bool:
    """Whether `new` only proposes to replace `old`.

    What no person has reviewed cannot end what a person has.
    """
    if new.format == LEMA and old.format != LEMA:
        return old.is_live
    return new.status == CANDIDATE and old.is_live and (old.status == CONFIRMED or bool(new.branch))


def _settled(old: Record, claimants: Iterable[Record]) -> Record:
    """The record, marked as superseded or overruled by its valid claimants.

    A record in one part of a monorepo replaces a wider one in that part only.
    """
    valid = [new for new in claimants if new.status != REJECTED and not _only_proposes(new, old)]
    replacers = tuple(new.id for new in valid if is_within(old.base, new.base))
    return old._replace(
        status=SUPERSEDED if replacers and old.is_live else old.status,
        superseded_by=replacers,
        overruled_in=tuple(new.base for new in valid if new.id not in replacers),
    )
