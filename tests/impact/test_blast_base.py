"""A blast radius over a branch's work, committed or not."""

import pytest

from tests.support.mcp import connect


def module_and_test(name):
    return {
        f"{name}.py": f"def {name}():\n    return 1\n",
        f"tests/test_{name}.py": f"from {name} import {name}\n\n\ndef test_it():\n    {name}()\n",
    }


def edit(name):
    return {f"{name}.py": f"def {name}():\n    return 2\n"}


def suggested(repo, *arguments):
    return sorted(repo.run("blast-radius", "--tests", *arguments).stdout.split())


@pytest.fixture
def branch(repo):
    """On `work`, tax has changed. Meanwhile on main, fee has."""
    repo.commit(module_and_test("tax") | module_and_test("fee") | module_and_test("tip"))
    repo.git("branch", "work")
    repo.commit(edit("fee")).git("switch", "-q", "work")
    return repo.commit(edit("tax"))


def test_a_clean_branch_is_compared_with_where_it_left_main(branch):
    assert suggested(branch) == ["tests/test_tax.py"]
    assert suggested(branch.write({"run.log": "output\n"})) == ["tests/test_tax.py"]
    with connect(branch) as agent:
        agent.handshake()
        assert "tax.py since main" in agent.call("blast_radius")


def test_base_adds_the_commits_to_the_uncommitted_edits(branch):
    branch.write(edit("tip"))
    assert suggested(branch) == ["tests/test_tip.py"]
    assert suggested(branch, "--base", "main") == ["tests/test_tax.py", "tests/test_tip.py"]


def test_a_committed_deletion_still_names_its_users(branch):
    radius = branch.commit({"tip.py": None}).json("blast-radius")
    assert "tests/test_tip.py" in {user["path"] for user in radius["users"]}


def test_no_work_and_no_base_are_both_said(branch):
    assert "nowhere" in branch.run("blast-radius", "--base", "nowhere", status=2).stderr
    branch.git("switch", "-q", "main")
    done = branch.run("blast-radius", "--tests")
    assert (done.stdout, done.stderr[:25]) == ("", "Nothing differs from HEAD")
