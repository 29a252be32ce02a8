"""A branch on a remote. This is the only code that lets git use the network."""

from __future__ import annotations

from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.secrets import redact
from repotector.base.text import decode_path, one_line
from repotector.git.branches import upstream_name
from repotector.git.history import is_ancestor
from repotector.git.process import GitError, GitProcess, users_environment
from repotector.git.repository import Repository

_ONLY_OBJECTS = (
    "--quiet --refmap= --no-tags --no-prune --no-write-fetch-head --no-recurse-submodules "
    "--no-auto-gc"
).split()


class Upstream(NamedTuple):
    remote: str
    branch: str

    @property
    def name(self) -> str:
        return f"{self.remote}/{self.branch}"

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.branch}"


def upstream_of(repo: Repository, branch: str) -> Upstream:
    """The branch that this one follows, or else its namesake on `origin` or the only remote."""
    remotes = repo.subsections("remote", "url")
    followed = repo.config.get(f"branch.{branch}.remote", "")
    if followed in remotes:
        return Upstream(followed, upstream_name(repo, branch) or branch)
    if "origin" in remotes or len(remotes) == 1:
        return Upstream("origin" if "origin" in remotes else remotes[0], branch)
    raise RepotectorError(
        f"{one_line(branch)} follows no remote branch",
        "name one with `git branch --set-upstream-to`, or land without --push",
    )


def fetch_tip(repo: Repository, upstream: Upstream) -> str:
    """The commit that the branch is at now, with its history fetched. It moves no ref."""
    tip = _tip(repo, upstream)
    if tip != repo.find_commit(f"refs/remotes/{upstream.name}"):
        _run(repo, "fetch", *_ONLY_OBJECTS, "--", upstream.remote, upstream.ref)
    return tip


def push(repo: Repository, upstream: Upstream, old: str, new: str) -> bool:
    """Moves the branch on from `old` to its descendant `new`. False if it has left `old`."""
    # Git would also accept a branch that was wound back, and so undo someone's repair.
    if _tip(repo, upstream) != old:
        return False
    options = ("--quiet", "--no-follow-tags", "--", upstream.remote)
    try:
        _run(repo, "push", *options, f"{new}:{upstream.ref}")
    except GitError:
        now = fetch_tip(repo, upstream)
        if now == old:
            raise
        # The connection may have broken after the remote took the push.
        return is_ancestor(repo, new, now)
    return True


def _tip(repo: Repository, upstream: Upstream) -> str:
    listing = decode_path(_run(repo, "ls-remote", "--", upstream.remote, upstream.ref))
    for commit, _, ref in (line.partition("\t") for line in listing.splitlines()):
        if ref == upstream.ref:
            return commit
    raise RepotectorError(f"there is no {one_line(upstream.name)}", "push that branch once by hand")


def _run(repo: Repository, *arguments: str) -> bytes:
    """Runs git as the user would. Their hooks run too: Git LFS uploads its files in one."""
    try:
        return GitProcess(repo.root, arguments, users_environment(), guarded=False).finish()
    except GitError as error:
        hint = "see that you can fetch and push this branch, and land again"
        raise GitError(redact(error.message), hint) from None
