"""Files that are ordered by a number in their name: Rails, Flyway, Prisma, plain SQL and ADRs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from repotector.base.paths import ancestors, folder_of
from repotector.base.text import some
from repotector.languages.migrations.fault import REPEATED, Fault
from repotector.languages.migrations.file_names import DECISION, sequence_kind

RAILS, FLYWAY, SQL = "rails", "flyway", "sql"

_NUMBER = r"(\d+[a-z]?(?:[-_.]\d+(?=[-_.]|$))*)(?:[-_. ]+(.*))?"
_DATE = r"(19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d"
_FLYWAY = r"([VUB])(\d+(?:[._]\d+)*)(?:__(.*))?\.(?:sql|cql|java|kt)|R__(.+)\.(?:sql|cql|java|kt)"
_RAILS = r"(\d+)_(\w*)(?:\.\w+)?\.rb"
_MIGRATION_FOLDER = r"(?i)migrat|evolutions|drizzle"
_SQL_FOLDERS = ("sql", "db", "database", "schema", "schemas", "changes", "patches", "upgrades")
# Subfolders that only tidy one series up, unlike those for a database or a vendor.
_TIDYING_FOLDER = r"(?i)v?\d[\w.-]*|common|shared"
_FILES_OF_A_FOLDER = ("up", "migration", "migrate", "deploy")
_COMPANION = r"^(down|rollback|undo)([-_.]|$)|[-_.](down|rollback|undo|revert|verify)(\.|$)"
_VARIANT_WORDS = frozenset(
    """up do postgres postgresql pg mysql mariadb sqlite sqlite3 mssql sqlserver oracle h2
    cockroach""".split()
)


class Numbered(NamedTuple):
    tool: str
    series: str
    """The folder whose numbers must differ."""
    number: str
    """The number as the tool compares it, after a word for what it is, as in `version 1.1`."""
    name: str
    """A name that all the files of one migration share."""
    doubt: str = ""


def faults(paths: Iterable[str]) -> Iterator[Fault]:
    """The numbers that these files repeat within a series."""
    groups: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(dict)
    doubts: dict[str, str] = {}
    for path in sorted(paths):
        for each in numbers_of(path):
            groups[each.tool, each.number].setdefault(each.series, {}).setdefault(each.name, path)
            doubts[path] = each.doubt
    for (tool, number), by_series in groups.items():
        for series in by_series:
            # Rails and Flyway read a folder together with all the folders below it.
            above = list(ancestors(series))[1:] if tool in (RAILS, FLYWAY) else []
            homes = [series, *(home for home in above if "migrat" in home.lower())]
            same = tuple(path for home in homes for path in by_series.get(home, {}).values())
            if len(same) > 1:
                doubt = next(filter(None, map(doubts.get, same)), "")
                yield _fault(tool, series, number, same, doubt)


def _fault(tool: str, series: str, number: str, paths: tuple[str, ...], doubt: str) -> Fault:
    shared = next(
        h for h in ancestors(series) if all(p.startswith(f"{h}/") or not h for p in paths)
    )
    names = some([path[len(shared) :].lstrip("/") for path in paths], 4)
    noun = "decision records" if tool == DECISION else "migrations"
    if number.startswith("name"):
        fix = "rename the one that is newer"
    elif tool == DECISION:
        fix = "give the newer one the next free number, and update the links to it"
    else:
        fix = "give the one that is not yet applied anywhere the next free number"
    message = f"{len(paths)} {noun} have the {number}: {names}"
    return Fault(REPEATED, series, number, paths, message, fix, doubt, may_be_custom=tool == SQL)


def numbers_of(path: str) -> list[Numbered]:
    """What must be unique about the file in its series. Empty if it belongs to none."""
    folder, _, name = path.rpartition("/")
    if sequence_kind(path) == DECISION:
        return _decision(folder, name)
    if found := re.fullmatch(_FLYWAY, name):
        return [Numbered(FLYWAY, _flyway_series(folder), _flyway_number(found), path)]
    if found := re.fullmatch(_RAILS, name):
        return _rails(path, int(found[1]), found[2])
    return _plain_sql(folder, name[:-4].lower()) if name.lower().endswith((".sql", ".cql")) else []


def _decision(folder: str, name: str) -> list[Numbered]:
    """The number of an ADR. A translation, such as `0001-cache.fr.md`, is the same record."""
    found = re.match(r"(?i)(?:adr[-_ ]?)?(\d+(?:\.\d+)*)[-_ ]+([^.]*)", name)
    if not found or re.match(rf"(?i)(adr[-_ ]?)?({_DATE}|20\d\d[-_][01]\d\b)", name):
        return []
    if "template" in found[2].lower():
        return []
    return [Numbered(DECISION, folder, f"number {found[1].lstrip('0') or 0}", found[2])]


def _flyway_number(found: re.Match[str]) -> str:
    """The version in Flyway's normal form, in which 1.1, 1_1, 01.1 and 1.1.0 are the same."""
    if found[4]:
        return f'name "{found[4].replace("_", " ")}"'
    version = ".".join(part.lstrip("0") or "0" for part in re.split(r"[._]", found[2]))
    kind = {"V": "version", "U": "undo version", "B": "baseline version"}[found[1]]
    return f"{kind} " + re.sub(r"(\.0)+$", "", version)


