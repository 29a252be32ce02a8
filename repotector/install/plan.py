"""Works out the edits that parts call for, and only then makes them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import contained, remove_scraps, write_atomic
from repotector.base.text import decode_path, encode_path, one_line, show_path
from repotector.git.excludes import exclude
from repotector.git.file_history import past_versions
from repotector.git.paths import committable
from repotector.git.policy_files import read_left_out
from repotector.git.repository import Repository
from repotector.install.clients import CLAUDE
from repotector.install.parts import EmptyPlaces, Part
from repotector.install.record import SetupRecord
from repotector.install.user_files import read_text, resolve


class Edit(NamedTuple):
    """A file's text before and after an edit. None means that the file is absent on that side."""

    path: str
    before: str | None
    after: str | None
    snippet: str = ""

    @property
    def action(self) -> str:
        if self.before is None:
            return "create"
        return "delete" if self.after is None else "update"

    def data(self) -> dict[str, Any]:
        return {"path": self.path, "action": self.action}


class Skip(NamedTuple):
    """A file that is left as it is."""

    path: str
    reason: str
    snippet: str = ""

    def text(self) -> str:
        line = f"warning: left {show_path(self.path)} as it is: {one_line(self.reason)}"
        return f"{line}. Add this yourself:\n{self.snippet}" if self.snippet else line


