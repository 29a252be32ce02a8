"""Turns parsed records into the index: what is live, what is closed, and who disagrees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from repotector.base.paths import is_within
from repotector.decisions.index import ClosedOption, Index, paged
from repotector.decisions.links import in_force_for, link
from repotector.decisions.options.names import key_of, trigger_words, with_clients
from repotector.decisions.options.phrases import chosen_names, kept_keys, option_names
from repotector.decisions.record import CONFIRMED, CONTRACT, SUPERSEDED, Problem, Record
from repotector.decisions.scope import is_glob, may_overlap, required_texts, scope_rules

_MOST_NOTES = 4


def compile_index(parsed: Sequence[Record], problems: Iterable[Problem]) -> Index:
    """The index of these records, with their links followed and their options closed."""
    linked, dangling = link(parsed)
    rules_of = cache(scope_rules)
    records = [record._replace(scope_rules=rules_of(record.scope)) for record in linked]
    closed_options = _with_disputes(records, [*_rejections(records), *_former_choices(records)])
    by_scope = defaultdict(list)
    for number, record in enumerate(records):
        is_served = record.is_live and not record.is_unseen_lead
        if is_served and record.scope and record.kind != CONTRACT:
            by_scope[record.scope, record.base, record.overruled_in].append(number)
    triggers = defaultdict(list)
    for number, closed_option in enumerate(closed_options):
        for word in trigger_words(closed_option.names):
            triggers[word].append(number)
    former_paths = (old for record in records for old, _ in record.moved)
    return Index(
        paged(records),
        paged(closed_options),
        [
            (each, tuple(found))
            for key, found in by_scope.items()
            for each in required_texts(key[0])
        ],
        {word: tuple(numbers) for word, numbers in triggers.items()},
        (*named_paths(records), *former_paths),
        any(record.gates_reads for record in records),
        tuple(problem[:] for problem in (*problems, *dangling)),  # Plain tuples, to be storable.
    )


def named_paths(records: Iterable[Record]) -> list[str]:
    """The plain paths that live records cover or quote."""
    own = (record for record in records if record.is_live and not record.branch)
    return sorted({path for each in own for path in _covered_or_quoted(each) if not is_glob(path)})


def _covered_or_quoted(record: Record) -> list[str]:
    return [*record.scope, *(path for path, _ in record.evidence)]


def renamed(record: Record, moves: Mapping[str, str]) -> Record:
    """The record with each path that it names replaced by its new name."""
    named = dict.fromkeys((*_covered_or_quoted(record), *record.sources))
    moved = tuple((path, moves[path]) for path in named if path in moves)
    if not moved:
        return record
    return record._replace(
        scope=tuple(moves.get(path, path) for path in record.scope),
        sources=tuple(moves.get(path, path) for path in record.sources),
        evidence=tuple((moves.get(path, path), quote) for path, quote in record.evidence),
        moved=moved,
    )


def _rejections(records: Sequence[Record]) -> Iterator[ClosedOption]:
    for number, record in enumerate(records):
        if not (record.is_live and record.rejected):
            continue
        kept = kept_keys(record)
        for option, why, match in record.rejected:
            names = tuple(dict.fromkeys((*option_names(option), *match)))
            if record.is_prose:
                # Choosing "SLF4J with Log4j2" over "Log4j2" does not rule Log4j2 out.
                names = tuple(name for name in names if key_of(name) not in kept)
            yield ClosedOption(number, option, why, with_clients(names, kept), record.is_prose)


def _former_choices(records: Sequence[Record]) -> Iterator[ClosedOption]:
    """A closed option for what each superseded record chose, unless its successors keep it."""
    numbers = {record.id: number for number, record in enumerate(records)}
    by_id = {record.id: record for record in records}
    for old in (record for record in records if record.status == SUPERSEDED):
        closers = in_force_for(old, by_id)
        kept = {key for successor in closers for key in kept_keys(successor)}
        names = tuple(name for name in chosen_names(old) if key_of(name) not in kept)
        if names or not (chosen_names(old) or key_of(old.choice) in kept):
            option = names[0] if names else old.choice
            names = with_clients(names, kept)
            for successor in closers:
                yield ClosedOption(numbers[successor.id], option, "", names, old.is_prose, old.id)


def _with_disputes(
    records: list[Record], closed_options: Iterable[ClosedOption]
) -> list[ClosedOption]:
    """The closed options, each with the records that chose it all the same.

    Contradictions are noted on `records`. In a monorepo, the nearer record wins.
    """
    choosers = defaultdict(list)
    for number, record in enumerate(records):
        for name in chosen_names(record) if record.is_live else ():
            choosers[key_of(name)].append(number)

    def note(number: int, text: str) -> None:
        notes = records[number].notes
        if text not in notes and len(notes) < _MOST_NOTES:
            records[number] = records[number]._replace(notes=(*notes, text))

    judged = []
    for closed_option in closed_options:
        closer = records[closed_option.record]
        reopened_in, upheld_by = [], ""
        for number in {each for name in closed_option.names for each in choosers[key_of(name)]}:
            chooser = records[number]
            if number == closed_option.record or not may_overlap(closer, chooser):
                continue
            if chooser.status == CONFIRMED and not is_within(closer.base, chooser.base):
                reopened_in.append(chooser.base)
                continue
            if chooser.status == CONFIRMED and closer.status != CONFIRMED:
                upheld_by = max(upheld_by, chooser.id)
            # A proposal to replace a record is noted as that already.
            is_proposal = closer.id in chooser.supersedes or chooser.id in closer.supersedes
            if not is_proposal and (
                not closed_option.is_inferred or chooser.format != closer.format
            ):
                note(number, f"contradicts {closer.id}, which closed {closed_option.option}")
                note(
                    closed_option.record,
                    f"contradicted by {chooser.id}, which chose {closed_option.option}",
                )
        judged.append(
            closed_option._replace(reopened_in=tuple(sorted(reopened_in)), upheld_by=upheld_by)
        )
    return judged
