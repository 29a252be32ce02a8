"""Whatever is wrong, a hook exits with 0, blocks nothing by accident and says that it gave up."""

import json
import re
import subprocess

import pytest

from repotector.base.hints import NamedTuple
from repotector.install.clients import CLIENTS
from tests.decisions.records import DECISIONS, gotcha, no_requests
from tests.support.hooks import SILENCE, Agent
from tests.support.needs import posix_only
from tests.support.repos import Repo
from tests.support.visits import opened_register
from tests.support.wiring import WITH_COMMANDS


def failures(repo):
    log = repo.path / ".git/repotector/hooks/failures.log"
    return log.read_text() if log.exists() else ""


@posix_only
@pytest.mark.parametrize("client", WITH_COMMANDS)
def test_committed_hooks_block_nothing_without_repotector_or_with_an_old_one(client, tmp_path):
    entries = json.dumps([item.value for item in CLIENTS[client].hook_settings().entries])
    commands = set(re.findall(r'"(repotector hook [^"]*)"', entries))
    old = Repo(tmp_path).write({"old/repotector": "#!/bin/sh\necho unknown command >&2; exit 2\n"})
    (old.path / "old/repotector").chmod(0o755)
    assert commands
    for command in commands:
        for path in (tmp_path, tmp_path / "old"):
            done = subprocess.run(command, shell=True, env={"PATH": path}, capture_output=True)
            assert (done.returncode, done.stderr) == (0, b"")
            assert done.stdout == (b"{}\n" if client == "cursor" else b"")


def test_what_is_no_payload_is_let_through_and_recorded(shop):
    for stdin in ("", "[1]", "{", "\udcff\0", "[" * 100_000):
        assert shop.run("hook", "claude", stdin=stdin).stdout == ""
    assert shop.run("hook", "cursor", stdin="nonsense").stdout == "{}\n"
    assert failures(shop).count("failed open: its payload was not a JSON object") == 6
    assert "one of claude" in shop.run("hook", "emacs").stderr


def test_a_repository_that_was_never_set_up_passes_quietly(repo):
    agent = Agent(repo.commit({"LICENSE": ""}))
    heard = agent.send("start") + agent.write("LICENSE", "x") + agent.propose("git stash")
    assert heard + agent.stop() + agent.send("end") == SILENCE
    assert not (repo.path / ".git/repotector").exists()


def test_a_damaged_register_is_not_clear_and_unprotects_nothing(shop):
    shop.commit({f"{DECISIONS}/columns.md": gotcha(["b.py"])})
    agent = Agent(shop).start()
    (shop.path / ".git/repotector/register.db").write_bytes(b"damaged" * 999)
    heard = agent.write("b.py", "B = 2\n")
    assert not heard.decision
    assert "could not check" in heard.text
    assert "could not check" in agent.propose("git stash").text
    assert agent.write("LICENSE", "").decision == "ask"
    assert "claude failed open: could not check the register" in failures(shop)


def test_a_hook_that_is_kept_waiting_gives_up(shop):
    Agent(shop).start()
    impatient = Agent(shop, env={"REPOTECTOR_HOOK_SECONDS": "1"})
    with opened_register(shop) as register, register.transaction:
        assert not impatient.before("Write", file_path="b.py", content="").decision
    assert "claude failed open: it ran out of time" in failures(shop)


def test_one_variable_switches_all_hooks_off(shop):
    for client in ("claude", "cursor"):
        agent = Agent(shop, client, env={"REPOTECTOR_HOOKS": "off"})
        assert agent.send("start") + agent.write("LICENSE", "") == SILENCE
    assert not (shop.path / ".git/repotector/hooks").exists()


def test_the_usual_calls_import_nothing_heavy_and_start_no_process(shop):
    shop.commit({f"{DECISIONS}/http.md": no_requests(), f"{DECISIONS}/g.md": gotcha(["pkg/**"])})
    shop.commit({"a.py": "print(1)\n"})
    agent = Agent(shop).start()
    agent.write("b.py", "B = 2\n")
    heavy = "pydantic networkx rich click tree_sitter tree_sitter_language_pack mcp yaml pathspec"
    heavy += " regex argparse dataclasses pathlib subprocess typing datetime"
    for tool, given in (
        ("Edit", {"file_path": "a.py", "old_string": "1", "new_string": "2"}),
        ("Bash", {"command": "git status && cat b.py && pytest -q > log.txt"}),
        ("Bash", {"command": "git checkout main; git checkout -b x; git stash list; git add b.py"}),
        ("mcp__repotector__claim", {"paths": ["a.py"]}),
    ):
        call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
        stdin, env = json.dumps({"session_id": "one", **call}), {"PYTHONPROFILEIMPORTTIME": "1"}
        log = shop.run("hook", "claude", stdin=stdin, env=env).stderr.partition("| site\n")[2]
        imported = set(re.findall(r"(?m)\| +(\w+)", log))
        assert "sqlite3" in imported or "_sqlite3" in imported
        assert imported.intersection(heavy.split()) == set()


def test_the_light_named_tuple_is_a_named_tuple():
    class Pair(NamedTuple):
        """Two."""

        left: int
        right: int = 2

        @property
        def total(self):
            return self.left + self.right

    assert (Pair(1), Pair(1)._replace(right=5).total, Pair.__doc__) == ((1, 2), 6, "Two.")


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_broken_intent_leaves_the_last_good_one_in_force(shop, is_committed):
    agent, path = Agent(shop), "LICENSE" if is_committed else "b.py"
    if not is_committed:
        shop.write({".repotector/intent.json": {"domain": "shop", "protect": {"paths": [path]}}})
        agent.start()
    shop.write({".repotector/intent.json": "{"})
    refusal = agent.write(path, "").text
    assert "is protected" in refusal
    assert refusal.count("could not check everything") == 1
    assert agent.write("new.py", "N = 2\n") == SILENCE
