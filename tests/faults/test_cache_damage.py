"""Damage anywhere in the cache changes no answer."""

import random

import pytest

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
