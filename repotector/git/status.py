"""Which files of a worktree are uncommitted, asked as cheaply as a hook needs it."""

from __future__ import annotations

from collections.abc import Collection

from repotector.base.text import decode_path
from repotector.git.location import Location
from repotector.git.process import BriefProcess, base_environment, filter_names, without_filters

_STATUS = "status --porcelain=v2 -z --untracked-files=all --no-renames --ignore-submodules=all"
_MOST_PATHSPECS = 100
# For a changed and for an unmerged file: how many fields stand before its path, and which of them
# is its blob in HEAD.
_LAYOUTS = {"1": (8, 6), "u": (10, 8)}


class Status:
    """A running `git status` of a worktree, or of some paths. It runs none of git's filters."""

    def __init__(self, location: Location, paths: Collection[str] | None = None) -> None:
        self.staged: dict[str, str] = {}
        """After `finish`, each staged blob that is neither in HEAD nor on disk, by path."""
        self._root = location.root
        self._paths = None if paths is None else set(paths)
        environment = base_environment()
        listing = ("config", "--list", "--name-only", "-z")
        settings = decode_path(BriefProcess(location.root, listing, environment).finish())
        environment = without_filters(environment, filter_names(settings.split("\0")))
        named = paths if paths and len(paths) <= _MOST_PATHSPECS else ()
        arguments = [*_STATUS.split(), "--", *(f":(literal){path}" for path in named)]
        self._process = BriefProcess(location.root, arguments, environment)

    def finish(self) -> dict[str, str]:
        """Each changed, deleted or untracked file, with its blob in HEAD or else an empty string.

        Ignored files and nested repositories are left out.
        """
        bases: dict[str, str] = {}
        for row in decode_path(self._process.finish()).split("\0"):
            if row.startswith("? ") and not row.endswith("/"):
                bases.setdefault(row[2:], "")
            elif row[:1] in _LAYOUTS:
                before_path, in_head = _LAYOUTS[row[0]]
                fields = row.split(" ", before_path)
                bases[fields[-1]] = fields[in_head] if fields[in_head].strip("0") else ""
                if fields[1][0] in "AM" and fields[1][1] != "." and fields[0] == "1":
                    self.staged[fields[-1]] = fields[7]
        wanted = bases.keys() if self._paths is None else self._paths
        return {path: base for path, base in bases.items() if path in wanted}

    def read_staged(self, limit: int) -> dict[str, bytes]:
        """The content of each path in `staged`, unless it has more bytes than `limit`."""
        from contextlib import closing, suppress

        from repotector.git.repository import Repository, TooLargeError

        contents = {}
        with closing(Repository.discover(self._root)) as repo:
            for path, blob in self.staged.items():
                with suppress(TooLargeError):
                    if (data := repo.read_blob(blob, limit)) is not None:
                        contents[path] = data
        return contents
