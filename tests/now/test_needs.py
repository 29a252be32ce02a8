import shutil

import pytest

from repotector.operations.now.collisions import collisions
from repotector.operations.now.report import now
from repotector.operations.now.worktrees import worktrees
from tests.faults.harness import run_with_fault, succeed
from tests.support.hooks import Agent
from tests.support.landing import unit_test
from tests.support.now import agent_on, ask, need, needs
from tests.support.visits import behind_its_back, let_minutes_pass

BROKEN = {"new.py": "from tax import nothere\n"}


def verdicts(repo):
    return {each["where"]: each["verdict"] for each in ask(repo, now).data()["worktrees"]}


def test_the_command_ranks_what_needs_you_and_lists_each_agent(shop):
    assert shop.run("now").stdout == "Nothing needs you.\n0 agents at work.\n"
    one = agent_on(shop, "one", "Rename it", "--claim", "tax.py")
    one.write({"tax.py": "RATE = 1\n"})
    agent_on(shop, "other").write({"use.py": "from tax import parse\n"})
    shop.add_worktree("../left", "left").write(BROKEN)
    lines = shop.run("now", status=1).stdout.splitlines()
    assert lines[:2] == ["Needs you (2):", "  collision: one (ada) collides with other (ada)"]
    assert lines[2].startswith("      use.py:1: one removed `parse`")
    assert lines[4] == "      command: repotector merge-check --all"
    assert lines[5] == "  failing: left fails its own gates"
    assert lines[8] == "2 agents at work:"
    assert lines[9].startswith(
        f'  pass           one (ada); visit {one.visit}; "Rename it"; active'
    )
    assert lines[9].endswith("holds tax.py")
    assert lines[11] == "  fail           left; nobody is inside"


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_fault_is_its_authors_alone_whether_or_not_it_is_committed(shop, is_committed):
    one, other, _ = (agent_on(shop, name) for name in ("one", "other", "idle"))
    (one.commit if is_committed else one.write)(BROKEN)
    other.write({"fine.py": ""})
    assert verdicts(shop) == {"one": "fail", "other": "pass", "idle": "none"}
    found = need(shop, "failing")
    assert (found["path"], found["line"], found["about"]["agent"]) == ("new.py", 1, one.visit)
    one.write({"new.py": "from tax import parse\n"})
    assert needs(shop) == []


def test_a_fault_that_was_committed_to_main_is_mains(shop):
    shop.guard().commit(BROKEN)
    agent_on(shop, "one").write({"fine.py": ""})
    assert needs(shop) == [("failing", "main fails its own gates")]


def test_what_cannot_be_judged_is_said_once_and_is_no_all_clear(shop):
    one = agent_on(shop, "one").commit({"tax.py": "RATE = 2\n"})
    for name in ("other", "third"):
        agent_on(shop, name).write({f"{name}.py": ""})
    shop.commit({"tax.py": shop.read("tax.py").replace("1", "3")})
    one.git("rebase", "main", status=1)
    assert needs(shop) == [("unknown", "Could not tell: one is in the middle of a rebase")]
    assert (verdicts(shop)["one"], ask(shop, now).exit_status) == ("unknown", 2)


def test_judging_stops_at_its_time_and_goes_on_from_there(shop):
    agent_on(shop, "one").write(BROKEN)
    assert ask(shop, worktrees, seconds=0).data()["isPartial"]
    whole = ask(shop, worktrees).data()
    assert ask(shop, worktrees, seconds=0).data() == whole
    assert not whole["isPartial"]


def test_a_likely_collision_does_not_wait_for_the_trials_of_wide_work(shop):
    def found(seconds):
        answer = ask(shop, collisions, seconds=seconds).data()
        return [each["path"] for each in answer["needs"]], answer["isPartial"]

    wide = agent_on(shop, "wide").commit({"pyproject.toml": "[project]\n", "a.txt": "wide\n"})
    agent_on(shop, "one").write({"a.txt": "one\n", "b.txt": "one\n"})
    agent_on(shop, "other").write({"b.txt": "other\n"})
    assert found(0) == (["b.txt"], True)
    assert found(60) == found(0) == (["b.txt", "a.txt"], False)
    wide.write({"more.py": ""})
    assert found(0) == (["b.txt", "a.txt"], True)


