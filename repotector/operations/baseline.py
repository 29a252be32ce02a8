"""Takes today's findings as the baseline."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.files import write_inside
from repotector.base.secrets.paths import safe_path
from repotector.base.text import count, one_line
from repotector.gates.baseline import BASELINE_PATH, COMMITTED_ONLY, Baseline, DamagedBaselineError
from repotector.gates.deletions import left_by_deletions
from repotector.gates.finding import BLOCKS, WARNS, Identity
from repotector.gates.gate import JudgedTree, Policy
from repotector.gates.inventory import Inventory
from repotector.gates.references import BaselineReference
from repotector.git.policy_files import read_policy_file
from repotector.git.process import GitError
from repotector.git.snapshot import MissingBlobError
from repotector.intent.intent import Intent
from repotector.register.events import BASELINE
from repotector.workspace.register_access import record_event
from repotector.workspace.workspace import Workspace

_MOST_SHOWN = 15


class BaselineReport(NamedTuple):
    findings: int
    tightened: list[Identity]
    loosened: list[Identity]

    def text(self) -> str:
        lines = [
            f"baseline: {count(self.findings, 'known finding')} "
            f"({len(self.tightened):,} tightened, {len(self.loosened):,} loosened)"
        ]
        for title, entries in (("Tightened", self.tightened), ("Loosened", self.loosened)):
            if entries:
                cut = f" ({_MOST_SHOWN} of {len(entries):,})" if len(entries) > _MOST_SHOWN else ""
                lines.append(f"{title}{cut}:")
                lines += (
                    f"  {safe_path(path)} [{one_line(gate, 20)}]"
                    for gate, _, path, _ in entries[:_MOST_SHOWN]
                )
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        def rows(entries: list[Identity]) -> list[dict[str, str]]:
            return [{"gate": gate, "rule": rule, "path": path} for gate, rule, path, _ in entries]

        changes = {"tightened": rows(self.tightened), "loosened": rows(self.loosened)}
        return {"findings": self.findings, **changes}


def measure_baseline(workspace: Workspace, intent: Intent, old: Baseline) -> Baseline:
    """The baseline of the files on disk under `intent`. Nothing is written."""
    head = workspace.repo.head
    inventory = Inventory(workspace.atlases, Policy(intent, old))
    found = [each for each in inventory.of(workspace.atlas) if each.effect in (BLOCKS, WARNS)]
    committed = {finding.identity for finding in inventory.of_commit(head)} if head else set()
    debt = (each for each in found if each.gate not in COMMITTED_ONLY or each.identity in committed)
    return Baseline.of(head, debt)


def retake_baseline(workspace: Workspace) -> BaselineReport:
    """Writes today's findings as the baseline, unless it says the same already."""
    workspace.require_set_up()
    repo, intent = workspace.repo, workspace.intent
    written = _written_baseline(workspace)
    policy = Policy(intent, written or Baseline())
    old = BaselineReference(
        workspace.atlases, workspace.atlas, policy, None, repo.head
    ).moved_baseline()
    new = measure_baseline(workspace, intent, old)
    tightened, loosened = old.beyond(new).entries, new.beyond(old).entries
    if written is None or new.entries != written.entries or _is_outdated(workspace, policy):
        write_inside(repo.root, BASELINE_PATH, new.render())
        counts = {
            "findings": len(new.entries),
            "tightened": len(tightened),
            "loosened": len(loosened),
        }
        record_event(workspace, BASELINE, counts)
    return BaselineReport(len(new.entries), sorted(tightened), sorted(loosened))


def _written_baseline(workspace: Workspace) -> Baseline | None:
    """The baseline on disk.

    None if it is absent or damaged, since taking a new one is how a merge conflict in it is mended.
    """
    source = read_policy_file(workspace.repo.location, BASELINE_PATH)
    try:
        return None if source is None else Baseline.parse(source)
    except DamagedBaselineError:
        return None


def _is_outdated(workspace: Workspace, policy: Policy) -> bool:
    """Whether the baseline's commit is gone, or has other debt than today's files.

    If not, the file need not be rewritten.
    """
    commit = policy.baseline.commit and workspace.repo.find_commit(policy.baseline.commit)
    if not commit:
        return workspace.repo.head is not None
    inventory = Inventory(workspace.atlases, policy)
    tree = JudgedTree(workspace.atlas, *policy)
    gates = inventory.gates.values()
    try:
        if any(left_by_deletions(gate, workspace.atlases, tree, commit) for gate in gates):
            return True
        found = inventory.of_commit(commit)
    except (GitError, MissingBlobError):
        return True  # A partial clone does not hold that commit's files.
    # What a baseline does not list is excused only through its commit.
    committed = inventory.of_commit(workspace.repo.head or commit)
    found = [*found, *set(committed).intersection(inventory.of(workspace.atlas))]
    return any(f.effect == BLOCKS and f.identity not in policy.baseline.entries for f in found)
