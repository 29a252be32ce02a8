"""Reviews a branch from what the other operations know. It runs no check, and changes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from repotector.atlas.file_view import ADDED, EDITED, REMOVED
from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.git.commits import authored_between
from repotector.operations.review.authors import authorship_of
from repotector.operations.review.branch import Branch
from repotector.operations.review.code_changes import code_changes
from repotector.operations.review.decisions import decisions_of
from repotector.operations.review.findings import MOVED, ChangedFile, Findings
from repotector.operations.review.functions import repeats_of_live_work
from repotector.operations.review.landing import prospect_of
from repotector.operations.review.neighbours import collisions_of, live_work
from repotector.operations.review.report import Review
from repotector.workspace.workspace import Workspace


def review(workspace: Workspace, name: str = "", base: str = "") -> Review:
    """What a branch, a commit or a worktree's folder brings to `base`.

    With no `name` that is this worktree, and with no `base` the integration branch. A branch that
    is checked out is taken with its uncommitted work.
    """
    branch = Branch(workspace, name, base)
    side = branch.side
    found = Findings(side.name, branch.base.name, branch.tip, str(branch.since.commit), side.root)
    if not branch.changes and not side.unread:
        return Review(found)
    code = code_changes(branch)
    commits = authored_between(branch.repo, [branch.base_tip, found.since], branch.tip)
    found = found._replace(
        commits=[each.message.partition("\n")[0] for each in commits],
        files=_changed_files(branch),
        prospect=prospect_of(branch),
        code=code,
    )
    incomplete = list(code.incomplete)
    with _unless_unreadable("its visits", incomplete):
        found = found._replace(authorship=authorship_of(branch))
    with _unless_unreadable("the decisions", incomplete):
        found = found._replace(decisions=decisions_of(branch))
    with _unless_unreadable("the other live work", incomplete):
        others = live_work(branch)
        found = found._replace(collisions=collisions_of(branch, others))
        repeats = [*code.duplicates, *repeats_of_live_work(branch, code.new_functions, others)]
        found = found._replace(code=code._replace(duplicates=repeats))
    return Review(found._replace(incomplete=incomplete))


@contextmanager
def _unless_unreadable(what: str, incomplete: list[str]) -> Iterator[None]:
    """One unreadable part costs the review only that part, which is then named as missing."""
    try:
        yield
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        incomplete.append(f"{what} could not be read: {error.message}")


def _changed_files(branch: Branch) -> list[ChangedFile]:
    """A file that was moved is given once, at its new path."""
    moved_away = set(branch.moved_from.values())
    paths = sorted(branch.changes.keys() - moved_away)
    now = {file.path: file for file in branch.code.atlas.files(paths)}
    files = []
    for path in paths:
        old, new = branch.changes[path]
        change = EDITED if old and new else ADDED if new else REMOVED
        change = MOVED if path in branch.moved_from else change
        kind = now[path].kind if path in now else ""
        files.append(ChangedFile(path, change, kind, path in branch.snapshot.changes))
    return files
