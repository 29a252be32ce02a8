"""`review` of a branch that changes 30 files: its time, and the size of its answer."""

from __future__ import annotations

import json
from functools import partial

from benchmarks.common import REPOTECTOR, git, median_starts, report, run, settle
from benchmarks.subject import Cases, Subject

_FILES = 30
_COMMENT = {"python": "#"}


def measure(cases: Cases) -> None:
    for subject, targets in cases:
        with subject.borrowed() as clone:
            review = partial(run, [REPOTECTOR, "review"], clone, ok=(0, 1))
            for offset, when in enumerate(("the clone's first review", "a new branch")):
                paths = subject.sources[offset :: max(1, len(subject.sources) // _FILES)][:_FILES]
                git(clone, "switch", "-qC", "reviewed", "main")
                _work_on(subject, paths)
                git(clone, "commit", "-qam", "Change many files", "--no-verify")
                settle(clone)
                name = f"{subject.name}: {len(paths)} files"
                target = targets.get("starts") if offset else None
                report(f"{name}, {when}", median_starts(review, 1), "starts", target)
            edited = median_starts(review, 5, partial(subject.edit, paths[-1]))
            report(f"{name}, after an edit", edited, "starts", targets.get("starts"))
            report(f"{name}, again", median_starts(review, 9), "starts", targets.get("starts"))
            report(f"{name}, the answer", len(review().encode()), "bytes", targets.get("bytes"))
            git(clone, "switch", "-qf", "main")
            git(clone, "branch", "-qD", "reviewed")


def _work_on(subject: Subject, paths: list[str]) -> None:
    """Changes the longest function of each file, and adds a function to every third."""
    files = json.loads((subject.clone / ".repotector/atlas.json").read_bytes())["files"]
    definitions = {file["path"]: file.get("definitions", ()) for file in files}
    for number, path in enumerate(paths):
        functions = [each for each in definitions[path] if each["kind"] in ("function", "method")]
        if longest := max(functions, key=lambda it: it["endLine"] - it["line"], default=None):
            file = subject.clone / path
            lines = file.read_text("utf-8").split("\n")
            lines[longest["endLine"] - 1] += f"  {_COMMENT.get(subject.language, '//')} changed"
            file.write_text("\n".join(lines), "utf-8")
        if number % 3 == 0 or not longest:
            subject.edit(path)
