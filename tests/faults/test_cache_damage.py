"""Damage anywhere in the cache changes no answer."""

import os
import random
import sqlite3
from contextlib import closing

import pytest

from repotector.atlas import keyed_rows

FILES = {
    "shop/__init__.py": "",
    "shop/prices.py": "def total(items):\n    return sum(items)\n",
    **{f"shop/cart{n}.py": "from shop.prices import total\n" for n in range(40)},
    "README.md": "# Shop\n\nIt adds up prices.\n",
}
QUESTIONS = (("gates",), ("blast-radius",), ("find-existing", "prices"), ("city-map",))


def answers(repo):
    results = (repo.run(*question, status=int(question == ("gates",))) for question in QUESTIONS)
    return [(each.stdout, each.stderr) for each in results]


def rename_keys(data, rng):
    """The file stays a sound database, in which the importers of a file are no longer found."""
    return data.replace(b"Ishop/prices.py", b"Ishop/pricez.py")


def overwrite_stretches(data, rng):
    damaged = bytearray(data)
    for _ in range(len(data) // 3000 + 1):
        start = rng.randrange(len(data))
        damaged[start : start + 40] = rng.randbytes(len(damaged[start : start + 40]))
    return damaged


def truncate(data, rng):
    return data[: rng.randrange(len(data))]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("damage", [rename_keys, overwrite_stretches, truncate])
def test_a_damaged_cache_gives_the_same_answers(repo, damage, seed):
    repo.commit(FILES).json("init", "--local")
    repo.write({"shop/prices.py": "def add_up(items):\n    return sum(items)\n"})
    before, rng = answers(repo), random.Random(seed)
    for file in sorted((repo.path / ".git/repotector/cache").rglob("*")):
        if file.is_file() and (data := file.read_bytes()):
            file.write_bytes(damage(data, rng))
    assert answers(repo) == before


def test_a_cache_that_came_with_the_repository_calls_no_foreign_function(repo):
    repo.commit(FILES).json("refresh")
    [file] = (repo.path / ".git/repotector/cache").rglob("*.atlas")
    times = file.stat().st_atime, file.stat().st_mtime
    with closing(sqlite3.connect(file)) as database:
        memos = dict(keyed_rows.read_range(database, "M", "N"))
        keyed_rows.write_rows(database, ((key, ("sys", "exit", (), None)) for key in memos))
    os.utime(file, times)
    repo.write({"shop/prices.py": None, "shop/prices/__init__.py": "total = sum\n"})
    assert ("shop/cart0.py", "shop/prices/__init__.py") in repo.edges()
