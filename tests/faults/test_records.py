"""Damaged, hostile and very many records."""

import json
import os
import signal
import subprocess
import time

import pytest

from repotector.base.errors import RepotectorError
from repotector.decisions.readers.front_matter import split_front_matter
from repotector.decisions.record import FormatError
from repotector.operations.decisions.review import file_version, retire, rewrite
from repotector.workspace.workspace import Workspace
from tests.checks.test_verify import FILE, check, contract
from tests.decisions.records import CANDIDATE, DECISIONS, add, no_requests, record
from tests.support.hooks import Agent
from tests.support.mcp import connect
from tests.support.needs import posix_only

HTTP = f"{DECISIONS}/http.md"
DAMAGED = {
    "merge conflict": f"<<<<<<< HEAD\n{no_requests()}=======\n>>>>>>> side\n",
    "UTF-16": no_requests().encode("utf-16"),
    "closes nothing": no_requests().replace("---\n", "\u2014\n"),
    "LFS": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_an_unreadable_record_is_no_pass_for_what_it_may_close(repo, cause):
    repo.commit({HTTP: DAMAGED[cause], "a.py": ""}).guard()
    assert cause in repo.run("decisions", "check", "use requests", status=2).stdout
    repo.write({"a.py": "x = 1\n"}).run("gates")
    assert cause in Agent(repo).write("a.py", "import requests\n").text
    repo.git("add", "-A")
    assert cause in repo.run("gates", "--staged", status=2).stdout


def test_an_unreadable_record_holds_up_no_other_import(repo):
    repo.commit({HTTP: DAMAGED["UTF-16"]}).guard()
    assert repo.write({"a.py": "import numpy\n"}).json("gates")["skipped"][0]["path"] == HTTP
    repo.run("decisions", "check", "use numpy")


def test_a_record_that_a_sparse_checkout_leaves_out_still_binds(repo):
    repo.commit({HTTP: no_requests(), "src/a.py": ""}).guard().git("sparse-checkout", "set", "src")
    assert "CLOSED" in repo.write({"src/a.py": "import requests\n"}).run("gates", status=1).stdout


@posix_only
@pytest.mark.parametrize(("link", "target"), [(HTTP, "../../why/http.md"), (DECISIONS, "../why")])
def test_a_linked_record_binds_a_commit_too(repo, link, target):
    (repo.path / link).parent.mkdir(parents=True)
    (repo.path / link).symlink_to(target)
    repo.commit({"why/http.md": no_requests()}).guard()
    repo.write({"a.py": "import requests\n"}).git("add", "-A")
    assert "CLOSED" in repo.run("gates", "--staged", status=1).stdout


@posix_only
def test_links_out_of_the_repository_are_neither_read_nor_written_through(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "private.md").write_text(record("Private words."))
    (outside / "setting").write_text("why")
    repo.write({"why/0001-a.md": "# A\n", HTTP: no_requests()})
    (repo.path / CANDIDATE).symlink_to(outside)
    (repo.path / ".adr-dir").symlink_to(outside / "setting")
    (repo.path / DECISIONS / "loop").symlink_to(".")
    answer = repo.json("decisions", "list")
    assert [row["id"] for row in answer["records"]] == ["http"]
    assert [each["path"] for each in answer["problems"]] == [CANDIDATE]
    repo.run("decisions", "add", "Be brief", "--because", "time", status=2)
    assert sorted(os.listdir(outside)) == ["private.md", "setting"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (f"a: &a {'x' * 1000}\nb: [{'*a, ' * 1000}]", "over 100,000 .* aliases"),
        ("a: &a [*a]", "alias"),
        ("a: " + "[" * 90_000, "nest"),
        ("- " * 40_000, "nested more than 20"),
        ("a: b\n" * 30_000, "over 100,000"),
    ],
    ids=["alias", "circle", "flow", "block", "long"],
)
def test_front_matter_past_a_limit_is_refused(source, message):
    with pytest.raises(FormatError, match=message):
        split_front_matter(f"---\n{source}\n---\n")


@pytest.mark.parametrize("title", ["Plain", "Needs: quotes"])
def test_an_alias_in_front_matter_stands_for_its_value(title):
    fields, _ = split_front_matter(f"---\ntitle: {title}\nscope: &s [src]\npaths: *s\n---\n")
    assert fields == {"title": title, "scope": ["src"], "paths": ["src"]}


