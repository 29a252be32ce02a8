import os
import subprocess
import sys

import pytest

from repotector.register import schema
from repotector.register.audit import audit_log
from repotector.register.backend import RegisterError
from repotector.register.liveness import Process, command_line
from repotector.register.register import register_file
from repotector.register.team import URL_VARIABLE
from tests.support.needs import bound_by_permissions, linux_only
from tests.support.visits import Visitor, behind_its_back, location_of, opened_register


@pytest.fixture
def logged(shop, either_store):
    with opened_register(shop) as register:
        for number in range(1, 6):
            register.events.append("decision", {"number": number}, "Test")
    return shop


@pytest.mark.parametrize(
    ("statement", "first_bad", "problem"),
    [
        ("UPDATE events SET data = '{\"number\": 9}' WHERE seq >= 3", 3, "was edited"),
        ("UPDATE events SET git_user = 'Other' WHERE seq = 1", 1, "was edited"),
        ("UPDATE events SET data = 'not JSON' WHERE seq = 4", 4, "was edited"),
        ("DELETE FROM events WHERE seq = 2", 2, "was removed"),
        ("DELETE FROM events WHERE seq = 5", 5, "was removed"),
        ("DELETE FROM events", 1, "was removed"),
    ],
)
def test_verify_names_the_first_bad_event(logged, statement, first_bad, problem):
    behind_its_back(logged, statement)
    report = logged.json("register", "--verify", status=1)
    assert (report["firstBad"], report["problem"]) == (first_bad, problem)


def test_a_failed_transaction_leaves_no_event(logged):
    with opened_register(logged) as register:
        with pytest.raises(KeyError), register.transaction:
            register.events.append("decision", {}, "Test")
            raise KeyError
        assert [event.data["number"] for event in register.events.latest(2, "decision")] == [5, 4]
    assert logged.json("register", "--verify")["events"] == 5


def test_an_older_register_is_upgraded_and_a_later_one_refused(
    shop, either_store, monkeypatch, request
):
    if URL_VARIABLE in os.environ:
        server = request.getfixturevalue("postgres")
        monkeypatch.setenv(URL_VARIABLE, server.url(server.new_database()))
    with monkeypatch.context() as earlier:
        earlier.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:1])
        with opened_register(shop) as register:
            register.events.append("decision", {}, "Test")
    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("CREATE TABLE more (a TEXT)",)))
        with opened_register(shop) as register:
            assert (audit_log(register.events).events, register.visits.open()) == (1, [])
    with opened_register(shop) as register, pytest.raises(RegisterError, match="later"):
        register.events.end()


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_damaged_register_is_never_clear_and_never_replaced(shop, content):
    agent = Visitor(shop, "ada")
    shop.write({register_file(location_of(shop)): content})
    for command in (["claim", "src", "--visit", agent.id], ["register"], ["journal"]):
        assert "could not check the register" in shop.run(*command, status=2).stderr
    briefing = shop.run("handshake", status=2).stdout
    assert "could not check the register" in briefing and "verdict: pass" in briefing
    assert "Nobody" not in briefing
    assert (shop.path / register_file(location_of(shop))).read_bytes() == content


def test_a_repository_that_was_never_set_up_passes_quietly(repo):
    assert repo.run("register").stdout == "Nobody is inside.\n"
    assert repo.json("register", "--verify")["verdict"] == "pass"
    assert repo.json("journal")["entries"] == []
    assert not os.path.exists(register_file(location_of(repo)))


def test_a_read_only_register_still_answers(shop):
    agent = Visitor(shop, "ada")
    agent.run("claim", "src")
    folder = shop.path / ".git/repotector"
    folder.chmod(0o555)

    def run(status, *arguments):
        return shop._execute([*bound_by_permissions(), "repotector", *arguments], status)

    try:
        assert "holds src" in run(0, "register").stdout
        assert "allow writes" in run(2, "claim", "docs", "--visit", agent.id).stderr
        assert "holds src" in run(2, "handshake").stdout
    finally:
        folder.chmod(0o755)


def test_a_flag_is_new_once_until_it_is_cleared(shop, either_store):
    with opened_register(shop) as register:
        flags, name = register.flags, "caf\udce9.py"
        assert [flags.set_once(visit, "told", name) for visit in "aab"] == [True, False, True]
        assert flags.names("a", "told") == {name}
        flags.clear("a", "told")
        assert flags.set_once("a", "told", name)


@linux_only
def test_a_reused_process_id_is_not_the_holder_and_another_machine_cannot_tell():
    own = Process.of(os.getpid())
    assert not own.is_gone
    assert own._replace(start="earlier").is_gone
    assert not own._replace(start="earlier", machine="elsewhere").is_gone


def test_the_store_imports_nothing_that_a_hook_cannot_afford(shop):
    heavy = {"subprocess", "dataclasses", "pathlib", "pathspec", "hashlib", "pydantic", "psycopg2"}
    code = "import sys; old = {*sys.modules}; from repotector.register.opening import *\n"
    code += f"open_register({location_of(shop)!r}).reachable().visits.live()\n"
    output = subprocess.check_output([sys.executable, "-c", code + "print(*{*sys.modules} - old)"])
    assert not heavy.intersection(output.decode().split())


def test_a_process_is_watched_until_it_ends_and_knows_its_parent():
    code = "from repotector.register.liveness import *; print(*ancestors(), flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as child:
        assert os.getpid() in map(int, child.stdout.readline().split())
        watched = Process.of(child.pid)
        assert not watched.is_gone and command_line(child.pid)[-1] == code
        child.communicate(b"\n")
    assert watched.is_gone
