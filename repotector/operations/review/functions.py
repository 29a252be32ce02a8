"""The functions of a branch that no test reaches, and those that repeat another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repotector.atlas.classify import SOURCE
from repotector.atlas.files import FACTS
from repotector.base.text import decode, normalised
from repotector.git.snapshot import Snapshot, diff
from repotector.impact.untested import untested
from repotector.languages.facts import PARSED, Facts
from repotector.languages.model.values import Symbol
from repotector.languages.registry import extension_of, family_of
from repotector.merge.sides import Side
from repotector.operations.blast_radius.surface import routes_in
from repotector.operations.review.branch import Branch
from repotector.operations.review.definitions import MOST_FILES, moves_among
from repotector.symbols.edits import ADDED, REMOVED, Changed
from repotector.symbols.repeats import FUNCTIONS, Function, closest, functions_in, lookalikes
from repotector.symbols.usage import Usage

MOST_FUNCTIONS = 100


class Untested(NamedTuple):
    path: str
    line: int
    symbol: str


class Duplicate(NamedTuple):
    path: str
    line: int
    symbol: str
    original: tuple[str, int, str]
    """The path, line and name of the function that it repeats."""
    branch: str = ""
    """The other live branch that adds the original. Empty if the repository has it."""

    def data(self) -> dict[str, object]:
        original = dict(zip(("path", "line", "symbol"), self.original, strict=True))
        return self._asdict() | {"original": original}


def untested_code(branch: Branch, changed: list[Changed], usage: Usage) -> list[Untested]:
    moved = moves_among(branch, changed)
    lines = {
        each.symbol: each.line
        for each in changed
        if each.how != REMOVED and each.kind in (*FUNCTIONS, "class") and each.symbol not in moved
    }
    routes = routes_in(branch.workspace, branch.code, "" if branch.side.root else "-review")
    found = untested(usage, routes, list(lines)[:MOST_FUNCTIONS])
    return sorted(Untested(symbol.path, lines[symbol], symbol.name) for symbol in found)


def new_functions(branch: Branch, changed: list[Changed]) -> list[Function]:
    """Those that the branch adds, the methods of new classes too. A moved one is not new."""
    code = branch.code
    added = {each.symbol for each in changed if each.how == ADDED} - moves_among(branch, changed)
    found: list[Function] = []
    for path in sorted({symbol.path for symbol in added}):
        fresh = [
            first
            for name, (first, *_) in code.definitions(path).items()
            if Symbol(path, name) in added or Symbol(path, name.rpartition(".")[0]) in added
        ]
        found += functions_in(path, code.lines(path), fresh)
    return found[:MOST_FUNCTIONS]


def repeats_in_repository(branch: Branch, new: list[Function], usage: Usage) -> list[Duplicate]:
    """A pair of new functions that repeat each other is given once."""
    found: list[Duplicate] = []
    for family in sorted({family_of(each.path) for each in new}):
        kinds = branch.code.atlas.kinds(usage.files_like(family))
        paths = [path for path, kind in kinds.items() if kind == SOURCE]
        for function in (each for each in new if family_of(each.path) == family):
            told = {(each.path, each.symbol) for each in found}
            others = lookalikes(branch.code, function, paths)
            if original := closest(function, (e for e in others if (e.path, e.name) not in told)):
                found.append(_duplicate(function, original))
    return found


def repeats_of_live_work(
    branch: Branch, new: Sequence[Function], others: list[Side]
) -> list[Duplicate]:
    found = []
    for side in others if new else ():
        theirs = list(_added_by(branch, side))
        for function in new:
            alike = (each for each in theirs if family_of(each.path) == family_of(function.path))
            if original := closest(function, alike):
                found.append(_duplicate(function, original, side.name))
    return found


def _duplicate(new: Function, original: Function, branch: str = "") -> Duplicate:
    place = original.path, original.line, original.name
    return Duplicate(new.path, new.line, new.name, place, branch)


def _added_by(branch: Branch, side: Side) -> Iterator[Function]:
    """The functions in the side's changed files that the reviewed branch does not have there."""
    start = side.status and (side.status.squashed or side.status.fork)
    if side.error or not start:
        return
    changes = diff(branch.repo, Snapshot(start), side.snapshot).items()
    files = [(p, new.oid) for p, (_, new) in changes if new and new.is_file and family_of(p)]
    files, blobs = files[:MOST_FILES], branch.code.atlas.blobs
    rows = blobs.results(FACTS, side.snapshot, [(oid, extension_of(path)) for path, oid in files])
    for (path, oid), facts in zip(files, list(map(Facts.from_plain, rows)), strict=True):
        fresh = [each for each in facts.definitions if not branch.code.defines(path, each.name)]
        if fresh and facts.state == PARSED and not facts.generated:
            lines = decode(normalised(blobs.read(side.snapshot, oid))).split("\n")
            yield from functions_in(path, lines, fresh)
