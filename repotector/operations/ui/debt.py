"""The gates' verdict, and how far the repository has come since its baseline."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.verdicts import UNKNOWN
from repotector.gates.finding import Finding
from repotector.gates.gate import active_gates, is_judged
from repotector.gates.policies import policy_on_disk
from repotector.gates.references import BaselineReference
from repotector.intent.intent import NotSetUpError
from repotector.operations.baseline import measure_baseline
from repotector.operations.gates.uncommitted import judge_worktree, preview_staged
from repotector.workspace.workspace import Workspace


def gates(workspace: Workspace) -> dict[str, Any]:
    report, baseline = judge_worktree(workspace), policy_on_disk(workspace.repo).baseline
    return {
        **report.data(),
        "baseline": {"commit": baseline.commit, "findings": len(baseline.entries)},
        "paid": list(_paid(workspace)),
        "staged": _staged(workspace),
    }


def _staged(workspace: Workspace) -> dict[str, Any] | None:
    """The commit hook's verdict, which differs when a file was changed again after `git add`."""
    try:
        report = preview_staged(workspace)
    except CorruptCacheError:
        raise
    except NotSetUpError:
        return None  # The intent is on disk alone, so the hook has nothing to judge by.
    except RepotectorError as error:
        return {"verdict": UNKNOWN, "error": error.message, "hint": error.hint}
    return report and report.verdict.data()


def _paid(workspace: Workspace) -> Iterator[dict[str, Any]]:
    """The baseline's findings that are gone. Moving a file or switching a gate off pays nothing."""
    repo, intent, atlas = workspace.repo, workspace.intent, workspace.atlas
    then = BaselineReference(
        workspace.atlases, atlas, policy_on_disk(repo), None, repo.head
    ).moved_baseline()
    now, active = measure_baseline(workspace, intent, then).entries, active_gates(intent)
    for identity in sorted(then.entries.keys() - now.keys()):
        gone, size = Finding(*identity, 0, ""), then.entries[identity]
        if gone.gate in active and is_judged(gone, intent) and gone.path not in intent.excluded:
            file = atlas.file(gone.path)
            yield {
                "gate": gone.gate,
                "rule": gone.rule,
                "path": gone.path,
                "linesBefore": size and size.lines,
                "lines": file and file.lines,
            }
