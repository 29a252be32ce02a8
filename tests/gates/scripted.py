"""Judges real repositories in-process, with a gate that finds whatever a test writes in a file."""

import json
from contextlib import closing

from repotector.atlas.store import AtlasStore
from repotector.gates.baseline import Baseline
from repotector.gates.finding import Finding
from repotector.gates.gate import Policy
from repotector.gates.judge import judge
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.git.worktree import WorktreeScan
from repotector.intent.intent import compile_intent


def finding(path, subject, line=1, effect="blocks", gate="script", rule="rule", **fields):
    return Finding(gate, rule, path, subject, line, "message", effect=effect, **fields)


def find_written(tree, paths):
    """Each line of a `.txt` file that reads `EFFECT SUBJECT [RULE]` is a finding."""
    for file in tree.atlas.files(None if paths is None else sorted(paths)):
        if file.path.endswith(".txt"):
            for number, line in enumerate(tree.atlas.text(file.path).splitlines(), 1):
                effect, subject, rule = [*line.split(), "rule"][:3]
                yield finding(file.path, subject, number, effect, rule=rule)


def install_gates(monkeypatch, gates):
    monkeypatch.setattr("repotector.gates.gate.gate_names", lambda: list(gates))
    monkeypatch.setattr("repotector.gates.gate.load_gate", gates.__getitem__)


def verdict_on(repo, parents=("HEAD",), *, intent=None, baseline=None, snapshot=None, **options):
    """The verdict on the worktree. `snapshot` holds fields to replace in what its scan gives."""
    with closing(Repository.discover(str(repo.path))) as git, closing(AtlasStore(git)) as store:
        source = json.dumps({"domain": "shop", **(intent or {})}).encode()
        rules = compile_intent(source, git.location.cache_dir, is_ours=True)
        candidate = store.atlas(WorktreeScan(git).finish()._replace(**snapshot or {}))
        before = [Snapshot(git.head if name == "HEAD" else name) for name in parents]
        return judge(store, candidate, before, Policy(rules, baseline or Baseline()), **options)


def subjects(verdict):
    """The lists that are not empty, each as the subjects of its findings."""
    lists = verdict._asdict().items()
    return {name: " ".join(each.subject for each in found) for name, found in lists if found}


def listing(*findings, commit=None):
    return Baseline(commit, {each.identity: None for each in findings})
