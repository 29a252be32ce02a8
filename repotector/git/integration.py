"""Finds the branch that work is merged into, from local refs alone."""

from __future__ import annotations

from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import decode_path, one_line
from repotector.git.history import merge_base
from repotector.git.repository import Repository

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_USUAL_NAMES = ("main", "master", "trunk", "develop")
_CONFIGURE = 'set "integrationBranch" in .repotector/intent.json'


class Branch(NamedTuple):
    name: str
    commit: str


def integration_branch(repo: Repository, configured: str = "", last_resort: str = "") -> Branch:
    """The configured branch, else the remote's default, else one with a usual name."""
    listing = ("for-each-ref", "--format=%(refname) %(objectname) %(symref)", _LOCAL, _REMOTE)
    rows = [line.split(" ") for line in decode_path(repo.run(*listing)).split("\n")[:-1]]
    commits = {ref: commit for ref, commit, _ in rows}
    aliases = {ref: target for ref, _, target in rows}
    remotes = [f"{_REMOTE}{remote}/" for remote in _remotes(repo)]
    defaults = [aliases.get(f"{remote}HEAD", "").removeprefix(remote) for remote in remotes]
    local = [ref.removeprefix(_LOCAL) for ref in commits if ref.startswith(_LOCAL)]
    sole = local[0] if len(local) == 1 else ""
    guesses = (*defaults, *_USUAL_NAMES, repo.config.get("init.defaultbranch"), sole, last_resort)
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


def _remotes(repo: Repository) -> list[str]:
    """`origin` first. Others count only in its absence, but for a fork's `upstream`."""
    urls = (name for name in repo.config if name.startswith("remote.") and name.endswith(".url"))
    names = [name.removeprefix("remote.").removesuffix(".url") for name in urls]
    return ["origin", "upstream"] if "origin" in names else [*names, "origin"]


def _newest(repo: Repository, refs: list[str], commits: dict[str, str]) -> str:
    """The copy that holds the others. Of two that have diverged, the earlier listed."""
    newest = refs[0]
    for ref in refs[1:]:
        if commits[ref] == commits[newest]:
            newest = ref if ref.startswith(_LOCAL) else newest
        elif merge_base(repo, commits[newest], commits[ref]) == commits[newest]:
            newest = ref
    return newest
