"""Scores the JavaScript graph against a compiler's, and measures extraction against a bare parse.

    python benchmarks/javascript_graph.py REPOSITORY TRUTH.json

The truth lists `files`, the `edges` between them, and `optional` edges that count neither way,
whose target may be a folder ending in a slash. docs/javascript.md says what makes an edge.
"""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path
from typing import Any

from common import REPOTECTOR, report, run, scratch_clone

from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.facts import PARTIAL
from repotector.languages.javascript import extract
from repotector.languages.parsing import parse
from repotector.languages.registry import extension_of, language_for_extension
from repotector.languages.source_tree import ancestors


def score(repo: Path, truth: dict[str, Any]) -> None:
    graph = json.loads(run([REPOTECTOR, "graph", "--json"], repo))
    files, optional = set(truth["files"]), set(map(tuple, truth["optional"]))
    wanted = set(map(tuple, truth["edges"]))
    found = {(edge["from"], edge["to"]) for edge in graph["edges"]}
    extra = [
        (importer, target)
        for importer, target in found - wanted - optional
        if {importer, target} <= files
        and not any((importer, f"{folder}/") in optional for folder in ancestors(target))
    ]
    correct = len(found & wanted)
    report("edges in the truth", len(wanted), "")
    report("precision", 100 * correct / (correct + len(extra)), "%")
    report("recall", 100 * correct / len(wanted), "%")


def measure_extraction(repo: Path, paths: list[str]) -> None:
    sources = [
        ((repo / path).read_bytes(), language_for_extension(extension_of(path)).grammar)
        for path in paths
        if (repo / path).stat().st_size <= PARSE_LIMIT
    ]
    start = time.process_time()
    rejected = sum(parse(*each).has_error for each in sources)
    middle = time.process_time()
    partial = sum(extract(*each).state == PARTIAL for each in sources)
    report("extraction", (time.process_time() - middle) / (middle - start), "bare parses")
    report("files", len(sources), "")
    report("rejected by the grammar", rejected, "")
    report("still rejected once respelt", partial, "")


if __name__ == "__main__":
    known = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))
    with scratch_clone(Path(sys.argv[1])) as clone:
        score(clone, known)
        measure_extraction(clone, known["files"])
