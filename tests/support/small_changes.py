"""Judges a small change by one gate, in this process."""

from contextlib import closing, contextmanager

from repotector.atlas.store import AtlasStore
from repotector.gates.gate import gate_names
from repotector.gates.judge import judge
from repotector.gates.policies import policy_on_disk
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot


@contextmanager
def atlases(repo):
    with closing(Repository.discover(str(repo.path))) as git, closing(AtlasStore(git)) as store:
        yield store


def judged(repo, gate, start, change):
    """The effect and the rule of each finding, as in "blocks two-heads"."""
    repo.commit({".repotector/intent.json": {"domain": "shop"}, **start}).commit(change)
    parent, head = map(Snapshot, repo.git("rev-parse", "HEAD~", "HEAD").split())
    with atlases(repo) as store:
        atlas, others = store.atlas(head), set(gate_names()) - {gate}
        verdict = judge(store, atlas, [parent], policy_on_disk(atlas.repo), without=others)
    return [f"{each.effect} {each.rule}" for each in verdict.regressions + verdict.warnings]