def _flyway_series(folder: str) -> str:
    """The folder that stands for a Flyway series.

    Migrations in Java or Kotlin share a class path with those among the resources.
    """
    return _tidied(re.sub(r"(^|/)(src/\w+)/(java|kotlin)/", r"\1\2/resources/", folder))


def _tidied(folder: str) -> str:
    """The folder without the subfolders of `migration` that start no series of their own."""
    above, inside = re.split(r"(?i)(?<=migrat)(?!.*migrat)|\Z", folder, maxsplit=1)
    rest, *parts = inside.split("/")
    return "/".join([above + rest, *(p for p in parts if not re.fullmatch(_TIDYING_FOLDER, p))])


def _rails(path: str, version: int, name: str) -> list[Numbered]:
    """The version of a Ruby migration, and for Active Record its name, which must be unique too.

    Sequel, in `migrations`, has no such rule.
    """
    series = _tidied(folder_of(path))
    numbers = [f"version {version}"]
    if re.search(r"migrate(/|$)", series):
        numbers.append(f'name "{name}"')
    return [Numbered(RAILS, series, number, path) for number in numbers]


def _plain_sql(folder: str, stem: str) -> list[Numbered]:
    """The number of a SQL migration, which is a file or a folder with `up.sql` or its like.

    Down files do not count.
    """
    is_folder = stem in _FILES_OF_A_FOLDER
    if is_folder:
        folder, _, stem = folder.rpartition("/")
    found = re.fullmatch(f"v?{_NUMBER}", stem.lower())
    if not found or (not is_folder and re.search(_COMPANION, found[2] or "")):
        return []
    words = re.split(r"[-_. ]+", found[2] or "")
    has_direction = is_folder or not {"up", "do"}.isdisjoint((words[0], words[-1]))
    doubt = ""
    if not has_direction and not re.search(_MIGRATION_FOLDER, folder):
        if folder.rpartition("/")[2].lower() not in _SQL_FOLDERS:
            return []
        doubt = "these may be scripts that run in the order of their names"
    elif "prisma" in folder and re.match(_DATE, found[1]):
        doubt = "Prisma orders them by their whole names"
    elif re.fullmatch(_DATE, found[1]) and not has_direction and "supabase" not in folder:
        doubt = "the number may be only a date"
    name = "_".join(word for word in words if word not in _VARIANT_WORDS)
    return [Numbered(SQL, folder, f"number {found[1].lstrip('0') or 0}", name, doubt)]
