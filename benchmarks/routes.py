"""Scores the routes of a repository against its framework's own list.

    python benchmarks/routes.py REPOSITORY truth.json

framework_routes.py and express_routes.cjs write the list. A route counts if its method and its
whole path are the same, letter for letter.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from common import REPOTECTOR, report, run, scratch_clone


def main() -> None:
    source, listed = map(Path, sys.argv[1:])
    truth = {tuple(row) for row in json.loads(listed.read_text())}
    with scratch_clone(source) as repo:
        (repo / ".repotector").mkdir(exist_ok=True)
        (repo / ".repotector/intent.json").write_text('{"domain": "benchmark"}')
        run([REPOTECTOR, "refresh"], repo)
        routes = json.loads((repo / ".repotector/dna.json").read_text())["api_contracts"]
    found = {(route["method"], route["path"]) for route in routes}
    for label, rows in (("missed", truth - found), ("extra", found - truth)):
        for method, path in sorted(rows):
            print(f"{label}: {method} {path}")
    report(f"recall of {len(truth)} routes", len(found & truth) / len(truth), "")
    report(f"precision of {len(found)} routes", len(found & truth) / len(found), "")


if __name__ == "__main__":
    main()
