"""The files that certainly use each Java method and field, against javac's."""

from __future__ import annotations

from benchmarks.common import git, report, scratch_clone
from benchmarks.scoring import percent
from benchmarks.subject import Cases
from benchmarks.truth import toolchains
from repotector.git.snapshot import Snapshot
from repotector.languages.model.declarations import CLASS, CONSTRUCTOR
from repotector.languages.model.values import Symbol
from repotector.symbols.program import Program
from repotector.symbols.users import users_of
from repotector.workspace.workspace import Workspace

_MOST_SHOWN = 12


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        with scratch_clone(subject.source) as clone, Workspace(str(clone)) as workspace:
            lines = toolchains.truth(toolchains.java("JavaSymbols.java"), clone).splitlines()
            rows = [tuple(line.split("\t")) for line in lines]
            wanted = {row for row in rows if row[0] != row[2]}
            head = Snapshot(git(clone, "rev-parse", "HEAD").strip())
            found = _uses(Program(workspace.atlases.atlas(head)))
        for label, pairs in (("missed", wanted - found), ("extra", found - wanted)):
            for _path, name, user in sorted(pairs)[:: len(pairs) // _MOST_SHOWN + 1]:
                print(f"  {label}: {name} in {user}")
        correct = len(found & wanted)
        report(f"{subject.name}: precision", percent(correct, len(found)), "%", least=98)
        name = f"{subject.name}: recall of {len(wanted)} pairs"
        report(name, percent(correct, len(wanted)), "%", least=85)


def _uses(program: Program) -> set[tuple[str, ...]]:
    """The defining file, the member and the using file, where the two files differ."""
    paths = program.files.named("*.java")
    program.sources.load(paths)
    members = {
        Symbol(path, each.name)
        for path in paths
        for each in program.model(path).declarations
        if each.kind != CLASS and not each.flags & CONSTRUCTOR
    }
    return {
        (*symbol, use.path)
        for symbol, users in users_of(program, members).items()
        for use in users.certain
        if use.path != symbol.path
    }
