"""The files that use a TypeScript method or field: the symbol model, against the compiler."""

from __future__ import annotations

import json
from contextlib import closing
from pathlib import Path

from benchmarks.common import git, report, scratch_clone
from benchmarks.scoring import leave_out, percent
from benchmarks.subject import Cases
from benchmarks.truth import toolchains
from repotector.atlas.store import AtlasStore
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.languages.model.values import Symbol
from repotector.symbols.program import Program
from repotector.symbols.users import users_of

SAMPLE, SEED = "200", "1"


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        try:
            with scratch_clone(subject.source) as clone:
                _score(clone)
        except toolchains.MissingProgramError as error:
            leave_out(subject, str(error))


def _score(clone: Path) -> None:
    """By file, without the defining one. Guesses by name do not count as found."""
    compiler = toolchains.typescript("typescript_references.cjs")
    truth = json.loads(toolchains.truth(compiler, clone, SAMPLE, SEED, "members"))
    users = {Symbol(each["path"], each["name"]): each["users"] for each in truth["symbols"]}
    with closing(Repository.discover(str(clone))) as repo, closing(AtlasStore(repo)) as store:
        head = Snapshot(git(clone, "rev-parse", "HEAD").strip())
        answers = users_of(Program(store.atlas(head)), users)
    wanted = {(it, path) for it, paths in users.items() for path in paths if path != it.path}
    found = {
        (symbol, use.path)
        for symbol, each in answers.items()
        for use in (*each.certain, *each.through_base)
        if use.path != symbol.path and use.path in truth["files"]
    }
    for symbol, path in sorted(wanted ^ found):
        print(f"  {symbol.name}: {'extra' if (symbol, path) in found else 'missed'} {path}")
    correct = len(found & wanted)
    report(f"{clone.name}: precision", percent(correct, len(found)), "%", least=98)
    recall = percent(correct, len(wanted))
    report(f"{clone.name}: recall of {len(wanted)} pairs", recall, "%", least=85)
