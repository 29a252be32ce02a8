"""A change does not bring back an option that a decision has closed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import ASSET, GENERATED, VENDORED
from repotector.base.text import show_path
from repotector.decisions.index import Index, added_lines
from repotector.decisions.layout import Layout, bases_of
from repotector.decisions.opening import disk_layout, open_index
from repotector.decisions.record import BLOCK
from repotector.decisions.stored import stored_index, stored_layout
from repotector.gates.finding import BLOCKS, SKIPPED, UNSURE, WARNS, Finding
from repotector.gates.gate import ChangeGate, JudgedChange
from repotector.git.snapshot import read_file
from repotector.intent import INTENT_PATH

if TYPE_CHECKING:
    from repotector.decisions.options.reopening import Reopening, Version
    from repotector.languages.facts import Import

NAME = "closed-options"

_NOT_WRITTEN_HERE = (GENERATED, VENDORED, ASSET)


def find(change: JudgedChange) -> Iterator[Finding]:
    if not change.changes:
        return
    layout, index = _records(change)
    for problem in index.problems:
        if problem.is_fatal:
            message = f"this record is not enforced: {problem.message}"
            yield Finding(NAME, "skipped", problem.path, "", 0, message, effect=SKIPPED)
    if index.triggers:
        yield from _reopened(change, index, [p for p in change.changes if not layout.place_of(p)])
    if index.unread:
        yield from _in_doubt(change, index)


def _records(change: JudgedChange) -> tuple[Layout, Index]:
    """The decision records that judge the change.

    They come from the same source as the policy, so that a pull request cannot retire the record
    that judges it.
    """
    tree, bases = change.tree, bases_of(change.changes)
    repo, source = tree.atlas.repo, tree.policy_source
    is_sparse = source is None and repo.location.may_be_sparse
    if is_sparse and read_file(repo, tree.atlas.snapshot, INTENT_PATH) is not None:
        source = tree.atlas.snapshot  # Git holds the records, and the disk may not.
    if source is None:
        layout = disk_layout(repo.root, tree.intent.data["decisions"])
        return layout, open_index(repo.location, layout, bases)
    layout = stored_layout(repo, source, tree.intent)
    return layout, stored_index(repo, source, layout, bases)


def _reopened(change: JudgedChange, index: Index, paths: list[str]) -> Iterator[Finding]:
    from repotector.decisions.options.reopening import reopenings

    atlas, parent = change.tree.atlas, change.parents[0]
    written = [f.path for f in change.tree.files(paths) if _is_written_here(f.path, f.kind)]
    versions = ((path, _version(parent, path), _version(atlas, path)) for path in written)
    suspects = [
        (path, old, new)
        for path, old, new in versions
        if index.suspected(added_lines(old.text, new.text))
    ]
    if suspects and change.tree.policy_source and not all(map(atlas.file, index.watched)):
        from repotector.decisions.loading import following_renames

        index = following_renames(atlas.repo, index)
    found = [
        (path, each) for path, old, new in suspects for each in reopenings(index, path, old, new)
    ]
    if not found:
        return
    # A use that only moved from one file to another is nothing new.
    removed = Counter(
        (each.ruling.closed_option, each.how)
        for path in paths
        for each in reopenings(index, path, _version(atlas, path), _version(parent, path))
    )
    for other in change.parents[1:]:
        # What the other side of a merge had already was judged when it was made.
        found = [
            (path, each)
            for path, each in found
            if each in reopenings(index, path, _version(other, path), _version(atlas, path))
        ]
    for path, reopening in found:
        removed[reopening.ruling.closed_option, reopening.how] -= 1
        if removed[reopening.ruling.closed_option, reopening.how] < 0:
            yield _finding(path, reopening, parent)


def _in_doubt(change: JudgedChange, index: Index) -> Iterator[Finding]:
    """The new uses of a package that an unreadable record names."""
    from repotector.decisions.options.reopening import doubts

    for file in change.tree.files(change.changes):
        if _is_written_here(file.path, file.kind):
            sides = _version(change.parents[0], file.path), _version(change.tree.atlas, file.path)
            for problem, name in doubts(index, file.path, *sides):
                record = show_path(problem.path)
                message = f"{name} may be closed by {record}, but {problem.message}"
                fix = "mend that record: `repotector decisions lint`"
                yield Finding(NAME, "unread", file.path, problem.path, 0, message, fix, UNSURE)


def _is_written_here(path: str, kind: str) -> bool:
    from repotector.decisions.options.manifests import is_manifest

    return kind not in _NOT_WRITTEN_HERE or (kind == ASSET and is_manifest(path))


def _version(atlas: Atlas, path: str) -> Version:
    from repotector.decisions.options.reopening import Version

    def imports() -> list[Import]:
        facts, resolution = atlas.facts(path), atlas.resolution(path)
        own = {each.specifier for each in resolution.links}
        own.update(each.specifier for each in resolution.unresolved if each.expected)
        return [each for each in facts.imports if each.specifier not in own] if facts else []

    return Version(atlas.text(path) or "", imports)


def _finding(path: str, reopening: Reopening, parent: Atlas) -> Finding:
    closed_option, record = reopening.ruling
    blocks = reopening.level == BLOCK
    if blocks and closed_option.is_inferred:
        # An ADR turned down what is in use for one purpose only, and not for the repository.
        blocks = not _is_in_use(reopening, parent)
    fix = (
        f"keep to the decision, or have a person supersede it: "
        f"`repotector decisions show {record.id}`"
    )
    subject = f"{record.id}: {closed_option.option}"
    effect = BLOCKS if blocks else WARNS
    return Finding(NAME, "reopened", path, subject, reopening.line, reopening.text(), fix, effect)


def _is_in_use(reopening: Reopening, atlas: Atlas) -> bool:
    """Whether some file imports the closed package already."""
    from repotector.decisions.options.names import key_of
    from repotector.decisions.options.reopening import keys_in

    closed_option = reopening.ruling.closed_option
    keys = set(map(key_of, closed_option.names))
    return not closed_option.former and any(
        keys & keys_in(path, package)
        for path, resolution in atlas.resolutions().items()
        for package, _ in resolution.external
    )


GATE = ChangeGate(find)
