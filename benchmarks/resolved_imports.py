"""The share of a repository's own imports that lead to a file, and a sample of links to read.

    python benchmarks/resolved_imports.py REPO LANGUAGE OWN [--sample N]

OWN is a regular expression for how the repository's own import specifiers start. It is given, not
worked out, so that the resolver does not choose what it is measured on. An import of a whole
namespace links only to the files that are used, perhaps none: those are counted apart.
"""

from __future__ import annotations

import argparse
import random
import re
from pathlib import Path

from common import report, scratch_clone

from repotector.atlas.atlas import Atlas
from repotector.languages.facts import PARSED
from repotector.languages.uses import lines_using
from repotector.operations.workspace import Workspace


def measure(atlas: Atlas, language: str, own: str, sample: int) -> None:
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
    clean = sum(file.state == PARSED for file in files)
    print(f"{len(files)} files, {clean} parsed cleanly, {imports} own imports, {len(links)} links")
    report("own imports that lead to a file", 100 * (1 - len(missed) / imports), "%")
    missed = [(path, found) for path, found in missed if found.specifier not in namespaces]
    report("own imports that lead to a file or a namespace", 100 * (1 - len(missed) / imports), "%")
    chooser = random.Random(0)
    for path, found in chooser.sample(missed, min(sample, len(missed))):
        print(f"no link: {path}:{found.line} {found.specifier}")
    for path, facts, link in chooser.sample(links, min(sample, len(links))):
        used = [line for _, spelling in link.names for line in lines_using(facts, spelling)]
        line = min(used, default=link.line)
        text = (atlas.text(path) or "").split("\n")[line - 1].strip()[:100]
        print(f"{path}:{line} -> {link.target} {[name for name, _ in link.names][:2]}\n    {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("language")
    parser.add_argument("own")
    parser.add_argument("--sample", type=int, default=0)
    arguments = parser.parse_args()
    with scratch_clone(arguments.repo) as clone, Workspace(str(clone)) as workspace:
        measure(workspace.atlas, arguments.language, arguments.own, arguments.sample)


if __name__ == "__main__":
    main()
