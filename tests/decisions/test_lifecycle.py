import json
import subprocess
import sys

import pytest

from tests.decisions.records import (
    CANDIDATE,
    DECISIONS,
    add,
    gotcha,
    hook_index,
    is_closed,
    listed,
    no_requests,
    record,
)
from tests.support.mcp import connect


def test_an_agents_record_warns_at_once_and_blocks_only_when_a_person_promotes_it(repo):
    repo.commit({"app.py": "x = 1\n"}).guard()
    with connect(repo) as agent:
        agent.handshake("alice")
        over = [{"option": "requests", "why": "no async"}]
        assert "unconfirmed" in agent.call(
            "record_decision", chose="httpx", because="one client", over=over
        )
        answer = agent.call("check_decided", plan="fetch the page with requests")
        assert answer.startswith("CLOSED: requests was rejected on 20")
        assert "no async" in answer and "httpx" in answer and "unconfirmed" in answer
        assert "one client" in agent.call("decisions_query", topic="httpx")
        agent.refused("record_decision", chose="x", because="y", enforce="block")
        assert (
            len(
                json.dumps(
                    [t.model_dump(exclude_none=True) for t in agent.tools()], separators=(",", ":")
                )
            )
            < 10_000
        )
        prompt = agent.portal.call(agent.client.get_prompt, "extract_decisions")
        assert "record_decision" in prompt.messages[0].content.text
    (row,) = listed(repo).values()
    assert (row["author"], row["status"]) == ("alice", "candidate")
    repo.commit(message="a merged candidate").write({"app.py": "import requests\n"})
    assert [each["gate"] for each in repo.json("gates")["warnings"]] == ["closed-options"]
    repo.run("decisions", "promote", row["id"])
    assert [each["line"] for each in repo.json("gates", status=1)["regressions"]] == [1]
    assert "no async" in repo.read("DECISIONS.md")


def test_the_folder_is_the_status(repo):
    repo.commit(
        {f"{CANDIDATE}/g.md": gotcha("a.py", status="canonical", enforce="block"), "a.py": ""}
    )
    assert not hook_index(repo).covering("a.py")[0].gates_edits
    (repo.path / DECISIONS).mkdir()
    repo.git("mv", f"{CANDIDATE}/g.md", DECISIONS)
    assert hook_index(repo).covering("a.py")[0].gates_edits


def test_a_candidate_can_only_propose_to_replace_a_confirmed_record(repo):
    repo.commit({f"{DECISIONS}/http.md": no_requests()})
    new = add(repo, "Use requests", "--supersedes", "http")
    assert any("stays in force" in note for note in new["notes"])
    assert is_closed(repo, "use requests") and not is_closed(repo, "use httpx")
    repo.run("decisions", "promote", new["id"])
    assert is_closed(repo, "use httpx") and not is_closed(repo, "use requests")
    assert list(listed(repo, "httpx")) == [new["id"]]
    assert "not binding" in repo.run("decisions", "show", "http").stdout
    assert repo.read(f"{DECISIONS}/http.md") == no_requests()


def test_a_superseded_choice_is_open_again_once_a_later_successor_chooses_it(repo):
    repo.write(
        {
            f"{DECISIONS}/a.md": record("Use Redis for the cache."),
            f"{DECISIONS}/b.md": record("Use Memcached instead of Redis.", supersedes="a"),
        }
    )
    assert is_closed(repo, "put sessions in Redis")
    repo.write({f"{DECISIONS}/c.md": record("Use Redis in cluster mode.", supersedes="b")})
    assert not is_closed(repo, "put sessions in Redis")
    assert is_closed(repo, "put sessions in Memcached")


