"""Cold `init`, and answers after an edit. Usage: atlas.py REPO FILE_TO_EDIT"""

from __future__ import annotations

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from common import REPOTECTOR, git, median_seconds, python_start, report, run, scratch_clone
from tree_sitter_language_pack import get_parser

from repotector.languages.registry import language_of

_SAMPLE_SECONDS = 0.02


def bare_parse_seconds(repo: Path, grammar: str) -> float:
    """One core parsing the files of one grammar, read beforehand."""
    paths = git(repo, "ls-files", "-z").split("\0")
    chosen = (path for path in paths if (found := language_of(path)) and found.grammar == grammar)
    sources = [(repo / path).read_bytes() for path in chosen if (repo / path).is_file()]
    parser = get_parser(grammar)
    return median_seconds(lambda: sum(parser.parse(each) is None for each in sources), 3)


def forget(repo: Path) -> None:
    shutil.rmtree(repo / ".git/repotector", ignore_errors=True)
    git(repo, "checkout", "--quiet", "--", ".")
    git(repo, "clean", "-fdxq")


def peak_megabytes(command: list[str], repo: Path) -> float:
    """The largest sum of resident memory over the command and its children (Linux)."""
    process = subprocess.Popen(command, cwd=repo, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        pages, family = 0, [process.pid]
        for pid in family:
            try:
                pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
                family += map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
            except OSError:
                continue
        peak = max(peak, pages)
        time.sleep(_SAMPLE_SECONDS)
    return peak * os.sysconf("SC_PAGE_SIZE") / 1e6


def main(source: Path, edited: str) -> None:
    language = language_of(edited)
    assert language
    with scratch_clone(source) as repo:
        init = [REPOTECTOR, "init"]
        parse = bare_parse_seconds(repo, language.grammar)
        cold = median_seconds(lambda: run(init, repo), 3, lambda: forget(repo))
        report(f"bare one-core parse ({language.grammar})", parse, "s")
        report("cold init", cold, "s")
        report("cold init / bare parse", cold / parse, "x", 1.5)
        forget(repo)
        report("cold init, peak memory of all processes", peak_megabytes(init, repo), "MB", 400)

        git(repo, "add", "-A")
        git(repo, "commit", "-qm", "Set up")
        original, rounds = (repo / edited).read_text(), itertools.count()

        def edit() -> None:
            (repo / edited).write_text(f"{original}\nedit_{next(rounds)} = 1\n")

        start = python_start()
        report("one Python start", start * 1000, "ms")
        blast = [REPOTECTOR, "blast-radius"]
        after_edit = median_seconds(lambda: run(blast, repo), before=edit)
        report("blast-radius just after an edit", after_edit / start, "starts", 20)
        reply = run([*blast, edited], repo)
        report("default blast-radius reply", len(reply.encode()) / 1000, "kB", 4)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
