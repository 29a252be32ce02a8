"""The share of a repository's own imports that are resolved, and a sample of links to read."""

from __future__ import annotations

import random
import re

from benchmarks.common import report, scratch_clone
from benchmarks.scoring import percent
from benchmarks.subject import Cases
from repotector.atlas.atlas import Atlas
from repotector.languages.facts import PARSED, Facts
from repotector.languages.uses import uses_of
from repotector.workspace.workspace import Workspace

SAMPLE = 25


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        with scratch_clone(subject.source) as clone, Workspace(str(clone)) as workspace:
            _score(subject.name, workspace.atlas, settings["language"], settings["own"])


def _score(project: str, atlas: Atlas, language: str, own: str) -> None:
    """`own` matches the project's imports. It is given, so that the resolver does not choose."""
    files = [file for file in atlas.files() if file.language == language]
    declared = {
        file.path: facts.extra.get("declares", ()) if (facts := atlas.facts(file.path)) else ()
        for file in files
    }
    namespaces = {namespace for rows in declared.values() for namespace, _, _ in rows}
    imports, missed, links = 0, [], []
    for file in files:
        facts, linked = atlas.facts(file.path), atlas.resolution(file.path).links
        ours = [each for each in facts.imports if re.match(own, each.specifier)] if facts else []
        resolved = {link.specifier for link in linked}
        itself = tuple(
            f"{namespace}.{name}.".lstrip(".") for namespace, name, _ in declared[file.path]
        )
        resolved |= {each.specifier for each in ours if f"{each.specifier}.".startswith(itself)}
        imports += len(ours)
        missed += [(file.path, each) for each in ours if each.specifier not in resolved]
        links += [(file.path, facts, link) for link in linked]
    # An import of a whole namespace links only to the files that are used, perhaps none.
    missed = [(path, found) for path, found in missed if found.specifier not in namespaces]
    clean = sum(file.state == PARSED for file in files)
    report(f"{project}: of {len(files)} files, parsed cleanly", clean, "files")
    share = percent(imports - len(missed), imports)
    report(f"{project}: of {imports:,} own imports, resolved", share, "%")
    chooser = random.Random(0)
    for path, found in chooser.sample(missed, min(SAMPLE, len(missed))):
        print(f"  no link: {path}:{found.line} {found.specifier}")
    for path, facts, link in chooser.sample(links, min(SAMPLE, len(links))):
        used = [line for _, spelling in link.names for line in _lines_using(facts, spelling)]
        line = min(used, default=link.line)
        text = (atlas.text(path) or "").split("\n")[line - 1].strip()[:100]
        print(f"  {path}:{line} -> {link.target}\n      {text}")


def _lines_using(facts: Facts, spelling: str) -> list[int]:
    """Where a file uses the second of a pair in `Link.names`, or any member given as `.total`."""
    wanted = f"{spelling}."
    return sorted(
        {
            line
            for chain, lines in uses_of(facts).items()
            if f"{chain}.".startswith(wanted) or (spelling[0] == "." and wanted in f"{chain}.")
            for line in lines
        }
    )
