"""A review in words: a title and some rows for each thing that is worth a look."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from repotector.atlas.file_view import EDITED
from repotector.atlas.migrations import ChangedMigration
from repotector.base.secrets.paths import safe_place
from repotector.base.text import count, one_line, show_path, some
from repotector.base.verdicts import PASS, UNKNOWN
from repotector.gates.finding import Finding
from repotector.operations.review.authors import Author
from repotector.operations.review.decisions import APPLIES
from repotector.operations.review.definitions import Definition
from repotector.operations.review.findings import GUARDED, WEAKENED, Findings
from repotector.operations.review.landing import NOT_RUN, named_checks
from repotector.operations.review.reading_order import reading_order
from repotector.operations.review.signatures import signature_change
from repotector.operations.review.surface import Route
from repotector.symbols.edits import ADDED, BODY, REMOVED, SIGNATURE
from repotector.visits.briefing import quoted

_COMMITS, _VERIFIED, _GATES, _WARNINGS = "Commits", "Verified on these files", "Gates", "Warnings"
TOLD_BY_CI = (_COMMITS, _VERIFIED, _GATES, _WARNINGS)
"""The sections that a pull request's page and the gates' own summary already show."""

_MOST_EDITED = 3


class Section(NamedTuple):
    title: str
    rows: Sequence[str]
    """The most important first, so that the list can be cut."""
    most_rows: int = 8


def sections_of(found: Findings) -> list[Section]:
    """The review's sections, without those that have nothing to say."""
    code, authorship, gated = found.code, found.authorship, found.prospect.gated
    told = (*WEAKENED, *GUARDED)
    approved = set(gated.approved)

    def rows_of(findings: Sequence[Finding]) -> list[str]:
        return [f"{f.place}: {f.reason}{' (approved)' if f in approved else ''}" for f in findings]

    blocking = [each for each in (*gated.regressions, *gated.unsure) if each.gate not in told]
    every = (
        Section("Mission", list(_missions(authorship.authors))),
        Section(
            _COMMITS, [] if authorship.authors else [one_line(e, 90) for e in found.commits], 4
        ),
        Section("Declared by the agent", list(_declared(authorship.authors))),
        Section(_VERIFIED, list(_verified(found))),
        Section("Weakened checks", rows_of(found.of_gates(WEAKENED))),
        Section(_GATES, [each.text() for each in blocking]),
        Section("Protected paths and policy", rows_of(found.of_gates(GUARDED))),
        Section("Forbidden by the mission", _listed(authorship.forbidden)),
        Section("Outside the claims", _listed(authorship.outside_claims)),
        Section("Collisions with other work", list(_collisions(found))),
        Section("Public definitions", list(_definitions(code.definitions))),
        Section("Routes", list(_routes(code.routes))),
        Section("Migrations", list(_migrations(code.migrations))),
        Section("Dependencies", list(_dependencies(found))),
        Section("Decisions", list(_decisions(found))),
        Section("No test reaches", list(_untested(found))),
        Section("Repeated code", list(_duplicates(found))),
        Section(_WARNINGS, [each.text() for each in gated.warnings if each.gate not in told]),
        Section("Read first", _read_first(found)),
        Section("Incomplete", found.incomplete),
    )
    return [section for section in every if section.rows]


def _listed(paths: Sequence[str]) -> list[str]:
    return [some(paths, 4)] if paths else []


def _missions(authors: Sequence[Author]) -> Iterator[str]:
    for each in authors:
        who = one_line(each.who, 40) + (" (still inside)" if each.is_inside else "")
        yield f"{who}: {quoted(each.goal, 150) if each.goal else 'none declared'}"


def _declared(authors: Sequence[Author]) -> Iterator[str]:
    """What was not done comes before what was."""
    for author in authors:
        if author.summary:
            yield quoted(author.summary, 170)
        for each in sorted(author.acceptance, key=lambda it: it.status == "done"):
            note = f" ({quoted(each.note, 70)})" if each.note else ""
            yield f"{each.status.replace('_', ' ')}: {quoted(each.criterion, 90)}{note}"


