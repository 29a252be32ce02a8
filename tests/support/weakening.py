"""Asks `weakened-checks` about a change that is held in memory."""

import json

from repotector.gates.baseline import Baseline
from repotector.gates.gate import Policy, gate_names
from repotector.gates.judge import judge
from repotector.git.snapshot import REGULAR, Change, Entry, Snapshot
from repotector.intent.intent import compile_intent
from tests.support.small_changes import atlases


def findings(repo, before, change, gate="weakened-checks"):
    """In `change`, a path has its new text, None, or a pair of a text and its replacement."""
    after = dict(before)
    for path, new in change.items():
        if isinstance(new, tuple):
            assert new[0] in before[path]
        after[path] = before[path].replace(*new) if isinstance(new, tuple) else new
    with atlases(repo) as store:
        empty = store.atlas(Snapshot(None))
        old, new = (_snapshot(empty.repo, files) for files in (before, after))
        source = json.dumps({"domain": "shop"}).encode()
        policy = Policy(
            compile_intent(source, empty.repo.location.cache_dir, is_ours=True), Baseline()
        )
        others = set(gate_names()) - {gate}
        verdict = judge(store, store.derive(empty, new), [old], policy, without=others)
    return verdict.regressions + verdict.warnings


def rules(repo, before, change):
    return " ".join(each.rule for each in findings(repo, before, change))


def _snapshot(git, files):
    data = {path: text.encode() for path, text in files.items() if text is not None}
    changes = {path: Change(None, Entry(REGULAR, git.object_id(data[path]))) for path in data}
    return Snapshot(None, changes, {git.object_id(each): each for each in data.values()})
