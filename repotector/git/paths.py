"""What git says of paths in the worktree: tracked, staged, ignored, or given an attribute."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence

from repotector.git.process import GitProcess
from repotector.git.repository import Repository, join_fields, split_fields

_remembered: dict[tuple[str, tuple[str, ...]], tuple[object, list[str]]] = {}


def tracked_paths(repo: Repository, *globs: str) -> list[str]:
    return split_fields(repo.run("ls-files", "-z", "--", *globs))


def remembered_tracked_paths(repo: Repository, *globs: str) -> list[str]:
    """Like `tracked_paths`, but a long-lived process asks git again only if the index changed."""
    index = repo.environment.get("GIT_INDEX_FILE") or os.path.join(repo.location.git_dir, "index")
    try:
        status = os.stat(index)
    except FileNotFoundError:
        return []
    stamp = status.st_ino, status.st_size, status.st_mtime_ns
    known = _remembered.get((index, globs))
    if known is None or known[0] != stamp:
        known = _remembered[index, globs] = stamp, tracked_paths(repo, *globs)
    return known[1]


def tracked(repo: Repository, paths: Collection[str]) -> set[str]:
    """The files in the index at or under `paths`."""
    literals = [f":(literal){path}" for path in paths]
    return set(tracked_paths(repo, *literals)) if paths else set()


def committable(repo: Repository, paths: Collection[str]) -> set[str]:
    """Those of `paths` that git tracks, or shows as untracked."""
    present = {path for path in paths if os.path.lexists(os.path.join(repo.root, path))}
    return tracked(repo, paths) | (present - ignored(repo, sorted(present)))


def ignored(repo: Repository, paths: list[str]) -> set[str]:
    """Those of `paths` that git would ignore. They need not exist."""
    return set(ignore_rules(repo, paths))


def ignore_rules(repo: Repository, paths: list[str]) -> dict[str, str]:
    """Each of `paths` that git would ignore, with the pattern that says so."""
    if not paths:
        return {}
    # The leading `./` keeps a name that starts with a colon from being read as pathspec magic.
    stdin = join_fields([f"./{path}" for path in paths])
    arguments = "check-ignore", "--no-index", "--verbose", "--stdin", "-z"
    fields = split_fields(repo.run(*arguments, stdin=stdin, ok=(0, 1, 128)))
    matches = zip(fields[3::4], fields[2::4], strict=True)
    return {path.removeprefix("./"): rule for path, rule in matches if not rule.startswith("!")}


def staged_paths(repo: Repository) -> set[str]:
    compare = ("diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z")
    return set(split_fields(repo.run(*compare, repo.head or repo.empty_tree, "--")))


def stage(repo: Repository, paths: Collection[str]) -> None:
    """Add these files to the index. Git refuses any that it ignores."""
    repo.run("add", "--", *(f":(literal){path}" for path in paths))


def attribute(repo: Repository, name: str, paths: list[str]) -> dict[str, str]:
    """Each path's value for this attribute, or git's word for none: `unspecified`."""
    fields = split_fields(repo.run("check-attr", "--stdin", "-z", name, stdin=join_fields(paths)))
    return dict(zip(fields[::3], fields[2::3], strict=True))


def tracked_matches(repo: Repository, folder: str, pathspecs: Sequence[str]) -> set[str]:
    """The files in HEAD or the index that these pathspecs match, when given in `folder`."""
    head_too = ["--with-tree=HEAD"] if repo.head else []
    return _listed(repo, folder, pathspecs, *head_too)


def untracked_matches(
    repo: Repository, folder: str, pathspecs: Sequence[str], *, in_new_folders: bool = True
) -> set[str]:
    """The untracked files that these pathspecs match, when given in `folder`."""
    whole_folders = [] if in_new_folders else ["--directory"]
    return _listed(repo, folder, pathspecs, "--others", "--exclude-standard", *whole_folders)


def ignored_matches(repo: Repository, folder: str, pathspecs: Sequence[str]) -> set[str]:
    """The ignored files that these pathspecs match. An ignored folder is not looked into."""
    options = "--others", "--ignored", "--exclude-standard", "--directory"
    return _listed(repo, folder, pathspecs, *options)


def _listed(repo: Repository, folder: str, pathspecs: Sequence[str], *options: str) -> set[str]:
    arguments = ("ls-files", "--full-name", "-z", *options, "--", *pathspecs)
    start = folder if os.path.isdir(folder) else repo.root
    # A pathspec that git refuses would fail the agent's command too.
    return set(split_fields(GitProcess(start, arguments, repo.environment).finish(ok=(0, 128))))
