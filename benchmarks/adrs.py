"""What is read from real ADR folders.

python benchmarks/adrs.py REPOSITORY... [--each]
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from pathlib import Path

from common import REPOTECTOR, git, run


def measure(repo: Path, each: bool) -> None:
    answer = json.loads(run([REPOTECTOR, "decisions", "list", "--all", "--json"], repo))
    adrs = sorted((r for r in answer["records"] if r["format"] == "adr"), key=lambda r: r["path"])
    statuses = Counter(adr["status"] for adr in adrs)
    options = [option for adr in adrs for option in adr["rejected"]]
    print(
        f"{repo.name} at {git(repo, 'rev-parse', '--short', 'HEAD')}: {len(adrs)} ADRs "
        f"({', '.join(f'{number} {status}' for status, number in statuses.most_common())}), "
        f"{len(options)} rejected options in {sum(bool(adr['rejected']) for adr in adrs)}, "
        f"{len(answer['problems'])} problems"
    )
    for adr in adrs if each else ():
        print(f"  {adr['id']} [{adr['status']}] {adr['choice']}")
        print("".join(f"    - {option['option']}\n" for option in adr["rejected"]), end="")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument(
        "--each", action="store_true", help="list each ADR, to compare with its file"
    )
    arguments = parser.parse_args()
    for repository in arguments.repositories:
        measure(repository.resolve(), arguments.each)