def _verified(found: Findings) -> Iterator[str]:
    checks = found.prospect.checks
    for each in sorted(checks, key=lambda check: check.verdict == PASS):
        if each.verdict != NOT_RUN:
            word = "could not tell" if each.verdict == UNKNOWN else each.verdict
            yield f"{named_checks([each.name])}: {word}{f': {each.reason}' if each.reason else ''}"
    if waiting := [each.name for each in checks if each.verdict == NOT_RUN]:
        yield f"no result for {named_checks(waiting)}; run `repotector verify` in its worktree"
    if not checks and any(each.summary or each.acceptance for each in found.authorship.authors):
        yield "only the gates: the intent lists no check for them"


def _collisions(found: Findings) -> Iterator[str]:
    for each in found.collisions:
        conflict = [f"conflict in {some(each.conflicts)}"] if each.conflicts else []
        doubt = "could not tell: " if each.verdict == UNKNOWN else ""
        yield f"{each.target}: {doubt}{'; '.join([*conflict, *each.reasons])}"


def _used(users: Sequence[tuple[str, int]], verb: str = "used") -> str:
    if not users:
        return ""
    (path, line), more = users[0], len({path for path, _ in users}) - 1
    return f"; {verb} at {safe_place(path, line)}" + (
        f" and in {count(more, 'more file')}" * (more > 0)
    )


def _definitions(definitions: Sequence[Definition]) -> Iterator[str]:
    """A row for each one that others use or whose signature changed. The rest share a row."""
    rest: dict[str, list[str]] = {REMOVED: [], ADDED: []}
    for each in definitions:
        if each.change in rest and not each.users:
            rest[each.change].append(each.symbol)
    if rest[REMOVED]:
        yield f"removed, with no user left: {some(rest[REMOVED], 6)}"
    for each in definitions:
        if each.change == REMOVED and each.users:
            yield f"removed {each.symbol}{_used(each.users, 'still used')}"
        elif each.change == SIGNATURE:
            yield f"{each.symbol}: {signature_change(each.before, each.after)}{_used(each.users)}"
    if rest[ADDED]:
        yield f"added: {some(rest[ADDED], 6)}"
    edited = [each for each in definitions if each.change == BODY]
    told = [each for each in edited[:_MOST_EDITED] if each.users]
    for each in told:
        verb = "its class is used" if each.by_imports and "." in each.symbol else "used"
        yield f"{each.symbol}: changed inside{_used(each.users, verb)}"
    if others := [each.symbol for each in edited[len(told) :]]:
        yield f"{'also ' if told else ''}changed inside: {some(others, 5)}"


def _routes(routes: Sequence[Route]) -> Iterator[str]:
    edited = [each for each in routes if each.change == EDITED]
    for each in [each for each in routes if each.change != EDITED] + edited[:_MOST_EDITED]:
        place = f" in {show_path(each.path)}" if each.change == ADDED else ""
        yield f"{each.change} {each.route}{place}{_used(each.users, 'its path is requested')}"
    if others := [each.route for each in edited[_MOST_EDITED:]]:
        yield f"also edited: {some(others)}"


def _migrations(migrations: Sequence[ChangedMigration]) -> Iterator[str]:
    for change in (REMOVED, EDITED, ADDED):
        if paths := [each.path for each in migrations if each.change == change]:
            yield f"{change} {some(paths, 2)}"


def _dependencies(found: Findings) -> Iterator[str]:
    for each in found.code.dependencies:
        versions = " -> ".join(filter(None, (each.before, each.after)))
        used = _used(each.users, "imported")
        yield f"{each.change} {each.name} {versions} in {each.manifest}{used}"


def _decisions(found: Findings) -> Iterator[str]:
    for each in found.decisions:
        title = f"{quoted(each.title, 80)} [{each.id}]"
        if each.change == APPLIES:
            yield f"{title} covers {some(each.files, 2)}"
        else:
            yield f"{each.change} {each.status} {title}"


def _untested(found: Findings) -> Iterator[str]:
    for path, group in groupby(found.code.untested, key=lambda each: each.path):
        functions = list(group)
        yield f"{show_path(path)}:{functions[0].line}: {some([f.symbol for f in functions], 4)}"


def _duplicates(found: Findings) -> Iterator[str]:
    for each in found.code.duplicates:
        path, line, name = each.original
        where = f" on {each.branch}" if each.branch else ""
        yield f"{each.symbol} ({each.path}:{each.line}) repeats {name} ({path}:{line}{where})"


def _read_first(found: Findings) -> list[str]:
    """With one file there is no order to give."""
    order = reading_order(found)[:5] if len(found.files) > 1 else []
    return [f"{show_path(each.path)}: {each.reason}" for each in order]
