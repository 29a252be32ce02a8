"""How long does `gates --staged` take on one changed file, with every gate on?

    python benchmarks/staged_latency.py REPOSITORY FILE

Each round stages content that was never seen before, as a real commit does.
"""

from __future__ import annotations

import argparse
from itertools import count
from pathlib import Path

from common import REPOTECTOR, git, median_seconds, python_start, report, run, scratch_clone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("file", help="a Python file of the repository")
    options = parser.parse_args()
    with scratch_clone(options.repository) as clone:
        run([REPOTECTOR, "init"], clone)
        git(clone, "add", "-A")
        git(clone, "commit", "--no-verify", "-m", "Add Repotector")
        file, rounds = clone / options.file, count()
        original = file.read_text()

        def edit() -> None:
            file.write_text(f"{original}\n\ndef added():\n    return {next(rounds)}\n")
            git(clone, "add", file)

        seconds = median_seconds(lambda: run([REPOTECTOR, "gates", "--staged"], clone), 21, edit)
    report("gates --staged, one changed file", seconds / python_start(), "starts", 12)


if __name__ == "__main__":
    main()
