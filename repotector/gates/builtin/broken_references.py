"""A change leaves no use of a name, a member or a function that certainly fails.

It compares a snapshot with its parents, so a commit and a trial merge are judged alike.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.atlas.store import AtlasStore
from repotector.base.text import count
from repotector.gates.finding import BLOCKS, WARNS, Finding
from repotector.gates.gate import ChangeGate, JudgedChange, JudgedTree
from repotector.gates.imports.certainty import doubt_about
from repotector.git.snapshot import Snapshot, diff
from repotector.languages.model import values
from repotector.languages.registry import symbol_family

if TYPE_CHECKING:
    from repotector.symbols.breakage import Break

NAME = "broken-references"

# Once a change is blocked, reading on would cost seconds and change nothing about the verdict.
_ENOUGH_TO_BLOCK = 20
_MOST_FILES_AFTER_A_BLOCK = 48
_MOST_FILES_SINCE_BASELINE = 200
_FIXES = {
    values.MISSING_MEMBER: "restore it, or use what replaced it",
    values.MAYBE_MISSING: "check that this use does not mean the member that is gone",
    values.UNDEFINED_NAME: "import or define it again, or use what replaced it",
    values.WRONG_ARGUMENTS: "update this use, or keep the definition compatible with it",
    values.NOT_IMPLEMENTED: "implement it, or give it a default",
    values.DUPLICATE: "keep one of the two, or rename one",
}


def find(change: JudgedChange) -> Iterator[Finding]:
    return _findings(change.tree, change.parents)


def since(tree: JudgedTree, earlier: Snapshot) -> Iterator[Finding]:
    """What commits that no hook judged, such as merges, have broken since an earlier snapshot."""
    atlas = tree.atlas
    changed = list(filter(symbol_family, diff(atlas.repo, earlier, atlas.snapshot)))
    if 0 < len(changed) <= _MOST_FILES_SINCE_BASELINE:
        with closing(AtlasStore(atlas.repo)) as store:
            yield from _findings(tree, [store.derive(atlas, earlier)])


def _findings(tree: JudgedTree, parents: Sequence[Atlas]) -> Iterator[Finding]:
    if not any(symbol_family(path) for parent in parents for path in parent.reconsidered):
        return
    from repotector.symbols.breakage import Breakage

    breakage = Breakage(tree.atlas, parents, lambda path: _is_examined(tree, path))
    # Findings that are accepted or out of scope do not block, so they must not end the search.
    may_stop = not tree.intent.data["accepted"] and not tree.intent.data["scope"]
    is_merge, blocks = len(parents) > 1, []
    for found in breakage.breaks():
        if _is_a_broken_import(tree.atlas, found):
            continue
        finding = _finding(tree.atlas, found, is_merge=is_merge)
        yield finding
        if may_stop and finding.effect == BLOCKS:
            blocks.append(finding)
            if len(blocks) >= _ENOUGH_TO_BLOCK:
                breakage.stop_within(0)
            elif not is_merge:  # Settling a conflict may yet take the blocks of a merge away.
                breakage.stop_within(_MOST_FILES_AFTER_A_BLOCK)
    if breakage.unread:
        message = f"stopped here, with {count(breakage.unread, 'file')} still to check"
        fix = "mend these, and run the gates again"
        yield Finding(NAME, "stopped", blocks[-1].path, "", 0, message, fix, WARNS)


def _is_examined(tree: JudgedTree, path: str) -> bool:
    """Files out of scope are examined too, for what a change in scope does to them."""
    file = tree.atlas.file(path)
    is_ours = file is not None and file.kind not in (VENDORED, GENERATED)
    return is_ours and path not in tree.intent.excluded


def _is_a_broken_import(atlas: Atlas, found: Break) -> bool:
    """Where a package's files share their names, `broken-imports` reports one that is gone."""
    unresolved = atlas.resolution(found.path).unresolved
    names = (it.specifier.replace("::", ".").rpartition(".")[2] for it in unresolved if it.expected)
    is_missing = found.problem.rule in (values.UNDEFINED_NAME, values.MISSING_MEMBER)
    return is_missing and found.problem.subject in names


def _finding(atlas: Atlas, found: Break, *, is_merge: bool) -> Finding:
    path, (rule, subject, line, message, cause, counts), _ = found
    is_sure = rule != values.MAYBE_MISSING and (is_merge or counts != values.IF_MERGED)
    file = atlas.file(path)
    if file and (doubt := doubt_about(atlas, file, line, 0)):
        is_sure, message = False, f"{message} ({doubt})"
    causes = (cause.path,) if cause else ()
    effect = BLOCKS if is_sure else WARNS
    return Finding(NAME, rule, path, subject, line, message, _FIXES[rule], effect, causes=causes)


GATE = ChangeGate(find, since=since, defers_to="broken-imports")
