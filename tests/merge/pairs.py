"""Two worktrees beside a main checkout."""

import os
import shutil
import time
from pathlib import Path
from typing import NamedTuple

from tests.support.needs import need_posix
from tests.support.repos import Repo


def numbered(number=30, **replaced):
    """`line 1`, `line 2` and so on. `at_3="x"` replaces a line, and None drops it."""
    lines = (replaced.get(f"at_{n}", f"line {n}") for n in range(1, number + 1))
    return "".join(f"{line}\n" for line in lines if line is not None)


UTIL = "def parse(text):\n    return text\n\n\ndef show(value):\n    return value\n"
WITHOUT_PARSE = "def show(value):\n    return value\n"
SHOP = {
    "README.md": "# Shop\n",
    "notes.txt": numbered(),
    "shop/__init__.py": "",
    "shop/util.py": UTIL,
    "shop/cart.py": "ITEMS = []\n",
}


class Pair(NamedTuple):
    main: Repo
    alpha: Repo
    beta: Repo

    @classmethod
    def of(cls, repo):
        return cls(repo, *(repo.add_worktree(f"../{name}", name) for name in ("alpha", "beta")))


def merges(repo, *arguments, status, **options):
    """Each trial, by target."""
    report = repo.json("merge-check", *arguments, status=status, **options)
    assert report["verdict"] == ("pass", "fail", "unknown")[status]
    return {merge["target"]: merge for merge in report["merges"]}


def verdicts(repo, *arguments, status):
    return {name: m["verdict"] for name, m in merges(repo, *arguments, status=status).items()}


def failing_pairs(repo, status=1):
    report = repo.json("merge-check", "--all", status=status)
    return [(m["source"], m["target"]) for m in report["merges"] if m["verdict"] != "pass"]


def story(finding):
    return ", ".join(f"{party['who']} {party['did']}" for party in finding["parties"])


def git_shim(folder, script):
    """An environment in which each git call first runs these shell lines."""
    need_posix()
    shim = folder / "shim" / "git"
    shim.parent.mkdir()
    shim.write_text(f'#!/bin/sh\n{script}\nexec "{shutil.which("git")}" "$@"\n')
    shim.chmod(0o755)
    return {"PATH": f"{shim.parent}{os.pathsep}{os.environ['PATH']}"}


def age(worktree, days):
    then = time.time() - days * 24 * 3600
    for file in (worktree.path, *Path(worktree.git("rev-parse", "--absolute-git-dir")).rglob("*")):
        os.utime(file, (then, then))
