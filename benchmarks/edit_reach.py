"""How much of the atlas one edit makes us work out again, over a seeded sample of files.

python benchmarks/edit_reach.py REPOSITORY LANGUAGE [--add TEXT]

TEXT is appended to each file in turn: a comment unless given, or say a new definition.
"""

from __future__ import annotations

import argparse
import random
import statistics
import time
from pathlib import Path

from common import report, scratch_clone

from repotector.operations.workspace import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("language")
    parser.add_argument("--add", default="// edited")
    arguments = parser.parse_args()
    with scratch_clone(arguments.repository) as clone:
        with Workspace(str(clone)) as workspace:
            paths = [f.path for f in workspace.atlas.files() if f.language == arguments.language]
        resolved, seconds = [], []
        for path in random.Random(0).sample(paths, min(21, len(paths))):
            before = (clone / path).read_bytes()
            with Workspace(str(clone)) as clean, Workspace(str(clone)) as edited:
                atlas = clean.atlas
                (clone / path).write_bytes(before + f"\n{arguments.add}\n".encode())
                snapshot, start = edited.snapshot, time.process_time()
                resolved.append(len(clean.atlases.derive(atlas, snapshot).reconsidered))
                seconds.append(time.process_time() - start)
            (clone / path).write_bytes(before)
    for name, summary in (("median", statistics.median), ("most", max)):
        report(f"files resolved again of {len(paths)}, {name}", summary(resolved), "")
        report(f"CPU time of the update, {name}", 1000 * summary(seconds), "ms")


if __name__ == "__main__":
    main()
