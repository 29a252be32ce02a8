"""The branches that are to land: what each one brings, and their order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from repotector.git.commits import squashed_points
from repotector.git.history import commit_ids, fork_point, is_ancestor
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, diff
from repotector.git.squashes import MergeStatuses


class Candidate(NamedTuple):
    name: str
    commit: str
    squashed: tuple[str, ...]
    """Its last commits that have landed already, under other ids."""
    commits: frozenset[str]
    """Those that the integration branch lacks. With none, it has landed."""
    paths: frozenset[str]
    """The files that it changes."""

    def is_stacked_on(self, other: Candidate) -> bool:
        return other.commit in self.commits and other.commit != self.commit


def candidate(repo: Repository, base: str, name: str, commit: str) -> Candidate:
    """What `commit` would bring to `base`. Raises if they have no history in common."""
    fork = fork_point(repo, base, commit)
    squashed = []
    if fork not in (base, commit):
        ours = squashed_points(repo, base, commit)
        squashed = [point for point in ours if not is_ancestor(repo, point, fork)]
        if commit not in squashed and (by_hand := MergeStatuses(repo, base).of(commit).squashed):
            squashed = list(dict.fromkeys([*squashed, by_hand]))
    commits = commit_ids(repo, commit, "--not", base, *squashed)
    paths = diff(repo, Snapshot(squashed[0] if squashed else fork), Snapshot(commit))
    return Candidate(name, commit, tuple(squashed), frozenset(commits), frozenset(paths))


def lower_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The same order, except that each branch comes after those that it is stacked on."""
    ordered: dict[Candidate, None] = {}
    for each in candidates:
        beneath = filter(each.is_stacked_on, candidates)
        ordered |= dict.fromkeys([*sorted(beneath, key=lambda lower: len(lower.commits)), each])
    return list(ordered)
