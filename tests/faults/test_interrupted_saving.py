"""Saving and restoring, stopped at any write: no version that was there before is lost."""

import json
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from repotector.git.location import locate
from repotector.hooks.run import serve
from repotector.rescue import pruning
from repotector.rescue.store import Store
from tests.faults import harness
from tests.faults.harness import FAULTS, KILL, run_with_fault, succeed, trials
from tests.hooks.conftest import no_deadline, shop
from tests.rescue.in_process import QuickAgent, lost, rescued
from tests.support.hooks import Agent
from tests.support.needs import need, posix_only

__all__ = ["no_deadline", "shop"]

pytestmark = posix_only


def test_a_stopped_rescue_loses_neither_the_copy_nor_what_it_replaces(shop, tmp_path):
    QuickAgent(shop).write("b.py", "B = 2\n")
    (copy,) = rescued(shop.write({"b.py": "B = 3\n"}))
    for number, _ in enumerate(trials(shop, ["rescue", copy["id"]], 8)):
        (other,) = rescued(shop)
        rescued(shop, other["id"], to=str(tmp_path / str(number)))
        both = {shop.read("b.py"), (tmp_path / str(number) / "b.py").read_text()}
        assert both == {"B = 2\n", "B = 3\n"}
        succeed(shop, "rescue", copy["id"])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_hook_that_is_stopped_while_it_saves_leaves_a_store_that_works(shop, monkeypatch, fault):
    monkeypatch.setattr(harness, "run", lambda _: serve(".", "claude"))
    payload = json.dumps({"session_id": "one", "hook_event_name": "UserPromptSubmit"})
    monkeypatch.delenv("REPOTECTOR_DEBUG")
    for at in range(12):
        shop.write({f"{at}.md": f"{at}\n"})
        run_with_fault(shop, [], fault, at, payload)
        QuickAgent(shop).send("UserPromptSubmit")
        assert len(lost(shop.write({f"{at}.md": None}))) == at + 1


def test_on_a_full_disk_the_copies_stay_the_agent_is_told_and_the_guard_holds(shop):
    """The disk is really full for SQLite, whose writes the harness cannot make fail."""
    import resource

    def before(command):
        call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "session_id": "one"}
        return subprocess.run(
            [need("repotector"), "hook", "claude"],
            cwd=shop.path,
            input=json.dumps({**call, "tool_input": {"command": command}}).encode(),
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)),
        ).stdout.decode()

    QuickAgent(shop).write("old.py", "O = 1\n")
    shop.write({"old.py": None, "photo.raw": random.Random(1).randbytes(3_000_000)})
    assert "free some space" in before("make")
    assert "would destroy" in before("rm photo.raw")
    assert lost(shop) == [("old.py", "claude")]
    QuickAgent(shop).send("UserPromptSubmit")
    assert lost(shop.write({"photo.raw": None})) == [
        ("old.py", "claude"),
        ("photo.raw", "a person"),
    ]


def test_a_pruning_that_is_killed_keeps_the_last_version_of_a_wiped_file(shop, monkeypatch):
    def prune(_):
        pruning.prune(Store(locate(str(shop.path))))
        return 0

    agent = QuickAgent(shop)
    for number in range(3):
        agent.write("new.py", f"N = {number}\n")
    agent.shell("rm new.py")
    monkeypatch.setattr(pruning, "MOST_COPIES", 1)
    monkeypatch.setattr(harness, "run", prune)
    monkeypatch.setenv("AT_EVERY_WRITE", KILL)
    for _ in trials(shop, ["prune"], 0):
        rescued(shop, rescued(shop)[0]["id"])
        assert shop.read("new.py") == "N = 2\n"


def test_hooks_that_make_the_store_at_once_each_save_their_file(shop):
    names = [f"{number}.md" for number in range(6)]
    with ThreadPoolExecutor(len(names)) as pool:
        heard = list(pool.map(lambda name: Agent(shop, session=name).write(name, name), names))
    assert not any("could not check" in each.text for each in heard)
    assert [path for path, _ in lost(shop.write(dict.fromkeys(names)))] == names
