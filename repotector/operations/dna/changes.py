"""The clauses that a change touches, and the changed code that no clause speaks of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from repotector.atlas.classify import SOURCE
from repotector.atlas.ledger import Ledger
from repotector.base.files import is_own_path
from repotector.base.paths import ancestors
from repotector.base.secrets import redact
from repotector.base.text import count, one_line, some
from repotector.dna.clause import CODE, PATHS, Clause
from repotector.git.snapshot import Snapshot
from repotector.operations.dna.clauses import Dna, clause_line, dna_of, listed, with_observed
from repotector.operations.dna.views import write_dna_views
from repotector.workspace.workspace import Workspace

BREAKS, MODIFIES, IMPLEMENTS, RESPECIFIES = "breaks", "modifies", "implements", "respecifies"
_WORST_FIRST = (BREAKS, MODIFIES, IMPLEMENTS, RESPECIFIES)
_GUARDED_KINDS = ("invariant", "boundary")
_MOST_SHOWN = 25


class Touch(NamedTuple):
    clause: Clause
    relation: str
    files: list[str]

    def text(self) -> str:
        label = ", ".join(filter(None, (self.relation, self.clause.status)))
        return f"{clause_line(self.clause, label)}; via {one_line(redact(some(self.files)), 200)}"

    def data(self) -> dict[str, Any]:
        clause = self.clause
        about = {"kind": clause.kind, "text": clause.text, "status": clause.status or None}
        return {"clause": clause.id, "relation": self.relation, "files": self.files, **about}


class Touched(NamedTuple):
    dna: Dna
    changed: list[str]
    touches: list[Touch]
    off_dna: list[str]

    def text(self) -> str:
        if not self.changed:
            return "Nothing has changed since HEAD. Name files to see their clauses."
        clauses = count(len(self.touches), f"{self.dna.provenance} clause")
        lines = [touch.text() for touch in self.touches[:_MOST_SHOWN]]
        lines = listed(lines, len(self.touches), self.dna.notes)
        if self.off_dna:
            lines.append(f"Claimed by no clause: {one_line(redact(some(self.off_dna, 8)), 600)}")
        return "\n".join([f"{clauses} touched by {count(len(self.changed), 'file')}", *lines])

    def data(self) -> dict[str, Any]:
        return {
            "provenance": self.dna.provenance,
            "changedFiles": self.changed,
            "touched": [touch.data() for touch in self.touches],
            "offDna": self.off_dna,
            "incomplete": self.dna.notes,
        }


def dna_diff(workspace: Workspace, paths: Sequence[str] = ()) -> Touched:
    """The clauses that these files and folders touch. By default, all that differs from HEAD."""
    atlas, dna = workspace.atlas, dna_of(workspace)
    write_dna_views(workspace)
    uncommitted = {path for path in workspace.snapshot.changes if not is_own_path(path)}
    named = {each for p in map(workspace.relative, paths) for each in atlas.paths_under(p) or [p]}
    changed = sorted(named if paths else uncommitted)
    before = {} if uncommitted.isdisjoint(changed) else _at_head(workspace)
    touches = _touches(with_observed(workspace, dna), before, changed) if changed else []
    claimed = {path for each in touches if each.clause.origin != CODE for path in each.files}
    not_source = {file.path for file in atlas.files(changed) if file.kind != SOURCE}
    excluded = workspace.intent.excluded
    off_dna = [path for path in sorted(set(changed) - claimed - not_source) if path not in excluded]
    return Touched(dna, changed, touches, off_dna)


def _touches(clauses: list[Clause], before: dict[str, Clause], changed: list[str]) -> list[Touch]:
    inside: dict[str, list[str]] = {}
    for path in changed:
        for place in ancestors(path):
            inside.setdefault(place, []).append(path)
    # A clause that is no longer inferred, although its source is the same, has lost all it named.
    ids = {clause.id for clause in clauses}
    lapsed = (each for each in before.values() if each.id not in ids and each.file not in inside)
    clauses = [*clauses, *(each._replace(found={}) for each in lapsed)]
    found = (_touch(clause, before.get(clause.id), inside) for clause in clauses)
    return sorted(filter(None, found), key=lambda touch: _WORST_FIRST.index(touch.relation))


def _at_head(workspace: Workspace) -> dict[str, Clause]:
    atlases = workspace.atlases
    ledger = Ledger(atlases.atlas(Snapshot(workspace.repo.head)), atlases.folder, "head")
    return {clause.id: clause for clause in dna_of(workspace, ledger).clauses}


def _touch(clause: Clause, before: Clause | None, inside: dict[str, list[str]]) -> Touch | None:
    """How the change touches a clause, if it does.

    `inside` lists the changed files at or under each path.
    """

    def changed_in(groups: Iterable[Sequence[str]]) -> list[str]:
        return sorted({path for group in groups for each in group for path in inside.get(each, ())})

    held = before.found if before else {}
    meant = clause.claims if clause.file in inside else held
    lost = (held[claim] for claim in meant if claim in held and claim not in clause.found)
    if files := changed_in(lost):
        return Touch(clause, BREAKS, files)
    # A file that is only planned touches the clause that asks for it.
    planned = [name for kind, name in clause.claims if kind == PATHS]
    if files := changed_in((*clause.found.values(), [name.strip("/") for name in planned])):
        return Touch(clause, MODIFIES if clause.kind in _GUARDED_KINDS else IMPLEMENTS, files)
    is_reworded = not before or (before.text, before.claims) != (clause.text, clause.claims)
    if is_reworded and clause.file in inside:
        return Touch(clause, RESPECIFIES, [clause.file])
    return None
