"""One run of a check on one tree, and the store that keeps runs by tree and command."""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from repotector.base.files import write_cache
from repotector.base.packing import code_version, pack, read_packed
from repotector.base.secrets import redact
from repotector.base.text import one_line, visible
from repotector.checks.assertions import Outcome
from repotector.checks.failures import Failure, read_failures
from repotector.checks.project_check import ProjectCheck
from repotector.git.location import Location

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_RULE = re.compile(r"([=!_⎯])\1{9,}")
_OUTPUT_KEPT, _OUTPUT_SEARCHED = 4000, 50_000
# What a shell exits with for a command that it cannot run, or cannot find.
_CANNOT_START = (126, 127)
# A failure may be the machine's doing, as when a database was down, so it is believed only briefly.
_FAILURE_SECONDS = 3600


class Run(NamedTuple):
    status: int
    trouble: str
    """Why it has no result: it could not start, timed out, or its setup failed."""
    failures: list[Failure]
    gap: str
    """Why more may be wrong than `failures` shows."""
    output: str
    """The end of what it printed, redacted."""
    seconds: float
    rewritten: Sequence[str] = ()
    """The tracked files that it changed, as a formatter or a fixer does."""
    is_kept: bool = False
    """Whether it is an earlier run's result."""

    @property
    def has_passed(self) -> bool:
        return not (self.status or self.trouble)


def run_of(outcome: Outcome, root: str, seconds: float) -> Run:
    """What a command's outcome says, with its paths taken from `root`, where it ran."""
    output = _COLOUR.sub("", outcome.stdout).replace(os.path.join(root, ""), "")
    shown, trouble = output_end(output), outcome.trouble
    if not trouble and outcome.status in _CANNOT_START:
        trouble = f"it could not start: {one_line(shown.rpartition(chr(10))[2])}"
    if trouble or not outcome.status:
        return Run(outcome.status, redact(trouble), [], "", shown, seconds)
    failures, gap = read_failures(output)
    failures = [f._replace(name=redact(f.name), detail=redact(f.detail)) for f in failures]
    return Run(outcome.status, "", failures, redact(outcome.unseen or gap), shown, seconds)


def output_end(output: str) -> str:
    """The last lines of a command's output, fit to be shown and stored."""
    end = visible(redact(_COLOUR.sub("", output[-_OUTPUT_SEARCHED:])))
    return _RULE.sub(r"\1\1\1", end)[-_OUTPUT_KEPT:].strip()


class KeptRuns:
    """The results of earlier runs, shared by the worktrees of a clone."""

    def __init__(self, location: Location) -> None:
        self._folder = os.path.join(location.cache_dir, "checks")
        self._version = code_version("checks")

    def find(self, check: ProjectCheck, tree: str) -> Run | None:
        key, file = self._place(check, tree)
        kept_key, at, fields = read_packed(file) or ("", 0, ())
        if kept_key != key:
            return None
        run = Run(*fields)
        if not run.has_passed and time.time() - at > _FAILURE_SECONDS:
            return None
        return run._replace(failures=[Failure(*each) for each in run.failures], is_kept=True)

    def keep(self, check: ProjectCheck, tree: str, run: Run) -> None:
        """A run that had trouble is not kept, as the next may go better."""
        if not run.trouble:
            key, file = self._place(check, tree)
            fields = (*run[:2], [tuple(each) for each in run.failures], *run[3:])
            write_cache(file, pack((key, time.time(), fields)))

    def _place(self, check: ProjectCheck, tree: str) -> tuple[str, str]:
        """A run's key and its file. There are 4,096 files at most, and a clash is only a miss."""
        key = hashlib.sha256(ascii((self._version, tree, check.run, check.setup)).encode())
        return key.hexdigest(), os.path.join(self._folder, key.hexdigest()[:3])
