import json

import pytest

from tests.support.repos import code_lines
from tests.support.verdicts import legacy

ODD = "a,b: 100%|##[error]<b>`.py"


@pytest.fixture
def repo(repo):
    repo.write({"lib.py": "def parse(): ...\n", "app.py": "\n\nfrom lib import parse\n"})
    legacy(repo).commit({"big.py": code_lines(438)})
    return repo.commit({"lib.py": "", ODD: code_lines(200), "big.py": code_lines(444)})


def test_github_gets_escaped_annotations_and_a_summary(repo, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("earlier step\n")
    options = ("--base", "HEAD~", "--format", "github")
    done = repo.run("gates", *options, status=1, env={"GITHUB_STEP_SUMMARY": str(summary)})
    _, odd, broken, grown = done.stdout.splitlines()
    assert odd.startswith("::error file=a%2Cb%3A 100%25|## [error]<b>`.py,line=1,title=")
    assert broken.startswith("::error file=app.py,line=2,title=Repotector broken-imports::")
    assert "%0AFix: restore" in broken
    assert grown.startswith("::warning file=big.py,")
    assert "##[" not in done.stdout
    written = summary.read_text()
    assert written.startswith("earlier step\n## Repotector: fail")
    assert "| line-budget | `a,b: 100%\\|##[error]<b>'.py:1` |" in written
    assert "### Public definitions (2)\n\n- `removed parse; still used at app.py:2`" in written
    assert "3 changed files, 1 dependent, 0 test files." in written
    assert "| 1 | `app.py` |" in written


def test_sarif_names_a_rule_and_a_place_for_each_finding(repo):
    log = json.loads(repo.run("gates", "--base", "HEAD~", "--format", "sarif", status=1).stdout)
    [run] = log["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert [(p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places] == [
        ("a%2Cb%3A%20100%25%7C%23%23%5Berror%5D%3Cb%3E%60.py", 1),
        ("app.py", 2),
        ("big.py", 1),
    ]
    assert [result["level"] for result in run["results"]] == ["error", "error", "warning"]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert rules == {result["ruleId"] for result in run["results"]}


def test_sarif_keeps_a_finding_until_it_is_fixed(repo):
    def uploaded(change):
        log = repo.commit(change).run("gates", "--base", "HEAD~", "--format", "sarif").stdout
        [run] = json.loads(log)["runs"]
        return {(result["ruleId"], result["level"]) for result in run["results"]}

    assert ("broken-imports", "note") in uploaded({"notes.md": "Later work\n"})
    assert "broken-imports" not in dict(uploaded({"app.py": ""}))
