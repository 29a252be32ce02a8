from xml.etree import ElementTree

import pytest

from repotector.checks.script import run_script
from repotector.operations.verify.contracts import verified_runs
from repotector.workspace.workspace import Workspace
from tests.support.mcp import connect

FILE = ".repotector/verification/shop.md"


def check(name, action, *expects):
    script = "".join(f"    {line}\n" for line in action.split("\n"))
    return f"### {name}\nAction:\n{script}Expect:\n" + "".join(f"- {each}\n" for each in expects)


def contract(*checks, setup="true", teardown="true", scope="src"):
    return (
        f"---\ntype: Metatron Verification\nscope: {scope}\n---\n## Setup\n```sh\n{setup}\n```\n"
        f"## Checks\n{''.join(checks)}## Failure Means\n- The cart is broken.\n"
        f"## Teardown\n    {teardown}\n"
    )


def outcomes(answer):
    return [step["outcome"] for each in answer["contracts"] for step in each["checks"]]


def test_every_form_of_assertion_can_pass_and_can_fail(repo):
    action = """echo '{"a": [{"b": 1, "c": "x"}]}'; echo oops >&2; exit 3"""
    good = ("exit 3", 'contains `"b"`', "stderr matches ^o+ps", "jsonpath $.a[0].b == 1")
    good += ('jsonpath $.a[0].c == "x"', "stdout jsonpath $.a exists", "shell test -d .git")
    bad = ("exit 0", "stdout contains oops", "matches ^x", "jsonpath $.a[0].b == true")
    bad += ("jsonpath $.a[1] exists", "shell false")
    failing = (check(f"bad {number}", action, each) for number, each in enumerate(bad))
    repo.write({FILE: contract(check("good", action, *good), *failing)})
    assert outcomes(repo.json("verify", status=1)) == ["passed", *["failed"] * len(bad)]
    shown = repo.run("verify", status=1).stdout
    assert "| stderr: oops" in shown and "Failure means: The cart is broken." in shown
    suite = ElementTree.fromstring(repo.run("verify", "--format", "junit", status=1).stdout)
    assert (suite.get("tests"), len(suite.findall("*/*/failure"))) == ("7", 6)


def test_a_skipped_check_and_an_empty_selection_are_never_a_pass(repo):
    assert "no contract" in repo.run("verify", status=2).stderr
    checks = check("a [tags: smoke]", "true", "exit 0"), check("b", "false", "exit 0")
    repo.write({FILE: contract(*checks)})
    assert "pass (1 passed, 1 skipped)" in repo.run("verify", "--tags", "Smoke").stdout
    assert 'did you mean "smoke"?' in repo.run("verify", "--tags", "smok", status=2).stderr
    repo.run("verify", "--scope", "srcs", status=2)
    repo.run("verify", "--scope", "src/cart/total.py", "--tags", "smoke")
    repo.write({FILE: contract(*checks, setup="false", teardown="touch cleaned")})
    assert outcomes(repo.json("verify", status=1)) == ["failed", "skipped", "skipped"]
    assert (repo.path / "cleaned").exists()


@pytest.mark.parametrize(
    ("script", "status", "stops"),
    [
        ("false\necho ok", 1, True),
        ("true\nfalse", 1, False),
        ("false\ntest -e nothing", 1, True),
        ("trap 'echo bye' EXIT\ngrep -q x /dev/null", 1, False),
        ("false || true\nif false; then :; fi\necho ok", 0, False),
        ("sh -c 'exit 4'\necho status $?\necho ok", 0, False),
    ],
)
def test_a_line_that_fails_stops_its_script(tmp_path, script, status, stops):
    outcome = run_script(script, str(tmp_path), 60)
    assert (outcome.status, bool(outcome.trouble)) == (status, stops)


def test_a_time_limit_fails_the_check_and_the_teardown_still_runs(repo):
    repo.write({FILE: contract(check("slow", "sleep 60", "exit 0"), teardown="touch cleaned")})
    assert "ran for over 1 s" in repo.run("verify", "--timeout", "1", status=1).stdout
    assert (repo.path / "cleaned").exists()


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        (check("a", "touch ran", "matches ("), "bad regex"),
        (check("a", "touch ran", "exits 0"), "is none of"),
        (check("a", "touch ran"), "no assertion"),
        ("", "has no"),
    ],
)
def test_an_invalid_contract_fails_lint_and_is_not_run(repo, checks, message):
    repo.write({FILE: contract(checks, setup="touch ran")})
    assert message in repo.run("verify", "lint", status=1).stdout
    assert outcomes(repo.json("verify", status=2)) == ["invalid"]
    assert not (repo.path / "ran").exists()


def test_a_scaffold_lints_fails_until_written_and_is_never_overwritten(repo):
    repo.write({"src/a.py": ""}).run("verify", "new", "cart", "--scope", "src")
    repo.run("verify", "lint")
    repo.run("verify", status=1)
    assert "exists already" in repo.run("verify", "new", "cart", status=2).stderr


def test_a_dry_run_shows_no_secret_of_a_contract(repo):
    token = "ghp_" + "a8Kq2Lm9Xw4Rt7Yp1Zs6Vb3Nc5Hd0Jf8Gu2E"
    line = f"echo\t{token}"
    step = check("totals", line, f"contains {token}")
    repo.commit({"src/a.py": ""}).guard()
    repo.write({FILE: contract(step, setup=line, teardown=line)})
    for form in ((), ("--json",)):
        shown = repo.run("verify", "--dry-run", *form).stdout
        assert shown.count("echo") == 3
        assert token not in shown


def test_a_dry_run_and_mcp_show_a_contract_and_execute_nothing(repo):
    repo.commit({FILE: contract(check("totals", "touch ran", "exit 0")), "src/a.py": ""}).guard()
    assert "$ touch ran" in repo.run("verify", "--dry-run").stdout
    with connect(repo) as agent:
        agent.handshake()
        listed = agent.call("decisions_query", paths=["src/a.py"])
        assert "shop [contract] Checks: totals. Why: The cart is broken." in listed
        assert "touch ran" in agent.call("decisions_query", id="shop")
    assert not (repo.path / "ran").exists()


def test_depart_counts_a_run_as_machine_verified_only_if_nothing_changed_since(repo):
    def passed_at_depart(edit):
        visit = repo.json("handshake", "--who", "ann")["visit"]
        repo.run(
            "mission", "--visit", visit, "--goal", "mend the cart", "--acceptance", "it adds up"
        )
        repo.run("verify")
        repo.write(edit)
        evidence = repo.json("depart", "--visit", visit)["evidence"]
        return bool(evidence["machineVerified"]["contractsPassed"])

    repo.commit({FILE: contract(check("a", "true", "exit 0")), "src/a.py": ""}).guard()
    assert passed_at_depart({})
    assert not passed_at_depart({"src/a.py": "x = 1\n"})


def test_a_run_is_evidence_only_for_the_tree_and_the_contract_that_it_saw(repo):
    def verified():
        with Workspace(str(repo.path)) as workspace:
            return [run["passed"] for run in verified_runs(workspace)]

    checks = check("a [tags: smoke]", "true", "exit 0"), check("b", "true", "exit 0")
    repo.commit({FILE: contract(*checks), "src/a.py": ""})
    repo.run("verify", "--tags", "smoke")
    assert verified() == [False]
    repo.run("verify")
    assert verified() == [True]
    repo.write({"src/a.py": "x = 1\n"})
    assert verified() == []
    repo.write({"src/a.py": "", FILE: contract(checks[0])})
    assert verified() == []
