"""The users of a method or a field, against those that the language's compiler finds."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.common import report, scratch_clone
from benchmarks.scoring import leave_out, percent
from benchmarks.subject import Cases
from benchmarks.truth import toolchains
from repotector.languages.model.values import Symbol
from repotector.symbols.code import Code
from repotector.symbols.places import CERTAIN, THROUGH_BASE
from repotector.symbols.usage import Usage
from repotector.workspace.workspace import Workspace

SAMPLE, SEED = 200, 1


class Comparison(NamedTuple):
    """The users of one member. Guesses by name do not count as found."""

    member: Symbol
    wanted: set[str]
    found: set[str]
    unjudged: set[str]
    """What was found where the reference cannot tell what the name means."""


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        draw = str(settings.get("sample", SAMPLE)), str(settings.get("seed", SEED))
        try:
            with scratch_clone(subject.source) as clone, Workspace(str(clone)) as workspace:
                usage = Usage(Code(workspace.atlas))
                if "package" in settings:
                    _score(clone, "lines", _in_python(usage, clone, settings["package"], *draw))
                elif "language" in settings:
                    _score(clone, "files", _in_compiled(usage, clone, settings["language"]))
                else:
                    _score(clone, "files", _in_typescript(usage, clone, *draw))
        except toolchains.MissingProgramError as error:
            leave_out(subject, str(error))


def _in_python(usage: Usage, clone: Path, *arguments: str) -> Iterator[Comparison]:
    """By line."""
    jedi = toolchains.python("jedi_members.py", toolchains.JEDI)
    truth = json.loads(toolchains.truth(jedi, clone, *arguments))
    for member, wanted in _members(truth):
        found = {f"{it.path}:{it.line}" for it in usage.of(member) if it.kind == CERTAIN}
        judged = set(truth["judged"][member.name.partition(".")[2]])
        yield Comparison(member, wanted, found & judged, found - judged)


def _in_typescript(usage: Usage, clone: Path, *draw: str) -> Iterator[Comparison]:
    """By file, without the defining one. The compiler counts the uses of an overridden member."""
    compiler = toolchains.typescript("typescript_references.cjs")
    truth = json.loads(toolchains.truth(compiler, clone, *draw, "members"))
    for member, wanted in _members(truth):
        others = set(truth["files"]) - {member.path}
        found = others & {it.path for it in usage.of(member) if it.kind in (CERTAIN, THROUGH_BASE)}
        unjudged = found.intersection(truth["untyped"][member.name.partition(".")[2]]) - wanted
        yield Comparison(member, wanted & others, found - unjudged, unjudged)


def _in_compiled(usage: Usage, clone: Path, language: str) -> Iterator[Comparison]:
    """Every member of Go, Java or Rust. By file, without the defining one."""
    if language == "go":
        truth = json.loads(toolchains.truth(toolchains.go("go_types.go"), clone, "members"))
        files, users = set(truth["files"]), dict(_members(truth))
    elif language == "java":
        files, users = _rows(toolchains.truth(toolchains.java("JavaSymbols.java"), clone))
    else:
        files, users = _rows(toolchains.truth(toolchains.rust("rust_edges.py"), clone, "members"))
    for member, wanted in users.items():
        found = {it.path for it in usage.of(member) if it.kind == CERTAIN} - {member.path}
        yield Comparison(member, wanted - {member.path}, found & files, found - files)


def _rows(said: str) -> tuple[set[str], dict[Symbol, set[str]]]:
    """A row holds the defining file, the member's dotted name, and a file that names it."""
    users = defaultdict(set)
    for path, name, user in (line.split("\t") for line in said.splitlines()):
        users[Symbol(path, name)].add(user)
    return set().union(*users.values()), users


def _members(truth: dict[str, Any]) -> Iterator[tuple[Symbol, set[str]]]:
    return ((Symbol(it["path"], it["name"]), set(it["users"] or ())) for it in truth["symbols"])


def _score(clone: Path, unit: str, comparisons: Iterator[Comparison]) -> None:
    tally: Counter[str] = Counter()
    for (path, name), wanted, found, unjudged in comparisons:
        tally.update(wanted=len(wanted), found=len(found), unjudged=len(unjudged))
        tally.update(correct=len(wanted & found))
        for fault, places in (("missed", wanted - found), ("extra", found - wanted)):
            if places:
                print(f"  {path} {name}: {fault} {len(places)}, as {sorted(places)[:3]}")
    correct, wanted = tally["correct"], tally["wanted"]
    report(f"{clone.name}: precision", percent(correct, tally["found"]), "%", least=98)
    report(f"{clone.name}: recall of {wanted} {unit}", percent(correct, wanted), "%", least=85)
    report(f"{clone.name}: found, but not judged", tally["unjudged"], unit)
