import pytest

from tests.support.mcp import connect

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


def test_a_visit_is_unlocked_alone_and_until_the_lock_changes(repo):
    repo.guard().run("lock", stdin="café noir\n")
    with connect(repo) as agent:
        one, two = agent.handshake("one"), agent.handshake("two")
        assert "LOCKED" in agent.refused("city_map", visit=one)
        assert "locked: true" in agent.call("unlock", passphrase="a guess", visit=one)
        assert "locked: false" in agent.call("unlock", passphrase="cafe\u0301 noir", visit=one)
        agent.call("city_map", visit=one)
        assert "LOCKED" in agent.refused("city_map", visit=two)
        repo.run("lock", stdin="café noir\nother words\n")
        assert "LOCKED" in agent.refused("city_map", visit=one)
        repo.write({LOCK: "{"})
        assert "stays locked" in agent.refused("city_map", visit=one)
        agent.call("depart", visit=one)


@pytest.mark.parametrize("content", ["", "{}", "[]", '{"version": 1, "salt": "", "hash": ""}'])
def test_a_corrupt_lock_stays_locked(repo, content):
    repo.write({LOCK: content})
    assert "stays locked" in repo.run("lock", stdin="new words\n", status=2).stderr
