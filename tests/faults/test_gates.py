"""No damaged file, odd encoding or failing gate gives a wrong pass or a false block."""

import json
import sys

import pytest

from repotector.gates.builtin import cycles
from repotector.operations.gates.uncommitted import judge_staged
from repotector.workspace.workspace import Workspace
from tests.support.keys import github_token, private_key
from tests.support.mcp import connect
from tests.support.repos import Repo, code_lines
from tests.support.verdicts import (
    BASELINE,
    INTENT,
    SMALL_BUDGET,
    blocked,
    blocked_everywhere,
    legacy,
    places,
    verdict,
)

KEY = github_token()
LEAK = f'TOKEN = "{KEY}"\n'
NO_PRINT = {"id": "no-print", "pattern": r"^print\(.*\)$"}


def test_a_damaged_baseline_names_its_cause_and_a_new_one_mends_it(repo):
    good = legacy(repo).read(BASELINE)
    for text, cause in [
        (good[:60], "Unterminated string"),
        ("", "it is empty"),
        (good.replace("{\n", "{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n"), "a merge conflict"),
        (good.replace('"code": ', '"code": -'), "not a count"),
        ("[" * 100_000, "not laid out"),
    ]:
        error = repo.write({BASELINE: text.encode()}).run("gates", status=1).stdout
        assert cause in error and "`repotector baseline`" in error
    repo.run("baseline")
    assert blocked(repo) == []


def test_a_newer_baseline_is_neither_believed_nor_overwritten(repo):
    newer = legacy(repo).read(BASELINE).replace('"version": 1', '"version": 2')
    for command in ("gates", "baseline"):
        answer = repo.write({BASELINE: newer}).run(command, status=2)
        assert "upgrade" in answer.stdout + answer.stderr
    assert repo.read(BASELINE) == newer


def test_a_baseline_holds_as_editors_save_it_and_when_its_commit_is_gone(repo):
    good = legacy(repo).read(BASELINE)
    repo.commit({"big.py": code_lines(430)}).write({"big.py": code_lines(460)})
    gone = good.replace(json.loads(good)["commit"], "1" * 40)
    for data in (good.replace("\n", "\r\n").encode("utf-8-sig"), good.encode("utf-16"), gone):
        assert blocked(repo.write({BASELINE: data})) == [("line-budget", "big.py")]


def test_a_damaged_baseline_lets_no_key_be_committed_and_can_be_mended_in_ci(repo):
    good = legacy(repo).read(BASELINE)
    repo.commit({BASELINE: "<<<<<<< HEAD\n"}).write({"app.py": LEAK}).git("add", "-A")
    assert blocked(repo, "--staged") == [("secret-hygiene", "app.py")]
    repo.commit({"app.py": ""}).run("gates", "--base", "HEAD~", status=2)
    assert blocked(repo.commit({BASELINE: good}), "--base", "HEAD~") == []


def test_no_baseline_entry_and_no_damaged_approval_excuses_a_protected_path(repo):
    repo.commit({"LICENSE": "a"}).guard(protect={"paths": ["LICENSE"]})
    entry = {"gate": "protected-paths", "rule": "protected", "path": "LICENSE"}
    repo.write({BASELINE: json.loads(repo.read(BASELINE)) | {"findings": [entry]}, "LICENSE": "b"})
    assert blocked(repo) == [("protected-paths", "LICENSE")]
    repo.run("accept", "LICENSE", "--why", "new year")
    [approval] = (repo.path / ".git/repotector/approvals").iterdir()
    approval.write_bytes(b"\xff{")
    assert blocked(repo) == []
    approval.unlink()
    approval.mkdir()
    assert blocked(repo) == [("protected-paths", "LICENSE")]


def test_a_gate_that_crashes_is_no_pass_and_hides_no_other_finding(repo, monkeypatch):
    monkeypatch.setattr(cycles, "GATE", cycles.GATE._replace(suspects=lambda *_: 1 / 0))
    repo.guard().write({"app.py": ""}).git("add", "-A")
    with Workspace(str(repo.path)) as workspace, pytest.raises(ZeroDivisionError):
        judge_staged(workspace)
    repo.write({"app.py": LEAK}).git("add", "-A")
    with Workspace(str(repo.path)) as workspace:
        found = judge_staged(workspace).verdict
    assert (found.outcome, [each.gate for each in found.unsure]) == ("fail", ["cycles"])


def test_encodings_and_line_ends_change_no_finding(repo):
    repo.guard(standards=SMALL_BUDGET, canonRules=[NO_PRINT])
    text = f'print(1)\n# repotector:allow\n{LEAK}PEM = """\n{private_key()}"""\n{code_lines(120)}'
    forms = [
        text.encode(),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode(),
    ]
    first, *others = (verdict(repo.write({"app.py": form}))["regressions"] for form in forms)
    assert [each["line"] for each in first] == [1, 1, 3, 5]
    assert others == [first] * 3


def test_a_file_too_large_to_parse_has_a_budget_unless_it_is_generated(repo):
    huge = code_lines(70_000)
    repo.guard().write({"huge.py": huge, "made.py": "# Code generated. DO NOT EDIT.\n" + huge})
    assert blocked_everywhere(repo) == [("line-budget", "huge.py")]
    repo.write({"huge.py": code_lines(400)}).git("add", "-A")
    assert blocked(repo, "--staged") == []


