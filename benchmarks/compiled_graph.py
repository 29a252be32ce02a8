"""Scores the graph of Go, Rust, Java, C or C++ against a toolchain's.

    python benchmarks/compiled_graph.py REPOSITORY TRUTH.json

The truth has the form that javascript_graph.py reads. docs/languages.md says what makes an edge.
"""

from __future__ import annotations

import json
import sys
from itertools import groupby, permutations
from pathlib import Path

from common import scratch_clone
from javascript_graph import score

from repotector.languages.source_tree import folder_of

if __name__ == "__main__":
    truth = json.loads(Path(sys.argv[2]).read_bytes())
    # Go's tools list imports, and so no use within a package.
    go_files = sorted((path for path in truth["files"] if path.endswith(".go")), key=folder_of)
    for _, package in groupby(go_files, folder_of):
        truth["optional"] += permutations(package, 2)
    with scratch_clone(Path(sys.argv[1])) as clone:
        score(clone, truth)
