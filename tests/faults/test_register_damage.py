"""A damaged register is never taken for an empty one, stops nothing else, and can be repaired."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.hooks import Agent
from tests.support.mcp import connect
from tests.support.needs import linux_only
from tests.support.room import serving
from tests.support.visits import Visitor, behind_its_back, opened_register

REGISTER, PAGE = ".git/repotector/register.db", 4096
WAY_OUT = "repotector register --repair"
SUMMARY = "Refunds are next. " * 200 + "End."


@pytest.fixture
def shop(repo):
    repo.commit({".repotector/intent.json": {"domain": "shop"}, "src/cart.py": "a = 1\n"})
    Visitor(repo, "ada").run("depart", "--summary", SUMMARY)
    Visitor(repo, "bo").run("claim", "src")
    with opened_register(repo) as register, register.transaction:
        for number in range(200):
            register.events.append("decision", {"number": number}, "Test")
    return repo


def damage(repo, change):
    file = repo.path / REGISTER
    file.write_bytes(damaged := change(file.read_bytes()))
    return damaged


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        pytest.param(lambda data: b"\xa5" * PAGE + data[PAGE:], False, id="header"),
        pytest.param(lambda data: data[:PAGE] + bytes(PAGE) + data[2 * PAGE :], False, id="root"),
        pytest.param(lambda data: data[: -3 * PAGE - 100], True, id="cut"),
    ],
)
def test_a_repair_saves_briefings_and_claims_and_keeps_the_old_file(shop, change, lost):
    damaged = damage(shop, change)
    assert WAY_OUT in shop.run("register", "--verify", status=2).stderr
    report = shop.json("register", "--repair")
    assert (report["events"] + report["lost"], report["lost"] > 0) == (204, lost)
    assert Path(report["keptIn"], "register.db").read_bytes() == damaged
    assert shop.json("register", "--verify")["events"] == 205
    assert shop.json("journal")["entries"][0]["summary"] == SUMMARY
    assert shop.json("register")["open"][0]["claims"] == ["src"]
    assert shop.json("register", "--repair") == {"repaired": False}


def test_a_folder_in_its_place_is_kept_and_other_commands_work_meanwhile(shop):
    shop.write({REGISTER: None}).write({f"{REGISTER}/mine.txt": "kept"})
    assert WAY_OUT in shop.run("handshake", status=2).stdout
    for command in (["baseline"], ["gates"], ["decisions", "add", "Cents", "--because", "drift"]):
        shop.run(*command)
    kept_in = shop.json("register", "--repair")["keptIn"]
    assert Path(kept_in, "register.db/mine.txt").read_text() == "kept"
    assert Visitor(shop, "cy").json("claim", "src")["granted"]


def test_a_repair_does_not_pass_off_an_edited_event(shop):
    behind_its_back(shop, "UPDATE events SET git_user = 'Other' WHERE seq = 200")
    assert shop.json("register", "--repair")["problem"] == "event 200 was edited"
    kinds = [event["event"] for event in shop.json("register", "--limit", "6")["events"]]
    assert kinds == ["repair", *["decision"] * 4, "lost"]


@pytest.mark.parametrize(
    ("table", "column", "rows", "command"),
    [
        ("events", """data = '{"summary": "a", "filesTouched": 5}'""", "seq = 2", "journal"),
        ("events", """data = '{"summary": "a", "evidence": {}}'""", "seq = 2", "handshake"),
        ("events", "data = '[]'", "seq = 200", "register"),
        ("visits", """details = '{"mission": "a"}'""", "state = 'open'", "register"),
        ("claims", "zone = '[1]'", "held = 1", "register"),
        ("entries", """entry = '{"snapshot": 1, "reflog": ""}'""", "visit <> ''", "depart"),
    ],
)
def test_a_row_that_is_json_of_another_shape_names_the_way_out(shop, table, column, rows, command):
    behind_its_back(shop, f"UPDATE {table} SET {column} WHERE {rows}")
    said = shop.run(command, status=None)
    assert WAY_OUT in said.stdout + said.stderr
    assert shop.json("register", "--repair")["repaired"]
    assert WAY_OUT not in shop.run("journal").stdout


@pytest.mark.parametrize(
    ("row", "command"),
    [
        ("queue VALUES ('', 'a', 1, '{\"branch\": 1}', 'null')", "queue"),
        ("landers VALUES ('', 'a', '[]')", "queue"),
        ("messages VALUES ('', '', 'a', '\"main\"', 1, '5')", "handshake"),
    ],
)
def test_a_damaged_row_of_the_queue_or_a_message_is_repaired_too(shop, row, command):
    with opened_register(shop) as register:
        register.backend.run(f"INSERT INTO {row}")
    said = shop.run(command, status=None)
    assert WAY_OUT in said.stdout + said.stderr
    assert shop.json("register", "--repair")["repaired"]
    assert WAY_OUT not in shop.run(command).stdout


def test_a_later_release_s_register_is_not_repaired(shop):
    with closing(sqlite3.connect(shop.path / REGISTER)) as database, database:
        database.execute("INSERT INTO schema_versions VALUES (99)")
    before = (shop.path / REGISTER).read_bytes()
    assert "upgrade Repotector" in shop.run("register", "--repair", status=2).stderr
    assert (shop.path / REGISTER).read_bytes() == before


def test_hooks_and_the_control_room_name_the_way_out(shop):
    agent = Agent(shop).start()
    damage(shop, lambda data: b"")
    heard = agent.write("src/cart.py", "a = 2\n")
    assert not heard.decision and WAY_OUT in heard.text
    with serving(shop.path) as link:

        def panel(name):
            with urlopen(link.replace("/?", f"/api/{name}?")) as reply:
                return json.load(reply)

        assert WAY_OUT in panel("agents")["hint"]
        assert panel("gates")["verdict"] == "pass"
        shop.run("register", "--repair")
        assert panel("agents")["agents"] == []
    assert WAY_OUT not in agent.write("src/cart.py", "a = 3\n").text


def test_an_earlier_export_fills_in_what_a_repair_lost_and_undoes_nothing(shop):
    backup = shop.run("register", "--export").stdout
    shop.run("depart", "--summary", "Later")
    behind_its_back(shop, "DELETE FROM events WHERE seq IN (2, 3)")
    assert shop.json("register", "--repair")["lost"] == 2
    assert shop.json("register", "--import", stdin=backup)["events"] == 2
    assert [each["summary"] for each in shop.json("journal")["entries"]] == ["Later", SUMMARY]


def test_a_running_server_keeps_its_read_tools_and_its_visit(shop):
    with connect(shop) as server:
        server.handshake("cy")
        damage(shop, lambda data: bytes(PAGE) + data[PAGE:])
        assert "pass" in server.call("quality_gates")
        assert WAY_OUT in server.refused("claim", paths=["docs"])
        shop.run("register", "--repair")
        assert server.call("claim", paths=["src"]).startswith("granted: false")


@linux_only
def test_whatever_hooks_and_decisions_record_counts_as_sound(shop):
    agent = Agent(shop).start()
    agent.write("src/cart.py", "a = 2\n")
    agent.write(".repotector/baseline.json", "{}")
    shop.write({"caf\udce9.py": ""}).run(
        "mission", "Tea", "--acceptance", "a", "--claim", "caf\udce9.py"
    )
    shop.run("depart", "--done", "1", "--decision", "Cents because drift", "--feedback", "none")
    agent.send("end")
    assert shop.json("register", "--repair") == {"repaired": False}
    assert shop.json("register", "--import", stdin=shop.run("register", "--export").stdout)["known"]