def test_an_agent_is_blocked_for_as_long_as_the_claim_is_held(shop):
    one, other = agent_on(shop, "one", "Tax", "--claim", "tax.py"), agent_on(shop, "other")
    assert run_with_fault(other, ["claim", "tax.py:parse", "--visit", other.visit]).status == 1
    assert needs(shop) == [("blocked", "other (ada) is blocked by one (ada)")]
    assert (
        need(shop, "blocked")["command"] == f"repotector release --visit {one.visit} --only tax.py"
    )
    succeed(one, "release", "--visit", one.visit)
    assert needs(shop) == []


def test_a_person_frees_one_claim_from_the_command_line(shop):
    agent = Agent(shop.add_worktree("../one", "one")).start()
    succeed(agent.repo, "claim", "tax.py", "docs", "--visit", agent.visit)
    assert "--visit" in run_with_fault(shop, ["release", "--only", "docs"]).output
    succeed(shop, "release", "--visit", agent.visit, "--only", "docs")
    assert ask(shop, now).data()["agents"][0]["claims"] == ["tax.py"]


def test_an_agent_that_did_nothing_since_a_refusal_has_stopped(shop):
    agent = Agent(shop.add_worktree("../one", "one")).start()
    assert agent.write("notes.txt", "mine\n").decision
    assert needs(shop) == []
    let_minutes_pass(shop, 4)
    behind_its_back(shop, "UPDATE events SET at = at - 180000")
    assert needs(shop) == [("blocked", "one has stopped at a refusal")]


def test_silence_matters_only_with_a_task_in_hand_and_a_lapse_only_with_work(shop):
    one = agent_on(shop, "one", "Tax", "--claim", "tax.py").write({"tax.py": "RATE = 2\n"})
    agent_on(shop, "idle")
    let_minutes_pass(shop, 12)
    assert needs(shop) == [("silent", "one (ada) has been silent for 12 minutes")]
    let_minutes_pass(shop, 60)
    assert needs(shop) == [("cut-off", "one (ada) lapsed, and left 1 uncommitted file")]
    one.commit()
    assert needs(shop) == []


def test_only_an_agents_own_files_put_it_outside_its_mission(shop):
    one = shop.add_worktree("../one", "one").write({"docs/before.md": "A person's\n"})
    succeed(one, "handshake", "--who", "ada")
    succeed(one, "mission", "Tax", "--acceptance", "a", "--claim", "tax.py", "--forbid", "docs")
    assert needs(shop) == []
    one.write({"other.py": ""})
    assert [kind for kind, _ in needs(shop)] == ["off-claim"]
    one.write({"docs/new.md": ""})
    assert needs(shop) == [("forbidden", "one (ada) changed 1 file that its mission forbids")]


def test_the_queue_needs_a_lander_an_approval_or_a_mended_branch(shop):
    shop.branch("red", {"test_red.py": unit_test("tax", "not tax.RATE")})
    shop.branch("notes", {"notes.txt": "new\n"})
    for branch in ("red", "notes"):
        succeed(shop, "submit", branch)
    assert need(shop, "unserved")["command"] == "repotector land --watch"
    shop.land(status=1)
    assert needs(shop) == [
        ("refused", "red was refused"),
        ("approval", "notes waits for your approval"),
    ]


def test_an_approval_ends_its_need_at_once(shop):
    one = agent_on(shop, "one").write({"notes.txt": "new\n"})
    assert need(shop, "approval")["command"].endswith("one accept notes.txt --why REASON")
    one.commit()
    assert need(shop, "approval")["command"] == "repotector accept --branch one --why REASON"
    succeed(shop, "accept", "--branch", "one", "--why", "read it")
    assert needs(shop) == []


def test_wiped_work_is_raised_with_the_way_back(shop):
    one = shop.add_worktree("../one", "one")
    Agent(one).start().write("draft.py", "DRAFT = 1\n")
    one.write({"draft.py": "DRAFT = 1\nMORE = 2\n"})
    assert needs(shop) == []
    one.git("clean", "-fq")
    succeed(one, *need(shop, "lost")["command"].split()[1:])
    assert (one.read("draft.py"), needs(shop)) == ("DRAFT = 1\n", [])
    shutil.rmtree(one.path)
    assert needs(shop) == [("lost", "The worktree one went, with 1 uncommitted file")]
