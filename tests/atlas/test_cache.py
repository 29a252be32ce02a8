"""Whatever happens to the cache costs time, and nothing else."""

import pytest

PAIR = {"a.py": "import b\n", "b.py": "x = 1\n"}
EDGES = {("a.py", "b.py")}
DAMAGE = {
    "garbage": lambda data: b"garbage" * 999,
    "emptied": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "altered": lambda data: data.replace(b"\x04a.py", b"\x04z.py"),
    "zeroed": lambda data: data[:4096].ljust(len(data), b"\0"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_corrupt_cache_is_rebuilt(repo, damage):
    before = repo.commit(PAIR).json("refresh")["fingerprint"]
    for file in (repo.path / ".git/repotector/cache").rglob("*"):
        if file.is_file():
            file.write_bytes(damage(file.read_bytes()))
    assert repo.edges() == EDGES
    assert repo.json("refresh")["fingerprint"] == before
    assert repo.json("refresh")["parsed"] == 0


def test_answers_need_no_place_to_write(repo):
    repo.commit(PAIR)
    (repo.path / ".git/repotector").write_text("in the way")
    assert repo.edges() == EDGES


def test_an_atlas_of_a_commit_that_git_pruned_is_not_used(repo):
    repo.commit({"b.py": ""}).commit({"a.py": "import b"}).json("refresh")
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert repo.edges() == set()
