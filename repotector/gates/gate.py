"""What a gate is, and how the gates are found."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple, Protocol

from repotector.atlas.atlas import Atlas
from repotector.atlas.files import File
from repotector.atlas.store import AtlasStore
from repotector.base.files import is_own_path
from repotector.base.modules import names_in
from repotector.gates.baseline import Baseline
from repotector.gates.finding import Finding, Size
from repotector.git.snapshot import Changes, Snapshot
from repotector.intent.intent import Intent
from repotector.languages.checking.suppressions import Suppression

ERROR, WARN, OFF = "error", "warn", "off"
# How a finding stands beside an earlier state, from best to worst.
DEBT, WARNING, REGRESSION = 0, 1, 2

Paths = Collection[str] | None
"""The paths to examine. None stands for every path."""


class Policy(NamedTuple):
    """What a change is judged by."""

    intent: Intent
    baseline: Baseline
    source: Snapshot | None = None
    """The snapshot that the policy was read from. None if it was read from disk."""


class JudgedTree(NamedTuple):
    """What a gate examines: the files of one snapshot, with the policy that applies to them."""

    atlas: Atlas
    intent: Intent
    baseline: Baseline
    policy_source: Snapshot | None = None

    def files(self, paths: Paths) -> list[File]:
        """The regular files among `paths` that are in scope and not excluded."""
        files = self.atlas.files(None if paths is None else sorted(paths))
        return [file for file in files if file.is_regular and self.guards(file.path)]

    def guards(self, path: str) -> bool:
        """Whether the path is in scope and not excluded."""
        return path not in self.intent.excluded and is_in_scope(path, self.intent)


def is_in_scope(path: str, intent: Intent) -> bool:
    """Whether the path is inside the intent's `scope`. An empty scope includes every path."""
    scope = intent.data["scope"]
    return not scope or path in intent.globs(scope)


def is_judged(finding: Finding, intent: Intent) -> bool:
    """Whether the finding is in scope. One that Repotector's own files cause always is."""
    paths = (finding.path, *finding.causes)
    return any(is_own_path(path) or is_in_scope(path, intent) for path in paths)


class Reference(Protocol):
    """An earlier state to compare findings with. It follows files that were renamed since."""

    def has(self, finding: Finding) -> bool: ...

    def size_of(self, finding: Finding) -> Size | None:
        """How large the finding's file was. None if it did not exist."""

    def growth_of(self, finding: Finding) -> Iterable[tuple[Size | None, Sequence[Size | None]]]:
        """The file's size in each later commit that changed it, and in that commit's parents.

        Empty if there is none, or if the history cannot be followed.
        """


def _reconsidered(one: Atlas, other: Atlas, reconsidered: set[str]) -> Paths:
    return reconsidered


def _known_or_new(
    finding: Finding, tree: JudgedTree, earlier: Reference, baseline: Reference
) -> int:
    return DEBT if earlier.has(finding) else REGRESSION


class StateGate(NamedTuple):
    """A gate that judges one tree by itself, so that what it finds may be old debt."""

    find: Callable[[JudgedTree, Paths], Iterable[Finding]]
    """Gives the findings on these paths, and may give others too."""
    affected_paths: Callable[[Atlas, Atlas, set[str]], Paths] = _reconsidered
    """The paths whose findings may differ between two atlases, given those whose content, kind or
    links may."""
    weigh: Callable[[Finding, JudgedTree, Reference, Reference], int] = _known_or_new
    """DEBT, WARNING or REGRESSION, beside an earlier state. The last argument is the baseline."""
    level: str = ERROR
    suspects: Callable[[Atlas, Atlas, set[str]], Paths] | None = None
    """A cheaper `affected_paths`: only where the second atlas may have a new finding."""
    compare: Callable[[JudgedChange], Iterable[Finding]] | None = None
    """Gives further findings that show only by comparison with the state before the change.
    Those on a line that is reported already are dropped."""


class JudgedChange(NamedTuple):
    """A change to judge: the resulting tree, and the parents that it was made from."""

    tree: JudgedTree
    parents: Sequence[Atlas]
    changes: Changes
    """The paths that differ from every parent, including Repotector's own files. Each one's old
    entry is that of the first parent."""
    store: AtlasStore
    is_review: bool = False
    """Whether a branch is judged against a base ref, where nothing local counts."""
    suppressions: Mapping[str, list[Suppression]] = {}
    """The suppressions, such as `@ts-ignore`, that the change adds."""


class ChangeGate(NamedTuple):
    """A gate that judges a change itself, so that what it finds is never debt."""

    find: Callable[[JudgedChange], Iterable[Finding]]
    level: str = ERROR
    since: Callable[[JudgedTree, Snapshot], Iterable[Finding]] | None = None
    """For a gate that judges content, not the act of editing: gives the findings that a tree has
    gained since an earlier snapshot. Such a gate also judges trial merges, and the commits after
    the baseline."""
    defers_to: str = ""
    """A gate that may find the same fault, which is then reported only once."""


Gate = StateGate | ChangeGate


def gate_names() -> list[str]:
    """The names of all gates: one for each module of `gates/builtin`."""
    return names_in(__file__, "builtin")


def load_gate(name: str) -> Gate:
    gate: Gate = import_module(f"repotector.gates.builtin.{name.replace('-', '_')}").GATE
    return gate


def level_of(name: str, intent: Intent) -> str:
    """ERROR, WARN or OFF: what the intent sets, or else the gate's own default."""
    for gate, level in intent.data["gates"].items():
        if gate == name:
            return level
    return load_gate(name).level


def active_gates(intent: Intent) -> dict[str, Gate]:
    """The gates that are not off, by name."""
    return {name: load_gate(name) for name in gate_names() if level_of(name, intent) != OFF}


def findings_of(gate: StateGate, tree: JudgedTree, paths: Paths) -> list[Finding]:
    """What `gate` finds in scope on exactly these paths."""
    if paths is not None and not paths:
        return []
    asked = (each for each in gate.find(tree, paths) if paths is None or each.path in paths)
    return [finding for finding in asked if is_judged(finding, tree.intent)]
