"""A change leaves each series of migrations in one order, with no part missing.

Nothing is read, and no reader is imported, unless the name of a changed file suggests a migration.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from repotector.atlas.classify import TEST, VENDORED
from repotector.atlas.file_view import FileView
from repotector.gates.finding import WARNS, Finding
from repotector.gates.gate import ChangeGate, JudgedChange, JudgedTree
from repotector.gates.imports.certainty import doubted
from repotector.git.snapshot import Snapshot
from repotector.languages.migrations.file_names import DECISION, sequence_kind

NAME = "migrations"


def find(change: JudgedChange) -> Iterator[Finding]:
    if all(any(map(sequence_kind, parent.reconsidered)) for parent in change.parents):
        views = [FileView.of_parent(change.tree.atlas, parent) for parent in change.parents]
        yield from _introduced(change.tree, views)


def since(tree: JudgedTree, earlier: Snapshot) -> Iterator[Finding]:
    view = FileView.of_snapshot(tree.atlas, earlier)
    if any(map(sequence_kind, view.differing)):
        yield from _introduced(tree, [view])


def _introduced(tree: JudgedTree, parents: Sequence[FileView]) -> Iterator[Finding]:
    from repotector.atlas.migrations import new_faults

    for fault in new_faults(FileView(tree.atlas), parents):
        # The finding stands on the newest party, which is the one to mend.
        path = max(fault.paths, key=lambda path: (not parents[0].is_file(path), path))
        kind = tree.atlas.kinds([path])[path]
        if path in tree.intent.excluded or kind == VENDORED:
            continue
        # A deleted file is a cause too, as when the migration that joined two heads is gone.
        beside = (p for view in parents for p in view.differing if p.startswith(f"{fault.series}/"))
        others = dict.fromkeys((*fault.causes, *fault.paths, *sorted(beside)))
        causes = tuple(each for each in others if each != path)
        subject = fault.subject or " ".join(fault.paths)
        place = NAME, fault.rule, path, subject, fault.line
        finding = Finding(*place, fault.message, fault.fix, causes=causes)
        if sequence_kind(path) == DECISION:
            yield finding._replace(effect=WARNS)
        elif doubt := fault.doubt or ("it may be a test's sample" if kind == TEST else ""):
            yield doubted(finding, doubt)
        else:
            yield finding


GATE = ChangeGate(find, since=since)
