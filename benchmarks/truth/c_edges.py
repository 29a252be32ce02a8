"""C and C++ includes according to gcc. Usage: c_edges.py GCC REPO [INCLUDE_DIR...] < paths"""

from __future__ import annotations

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

SUFFIXES = (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".def")
INCLUDE = re.compile(r'^\s*#\s*include\s*("[^"\n]+"|<[^>\n]+>)', re.MULTILINE)


def gcc(*arguments: str | Path, source: str = "") -> subprocess.CompletedProcess[str]:
    command: list[str | Path] = [sys.argv[1], "-E", "-w", "-x", "c", *arguments]
    return subprocess.run(command, input=source, capture_output=True, errors="replace", check=False)


def spelled_includes(file: Path) -> list[str]:
    """The includes of every conditional branch, once gcc has removed the comments."""
    return INCLUDE.findall(gcc("-fpreprocessed", "-dD", "-P", file).stdout)


@cache
def resolve(spelling: str, folder: Path, flags: tuple[str, ...]) -> str | None:
    """The file that gcc opens for this include when it is written in `folder`."""
    options = ("-H", "-nostdinc", "-fmax-include-depth=2", f"-iquote{folder}", *flags, "-")
    opened = re.search(r"(?m)^\. (.+)", gcc(*options, source=f"#include {spelling}\n").stderr)
    return opened[1] if opened else None


def main() -> None:
    repo = Path(sys.argv[2])
    flags = tuple(f"-I{repo / folder}" for folder in sys.argv[3:])
    files = [line for line in sys.stdin.read().splitlines() if line.endswith(SUFFIXES)]
    for file in files:
        print("file", file, sep="\t")
        for spelling in spelled_includes(repo / file):
            if target := resolve(spelling, (repo / file).parent, flags):
                print("edge", file, os.path.relpath(target, repo), sep="\t")
            elif spelling.startswith('"'):
                for other in files:
                    if f"/{other}".endswith(f"/{spelling[1:-1]}"):
                        print("optional", file, other, sep="\t")


if __name__ == "__main__":
    main()
