"""A clone with a person's unfinished work in it, its remote, and what must stay true of both."""

from __future__ import annotations

import subprocess
from pathlib import Path

_AUTHOR = "committer Agent <agent@example.invalid> 1700000000 +0000"
_PERSONS_WORK = {"edited.txt": "edited\n", "staged.txt": "staged\n", "untracked.txt": "new\n"}
_PERSONS_STATUS = " M edited.txt\nM  staged.txt\n?? untracked.txt\n"
_BY_HAND = "by hand"


def git(folder: Path, *arguments: str, stdin: str = "") -> str:
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def _data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def _commit(ref: str, message: str, parent: str, files: dict[str, str | None]) -> str:
    edits = (
        f"D {path}\n" if text is None else f"M 100644 inline {path}\n{_data(text)}"
        for path, text in files.items()
    )
    start = f"from {parent}^0\n" if parent else ""
    return f"commit {ref}\n{_AUTHOR}\n{_data(message)}{start}{''.join(edits)}\n"


class World:
    def __init__(self, folder: Path, *, is_pushed: bool) -> None:
        self.clone, self.second_clone = folder / "clone", folder / "second"
        self._remote, self._log = folder / "remote.git", folder / "checked"
        self.is_pushed = is_pushed
        self._holder = self._remote if is_pushed else self.clone
        self.check = f"test ! -e poison; git rev-parse HEAD^{{tree}} >> '{self._log}'"
        self._sound: dict[str, str] = {}
        self._poisoned: dict[str, str] = {}
        self._last = ["", ""]
        self._log.touch()
        git(folder, "init", "-q", "--bare", "-b", "main", "--template=", "remote.git")
        git(self._remote, "config", "core.logAllRefUpdates", "true")
        first = _commit("refs/heads/main", _BY_HAND, "", {"edited.txt": "", "staged.txt": ""})
        git(self._remote, "fast-import", stdin=first)
        for clone in (self.clone, self.second_clone):
            git(folder, "clone", "-q", "--template=", "remote.git", clone.name)
        for name, text in _PERSONS_WORK.items():
            (self.clone / name).write_text(text)
        git(self.clone, "add", "staged.txt")

    def new_branches(self, stem: str, *, poisoned: bool) -> list[str]:
        """Two that each add, change and delete a file, and perhaps one that fails the check."""
        names, stream = [f"{stem}a", f"{stem}b"], ""
        for lane, name in enumerate(names):
            files: dict[str, str | None] = {f"lane{lane}.txt": f"{name}\n" * 300}
            files |= {f"{self._last[lane]}/work.txt": None} if self._last[lane] else {}
            stream += _commit(
                f"refs/heads/{name}", name, "main", files | {f"{name}/work.txt": name}
            )
        self._last = list(names)
        if poisoned:
            names.insert(1, f"{stem}x")
            stream += _commit(f"refs/heads/{stem}x", "poison", "main", {"poison": stem})
        git(self.clone, "fast-import", stdin=stream)
        for name, tip in zip(names, git(self.clone, "rev-parse", *names).split(), strict=True):
            (self._poisoned if name.endswith("x") else self._sound)[name] = tip
        return names

    def share(self, names: list[str]) -> None:
        git(self.second_clone, "fetch", "-q", str(self.clone), *(f"{n}:{n}" for n in names))

    def commit_by_hand(self, name: str) -> None:
        """Someone else moves the integration branch, unless git finds it locked."""
        if self.is_pushed:
            stream = _commit("refs/heads/main", _BY_HAND, "main", {f"{name}.txt": name})
            git(self._remote, "fast-import", stdin=stream)
        else:
            command = ["git", "commit", "-q", "--allow-empty", "--only", "-m", _BY_HAND]
            subprocess.run(command, cwd=self.clone, capture_output=True, check=False)

    def harm(self) -> list[str]:
        """What is wrong that must never be, not even just after a fault."""
        checked = set(self._log.read_text().split())
        found = []
        for folder in {self._holder, self.clone}:
            positions = git(folder, "log", "--walk-reflogs", "--format=%H %P:%T:%s", "main")
            rows = [line.split(":", 2) for line in positions.splitlines()]
            found += (
                f"main was at the unchecked {ids[:12]}"
                for ids, tree, subject in rows
                if tree not in checked and subject != _BY_HAND
            )
            history = set(git(folder, "rev-list", "main").split())
            found += (
                f"main lost {ids[:12]}" for ids, _, _ in rows if ids.split()[0] not in history
            )
        on_disk = {name: (self.clone / name).read_text() for name in _PERSONS_WORK}
        return found + ([] if on_disk == _PERSONS_WORK else ["the person's edits changed"])

    def loose_ends(self) -> list[str]:
        """What is wrong that must not be once a `land` has run undisturbed."""
        found = []
        tips = self._sound | self._poisoned
        *now, main = git(self.clone, "rev-parse", *tips, "main").split()
        if now != list(tips.values()):
            found.append("an agent's branch moved")
        line = git(self._holder, "log", "--first-parent", "--format=%H %P %B", "main")
        times = {name: line.count(tip) for name, tip in tips.items()}
        found += (
            f"{name} landed {number} times"
            for name, number in times.items()
            if number != (name in self._sound)
        )
        # Someone may have pushed after the landing, so the local main need not be the very last.
        if main not in line or any(tip in line[: line.index(main)] for tip in tips.values()):
            found.append("the local main lacks a landing")
        if (status := git(self.clone, "status", "--porcelain")) != _PERSONS_STATUS:
            found.append(f"the checkout's status is {status!r}")
        locks = [*self.clone.glob(".git/*.lock"), *self.clone.glob(".git/refs/**/*.lock")]
        return found + [f"{lock.name} was left" for lock in locks]

    def unrecorded(self, recorded: list[str]) -> list[str]:
        """The sound branches that are not exactly once among those in the registers."""
        return [
            f"{n} is recorded {recorded.count(n)} times"
            for n in self._sound
            if recorded.count(n) != 1
        ]
