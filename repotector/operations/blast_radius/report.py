"""A blast radius, and how it is told."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby, takewhile
from operator import eq
from typing import Any, NamedTuple, TypeVar

from repotector.base.text import (
    count,
    cut_heading,
    fitting,
    one_line,
    shorten,
    show_path,
    some,
)
from repotector.impact.companions import Companion
from repotector.impact.libraries import Library
from repotector.impact.owners import Owner
from repotector.impact.selection import Test
from repotector.operations.blast_radius.surface import Surface
from repotector.operations.decisions.recall import Recalled
from repotector.symbols.changed_users import User
from repotector.symbols.edits import ADDED, BODY, REMOVED, SHAPES, SIGNATURE, Changed
from repotector.symbols.places import GUESSED, IMPORT, THROUGH_BASE

Item = TypeVar("Item")

# With every section full, a reply stays under 8,000 characters.
_ROW_BUDGET = 62
_LONGEST_SIGNATURE, _LEAD = 110, 30
_WORDING = {REMOVED: "removed", SIGNATURE: "re-signed", BODY: "changed inside", ADDED: "added"}
_VERBS = {IMPORT: "imports", GUESSED: "may use", THROUGH_BASE: "uses the base of"}


class Dependent(NamedTuple):
    path: str
    distance: int
    is_test: bool


class Why(NamedTuple):
    path: str
    chain: list[tuple[str, int, str]]
    """Each importer, with the line and the target of its import."""


class BlastRadius(NamedTuple):
    changed: Sequence[str] = ()
    base: str = ""
    """The branch that the change is counted from. Empty for HEAD."""
    dependents: Sequence[Dependent] = ()
    """The dependent files, nearest first, and among equals the most imported first."""
    tests: Sequence[Test] = ()
    definitions: Sequence[Changed] = ()
    users: Sequence[User] = ()
    guesses: Sequence[User] = ()
    """The lines that spell a changed member's name on an object of unknown type."""
    is_by_definition: bool = False
    """Whether all of the change lies in `definitions`, so that importers as such say nothing."""
    shows_transitive: bool = False
    surface: Surface = Surface()
    libraries: Sequence[Library] = ()
    owners: Sequence[Owner] = ()
    companions: Sequence[Companion] = ()
    records: Recalled | None = None
    incomplete: Sequence[str] = ()
    why: Why | None = None

    def text(self) -> str:
        if not self.changed:
            base = one_line(self.base or "HEAD")
            return f"Nothing differs from {base}. Name a file or a symbol to see its dependents."
        gaps = self.gaps()
        if self.why:
            return "\n".join([*self._why_lines(self.why), *gaps])
        return "\n".join([self._verdict(), *gaps, *self._sections()])

    def gaps(self) -> list[str]:
        return fitting([f"incomplete: {shorten(reason, 300)}" for reason in self.incomplete], 1000)

    def _verdict(self) -> str:
        direct = sum(each.distance == 1 for each in self.dependents)
        total = f"{count(len(self.dependents), 'dependent')} ({direct:,} direct)"
        none = "no dependents found" if self.incomplete else "no dependents"
        parts = [total if self.dependents else none, count(len(self.tests), "test file")]
        if any(each.how != ADDED for each in self.definitions):
            files = count(len({user.path for user in self.users}), "file")
            parts.insert(
                0, f"{count(len(self.users), 'use')} in {files}" if self.users else "no uses found"
            )
            if self.guesses:
                parts.insert(1, f"{len(self.guesses):,} guessed by name")
        since = f" since {one_line(self.base)}" if self.base else ""
        return f"{shorten(some(self.changed), 400)}{since}: {', '.join(parts)}"

    def _sections(self) -> list[str]:
        is_all = self.shows_transitive
        code = [each for each in self.dependents if not each.is_test]
        if not is_all:
            code = [each for each in code if each.distance == 1 and not self.is_by_definition]
        imported = [(each, path) for each in self.libraries for path in each.importers]
        surface, callers = self.surface, self.surface.callers
        routes = [each for each in surface.routes if is_all or each.is_direct]
        components = surface.components[: None if is_all else surface.direct_components]
        return [
            *_listing("Definitions", self.definitions, 8, _definition_row),
            *_listing("Used by", _by_file(self.users), 15, self._users_row),
            *_listing("Guessed by name", _by_file(self.guesses), 5, self._users_row),
            *_listing("Importers of changed dependencies", imported, 8, _importer_row),
            *_listing("Routes", routes, 6, lambda each: f"{each.how} {each.route.text()}"),
            *_listing("Their clients", callers, 6, lambda each: _at(*each)),
            *_listing("Components", components, 5, lambda e: _at(e.path, e.line, e.name)),
            *_listing("Tests, best first", self.tests, 10 if is_all else 3, _test_row),
            *_listing("Usually changed too, but not now", self.companions, 4, _companion_row),
            *_listing("Owners", self.owners, 4, _owner_row),
            *(self.records.lines() if self.records else ()),
            *_listing("Code, by distance", code, 10 if self.users else 20, _dependent_row),
        ]

    def _users_row(self, users: list[User]) -> str:
        first = users[0]
        name = one_line(first.of.symbol.name, 60)
        if sum(each.symbol.name == first.of.symbol.name for each in self.definitions) > 1:
            name += f" of {show_path(first.of.symbol.path)}"
        lines = some([str(user.line) for user in users], 5)
        return f"{show_path(first.path)}:{lines} {_VERBS.get(first.kind, 'uses')} {name}"

    def _why_lines(self, why: Why) -> list[str]:
        path = show_path(why.path)
        distance = next((each.distance for each in self.dependents if each.path == why.path), 0)
        if why.path in self.changed:
            return [f"{path} is itself one of the changed files"]
        reached = f"depends on the change at distance {distance}{':' if why.chain else ''}"
        steps = [f"  {show_path(a)}:{line} imports {show_path(b)}" for a, line, b in why.chain]
        last = why.chain[-1][2] if why.chain else why.path
        steps += (
            f"  {_importer_row((each, last))}" for each in self.libraries if last in each.importers
        )
        steps += (f"  {self._users_row([user])}" for user in self.users if user.path == why.path)
        return [
            f"{path} {reached if distance else 'has no import chain to the change'}",
            *fitting(steps, 3000),
            *(f"suggested as a test: {test.why}" for test in self.tests if test.path == why.path),
        ]

    def data(self) -> dict[str, Any]:
        data = {
            "base": self.base or None,
            "changed": self.changed,
            "definitions": list(map(_definition_data, self.definitions)),
            "users": list(map(_user_data, self.users)),
            "guesses": list(map(_user_data, self.guesses)),
            "dependents": [{"path": d.path, "distance": d.distance} for d in self.dependents],
            "tests": [test._asdict() for test in self.tests],
            "routes": [route.data() | {"change": how} for route, how, _ in self.surface.routes],
            "routeUses": [each._asdict() for each in self.surface.callers],
            "components": [each.data() for each in self.surface.components],
            "dependencies": [
                {"name": each.name, "manifest": each.manifest, "importers": list(each.importers)}
                for each in self.libraries
            ],
            "owners": [{"owner": each.name, "paths": each.paths} for each in self.owners],
            "coChanged": [each._asdict() for each in self.companions],
            "records": self.records.data()["records"] if self.records else [],
            "incomplete": self.incomplete,
        }
        if self.why:
            chain = [{"from": a, "line": line, "to": b} for a, line, b in self.why.chain]
            return data | {"why": {"path": self.why.path, "chain": chain}}
        return data