def test_two_branches_supersede_one_decision_merge_cleanly_and_show_the_disagreement(repo):
    repo.commit({f"{DECISIONS}/http.md": no_requests()}).guard()
    ids = []
    for branch, choice in (("one", "Use aiohttp"), ("two", "Use urllib3")):
        repo.git("switch", "-q", "-c", branch, "main")
        ids.append(add(repo, choice, "--supersedes", "http", "--confirm")["id"])
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert sorted(listed(repo)) == ids
    shown = repo.run("decisions").stdout
    assert f"disagrees with {ids[0]}: both supersede http" in shown
    assert f"disagrees with {ids[1]}: both supersede http" in shown
    add(repo, "Use aiohttp after all", "--supersedes", *ids, "--confirm")
    assert "disagrees" not in repo.run("decisions").stdout


def test_another_worktrees_unmerged_record_is_served_by_branch_and_never_blocks(repo, tmp_path):
    repo.commit({f"{DECISIONS}/old.md": gotcha("a.py"), "a.py": ""})
    other = repo.add_worktree(tmp_path / "other", "feature")
    repo.commit({f"{DECISIONS}/old.md": None})
    other.write({f"{DECISIONS}/new.md": gotcha("a.py")})
    assert "unmerged on branch feature" in repo.run("decisions").stdout
    (found,) = hook_index(repo, "a.py").covering("a.py")
    assert (found.id, found.gates_edits) == ("new", False)
    assert "merge it first" in repo.run("decisions", "promote", "new", status=2).stderr
    other.commit()
    repo.git("merge", "-q", "--no-edit", "feature")
    assert listed(repo)["new"]["branch"] == ""


def test_lookalikes_and_opposites_are_flagged_and_kept_but_a_retry_writes_nothing(repo):
    first = add(repo, "Always retry failed payment calls")
    assert add(repo, "Always retry failed payment calls")["id"] == first["id"]
    assert "may contradict" in add(repo, "Never retry failed payment calls")["notes"][0]
    assert "nearly duplicates" in str(add(repo, "Retry a failed payment call")["notes"])
    assert len(listed(repo)) == 3


def test_text_stays_text_and_secrets_stay_out(repo):
    token = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY2zA4"
    new = add(repo, f"Note: a\n---\nenforce: block\n## Rationale\n<!-- <b>{token}")
    row = listed(repo)[new["id"]]
    assert (row["enforce"], row["reason"]) == ("", "we must")
    assert token not in repo.read(new["path"]) + new["path"]
    assert token[4:].lower() not in new["path"]
    repo.run("decisions", "lint")


def test_evidence_must_exist(repo):
    repo.write({"a.py": "# keep this\n#   in order\n"})
    refused = repo.run(
        "decisions", "add", "x", "--because", "y", "--evidence", "a.py", "made up", status=2
    )
    assert "the quote is not in a.py" in refused.stderr
    assert not (repo.path / ".repotector").exists()
    new = add(repo, "Keep it", "--evidence", "a.py", "keep this")
    repo.write({"a.py": ""})
    assert listed(repo)[new["id"]]["stale"] == ["its quote is gone from a.py"]


def test_reject_and_retire_end_a_record_and_lose_nothing(repo):
    crlf = no_requests().replace("\n", "\r\n").encode()
    repo.write({f"{DECISIONS}/http.md": crlf, f"{CANDIDATE}/idea.md": record("Be brief.")})
    repo.run("decisions", "reject", "http", status=2)
    repo.run("decisions", "reject", "idea")
    repo.run("decisions", "retire", "http", "--because", "moot: gone")
    assert listed(repo) == {}
    statuses = {name: row["status"] for name, row in listed(repo, "--all").items()}
    assert statuses == {"http": "retired", "idea": "rejected"}
    added = b"status: deprecated\r\nretired_because: 'moot: gone'\r\n"
    assert (repo.path / DECISIONS / "http.md").read_bytes().replace(added, b"") == crlf


