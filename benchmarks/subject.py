"""A repository under measurement. The given one is only ever read."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.common import REPOTECTOR, git, run, scratch_clone, settle

_NEW_FUNCTION = {
    "python": "\n\ndef added_{0}():\n    return {0}\n",
    "typescript": "\nexport function added{0}() {{\n  return {0};\n}}\n",
    "javascript": "\nfunction added{0}() {{\n  return {0};\n}}\n",
    "go": "\nfunc Added{0}() int {{ return {0} }}\n",
    "java": "\nclass Added{0} {{}}\n",
    "rust": "\npub fn added_{0}() {{}}\n",
}


class Subject:
    def __init__(self, source: Path, stack: ExitStack) -> None:
        self.source = source
        self.name = source.name
        self._stack = stack
        self._edits = count()

    @cached_property
    def clone(self) -> Path:
        """A clone with Repotector set up and committed. Benchmarks share it, so keep it clean."""
        clone = self._stack.enter_context(scratch_clone(self.source))
        git(clone, "checkout", "--quiet", "-B", "main")
        git(clone, "remote", "remove", "origin")
        run([REPOTECTOR, "init", "--client", "claude"], clone)
        git(clone, "add", "-A")
        git(clone, "commit", "-qm", "Set up")
        settle(clone)
        return clone

    @cached_property
    def _ranked(self) -> list[dict[str, Any]]:
        """The imported source files of the main language, the most imported first."""
        files = json.loads((self.clone / ".repotector/atlas.json").read_bytes())["files"]
        importers = Counter(
            target for file in files for target in {i["path"] for i in file.get("imports", ())}
        )
        own = [f for f in files if f["kind"] == "source" and f["state"] == "parsed"]
        own = [f for f in own if importers[f["path"]] and f["language"] in _NEW_FUNCTION]
        lines: Counter[str] = Counter()
        for file in own:
            lines[file["language"]] += file["lines"]
        language = max(lines, key=lines.__getitem__)
        own = [file for file in own if file["language"] == language]
        return sorted(own, key=lambda file: -importers[file["path"]])

    @property
    def language(self) -> str:
        return self._ranked[0]["language"]

    @property
    def sources(self) -> list[str]:
        return [file["path"] for file in self._ranked]

    @property
    def hub(self) -> str:
        """The most imported file."""
        return self.sources[0]

    @property
    def popular(self) -> str:
        """A file that has more importers than nine in ten."""
        return self.sources[len(self.sources) // 10]

    def edit(self, path: str, worktree: Path | None = None) -> None:
        """Add a function, so that the file holds bytes that were never seen before."""
        with ((worktree or self.clone) / path).open("a", encoding="utf-8") as file:
            file.write(_NEW_FUNCTION[self.language].format(next(self._edits)))

    @contextmanager
    def borrowed(self) -> Iterator[Path]:
        """The clone, which is put back as it was committed."""
        yield self.clone
        git(self.clone, "reset", "--quiet", "--hard")
        git(self.clone, "clean", "-fdq")
        settle(self.clone)


Cases = list[tuple[Subject, dict[str, Any]]]
"""What a benchmark's `measure` is given: each repository with its settings in published.toml."""
