"""Where branches land: the local integration branch, or the remote's."""

from __future__ import annotations

from repotector.base.errors import RepotectorError
from repotector.base.text import count, show_path
from repotector.git.branch_move import Move, checkout_of, move_branch
from repotector.git.branches import integration_branch
from repotector.git.checkouts import checkouts
from repotector.git.history import commit_ids
from repotector.git.remote import fetch_tip, push, upstream_of
from repotector.git.repository import Repository

_REFLOG = "repotector land"


class LocalTarget:
    def __init__(self, repo: Repository, branch: str) -> None:
        self._repo = repo
        self._branch = branch
        self.name = show_path(branch)

    def tip(self) -> str:
        if tip := self._repo.find_commit(f"refs/heads/{self._branch}"):
            return tip
        raise RepotectorError(
            f"this clone has no local branch {self.name}",
            f"land with --push, or make it with `git switch {self.name}`",
        )

    def checkout(self) -> Repository | None:
        """The worktree whose uncommitted work a landing could overwrite."""
        return checkout_of(self._repo, self._branch)

    def move(self, old: str, new: str) -> bool:
        """False if the branch has left `old`."""
        return move_branch(self._repo, Move(self._branch, old, new), _REFLOG)

    def reconcile(self, tip: str, *, dry_run: bool) -> str:
        """What to say of the branch's copy on the remote, as it was last fetched."""
        fetched = self._repo.find_commit(f"{self._branch}@{{upstream}}")
        behind = commit_ids(self._repo, fetched, f"^{tip}") if fetched else []
        if not behind:
            return ""
        return f"{self.name} lacks {count(len(behind), 'commit')} of the remote's; see --push"


class RemoteTarget:
    def __init__(self, repo: Repository, branch: str) -> None:
        self._repo = repo
        self._branch = branch
        self._upstream = upstream_of(repo, branch)
        self.name = show_path(self._upstream.name)

    def tip(self) -> str:
        return fetch_tip(self._repo, self._upstream)

    def checkout(self) -> None:
        """No worktree stands in the way of a push."""

    def move(self, old: str, new: str) -> bool:
        """False if the branch has left `old`."""
        return push(self._repo, self._upstream, old, new)

    def reconcile(self, tip: str, *, dry_run: bool) -> str:
        """Brings the local copy up to `tip`, or says why it stays behind."""
        repo, name = self._repo, show_path(self._branch)
        local = repo.find_commit(f"refs/heads/{self._branch}")
        if local is None or local == tip:
            return ""
        if own := commit_ids(repo, local, f"^{tip}"):
            unpushed = count(len(own), "commit")
            return f"your {name} has {unpushed} that {self.name} lacks, so it was left as it is"
        try:
            if not dry_run and move_branch(repo, Move(self._branch, local, tip), _REFLOG):
                return f"your {name} was brought up to {self.name}"
        except (RepotectorError, OSError) as error:
            return f"your {name} stays behind {self.name}: {error}"
        return f"your {name} is behind {self.name}"


Target = LocalTarget | RemoteTarget


def find_target(repo: Repository, configured: str, *, on_remote: bool) -> Target:
    """The integration branch. `configured` is the intent's name for it, if it has one."""
    name = integration_branch(repo, configured, checkouts(repo)[0].branch).name
    if repo.find_commit(f"refs/heads/{name}") is None:
        # The newest copy is a remote's, and its name begins with that remote's.
        name = name.partition("/")[2] or name
    return RemoteTarget(repo, name) if on_remote else LocalTarget(repo, name)