class TestPaths(NamedTuple):
    """Only the tests, one a line, for a test runner."""

    radius: BlastRadius

    def text(self) -> str:
        return "\n".join(map(_as_argument, (test.path for test in self.radius.tests)))

    def data(self) -> dict[str, Any]:
        return self.radius.data()

    def caveats(self) -> list[str]:
        """What could not be traced, so that the list is not taken for more than it is."""
        if not self.radius.changed:
            return [self.radius.text()]
        return self.radius.gaps()


def _as_argument(path: str) -> str:
    return show_path(f"./{path}" if path.startswith("-") else path)


def _listing(title: str, items: Sequence[Item], most: int, row: Callable[[Item], str]) -> list[str]:
    rows = [f"  {shorten(row(each), 340)}" for each in items[:most]]
    shown = fitting(rows, max(_ROW_BUDGET * most, 350))
    return [cut_heading(title, len(shown), len(items)), *shown] if items else []


def _by_file(users: Sequence[User]) -> list[list[User]]:
    return [list(rows) for _, rows in groupby(users, lambda user: (user.path, user.of))]


def _user_data(user: User) -> dict[str, Any]:
    path, name = user.of.symbol
    kinds = {"importOnly": user.kind == IMPORT, "throughBase": user.kind == THROUGH_BASE}
    return {"path": user.path, "line": user.line, "symbol": name, "definedIn": path, **kinds}


def _at(path: str, line: int, what: str) -> str:
    return f"{show_path(path)}:{line} {one_line(what, 80)}"


def _importer_row(importer: tuple[Library, str]) -> str:
    library, path = importer
    return _at(path, library.importers[path], f"imports {library.name}")


def _test_row(test: Test) -> str:
    return f"{show_path(test.path)} ({one_line(test.why, 60)})"


def _owner_row(owner: Owner) -> str:
    return f"{one_line(owner.name, 60)}: {some(owner.paths, 1)}"


def _dependent_row(dependent: Dependent) -> str:
    return f"{dependent.distance} {show_path(dependent.path)}"


def _definition_row(changed: Changed) -> str:
    path, name = changed.symbol
    how = _WORDING.get(changed.how, changed.kind)
    what = f"{how} {one_line(name, 60)} ({show_path(path)}:{changed.line})"
    if not changed.before:
        is_shape = changed.how == SIGNATURE and changed.kind in (*SHAPES, "class")
        return f"{what}: its members differ" if is_shape else what
    from repotector.base.secrets import redact

    # A default value may be a secret, which would not be recognised after the cut below.
    signatures = [redact(changed.before), redact(changed.after)]
    # In a long header the difference may lie past the part that fits.
    alike = len(list(takewhile(bool, map(eq, *signatures))))
    if alike > _LONGEST_SIGNATURE - _LEAD and max(map(len, signatures)) > _LONGEST_SIGNATURE:
        signatures = [f"…{each[alike - _LEAD :]}" for each in signatures]
    was, now = (one_line(each, _LONGEST_SIGNATURE) for each in signatures)
    return f"{what}: `{was}` is now `{now}`"


def _definition_data(changed: Changed) -> dict[str, Any]:
    path, name = changed.symbol
    row = {"path": path, "line": changed.line, "symbol": name, "kind": changed.kind}
    signatures = {"before": changed.before, "after": changed.after} if changed.before else {}
    return {**row, "change": changed.how or None, **signatures}


def _companion_row(each: Companion) -> str:
    share = f"{each.together} of {each.commits} commits to {show_path(each.of)}"
    return f"{show_path(each.path)} ({share})"
