"""What a change breaks: the problems that a snapshot has, and none of its parents had."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.base.text import show_path
from repotector.languages.model.declarations import FUNCTION
from repotector.languages.model.expressions import NAME
from repotector.languages.model.focus import on_words
from repotector.languages.model.references import BINDS, GUARDED, WRITES, Reference
from repotector.languages.model.values import (
    ALWAYS,
    FOUND,
    IF_CAUSE_CHANGED,
    IF_IT_WAS_A_METHOD,
    IF_IT_WORKED,
    IF_UNMASKED,
    MAYBE_MISSING,
    MISSING_MEMBER,
    ONLY_IF_MERGED,
    TYPE,
    UNDEFINED_NAME,
    Problem,
    Scope,
    Symbol,
    Value,
)
from repotector.languages.registry import symbol_family
from repotector.symbols.changes import ChangedDefinition, difference
from repotector.symbols.checking import (
    check_use,
    declaration_problems,
    is_named,
    resolve_use,
)
from repotector.symbols.endangered import endangered_by
from repotector.symbols.lost_members import LostMembers
from repotector.symbols.program import Program
from repotector.symbols.users import is_guess

_FILES_A_BATCH = 24

Key = tuple[str, str]
"""A problem's rule and subject."""


class Break(NamedTuple):
    path: str
    problem: Problem
    use: Reference | None = None


class Breakage:
    """One change, from one or more parents to a candidate."""

    def __init__(
        self, candidate: Atlas, parents: Sequence[Atlas], is_wanted: Callable[[str], bool]
    ) -> None:
        """Each parent is derived from the candidate. Problems are sought only in wanted files."""
        self._now = Program(candidate)
        # What no parent had is also new beside the nearest parent, so that one guides the search.
        nearest_first = sorted(parents, key=lambda parent: len(parent.reconsidered))
        self._parents = [Program(parent, self._now) for parent in nearest_first]
        self._is_wanted = is_wanted
        self.unread = 0
        """How many of the files that may be affected have not been checked yet."""
        self._files_to_go = math.inf

    def stop_within(self, files: int) -> None:
        """Ends the search after at most this many more files."""
        self._files_to_go = min(self._files_to_go, files)

    def breaks(self) -> Iterator[Break]:
        """The new problems, the likeliest files first."""
        nearest = self._parents[0]
        changed = difference(nearest, self._now, nearest.files.reconsidered)
        for family in sorted({symbol_family(path) for path in nearest.files.reconsidered} - {""}):
            definitions = [
                it for it in changed.definitions if symbol_family(it.symbol.path) == family
            ]
            fresh = {
                p: uses for p, uses in changed.references.items() if symbol_family(p) == family
            }
            yield from self._in_family(definitions, fresh)

    def _in_family(
        self, definitions: list[ChangedDefinition], fresh: dict[str, list[Reference]]
    ) -> Iterator[Break]:
        endangered = endangered_by(self._parents[0], self._now, definitions)
        words, suspects, classes = endangered.words, endangered.paths, endangered.classes
        homes = {each.symbol.path for each in definitions}
        near = homes.union(*self._now.files.importers_of(homes).values()) if words else homes
        paths = sorted(
            filter(self._is_wanted, {*fresh, *suspects}),
            key=lambda path: (path not in fresh, path not in near, path),
        )
        focus = on_words(words)
        self.unread += len(paths)
        for start in range(0, len(paths), _FILES_A_BATCH):
            batch = paths[start : start + int(min(_FILES_A_BATCH, self._files_to_go))]
            models = self._now.sources.models({path: focus for path in batch if path in suspects})
            for path in batch:
                if self._files_to_go < 1:
                    return
                self._files_to_go -= 1
                old_uses = models[path].references if path in models else ()
                uses = [*fresh.get(path, ()), *filter(endangered.threatens, old_uses)]
                self.unread -= 1
                yield from self._new_in(path, uses, classes)

    def _new_in(self, path: str, uses: list[Reference], classes: set[str]) -> Iterator[Break]:
        now = self._now
        found = [each for each in _problems(now, path, uses, classes) if self._counts(each)]
        reported = self._known(path, found)
        for each in sorted(found, key=lambda each: each.problem.line):
            if _key(each) not in reported:
                reported.add(_key(each))
                yield each
        yield from self._guesses(path, uses)

    def _counts(self, found: Break) -> bool:
        if found.problem.counts == IF_IT_WAS_A_METHOD:
            return any(_was_a_method(it, self._now, found.problem) for it in self._parents)
        if found.problem.counts == ONLY_IF_MERGED:
            return len(self._parents) > 1
        if found.problem.counts == IF_UNMASKED:
            return len(self._parents) > 1 and any(_was_ours(it, found) for it in self._parents)
        if found.problem.counts == IF_CAUSE_CHANGED:
            return any(_had_other_cause(it, self._now, found) for it in self._parents)
        if found.problem.counts != IF_IT_WORKED:
            return True
        return any(_worked(it, found) and _is_lost(it, self._now, found) for it in self._parents)

    def _known(self, path: str, found: list[Break]) -> set[Key]:
        """The problems that a parent had too: in this file, or in code that has moved here.

        What was only in doubt there may well have worked, so it excuses nothing that is certain.
        """
        words = {each.problem.subject for each in found}
        certain = {_key(each) for each in found if each.problem.counts == ALWAYS}
        known: set[Key] = set()
        for parent in self._parents if words else ():
            for old in _problems(parent, path, _uses_named(parent, path, words), words):
                if old.problem.counts != IF_IT_WORKED or _key(old) not in certain:
                    known.add(_key(old))
            changed = parent.files.reconsidered
            if path in changed:
                for other in parent.sources.mentioning_among(words, changed - {path}):
                    if had := _keys(parent, other, words):
                        known |= had - _keys(self._now, other, words)
        return known

    @cached_property
    def _lost(self) -> list[LostMembers]:
        return [LostMembers(parent, self._now) for parent in self._parents]

    def _guesses(self, path: str, uses: list[Reference]) -> Iterator[Break]:
        """The uses, on a receiver that tells us nothing, of a member that no class has any more."""
        seen: set[str] = set()
        for use in uses:
            if use.name in seen or use.role == WRITES or use.flags & GUARDED:
                continue
            losses = (each.only_home_of(use, path) for each in self._lost)
            home = next(filter(None, losses), None)
            if home and is_guess(use, resolve_use(self._now, path, use)):
                seen.add(use.name)
                if any(_was_missing_before(parent, path, home, use) for parent in self._parents):
                    continue
                message = (
                    f"uses `{use.name}` on a value of unknown type, and `{home.name}` "
                    f"({show_path(home.path)}), the only member of that name, is gone"
                )
                yield Break(path, Problem(MAYBE_MISSING, use.name, use.line, message, home), use)


