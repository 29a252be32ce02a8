"""Own imports that lead nowhere, valid files that do not parse, and removals that get past."""

from __future__ import annotations

import random
import re
import statistics
from pathlib import Path
from typing import Any

from benchmarks.common import REPOTECTOR, git, report, run, scratch_clone
from benchmarks.scoring import ask, percent
from benchmarks.subject import Cases
from benchmarks.truth.own_imports import go, java, python, rust, typescript
from benchmarks.truth.own_imports.sources import OwnImport, Sources
from repotector.atlas.atlas import Atlas
from repotector.languages.facts import PARTIAL
from repotector.workspace.workspace import Workspace

READERS = (python, typescript, go, java, rust)
REMOVALS = 10
SHOWN = 8

Removal = tuple[str, str]
"""A file, and the name to take from it. With no name, the file is deleted."""


def measure(cases: Cases) -> None:
    scores = []
    for subject, settings in cases:
        with scratch_clone(subject.source) as clone:
            scores.append(_score(clone, settings))
    for title, shares in zip(("imports", "removals"), zip(*scores, strict=True), strict=True):
        report(f"{title}, median repository", statistics.median(shares), "%")
        report(f"{title}, worst repository", min(shares), "%")


def _score(clone: Path, settings: dict[str, Any]) -> tuple[float, float]:
    sources = Sources(clone)
    imports = [found for reader in READERS for found in reader.own_imports(sources)]
    run([REPOTECTOR, "init", "--local"], clone)
    with Workspace(str(clone)) as workspace:
        _report_unparsed(clone.name, sources, workspace.atlas)
        lost = [found for found in imports if not _is_linked(workspace.atlas, found)]
    for found in random.Random(0).sample(lost, min(SHOWN, len(lost))):
        print(f"  no link: {found.importer} {found.specifier}")
    linked = percent(len(imports) - len(lost), len(imports))
    report(f"{clone.name}: of {len(imports):,} own imports, linked", linked, "%", least=99.5)
    removals = _draw(imports, settings.get("removals", REMOVALS), settings.get("seed", 1))
    passed = [removal for removal in removals if not _is_blocked(clone, *removal)]
    for path, name in passed:
        print(f"  not blocked: {path} {name}")
    blocked = percent(len(removals) - len(passed), len(removals))
    report(f"{clone.name}: of {len(removals)} removals, blocked", blocked, "%", least=98)
    return linked, blocked


def _report_unparsed(project: str, sources: Sources, atlas: Atlas) -> None:
    """Python says which of its files are valid. Any other that is no sample is taken to be."""
    paths = sources.built(*(ending for reader in READERS for ending in reader.ENDINGS))
    valid = [p for p in paths if not p.endswith(".py") or python.parsed(sources.text(p))]
    unparsed = [file.path for file in atlas.files(valid) if file.state == PARTIAL]
    for path in unparsed[:SHOWN]:
        print(f"  not parsed: {path}")
    report(f"{project}: of {len(valid):,} valid files, not wholly parsed", len(unparsed), "files")


def _is_linked(atlas: Atlas, found: OwnImport) -> bool:
    links = atlas.resolution(found.importer).links
    if found.targets:
        return any(link.target in found.targets for link in links)
    return any(link.specifier == found.specifier for link in links)


def _draw(imports: list[OwnImport], count: int, seed: int) -> list[Removal]:
    """Half are files, and the rest are names."""
    files = sorted({(found.needed_file, "") for found in imports if found.needed_file})
    names = sorted({needed for found in imports for needed in found.needed_names})
    chooser = random.Random(seed)
    drawn = chooser.sample(files, min(count // 2, len(files)))
    return drawn + chooser.sample(names, min(count - len(drawn), len(names)))


def _is_blocked(clone: Path, path: str, name: str) -> bool:
    """A name is renamed throughout its file, so that only other files can be broken."""
    file = clone / path
    if name:
        file.write_bytes(re.sub(rf"\b{name}\b".encode(), rb"\g<0>Renamed", file.read_bytes()))
    else:
        file.unlink()
    git(clone, "add", "--force", "--", f":(literal){path}")
    answer = ask(clone, "gates", "--staged")
    git(clone, "checkout", "HEAD", "--", f":(literal){path}")
    return any(each["gate"] == "broken-imports" for each in answer["regressions"])
