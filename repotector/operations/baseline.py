"""Takes today's findings as the floor."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import read_inside, write_inside
from repotector.base.text import count, show_path
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.finding import BLOCKS, WARNS, Identity
from repotector.gates.gate import Policy
from repotector.gates.inventory import Inventory
from repotector.intent.intent import Intent
from repotector.operations.workspace import Workspace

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
                lines += (f"  {show_path(e[2])} [{e[0]}]" for e in entries[:_MOST_SHOWN])
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        def rows(entries: list[Identity]) -> list[dict[str, str]]:
            return [{"gate": gate, "rule": rule, "path": path} for gate, rule, path, _ in entries]

        changes = {"tightened": rows(self.tightened), "loosened": rows(self.loosened)}
        return {"findings": self.findings, **changes}


def measure_floor(workspace: Workspace, intent: Intent, old: Baseline) -> Baseline:
    """The baseline of the files on disk under `intent`. Nothing is written."""
    findings = Inventory(workspace.atlases, Policy(intent, old)).of(workspace.atlas)
    debt = (finding for finding in findings if finding.effect in (BLOCKS, WARNS))
    return Baseline.of(workspace.repo.head, debt)


def retake_baseline(workspace: Workspace) -> BaselineReport:
    workspace.require_set_up()
    source = read_inside(workspace.repo.root, BASELINE_PATH)
    try:
        old = Baseline.parse(source)
    except RepotectorError as error:
        if "upgrade" in error.hint:
            raise
        # Taking a new one is how a damaged or conflicted baseline is mended.
        old, source = Baseline(), None
    new = measure_floor(workspace, workspace.intent, old)
    if source is None or new.entries != old.entries:
        write_inside(workspace.repo.root, BASELINE_PATH, new.render())
    return BaselineReport(len(new.entries), _beyond(old, new), _beyond(new, old))


def _beyond(one: Baseline, other: Baseline) -> list[Identity]:
    """The entries of `one` that allow more than `other` does."""

    def allows_more(identity: Identity) -> bool:
        size, other_size = one.entries[identity], other.entries.get(identity)
        is_larger = size is not None and other_size is not None and size.code > other_size.code
        return identity not in other.entries or is_larger

    return sorted(filter(allows_more, one.entries))
