"""A person waives a finding, or approves a change to a protected path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import tee
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import write_inside
from repotector.base.scrubbing import scrubbed_line
from repotector.base.secrets import redact
from repotector.base.secrets.paths import safe_path
from repotector.base.text import (
    cut_line,
    decode_path,
    encode_path,
    fitting,
    one_line,
    some,
)
from repotector.gates.advance_approvals import approve_next_change
from repotector.gates.approvals import approve, is_approved
from repotector.gates.finding import Finding
from repotector.gates.protection import LocalRules
from repotector.git.history import fork_point
from repotector.git.snapshot import Snapshot, diff, index_snapshot
from repotector.install.json_text import JsonText
from repotector.intent import INTENT_PATH
from repotector.operations.gates.branch import judge_branch
from repotector.operations.gates.report import POLICY, PROTECTED_PATHS, GateReport
from repotector.operations.gates.uncommitted import judge_staged, judge_worktree
from repotector.operations.supervise import note_approved_files
from repotector.workspace.workspace import Workspace

_SHORTEST_ID = 4
_BUDGET = 7000


class Accepted(NamedTuple):
    waived: list[Finding]
    approved: list[str]
    in_advance: list[str]
    """Those of `approved` that had no change waiting, so that their next one is approved."""

    def text(self) -> str:
        lines = [f"approved {self._extent(path)}: {safe_path(path)}" for path in self.approved]
        lines += (f"waived: {finding.text()}" for finding in self.waived)
        total = len(lines)
        lines = fitting(lines, _BUDGET)
        lines += cut_line(len(lines), total)
        if self.waived:
            lines.append(f"Commit {INTENT_PATH} with the change.")
        return "\n".join([*lines, "CI needs its own approval (`gates --approved`)."])

    def _extent(self, path: str) -> str:
        return "its next change on this branch" if path in self.in_advance else "as it is now"

    def data(self) -> dict[str, Any]:
        return {
            "waived": [finding.data() for finding in self.waived],
            "approved": list(self.approved),
            "inAdvance": list(self.in_advance),
        }


def accept(
    workspace: Workspace, names: Sequence[str], why: str, base: str | None = None
) -> Accepted:
    """Waives or approves each name: a finding's id, a file with one finding, a protected path."""
    workspace.require_set_up()
    _ = workspace.intent  # Raises if it is broken, so that no earlier one is written over it.
    why = scrubbed_line(why, 1000)
    if not why:
        raise RepotectorError("--why is empty", "give the reason, for whoever reads it next")
    names = [each for name in names for each in _protected_below(workspace, name) or [name]]
    # Each name goes through the same verdicts, which are worked out only once.
    verdicts = tee(_open_findings(workspace, base), len(names))
    found = [_finding_named(workspace, *each) for each in zip(names, verdicts, strict=True)]
    findings = {finding.id: finding for finding in found}.values()
    if any(finding.gate == POLICY for finding in findings):
        hint = "a maintainer approves it in CI (`gates --approved`)"
        raise RepotectorError("a policy finding cannot be waived", hint)
    waived = [finding for finding in findings if finding.gate != PROTECTED_PATHS]
    approved = [finding.path for finding in findings if finding.gate == PROTECTED_PATHS]
    _write_waivers(workspace, waived, why)
    in_advance = [path for path in approved if not _approve_content(workspace, path, why, base)]
    for path in in_advance:
        approve_next_change(workspace.repo, path, why)
    if approved:
        note_approved_files(workspace, approved, why)
    return Accepted(waived, approved, in_advance)


def _protected_below(workspace: Workspace, name: str) -> list[str]:
    """If the name is a folder's, the protected files in it that have uncommitted changes."""
    folder, protected = f"{workspace.relative(name)}/", workspace.intent.protected
    below = (path for path in sorted(workspace.snapshot.changes) if path.startswith(folder))
    return [os.path.join(workspace.root, path) for path in below if path in protected]


def _approve_content(workspace: Workspace, path: str, why: str, base: str | None) -> bool:
    """Approves what waits on disk, in the index or in the branch's commits. False if nothing."""
    repo = workspace.repo
    rules, head = LocalRules(repo, workspace.intent), Snapshot(repo.head)
    snapshots = [workspace.snapshot]
    with suppress(RepotectorError):  # The index holds a conflict.
        snapshots.append(index_snapshot(repo))
    changes = [(each.changes[path], each) for each in snapshots if path in each.changes]
    if not changes:
        fork = base and fork_point(repo, base)
        committed = diff(repo, Snapshot(fork), head).get(path) if fork else None
        old, new = change = committed or rules.committed_change(path)
        changes = [(change, head)] if old != new else []
    waiting = [change for change, within in changes if not is_approved(repo, path, change, within)]
    for change in waiting:
        approve(repo, path, change, why)
    return bool(waiting) or (bool(changes) and base is not None)


def _finding_named(workspace: Workspace, name: str, groups: Iterator[list[Finding]]) -> Finding:
    path = workspace.relative(name)
    if path in workspace.intent.protected and not re.fullmatch("(?i)[0-9a-f]+", name):
        groups = iter(())  # It cannot be an id, so no verdict is needed.
    for findings in groups:
        by_id = [f for f in findings if len(name) >= _SHORTEST_ID and f.id.startswith(name.lower())]
        if not by_id and path in workspace.intent.protected:
            break
        matches = by_id or [finding for finding in findings if finding.path == path]
        if len(matches) > 1:
            ids = some([f"{finding.id} ({finding.gate})" for finding in matches], 8)
            raise RepotectorError(
                f'"{one_line(name)}" names several findings', f"choose from {ids}"
            )
        if matches:
            return matches[0]
    if path in workspace.intent.protected:
        return Finding(PROTECTED_PATHS, "protected", path, "", 0, "")
    raise RepotectorError(
        f'there is no finding "{one_line(name)}"',
        "`repotector gates` shows the ids; for one that CI showed, add --base REF",
    )


def _open_findings(workspace: Workspace, base: str | None) -> Iterator[list[Finding]]:
    """The findings, list by list, with regressions first.

    A path that the user names then means the finding that is in their way.
    """

    def reports() -> Iterator[GateReport]:
        if base is not None:
            yield judge_branch(workspace, base)
        yield judge_worktree(workspace)
        yield judge_staged(workspace)

    for report in reports():
        yield from (report.verdict.regressions, report.verdict.warnings, report.verdict.debt)


def _write_waivers(workspace: Workspace, findings: Sequence[Finding], why: str) -> None:
    intent = workspace.intent
    known = {waiver["finding"] for waiver in intent.data["accepted"]}
    fresh = [finding for finding in findings if finding.id not in known]
    if not fresh:
        return
    try:
        text = JsonText(decode_path(intent.source))
        for finding in fresh:
            path = redact(finding.path)
            waiver = {"finding": finding.id, "gate": finding.gate, "path": path, "why": why}
            text = text.append(("accepted",), waiver)
    except ValueError as error:
        raise RepotectorError(
            f"{INTENT_PATH} cannot be edited: {error}", "save it as UTF-8"
        ) from None
    source = encode_path(text.text)
    workspace.compile(source)
    write_inside(workspace.repo.root, INTENT_PATH, source)