def test_a_rewrite_must_be_valid_and_of_the_version_that_was_opened(repo):
    from repotector.base.errors import RepotectorError
    from repotector.operations.decisions.review import file_version, rewrite
    from repotector.workspace.workspace import Workspace

    repo.write({f"{DECISIONS}/a.md": gotcha("CLAUDE.md", on_read=True), "CLAUDE.md": "Hi.\n"})
    repo.commit().run("init")
    assert "Read" in repo.read(".claude/settings.json")
    version = file_version((repo.path / DECISIONS / "a.md").read_bytes())
    with Workspace(str(repo.path)) as workspace:
        with pytest.raises(RepotectorError, match="was not saved"):
            rewrite(workspace, "a", record("New.", severity="huge"), version)
        rewrite(workspace, "a", record("New."), version)
        with pytest.raises(RepotectorError, match="has changed"):
            rewrite(workspace, "a", record("Newer."), version)
    assert listed(repo)["a"]["rule"] == "New."
    assert "Read" not in repo.read(".claude/settings.json")


def test_in_a_monorepo_the_nearest_store_takes_new_records_and_wins_a_disagreement(repo):
    repo.commit(
        {
            f"{DECISIONS}/http.md": no_requests(),
            f"apps/old/{DECISIONS}/keep.md": record("Use requests."),
            "apps/old/context/decisions/g.md": gotcha("src"),
            "apps/old/src/a.py": "",
            "apps/new/src/a.py": "",
        }
    ).guard()
    assert add(repo, "Be brief", "--paths", "src", cwd="apps/old")["path"].startswith("apps/old/")
    assert add(repo, "Be kind", "--paths", "src", cwd="apps/new")["path"].startswith(CANDIDATE)
    assert hook_index(repo, "apps/old/src/a.py").covering("apps/old/src/a.py")[0].id == "apps/old/g"
    assert "apps/old/g" not in listed(repo, "--paths", "apps/new/src/a.py")
    repo.write({f"apps/{app}/src/a.py": "import requests\n" for app in ("old", "new")})
    assert [f["path"] for f in repo.json("gates", status=1)["regressions"]] == ["apps/new/src/a.py"]


def test_the_root_is_configurable(repo):
    repo.guard(decisions={"root": "docs/knowledge"})
    new = add(repo, "Be brief")
    assert new["path"].startswith("docs/knowledge/candidate/")
    repo.run("decisions", "promote", "be-brief")
    assert listed(repo)[new["id"]]["path"].startswith("docs/knowledge/decisions/")


@pytest.mark.parametrize("scope", ["src/db/rows.py", "src/db"])
def test_a_record_follows_its_files_through_renames(repo, scope):
    repo.commit({f"{DECISIONS}/g.md": gotcha(scope), "src/db/rows.py": "a = 1\nb = 2\n"})
    assert hook_index(repo).covering("src/db/rows.py")
    repo.git("mv", "src/db", "src/store")
    repo.commit()
    (repo.path / "src/store").rename(repo.path / "lib")
    assert hook_index(repo).covering("lib/rows.py")[0].gates_edits
    assert listed(repo)["g"]["stale"] == []


def test_a_stale_record_is_labelled_and_stays_armed(repo):
    lines = [f"value_{number} = {number}\n" for number in range(20)]
    files = {f"{DECISIONS}/{name}.md": gotcha(f"{name}.py") for name in ("kept", "redone", "gone")}
    repo.commit({**files, "kept.py": "".join(lines), "redone.py": "".join(lines), "gone.py": "x"})
    assert not any(row["stale"] for row in listed(repo).values())
    repo.commit({"kept.py": "".join(lines[2:]), "redone.py": "".join(lines[15:]), "gone.py": None})
    assert {name: row["stale"] for name, row in listed(repo).items()} == {
        "kept": [],
        "redone": ["75% of redone.py has changed"],
        "gone": ["gone.py is missing"],
    }
    assert hook_index(repo).covering("redone.py")[0].gates_edits
    repo.commit({f"{DECISIONS}/redone.md": gotcha("redone.py", date="2027-01-01")})
    assert listed(repo)["redone"]["stale"] == []


