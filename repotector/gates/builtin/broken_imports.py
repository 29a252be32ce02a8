"""An import within the repository leads to a file, and to a name, that exists.

It blocks only when certain. What may be built or made at run time is no finding at all.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from posixpath import basename
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED, is_in_vendor_folder
from repotector.base.paths import folder_of, join
from repotector.base.secrets import redact
from repotector.base.text import show_path
from repotector.gates.finding import SKIPPED, WARNS, Finding
from repotector.gates.gate import JudgedChange, JudgedTree, Paths, StateGate
from repotector.gates.imports.augmented import is_added
from repotector.gates.imports.certainty import (
    doubt_about,
    doubted,
    is_patched_in,
    may_be_built,
    stem_of,
)
from repotector.gates.imports.changed import (
    Dropped,
    changed_manifests,
    dropped_links,
    dropped_names,
    new_dead_ends,
)
from repotector.gates.imports.importers import affected_importers, endangered_importers
from repotector.gates.imports.libraries import is_namesake
from repotector.git.paths import ignored
from repotector.languages.facts import STAR, Link, Unresolved
from repotector.symbols.names import MISSING, Origin, origin_of

NAME = "broken-imports"

_FILE_FIX = "restore the file, or point the import at where its code is now"
_SETTING_FIX = "restore the name, alias or source root that it relied on, or update the import"
_NAME_FIX = 'restore "{}", or update this file to what replaced it'


class _Suspect(NamedTuple):
    finding: Finding
    flags: int
    expected: tuple[str, ...]
    """Absent paths, any of which would make the import work."""


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    """The imports on these paths that lead to no file or name.

    Files out of scope are examined too, since a change in scope can break them.
    """
    atlas = tree.atlas
    resolutions = atlas.resolutions(paths)
    importers = [file.path for file in atlas.files(resolutions) if file.kind != VENDORED]
    suspects = [
        _unresolved(atlas, path, each)
        for path in importers
        for each in resolutions[path].unresolved
        if each.expected and not is_namesake(atlas, path, each.specifier, each.expected[0])
    ]
    links = [(path, link) for path in importers for link in resolutions[path].links if link.names]
    suspects += _missing_names(atlas, links)
    unbuilt = [
        each for each in suspects if not may_be_built(atlas, each.finding.path, each.expected)
    ]
    return chain(_confirmed(tree, unbuilt), _unparsed(tree, paths))


def _missing_names(atlas: Atlas, links: list[tuple[str, Link]]) -> Iterator[_Suspect]:
    """The names that these importers take from a file that does not have them."""
    atlas.load_facts({link.target for _, link in links})
    taken = {(link.target, name) for _, link in links for name, _ in link.names if name != STAR}
    lacking = {}
    for target, name in taken:
        origin = origin_of(atlas, target, name)
        if origin.status == MISSING:
            places = {(target, name), (origin.path, origin.name)}
            if not any(is_added(atlas, *place) for place in places):
                lacking[target, name] = origin
    for path, link in links:
        for name, _ in link.names:
            if (link.target, name) in lacking:
                yield from _missing_name(atlas, path, link, name, lacking[link.target, name])


def _unparsed(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    """A SKIPPED finding for each file that was not wholly parsed.

    A broken import could hide there, so a pass has to name the file.
    """
    gaps = tree.atlas.gaps.items()
    unparsed = [path for path, (why, _) in gaps if why and (paths is None or path in paths)]
    for file in tree.files(unparsed):
        if file.kind not in (GENERATED, VENDORED):
            message = f"not wholly parsed ({file.state}), so a broken import may be missed"
            yield Finding(NAME, "skipped", file.path, "", 0, message, effect=SKIPPED)


def compare(change: JudgedChange) -> Iterator[Finding]:
    """The broken imports that show only by comparison with the state before the change.

    The code for each kind is imported late, since most changes need none of it.
    """
    atlas = change.tree.atlas
    dropped = {parent: dropped_links(parent, atlas) for parent in change.parents}
    suspects = list(_lost(atlas, dropped)) if any(dropped.values()) else []
    if any(dropped_names(parent, atlas) for parent in change.parents):
        suspects += _lost_names(change)
    if manifests := changed_manifests(change):
        from repotector.gates.imports.withdrawn import withdrawn

        suspects += (
            _Suspect(finding, flags, ()) for finding, flags in withdrawn(change, manifests)
        )
    if added := new_dead_ends(change):
        from repotector.gates.imports.hidden import hidden_targets

        suspects += (
            _Suspect(finding, flags, ()) for finding, flags in hidden_targets(atlas, added)
        )
    return _confirmed(change.tree, suspects)


def _lost(atlas: Atlas, dropped: dict[Atlas, Dropped]) -> Iterator[_Suspect]:
    from repotector.gates.imports.lost import lost_imports
    from repotector.gates.imports.replacements import Replacements

    replacements = Replacements(atlas)
    for lost in lost_imports(atlas, dropped):
        path, found, old, _ = lost
        if replacements.is_supplied(lost):
            continue
        flags = found.public_flags | old.flags
        suspect = _missing_file(path, Unresolved(found.specifier, found.line, flags, (old.target,)))
        finding = suspect.finding
        if atlas.file(old.target):
            message = (
                f'imports "{found.specifier}", which no longer leads to {show_path(old.target)}'
            )
            finding = finding._replace(message=message, fix=_SETTING_FIX)
            suspect = suspect._replace(expected=())
        if doubt := replacements.doubt_about(lost):
            finding = doubted(finding, doubt)
        yield suspect._replace(finding=finding)


def _lost_names(change: JudgedChange) -> Iterator[_Suspect]:
    from repotector.gates.imports.lost_names import lost_names

    for path, link, name, doubt in lost_names(change):
        message = f'uses "{name}", which was in {show_path(link.target)} and is no longer there'
        fix, causes = _NAME_FIX.format(name), (link.target,)
        finding = Finding(NAME, "missing-name", path, name, link.line, message, fix, causes=causes)
        absent = () if change.tree.atlas.file(link.target) else causes
        yield _Suspect(doubted(finding, doubt) if doubt else finding, link.flags, absent)


def _unresolved(atlas: Atlas, path: str, missing: Unresolved) -> _Suspect:
    """The suspect for an import that did not resolve.

    It is a missing file or, in a language whose packages share names across files, a name that the
    existing files lack.
    """
    searched = atlas.files(missing.expected)
    if not searched:
        return _missing_file(path, missing)
    name = missing.specifier.replace("::", ".").rpartition(".")[2]
    message = f'uses "{missing.specifier}", which is not defined'
    fix = _NAME_FIX.format(name)
    finding = Finding(
        NAME, "missing-name", path, name, missing.line, message, fix, causes=missing.expected
    )
    return _Suspect(finding, missing.flags, ())


def _missing_file(path: str, missing: Unresolved) -> _Suspect:
    stem = stem_of(missing.expected[0])
    spelt = (each for each in missing.expected if missing.specifier.endswith(basename(each)))
    message = f'imports "{missing.specifier}", but {show_path(next(spelt, stem))} does not exist'
    # The last part of the name stays the same when the importer, or its whole folder, moves.
    name = basename(stem)
    finding = Finding(
        NAME, "missing-file", path, name, missing.line, message, _FILE_FIX, causes=missing.expected
    )
    return _Suspect(finding, missing.flags, missing.expected)


def _missing_name(atlas: Atlas, path: str, link: Link, name: str, origin: Origin) -> list[_Suspect]:
    trail = (link.target, origin.path)
    if any(file.kind in (GENERATED, VENDORED) for file in atlas.files(trail)):
        return []
    if is_patched_in(atlas, path, origin.path, origin.name):
        return []
    if is_namesake(atlas, path, link.specifier, link.target):
        return []
    # A name taken from a Python package may be a module or a plain folder in it.
    module = join(folder_of(origin.path), origin.name)
    is_package = basename(origin.path).startswith("__init__.")
    if is_package and atlas.children(module):
        return []
    lacking = "does not have it"
    if origin.path != link.target:
        lacking = f'takes it from {show_path(origin.path)}, which has no "{origin.name}"'
    message = f'imports "{name}", but {show_path(link.target)} {lacking}'
    fix = _NAME_FIX.format(origin.name)
    finding = Finding(NAME, "missing-name", path, name, link.line, message, fix, causes=trail)
    return [_Suspect(finding, link.flags, (f"{module}.py",) if is_package else ())]


def _confirmed(tree: JudgedTree, suspects: list[_Suspect]) -> Iterator[Finding]:
    """Drops suspects that git ignores or the intent excludes. Doubtful ones become warnings."""
    if not suspects:
        return
    atlas = tree.atlas
    suspects = [each for each in suspects if each.finding.path not in tree.intent.excluded]
    hidden = ignored(atlas.repo, sorted({path for each in suspects for path in each.expected}))
    reported = set()
    for finding, flags, expected in suspects:
        importer = atlas.file(finding.path)
        if importer is None or not hidden.isdisjoint(expected):
            continue
        if importer.kind == VENDORED and is_in_vendor_folder(importer.path):
            continue
        if finding.effect != WARNS and (doubt := doubt_about(atlas, importer, finding.line, flags)):
            finding = doubted(finding, doubt)
        if finding.identity not in reported:
            reported.add(finding.identity)
            yield finding._replace(message=redact(finding.message))


GATE = StateGate(find, affected_importers, suspects=endangered_importers, compare=compare)
