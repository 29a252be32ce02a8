"""Alembic's graph of revisions: one head for each branch label, unique ids, and no lost parent."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from posixpath import basename

from repotector.base.paths import ancestors, folder_of, join
from repotector.base.text import some
from repotector.languages.file_listing import FileListing
from repotector.languages.migrations.fault import MISSING, REPEATED, TWO_HEADS, Fault
from repotector.languages.migrations.scripts import Script

Scripts = Mapping[str, Script]
"""The migration scripts, by path."""

_RETIRED = r"(?i)(^|[/_.-])(archived?s?|old|backups?|bak|deprecated|legacy)($|[/_.-])"
_OTHER_LOCATIONS = r"(?m)^[^#\n]*\bversion_locations\b"


def faults(files: FileListing, scripts: Scripts, ever: Scripts) -> Iterator[Fault]:
    """The faults in a snapshot's revisions.

    `ever` has those of every snapshot under comparison, so that one that is gone can be named.
    """
    for folders in _series(files, scripts):
        members = {path: each for path, each in scripts.items() if folder_of(path) in folders}
        series = min(folders)
        paths_by_id = defaultdict(list)
        for path, script in members.items():
            paths_by_id[script.revision].append(path)
        for revision, paths in paths_by_id.items():
            if revision and len(paths) > 1:
                message = f'the revision id "{revision}" is in {some([*map(basename, paths)], 4)}'
                fix = "give the newer one an id of its own, and the other as its `down_revision`"
                yield Fault(REPEATED, series, revision, tuple(paths), message, fix)
        lost = list(_missing(files, series, members, scripts, ever))
        yield from lost
        # A lost parent splits the chain in two, and one finding says enough.
        if not lost and all(script.is_exact for script in members.values()):
            yield from _heads(series, members)


def _series(files: FileListing, scripts: Scripts) -> list[set[str]]:
    """The sets of version folders that form one graph, because one holds another's parents."""
    held, wanted = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for path, script in scripts.items():
        held[folder_of(path)].add(script.revision)
        wanted[folder_of(path)].update(name for _, name, _ in script.parents)
    environments = {folder: _environment(files, folder) for folder in held}
    groups = {folder: {folder} for folder in held}
    for folder in held:
        lacking = set() if re.search(_RETIRED, basename(folder)) else wanted[folder] - held[folder]
        for other in held if lacking else ():
            are_apart = len({environments[folder], environments[other]} - {None}) > 1
            if not are_apart and not lacking.isdisjoint(held[other]):
                joined = groups[folder] | groups[other]
                groups.update(dict.fromkeys(joined, joined))
    return [group for folder, group in groups.items() if folder == min(group)]


def _environment(files: FileListing, folder: str) -> str | None:
    return next((home for home in ancestors(folder) if files.is_file(join(home, "env.py"))), None)


def _heads(series: str, members: Scripts) -> Iterator[Fault]:
    """A fault for each branch with several heads.

    Heads may stay apart only if different branch labels lead to them.
    """
    by_id = {script.revision: (path, script) for path, script in members.items()}
    followed = {name for script in members.values() for _, name, _ in script.parents}
    branches = defaultdict(list)
    for head in sorted(by_id.keys() - followed):
        reached, pending, labels = {head}, [head], set[str]()
        while pending:
            _, script = by_id[pending.pop()]
            labels.update(script.labels)
            parents = ({name for _, name, _ in script.parents} & by_id.keys()) - reached
            reached |= parents
            pending += parents
        branches[", ".join(sorted(labels))].append(head)
    for label, heads in branches.items():
        if len(heads) > 1:
            paths = tuple(by_id[head][0] for head in heads)
            branch = f' on the branch "{label}"' if label else ""
            message = f"Alembic has {len(heads)} heads{branch}: {some([*map(basename, paths)], 4)}"
            fix = (
                "set the newer one's `down_revision` to the other, "
                f"or run `alembic merge {' '.join(heads[:4])}`"
            )
            yield Fault(TWO_HEADS, series, label, paths, message, fix)


def _missing(
    files: FileListing, series: str, members: Scripts, scripts: Scripts, ever: Scripts
) -> Iterator[Fault]:
    if re.search(_RETIRED, basename(series)) or not all(s.revision for s in members.values()):
        return
    ids = {script.revision for script in members.values()}
    # `depends_on` may give a branch label, or the start of an id, from any version folder.
    names = [name for script in scripts.values() for name in (script.revision, *script.labels)]
    for path, script in members.items():
        lost = [each for each in script.parents if each[1] not in ids]
        for each in script.needs:
            if not any(name.startswith(each[1].partition("@")[0]) for name in names):
                lost.append(each)
        for _, name, line in lost:
            former = tuple(place for place, each in ever.items() if each.revision == name)
            is_certain = former or not _has_other_locations(files, series)
            yield Fault(
                MISSING,
                series,
                name,
                (path,),
                f'follows the revision "{name}", which does not exist',
                "restore that revision, or name the one that took its place",
                "" if is_certain else "it may be in another of the `version_locations`",
                line,
                former,
            )


def _has_other_locations(files: FileListing, folder: str) -> bool:
    """Whether revisions may also come from places that we did not read, such as a package."""
    environment = _environment(files, folder)
    if environment is None:
        return True
    settings = (*files.named("alembic.ini"), *files.named("pyproject.toml"))
    texts = (files.text(path) or "" for path in (*settings, join(environment, "env.py")))
    return any(re.search(_OTHER_LOCATIONS, text) for text in texts)
