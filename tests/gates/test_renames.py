"""The commit hook, plain `gates` and CI take the same files for renamed."""

from contextlib import closing

import pytest

from repotector.git.renames import find_renames, trace_renames
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, index_snapshot
from repotector.git.worktree import worktree_snapshot
from tests.support.repos import code_lines

OLD = "".join(f'def f{n}(a, b):\n    return a + len("words {n}")\n' for n in range(50))
MOVED = {"new.py": "old.py"}


def renames(repo, since, snapshot_of=lambda opened: Snapshot(opened.head)):
    with closing(Repository.discover(str(repo.path))) as opened:
        return find_renames(opened, Snapshot(opened.commit(since)), snapshot_of(opened))


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (OLD.replace("    ", "\t"), MOVED),
        (OLD.replace("\n", "\r\n"), MOVED),
        (OLD.replace('"', "'").replace(", ", ",").replace(")\n", ");\n"), MOVED),
        (OLD + code_lines(150).replace("value_00", "v").replace(" = 1", ""), MOVED),
        (OLD[: len(OLD) // 3], {}),
        (code_lines(100), {}),
    ],
    ids=["tabs", "crlf", "formatter", "many short lines", "a third", "unrelated"],
)
def test_the_disk_the_index_and_a_commit_agree(repo, new, expected):
    repo.commit({"old.py": OLD}).write({"old.py": None, "new.py": new.encode()})
    assert renames(repo, "HEAD", worktree_snapshot) == expected
    repo.git("add", "-A")
    assert renames(repo, "HEAD", index_snapshot) == expected
    assert renames(repo.commit(), "HEAD~") == expected


def test_a_file_that_moved_and_was_then_rewritten_is_followed(repo):
    repo.commit({"old.py": OLD}).commit({"old.py": None, "between.py": OLD}).commit({"a.md": ""})
    repo.commit({"between.py": None, "new.py": OLD}).commit({"new.py": code_lines(100)})
    assert renames(repo, "HEAD~4") == MOVED
    with closing(Repository.discover(str(repo.path))) as opened:
        assert trace_renames(opened, opened.commit("HEAD~4"), Snapshot(opened.head)) == MOVED
