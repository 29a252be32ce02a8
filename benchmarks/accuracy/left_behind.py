"""Real commits with one file put back as it was: the gates, against the language's compiler."""

from __future__ import annotations

import inspect
import json
import random
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from itertools import islice, pairwise
from types import ModuleType
from typing import NamedTuple, cast

from benchmarks.common import git, report
from benchmarks.history import History, history_of
from benchmarks.scoring import percent
from benchmarks.subject import Cases
from benchmarks.truth import toolchains
from benchmarks.truth.compilers import Compiler, Complaint
from repotector.gates.finding import Finding
from repotector.git.snapshot import Change, Snapshot, diff

COMMITS = 300
CASES = 150
GATES = ("broken-imports", "broken-references")
_MOST_FILES_IN_A_COMMIT = 20
_MOST_CASES_OF_A_COMMIT = 3


class Case(NamedTuple):
    parent: str
    commit: str
    path: str
    """The file that is left behind."""
    change: Change
    touched: list[str]
    """The source files that the commit added or edited."""
    others: tuple[str, ...] = ()
    """The files to ask the compiler about instead."""


def measure(cases: Cases) -> None:
    total: Counter[str] = Counter()
    for subject, settings in cases:
        module = import_module(f"benchmarks.truth.compilers.{settings['language']}")
        compiler, tally = cast(Compiler, module), Counter[str]()
        with history_of(subject.source, settings.get("commits", COMMITS)) as history:
            for case in islice(_cases(history, compiler.ENDINGS), settings.get("cases", CASES)):
                tally.update(_score(history, compiler, case))
        _report(subject.name, tally)
        total += tally
    if len(cases) > 1:
        _report("all", total)


def _report(name: str, tally: Counter[str]) -> None:
    caught = percent(tally["broken and blocked"], tally["broken"])
    report(f"{name}: of {tally['broken']} broken, blocked", caught, "%", least=90)
    report(f"{name}: of {tally['sound']} sound, blocked", tally["sound and blocked"], "cases", 0)
    report(f"{name}: left out, with errors of other kinds", tally["other"], "cases")


def _cases(history: History, endings: tuple[str, ...]) -> Iterator[Case]:
    """The newest first. Files are drawn by the commit's id, so every run has the same cases."""
    for commit, parent in pairwise(reversed(history.commits)):
        changes = diff(history.repo, Snapshot(parent), Snapshot(commit))
        code = {path: change for path, change in changes.items() if path.endswith(endings)}
        edited = sorted(path for path, change in code.items() if change.old and change.new)
        if 1 < len(code) <= _MOST_FILES_IN_A_COMMIT:
            touched = sorted(path for path, change in code.items() if change.new)
            random.Random(commit).shuffle(edited)
            for path in edited[:_MOST_CASES_OF_A_COMMIT]:
                yield Case(parent, commit, path, code[path], touched)


def _score(history: History, compiler: Compiler, case: Case) -> list[str]:
    new = _new_complaints(history, compiler, case)
    missing = [each for each in new if each.is_missing]
    if new and not missing:
        return ["other"]
    put_back = Snapshot(case.commit, {case.path: Change(case.change.new, case.change.old)})
    blocks = history.verdict(put_back, case.parent, GATES).regressions
    label = f"  {case.commit[:9]} without {case.path}"
    if missing and not blocks:
        print(f"{label} is missed: {missing[0].path} {missing[0].message}", flush=True)
    elif blocks and not missing:
        if all(_is_broken_itself(history, compiler, case, each) for each in blocks):
            print(f"{label} is left out, as the commit is broken: {blocks[0].text()}", flush=True)
            return ["other"]
        print(f"{label} is sound, but blocked: {blocks[0].text()}", flush=True)
    kind = "broken" if missing else "sound"
    return [kind, f"{kind} and blocked"] if blocks else [kind]


def _new_complaints(history: History, compiler: Compiler, case: Case) -> list[Complaint]:
    """What the compiler says of this mixture, and neither of the commit nor of its parent."""
    new = _said_of(history, compiler, case, case.commit, case.path)
    for commit in (case.commit, case.parent):
        new = new and new - _said_of(history, compiler, case, commit)
    return sorted(new)


def _is_broken_itself(history: History, compiler: Compiler, case: Case, block: Finding) -> bool:
    """Whether the real commit has this very fault, maybe in a file that it does not touch."""
    case = case._replace(others=(block.path,))
    now, before = (_said_of(history, compiler, case, each) for each in (case.commit, case.parent))
    missing = (each for each in now - before if each.is_missing and each.path == block.path)
    return any(block.subject in each.message for each in missing)


def _said_of(
    history: History, compiler: Compiler, case: Case, commit: str, put_back: str = ""
) -> set[Complaint]:
    def ask() -> str:
        git(history.clone, "checkout", "--quiet", "--force", "--detach", commit)
        if put_back:
            git(history.clone, "checkout", case.parent, "--", f":(literal){put_back}")
        paths = [path for path in case.others or case.touched if (history.clone / path).is_file()]
        return json.dumps(compiler.complaints(history.clone, paths) if paths else [])

    adapter = inspect.getsource(cast(ModuleType, compiler))
    answer = toolchains.remembered([adapter, case.commit, commit, put_back, *case.others], ask)
    return set(map(Complaint._make, json.loads(answer)))