def _problems(
    program: Program, path: str, uses: Iterable[Reference], classes: Collection[str]
) -> Iterator[Break]:
    if not program.model(path).is_whole or not program.semantics(path).is_built(path):
        return
    for use in uses:
        if problem := check_use(program, path, use).problem:
            yield Break(path, problem, use)
    yield from (Break(path, each) for each in declaration_problems(program, path, classes))


def _uses_named(program: Program, path: str, words: Collection[str]) -> list[Reference]:
    model = program.sources.models({path: on_words(words)})[path]
    return [each for each in model.references if is_named(each, words)]


def _keys(program: Program, path: str, words: Collection[str]) -> set[Key]:
    return set(map(_key, _problems(program, path, _uses_named(program, path, words), words)))


def _key(found: Break) -> Key:
    return found.problem.rule, found.problem.subject


def _worked(parent: Program, found: Break) -> bool:
    """Whether the parent shows that a use which may be broken now used to be sound."""
    path, problem, use = found
    if use is None:
        declarations = parent.model(path).declarations
        return any(each.short_name == problem.subject for each in declarations)
    if problem.rule == UNDEFINED_NAME:
        return parent.resolve((NAME, use.name), Scope(path, use.within)).status == FOUND or any(
            each.role == BINDS and each.within == use.within
            for each in _uses_named(parent, path, [use.name])
        )
    if problem.rule == MISSING_MEMBER and problem.cause:
        home, name = problem.cause
        owner = parent.value_of(Symbol(home, name.rpartition(".")[0]))
        if owner and (owner.kind == TYPE or not owner.name):
            had = parent.semantics(path).member(owner, problem.subject).value
            if had and not had.library:
                return True
    return any(
        each.shape == use.shape and resolve_use(parent, path, each).status == FOUND
        for each in _uses_named(parent, path, [use.name])
    )


def _is_lost(parent: Program, now: Program, found: Break) -> bool:
    path, _, use = found
    earlier = parent.semantics(path)
    return use is None or now.semantics(path).confirms_loss(earlier, use, Scope(path, use.within))


def _was_ours(parent: Program, found: Break) -> bool:
    """Whether the name led to a definition in the repository."""
    value = parent.resolve((NAME, found.problem.subject), Scope(found.path)).value
    return value is not None and bool(value.declarations)


def _had_other_cause(parent: Program, now: Program, found: Break) -> bool:
    """Whether the parent had the class at fault, and other parameters in what it has to match."""
    path, name = found.problem.cause or Symbol("", "")
    old, new = ([it.parameters for it in each.model(path).named(name)] for each in (parent, now))
    return bool(old) and old != new and _worked(parent, found)


def _was_a_method(parent: Program, now: Program, problem: Problem) -> bool:
    """Whether the missing member was a method, of a class that has not become more dynamic."""
    path, name = problem.cause or Symbol("", "")
    old, new = (it.value_of(Symbol(path, name.rpartition(".")[0])) for it in (parent, now))
    if old is None or new is None or _traits(now, new) - _traits(parent, old):
        return False
    had = parent.semantics(path).member(old, problem.subject).value
    return had is not None and any(each.kind == FUNCTION for each in had.declarations)


def _traits(program: Program, value: Value) -> set[tuple[Symbol, tuple[str, ...]]]:
    return {(it.symbol, it.declarations[0].traits) for it in program.lineage(value).classes}


def _was_missing_before(parent: Program, path: str, home: Symbol, use: Reference) -> bool:
    """Whether `home`, the member, was gone in the parent too, while the file used its name."""
    return not parent.value_of(home) and bool(_uses_named(parent, path, [use.name]))