class Plan:
    """The edits that installing or removing parts calls for.

    Parts that share a file, even through links, make one edit.
    """

    def __init__(self, repo: Repository, record: SetupRecord) -> None:
        self.repo = repo
        self.record = record
        self.skips: list[Skip] = []
        self._edits: dict[str, Edit] = {}
        self._looked_at: set[str] = set()

    @property
    def edits(self) -> list[Edit]:
        return [edit for edit in self._edits.values() if edit.before != edit.after]

    @property
    def shown_edits(self) -> list[Edit]:
        """The edits as they are shown, with files in the git folder also named from the root."""
        inside = os.path.join(self.repo.root, "")
        return [
            edit._replace(path=edit.path.removeprefix(inside).replace(os.sep, "/"))
            for edit in self.edits
        ]

    def add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self._edit(part, self._added, part.snippet)

    def remove(self, parts: Iterable[Part]) -> None:
        for part in filter(self._mentions_us, parts):
            self._edit(part, self._removed, "")

    def delete(self, path: str) -> None:
        """Plan to delete a generated file without reading it, since it can be very large."""
        with suppress(RepotectorError):
            if os.path.isfile(contained(self.repo.root, path)):
                self._edits[path] = Edit(path, "", None)

    def holds(self, part: Part) -> bool:
        """Whether the file has this part, of whatever release."""
        try:
            text = self._current(part).after
            return text is not None and _is_in(part, text)
        except (ValueError, OSError, RecursionError):
            return False

    def keep_private(self) -> None:
        """In a local set-up, give up the edits that git would show."""
        if not self.record.local:
            return
        edits = {edit.path: edit for edit in self.edits if not os.path.isabs(edit.path)}
        for path in sorted(committable(self.repo, edits)):
            del self._edits[path]
            self.skips.append(Skip(path, "git would show the change, and this set-up is local"))

    def apply(self) -> None:
        """Make the edits.

        If this is interrupted, making and applying the same plan again finishes it.
        """
        root, edits = self.repo.root, self.edits
        for folder in {os.path.dirname(path) for path in self._looked_at}:
            remove_scraps(os.path.join(root, folder))
        created = [edit.path for edit in edits if edit.before is None]
        self._save_record(created)
        private = [path for path in created if self.record.local or path == CLAUDE.personal_hooks]
        if patterns := [_ignore_pattern(path) for path in private if not os.path.isabs(path)]:
            exclude(self.repo.location, patterns)
        for edit in edits:
            file = os.path.join(root, edit.path)
            if edit.after is None:
                os.remove(file)
            else:
                mode = 0o755 if edit.after.startswith("#!") else 0o666
                is_users = edit.before is not None
                write_atomic(file, encode_path(edit.after), durable=is_users, mode=mode)

    def drop_empty_folders(self) -> None:
        """Remove the folders that held nothing but files of ours."""
        deleted = (edit.path for edit in self.edits if edit.after is None)
        ours = {f for path in (*deleted, *self.record.empty_places) for f in _above(path)}
        for folder in sorted(ours.difference(self.record.folders), reverse=True):
            with suppress(OSError, RepotectorError):
                contained(self.repo.root, folder)
                os.rmdir(os.path.join(self.repo.root, folder))

    def _save_record(self, created: list[str]) -> None:
        # A folder that an earlier, stopped run made is empty too, and is not the user's.
        planned = SetupRecord.load(self.repo.location).empty_places
        folders = {folder for path in created if path not in planned for folder in _above(path)}
        empty = (folder for folder in folders if _is_empty(self.repo.root, folder))
        self.record = self.record._replace(folders=sorted({*self.record.folders, *empty}))
        self.record.save(self.repo.location)

    def _added(self, part: Part, edit: Edit) -> str | None:
        text = edit.after or ""
        added = part.add(text)
        if added != text and not _is_in(part, text):
            found = {} if edit.before is None else part.empty_places(edit.before)
            earlier = self.record.empty_places.get(edit.path, {}) if edit.snippet else {}
            empty_places = {**self.record.empty_places, edit.path: {**earlier, **found}}
            self.record = self.record._replace(empty_places=empty_places)
        return added

    def _mentions_us(self, part: Part) -> bool:
        """Whether the part's file names Repotector.

        If it does not, or cannot be read, there is nothing to remove and no reason to warn.
        """
        try:
            edit = self._current(part)
        except (ValueError, OSError):
            return False
        return "repotector" in f"{edit.path} {edit.after}".lower()

    def _removed(self, part: Part, edit: Edit) -> str | None:
        text = edit.after
        if text is None or not _is_in(part, text):
            return text
        empty_places = self.record.empty_places.get(edit.path)
        if empty_places is None:
            empty_places = self._committed_empty_places(part, edit.path)
        removed = part.remove(text, empty_places)
        return removed if removed or "" in empty_places else None

    def _committed_empty_places(self, part: Part, path: str) -> EmptyPlaces:
        """The empty places that the file had before the part was added, according to git
        history. This is for a clone that has no record of the set-up."""
        if os.path.isabs(path):
            return {}
        for version in past_versions(self.repo, path):
            if version is None:
                break
            text = decode_path(version)
            with suppress(ValueError):
                if not _is_in(part, text):
                    return part.empty_places(text)
        return {}

    def _edit(self, part: Part, change: Callable[[Part, Edit], str | None], snippet: str) -> None:
        try:
            edit = self._current(part)
            after = change(part, edit)
        except (ValueError, OSError, RecursionError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            self._skip(Skip(part.path, reason, snippet))
            return
        if after == edit.after:
            return
        if edit.before is None and self._is_left_out(edit.path):
            self._skip(Skip(edit.path, "git tracks it, and this sparse checkout leaves it out"))
        else:
            shown = f"{edit.snippet}\n{snippet}".strip()
            self._edits[edit.path] = edit._replace(after=after, snippet=shown)

    def _is_left_out(self, path: str) -> bool:
        return not os.path.isabs(path) and read_left_out(self.repo.location, path) is not None

    def _skip(self, skip: Skip) -> None:
        """Note that a file is left as it is. Several parts of one file share one warning."""
        earlier = next((each for each in self.skips if each.path == skip.path), None)
        if earlier is None:
            self.skips.append(skip)
        elif skip.snippet not in earlier.snippet:
            joined = earlier._replace(snippet=f"{earlier.snippet}\n{skip.snippet}")
            self.skips[self.skips.index(earlier)] = joined

    def _current(self, part: Part) -> Edit:
        """The planned edit of the part's file, or one that changes nothing yet.

        An absolute path is that of a git hook, which the caller has checked already.
        """
        root = self.repo.root
        path = part.path if os.path.isabs(part.path) else resolve(root, part.path)
        self._looked_at.add(path)
        if path in self._edits:
            return self._edits[path]
        text = read_text(os.path.join(root, path))
        return Edit(path, text, text)


def _is_in(part: Part, text: str) -> bool:
    return part.remove(text, {}) != text


def _ignore_pattern(path: str) -> str:
    """The gitignore pattern for exactly this path."""
    return "/" + re.sub(r"[\\*?\[\]]", r"\\\g<0>", path)


def _above(path: str) -> Iterator[str]:
    """The folders of the worktree that hold a path, innermost first."""
    while not os.path.isabs(path) and (path := os.path.dirname(path)):
        yield path


def _is_empty(root: str, folder: str) -> bool:
    real = os.path.join(root, folder)
    return os.path.isdir(real) and not os.listdir(real)
