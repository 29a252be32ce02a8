"""The repository on one screen."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from repotector.atlas.classify import DOCS, SOURCE, TEST
from repotector.atlas.files import File
from repotector.atlas.orientation.areas import MOST_AREAS, Area, area, areas_of, purpose_of
from repotector.atlas.orientation.manifests import commands, entry_points
from repotector.atlas.stack import CODE_LANGUAGES, Stack, stack_of
from repotector.base.paths import folder_of
from repotector.base.text import count, fitting, one_line, show_path, some
from repotector.dna.clause import version
from repotector.operations.dna.clauses import Dna, dna_or_trouble
from repotector.workspace.hotspots import hotspots
from repotector.workspace.records import own_records
from repotector.workspace.surface import components_of, ledger_of, routes_of, worktree_state
from repotector.workspace.workspace import Workspace

_MOST_NAMED = 5
_LINE_LIMIT, _BUDGET = 400, 7800
_GUIDES = r"(?i)(readme|agents|claude|contributing|architecture|design|development|hacking)\b"


class Layout(NamedTuple):
    """The part of the map that follows from the files and their history.

    It holds built-in types only, so that it can be cached.
    """

    purpose: str
    areas: list[tuple[str, int, int, str]]
    further_areas: int
    entry_points: list[str]
    routes: dict[str, int]
    """How many routes each file declares."""
    components: int
    hubs: dict[str, int]
    hotspots: dict[str, int]
    commands: dict[str, list[str]]
    tests: dict[str, int]
    guides: list[str]
    docs: dict[str, int]


class CityMap(NamedTuple):
    name: str
    files: int
    stack: Stack
    layout: Layout
    required: dict[str, bool]
    """Whether each path that the intent requires is there."""
    dna: Dna | None
    notes: list[str]
    decisions: dict[str, int]

    @property
    def built(self) -> list[str]:
        return [path for path, is_there in self.required.items() if is_there]

    @property
    def missing(self) -> list[str]:
        return [path for path, is_there in self.required.items() if not is_there]

    def text(self) -> str:
        layout = self.layout
        areas = [
            f"  {one_line(show_path(path), 120)} ({count(files, 'file')})  {one_line(purpose, 110)}"
            for path, files, _, purpose in layout.areas
        ]
        if layout.further_areas:
            areas.append(f"  and {layout.further_areas:,} smaller")
        lines = [
            f"{one_line(self.name, 60)}: {count(self.files, 'file')}; {self.stack.text()}",
            *filter(None, [one_line(layout.purpose)]),
            *(["Areas:", *areas] if areas else ()),
            *(one_line(f"{title}: {said}", _LINE_LIMIT) for title, said in self._rows() if said),
        ]
        return "\n".join(fitting(lines, _BUDGET))

    def _rows(self) -> Iterator[tuple[str, str]]:
        layout, routes = self.layout, sum(self.layout.routes.values())
        yield "Entry points", some(layout.entry_points, _MOST_NAMED)
        yield f"Routes ({routes:,})", _counted(layout.routes, 3)
        yield "Components", f"{layout.components:,}" if layout.components else ""
        yield "Hubs (importers)", _counted(layout.hubs)
        yield "Hotspots (recent commits)", _counted(layout.hotspots)
        for folder, each in list(layout.commands.items())[:3]:
            place = "" if folder == "." else f" in {show_path(folder)}"
            yield f"Build and test{place}", "; ".join(each)
        yield "Tests (files)", _counted(layout.tests, 3)
        for title, paths in (("Built", self.built), ("Missing", self.missing)):
            if paths:
                yield title, f"{some(paths, _MOST_NAMED)} (required by the intent)"
        if self.dna and self.dna.clauses:
            lacking = list(dict.fromkeys(n for gap in self.dna.gaps for n in gap.unresolved))
            yield "Promised", self.dna.headline() + (f"; lacks {some(lacking)}" if lacking else "")
        yield "Docs", ", ".join(filter(None, (some(layout.guides, 5), _counted(layout.docs, 3))))
        yield "Decisions", _counted(self.decisions, 3) or "none recorded"
        yield from (("Note", note) for note in self.notes[:2])

    def data(self) -> dict[str, Any]:
        layout = self.layout
        return {
            "domain": self.name,
            "purpose": layout.purpose,
            "files": self.files,
            "stack": self.stack.data(),
            "orientationLite": self.stack.is_lite,
            "areas": [Area._make(each)._asdict() for each in layout.areas],
            "furtherAreas": layout.further_areas,
            "entryPoints": layout.entry_points,
            "hubs": _rows(layout.hubs, "importers"),
            "hotspots": _rows(layout.hotspots, "commits"),
            "commands": layout.commands,
            "tests": _rows(layout.tests, "files"),
            "docs": _rows(dict.fromkeys(layout.guides, 1) | layout.docs, "files"),
            "decisions": _rows(self.decisions, "records"),
            "status": {
                "built": self.built,
                "missing": self.missing,
                "routes": sum(layout.routes.values()),
                "components": layout.components,
                "files": self.files,
                "clauses": self.dna and self.dna.totals,
            },
            "incomplete": self.notes,
        }


def _counted(numbers: dict[str, int], most: int = _MOST_NAMED) -> str:
    return some([f"{show_path(path)} ({number:,})" for path, number in numbers.items()], most)


def _rows(numbers: dict[str, int], unit: str) -> list[dict[str, Any]]:
    return [{"path": path, unit: number} for path, number in numbers.items()]


def city_map(workspace: Workspace) -> CityMap:
    atlas, intent, state = workspace.atlas, workspace.intent.data, worktree_state(workspace)
    kept = ledger_of(workspace).kept("city", (version(), state), lambda: tuple(_layout(workspace)))
    required = {
        path: os.path.lexists(os.path.join(workspace.repo.root, path.strip("/")))
        for path in intent["structure"]["requiredPaths"]
    }
    dna, notes = dna_or_trouble(workspace)
    decisions = _tally(folder_of(record.path) or "." for record in own_records(workspace))
    layout, stack = Layout._make(kept), stack_of(atlas)
    return CityMap(workspace.name, atlas.file_count, stack, layout, required, dna, notes, decisions)


def _layout(workspace: Workspace) -> Layout:
    atlas, intent, ledger = workspace.atlas, workspace.intent, ledger_of(workspace)

    def by_file(name: str, row_of: Callable[[File], Any]) -> Mapping[str, Any]:
        def rows(files: list[File]) -> dict[str, Any]:
            return {file.path: row_of(file) for file in files if file.path not in intent.excluded}

        return ledger.by_file(name, rows, (version(), intent.source))

    lines = {path: size for path, (size,) in by_file("city-code", _size_of_code).items()}
    manuals = by_file("city-docs", _manual_home)
    code, importers = set(lines), atlas.importers_of(lines)
    users = +Counter({path: len(code.intersection(each)) for path, each in importers.items()})
    areas = list(areas_of(lines).items())
    return Layout(
        intent.data["intent"] or purpose_of(atlas, ""),
        [area(atlas, folder, inside, users)[:] for folder, inside in areas[:MOST_AREAS]],
        len(areas[MOST_AREAS:]),
        ledger.relying("city-starts", list(lines), lambda atlas: entry_points(atlas, lines)),
        _tally(route.file for route in routes_of(workspace)),
        len(components_of(workspace)),
        _hubs(users),
        dict(list(hotspots(workspace).items())[:_MOST_NAMED]),
        ledger.relying("city-commands", "", commands),
        _tally(by_file("city-tests", _test_home).values()),
        [path for path, home in manuals.items() if home == "." and re.match(_GUIDES, path)],
        _tally(home for home in manuals.values() if home[0] != "."),
    )


def _size_of_code(file: File) -> tuple[int, ...]:
    """The lines of a source file. They are in a tuple, so that an empty file gets a row too."""
    return (file.lines,) if file.kind == SOURCE and file.language in CODE_LANGUAGES else ()


def _test_home(file: File) -> str:
    return _home(file.path, "test") if file.kind == TEST and file.lines else ""


def _manual_home(file: File) -> str:
    """The docs folder that the file counts under, if it is documentation.

    Plain text outside the docs does not count, since it is more often data.
    """
    is_manual = file.language != "text" or "doc" in folder_of(file.path) or "/" not in file.path
    return _home(file.path, "doc") if file.kind == DOCS and file.lines and is_manual else ""


def _home(path: str, word: str) -> str:
    """The outermost folder with `word` in its name, or else the outermost of all."""
    home = re.match(rf"(?s).*?{word}[^/]*/|[^/]*/", path)
    return home[0] if home else "."


def _hubs(users: Counter[str]) -> dict[str, int]:
    """The most imported files. Go imports a package whole, so its files count as one."""
    hubs: dict[str, int] = {}
    for path, number in users.most_common():
        hubs.setdefault(f"{folder_of(path) or '.'}/" if path.endswith(".go") else path, number)
    return dict(list(hubs.items())[:_MOST_NAMED])


def _tally(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(names).most_common())