def test_adding_a_record_again_never_overwrites_what_a_person_made_of_it(repo):
    first = add(repo, "Be brief")
    repo.write({first["path"]: record("Be brief, but kind.")})
    assert add(repo, "Be brief")["id"] == f"{first['id']}-2"
    assert repo.read(first["path"]) == record("Be brief, but kind.")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "\ufeff<!-- a -->\r\n---\r\n# why\r\nStatus: accepted  # ours\r\nx: y\r\n---\r\nAa.",
            "\ufeff<!-- a -->\r\n---\r\n# why\r\nstatus: deprecated  # ours\r\nx: y\r\n---\r\nAa.",
        ),
        ("\ufeffAa.\n", "\ufeff---\nstatus: deprecated\n---\nAa.\n"),
    ],
    ids=["with front matter", "without"],
)
def test_retiring_keeps_every_other_byte(repo, before, after):
    with Workspace(str(repo.write({HTTP: before.encode()}).path)) as workspace:
        retire(workspace, ["http"])
    assert (repo.path / HTTP).read_bytes() == after.encode()


def test_retiring_refuses_front_matter_that_it_would_break(repo):
    text = "---\n{type: Metatron Decision}\n---\n## Rule\nAa.\n"
    with (
        Workspace(str(repo.write({HTTP: text}).path)) as workspace,
        pytest.raises(RepotectorError, match="cannot be changed safely"),
    ):
        retire(workspace, ["http"])
    assert repo.read(HTTP) == text


def test_rewriting_and_promoting_keep_the_bom_and_the_line_ends(repo):
    def saved(rule):
        return b"\xef\xbb\xbf" + record(rule, mine="kept").replace("\n", "\r\n").encode()

    repo.write({f"{CANDIDATE}/http.md": saved("Old.")})
    with Workspace(str(repo.path)) as workspace:
        rewrite(workspace, "http", record("New.", mine="kept"), file_version(saved("Old.")))
    repo.run("decisions", "promote", "http")
    assert (repo.path / HTTP).read_bytes() == saved("New.")


@pytest.mark.parametrize("name", ["CON", "nul.test", "a:b", "SHOP"])
def test_a_contract_gets_no_name_that_fails_on_another_system(repo, name):
    repo.write({FILE: contract()}).run("verify", "new", name, status=2)
    assert os.listdir((repo.path / FILE).parent) == ["shop.md"]


@posix_only
def test_a_terminated_run_stops_its_script_and_tears_down(repo):
    script = "echo $$ > pid.tmp; mv pid.tmp pid; sleep 600"
    repo.write({FILE: contract(check("slow", script, "exit 0"), teardown="touch cleaned")})
    with subprocess.Popen(["repotector", "verify"], cwd=repo.path) as process:
        while not (repo.path / "pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
    assert (repo.path / "cleaned").exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(repo.read("pid")), 0)


def test_no_reply_is_long_with_hundreds_of_long_records(repo):
    words, name = "Keep every column in its order. " * 15, "r" * 80
    fields = json.dumps({"type": "?", "scope": "gone/" * 40, "rejected": [{"kafka": words}]})
    text = f"---\n{fields}\n---\n## Pattern\n{words}\n## Rationale\n{words}\n"
    ids = [f"{name}{number}" for number in range(200)]
    repo.write({f"{CANDIDATE}/{each}.md": text for each in ids})
    checks = [check(f"{name} {number}", "true", "exit 0") for number in range(100)]
    repo.write({FILE: contract(*checks, setup="false")}).guard()
    commands = [
        [],
        ["show", ids[0]],
        ["check", "use kafka"],
        ["lint"],
        ["stats"],
        ["promote", *ids[:60]],
    ]
    replies = [repo.run("decisions", *each, status=None).stdout for each in commands]
    replies.append(repo.run("verify", status=1).stdout)
    with connect(repo) as agent:
        replies += [
            agent.call("handshake", who="ann", purpose="columns"),
            agent.call("decisions_query", topic="column order"),
            agent.call("decisions_query", id="shop"),
            agent.call("check_decided", plan="use kafka"),
            agent.call("record_decision", chose=words, because=words, supersedes=ids[:50]),
        ]
    assert [reply[:80] for reply in replies if not 0 < len(reply) <= 8000] == []
