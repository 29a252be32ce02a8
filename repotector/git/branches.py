"""The clone's branches and what it knows of its remotes'. Nothing here fetches."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional
from repotector.base.text import decode_path, one_line
from repotector.git.history import commit_ids, is_ancestor, paths_changed_by, reflog
from repotector.git.location import USUAL_MAIN_BRANCHES
from repotector.git.repository import Repository

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_CONFIGURE = 'set "integrationBranch" in .repotector/intent.json'


class Branch(NamedTuple):
    name: str
    commit: str


class RemoteBranch(NamedTuple):
    name: str
    """With its remote, as in `origin/main`."""
    commit: str
    committed: int
    """Seconds since 1970."""


def integration_branch(repo: Repository, configured: str = "", last_resort: str = "") -> Branch:
    """The branch that work is merged into.

    That is the configured one, or else the remote's default, or else one with a usual name such as
    `main`.
    """
    rows = _list_refs(repo, "--format=%(refname) %(objectname) %(symref)", _LOCAL, _REMOTE)
    commits = {ref: commit for ref, commit, _ in rows}
    aliases = {ref: target for ref, _, target in rows}
    remotes = [f"{_REMOTE}{remote}/" for remote in _remotes(repo)]
    defaults = [aliases.get(f"{remote}HEAD", "").removeprefix(remote) for remote in remotes]
    local = [ref.removeprefix(_LOCAL) for ref in commits if ref.startswith(_LOCAL)]
    sole = local[0] if len(local) == 1 else ""
    guesses = (
        *defaults,
        *USUAL_MAIN_BRANCHES,
        repo.config.get("init.defaultbranch"),
        sole,
        last_resort,
    )
    for name in [configured] if configured else filter(None, guesses):
        spellings = [f"{prefix}{name}" for prefix in (*remotes, _LOCAL, _REMOTE, "")]
        if refs := [ref for ref in spellings if ref in commits]:
            newest = _newest(repo, refs, commits)
            return Branch(newest.removeprefix(_LOCAL).removeprefix(_REMOTE), commits[newest])
    if configured:
        raise RepotectorError(
            f'the integration branch "{one_line(configured)}" is not in this clone',
            f"fetch it, or {_CONFIGURE}",
        )
    raise RepotectorError("no integration branch was found", _CONFIGURE)


def branch_tips(repo: Repository) -> bytes:
    """Bytes that differ whenever a local or remote branch has moved."""
    return repo.run("for-each-ref", "--format=%(objectname)", _LOCAL, _REMOTE)


def remote_branches(repo: Repository) -> dict[str, RemoteBranch]:
    """The fetched branches, by their names on the remote. Of several with one name, the latest."""
    fields = "--format=%(refname:lstrip=2) %(objectname) %(committerdate:unix)"
    return {
        name.partition("/")[2]: RemoteBranch(name, commit, int(committed or 0))
        for name, commit, committed in _list_refs(repo, "--sort=committerdate", fields, _REMOTE)
    }


def upstream_name(repo: Repository, branch: str) -> str:
    """What the remote calls the branch that this one follows, if any."""
    return repo.config.get(f"branch.{branch}.merge", "").removeprefix(_LOCAL)


def paths_beyond(repo: Repository, commit: str | None = None) -> set[str]:
    """The paths changed by HEAD's commits that `commit` lacks, or by default that no remote has."""
    if repo.head is None:
        return set()
    known = [f"^{commit}"] if commit else ["--not", "--remotes"]
    return paths_changed_by(repo, commit_ids(repo, "--no-merges", repo.head, *known))


def last_fetched(repo: Repository, branch: RemoteBranch) -> int | None:
    """When a clone, fetch or push last showed the branch at this commit, in seconds since 1970."""
    times = []
    for folder in {repo.location.git_dir, repo.location.common_dir}:
        file = os.path.join(folder, "FETCH_HEAD")
        with suppress(OSError):
            if branch.commit.encode() in (read_optional(file) or b""):
                times.append(int(os.stat(file).st_mtime))
    remote, _, _ = branch.name.partition("/")
    if moves := reflog(repo, _REMOTE + branch.name):
        times.append(moves[0].time)
    elif moves := reflog(repo, f"{_REMOTE}{remote}/HEAD"):
        # Cloning logs no branch, only the remote's HEAD.
        times.append(moves[-1].time)
    return max(times, default=None)


def _list_refs(repo: Repository, *arguments: str) -> list[list[str]]:
    lines = decode_path(repo.run("for-each-ref", *arguments)).split("\n")[:-1]
    return [line.split(" ") for line in lines]


def _remotes(repo: Repository) -> list[str]:
    """The remotes to look in: `origin` and a fork's `upstream`, or all if there is no `origin`."""
    names = repo.subsections("remote", "url")
    return ["origin", "upstream"] if "origin" in names else [*names, "origin"]


def _newest(repo: Repository, refs: list[str], commits: dict[str, str]) -> str:
    """The most advanced of these copies of a branch.

    Of two that have diverged, the first listed.
    """
    newest = refs[0]
    for ref in refs[1:]:
        if commits[ref] == commits[newest]:
            newest = ref if ref.startswith(_LOCAL) else newest
        elif is_ancestor(repo, commits[newest], commits[ref]):
            newest = ref
    return newest