def test_a_pass_names_the_files_that_it_could_not_read(repo):
    repo.commit({".gitattributes": "*.txt filter=vault\n"}).guard()
    repo.git("config", "filter.vault.clean", "cat")
    repo.write({"binary.py": b"\0\1", "broken.py": "def (:\n", "filtered.txt": "text"})
    shown = repo.run("gates").stdout
    assert all(f"\n  {path}: not " in shown for path in ("binary.py", "broken.py", "filtered.txt"))
    repo.write({".gitattributes": "*.js filter=vault\n", "filtered.js": ""})
    assert places(verdict(repo)["unsure"]) == [("broken-imports", "filtered.js")]
    repo.commit().git("update-index", "--skip-worktree", "broken.py")
    shown = repo.write({"broken.py": "local = 1\n"}).run("gates").stdout
    assert shown.startswith("verdict: pass") and "skip-worktree" in shown


def test_a_changed_file_that_the_clone_lacks_is_no_pass(repo):
    repo.guard().git("config", "uploadpack.allowFilter", "true")
    repo.git("switch", "-qc", "work")
    repo.commit({"key.cfg": LEAK}).git("switch", "-q", "main")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), "../partial")
    partial = Repo(repo.path.parent / "partial")
    answer = partial.run("gates", "--base", "main", "--head", "origin/work", status=2)
    assert "--refetch" in answer.stdout + answer.stderr


def test_a_partial_clone_judges_what_it_can_and_can_take_a_new_baseline(repo):
    legacy(repo).commit({"big.py": None, "large.py": code_lines(399)})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), "../partial")
    partial = Repo(repo.path.parent / "partial")
    found = verdict(partial.write({"app.py": LEAK}))
    assert places(found["regressions"]) == [("secret-hygiene", "app.py")]
    assert places(found["unsure"]) == [("line-budget", "large.py")]
    partial.write({"app.py": None}).run("baseline")
    assert verdict(partial)["verdict"] == "pass"


def test_a_key_in_a_files_name_blocks_and_is_never_shown_or_committed(repo, tmp_path):
    path, summary = f"keys/{KEY}.py", tmp_path / "summary"
    repo.guard().write({path: code_lines(400) + "# TODO: split\n"})
    found = verdict(repo)
    assert [each["rule"] for each in found["regressions"]] == ["github-token", "max-lines"]
    shown = json.dumps(found) + repo.read(".repotector/proof.json")
    for form in ("text", "github", "sarif"):
        env = {"GITHUB_STEP_SUMMARY": str(summary)}
        shown += repo.run("gates", "--format", form, status=1, env=env).stdout
    shown += repo.run("whats-next").stdout + repo.run("dna-diff").stdout
    shown += repo.commit().run("baseline").stdout
    assert blocked(repo) == []
    repo.run("accept", found["regressions"][1]["id"], "--why", "a table")
    assert KEY not in shown + summary.read_text("utf-8") + repo.read(BASELINE) + repo.read(INTENT)


def test_a_file_that_a_site_build_supplies_is_not_missing(repo):
    copy = 'site.addPassthroughCopy({ "node_modules/find/lite.js": "/js/find.js" });\n'
    generate = 'export default translations({ outdir: "./js/words" });\n'
    repo.commit({"docs/.eleventy.js": copy, "docs/vite.config.ts": generate}).guard()
    repo.write({"docs/js/app.js": 'import "./find.js";\nimport "./words/en";\n'})
    assert blocked_everywhere(repo) == []
    repo.write({"docs/.eleventy.js": 'site.watch("/js/find.js");\n'})
    assert blocked_everywhere(repo) == [("broken-imports", "docs/js/app.js")]


@pytest.mark.parametrize(
    ("pattern", "cause"), [("((a{999}){999}){999}", "repeats written out"), ("a", "100,000 times")]
)
def test_a_canon_rule_past_a_limit_cannot_tell(repo, pattern, cause):
    repo.guard(canonRules=[{"id": "big", "pattern": pattern}]).write({"a.css": "a" * 100_001})
    found = verdict(repo)
    assert places(found["unsure"]) == [("canon", "a.css")]
    assert cause in found["unsure"][0]["message"]


def test_no_default_reply_is_over_8000_characters(repo):
    folder = "/".join(["long" * 20] * (1 if sys.platform == "win32" else 9))
    words = "word " * 200
    rules = [
        {**NO_PRINT, "id": f"{level}{words}", "severity": level, "message": words}
        | {"canonicalFix": words}
        for level in ("error", "warn")
    ]
    clauses = [
        {"text": f"{n} {words}", "claims": {"paths": [folder, f"{folder}/{n}"]}} for n in range(60)
    ]
    repo.guard(canonRules=rules, clauses=clauses)
    source = f"from . import {'gone' * 500}\n# TODO {words}\n" + "print(1)\n" * 30 + "def (:\n"
    repo.write({f"{folder}/{n}.py": source for n in range(40)})
    ids = [each["id"] for each in verdict(repo)["regressions"]]
    assert len(ids) > 1000
    tools = "quality_gates canon_check dna_query dna_coverage dna_diff whats_next".split()
    with connect(repo) as agent:
        agent.handshake()
        replies = [agent.call(tool) for tool in tools]
    replies.append(repo.run("accept", *ids[:20], "--why", "later").stdout)
    replies.append(repo.run("baseline").stdout)
    assert all(500 < len(reply) <= 8000 for reply in replies), list(map(len, replies))
