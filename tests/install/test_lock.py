import pytest

from repotector.base.errors import RepotectorError
from repotector.operations.lock import require_unlocked, unlock
from repotector.operations.workspace import Workspace

LOCK = ".git/repotector/lock/lock.json"


def test_the_old_passphrase_is_needed_to_change_or_remove_it(repo):
    assert "4 to 1,024 characters" in repo.run("lock", stdin="abc\n", status=2).stderr
    repo.run("lock", stdin="first words\r\n")
    assert "first words" not in repo.read(LOCK)
    repo.run("lock", stdin="a guess\nsecond words\n", status=1)
    repo.run("lock", stdin="first words\nsecond words\n")
    repo.run("lock", "--off", stdin="first words\n", status=1)
    assert repo.json("lock", "--status")["locked"]
    repo.run("lock", "--off", stdin="second words")
    assert not repo.json("lock", "--status")["locked"]


def test_a_visit_is_unlocked_alone_and_until_the_passphrase_changes(repo):
    repo.run("lock", stdin="café noir\n")
    with Workspace(str(repo.path)) as workspace:
        require_unlocked(workspace, "depart", "one")
        assert not unlock(workspace, "one", "cafe\u0301 noir").locked
        require_unlocked(workspace, "city_map", "one")
        with pytest.raises(RepotectorError, match="LOCKED"):
            require_unlocked(workspace, "city_map", "two")
        repo.run("lock", stdin="café noir\nother words\n")
        with pytest.raises(RepotectorError, match="LOCKED"):
            require_unlocked(workspace, "city_map", "one")


@pytest.mark.parametrize("content", ["", "{}", "[]", '{"version": 1, "salt": "", "hash": ""}'])
def test_a_corrupt_lock_stays_locked(repo, content):
    repo.write({LOCK: content})
    assert "stays locked" in repo.run("lock", stdin="new words\n", status=2).stderr
    with Workspace(str(repo.path)) as workspace, pytest.raises(RepotectorError, match="LOCKED"):
        require_unlocked(workspace, "city_map", "one")