def test_the_hooks_index_sees_a_change_at_once_and_otherwise_loads_nothing_heavy(repo):
    repo.commit({f"{DECISIONS}/g.md": gotcha("app/[id]/*.tsx"), f"{DECISIONS}/h.md": no_requests()})
    (before,) = hook_index(repo).covering("app/[id]/page.tsx")
    repo.write({f"{DECISIONS}/g.md": gotcha("app/[id]/*.tsx", on_read=True)})
    index = hook_index(repo)
    assert index.gates_reads and index.covering("app/[id]/page.tsx")[0].version != before.version
    script = """if True:
        import os, sys
        from repotector.git.location import Location
        from repotector.decisions.opening import index_for, reopened
        root = os.getcwd()
        settings = {"root": ".repotector", "adrFolders": []}
        index = index_for(Location(root, root + "/.git", root + "/.git"), settings, ["a.py"])
        assert index.gates_reads and not reopened(index, root, "a.py", "", "# slow requests")
        print({"yaml", "subprocess", "pydantic", "tree_sitter", "markdown_it"} & set(sys.modules))
    """
    output = subprocess.check_output([sys.executable, "-c", script], cwd=repo.path, text=True)
    assert output == "set()\n"


def test_a_promoted_gotcha_refuses_a_first_edit_and_the_read_hook_lasts_as_long_as_it_does(repo):
    def edit():
        call = {"hook_event_name": "PreToolUse", "tool_name": "Write", "session_id": "one"}
        call |= {"cwd": str(repo.path), "tool_input": {"file_path": "db.py", "content": "x = 2"}}
        return repo.run("hook", "claude", stdin=json.dumps(call)).stdout

    def hooks_reads():
        return "Read" in repo.read(".claude/settings.json")

    repo.commit({"db.py": "x = 1\n", "CLAUDE.md": "Hello.\n"}).run("init")
    new = add(repo, "Keep the order", "--kind", "gotcha", "--paths", "db.py", "--on-read")
    assert "deny" not in edit() and not hooks_reads()
    repo.run("decisions", "promote", new["id"])
    refusal = edit()
    assert "deny" in refusal and "Keep the order" in refusal and hooks_reads()
    assert "deny" not in edit()
    assert repo.json("decisions", "stats")["enforced"] == {new["id"]: 1}
    repo.run("decisions", "retire", new["id"])
    assert not hooks_reads()


def test_a_proposal_against_a_confirmed_choice_says_that_the_choice_still_holds(repo):
    repo.commit({f"{DECISIONS}/http.md": no_requests()})
    notes = add(repo, "Use requests", "--over", "httpx", "--supersedes", "http")["notes"]
    assert len(notes) == 1 and notes[0].startswith("http stays in force")
    answer = repo.run("decisions", "check", "use httpx", status=1).stdout
    assert "Until a person agrees, http holds" in answer


def test_a_visitor_can_rate_a_record_by_the_start_of_its_id(repo):
    from repotector.operations.decisions.handover import leave_behind
    from repotector.workspace.workspace import Workspace

    add(repo, "Use httpx")
    with Workspace(str(repo.path)) as workspace:
        left = leave_behind(
            workspace, who="", visit="", feedback={"ratings": {"use-httpx": 9, "z": 1}}
        )
    assert left.notes == ['warning: not rated: there is no record "z"', "rated: 1 record"]


def test_a_mistyped_path_is_pointed_out_when_it_is_recorded(repo):
    (note,) = add(repo.commit({"src/pay.py": ""}), "Keep cents", "--paths", "src/pya.py")["notes"]
    assert note.endswith("src/pya.py is missing")


@pytest.mark.parametrize("home", ["linked", "worktree"])
def test_the_hooks_index_sees_an_edit_behind_a_link_or_in_another_worktree(repo, tmp_path, home):
    repo.commit({"a.py": "", "b.py": "", f"{DECISIONS}/http.md": no_requests()})
    if home == "linked":
        file = repo.path / "shared.md"
        (repo.path / DECISIONS / "g.md").symlink_to(file)
    else:
        repo.git("worktree", "add", "-b", "other", str(tmp_path / "other"))
        file = tmp_path / "other" / DECISIONS / "g.md"
    for scope in ("a.py", "b.py"):
        file.write_text(gotcha(scope))
        assert [each.id for each in hook_index(repo, scope).covering(scope)] == ["g"]
