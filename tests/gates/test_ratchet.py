import json

from tests.support.repos import Repo, code_lines
from tests.support.verdicts import (
    BASELINE,
    INTENT,
    LAYERED_FILES,
    LAYERS,
    SMALL_BUDGET,
    blocked,
    blocked_everywhere,
    legacy,
    places,
    verdict,
)

CROSSING = "from db.orders import load\n"
PAGE = [("boundaries", "ui/page.py")]


def layered(repo, page=CROSSING):
    repo.commit(LAYERED_FILES | {"ui/page.py": page})
    return repo.guard(boundedContexts=LAYERS, standards=SMALL_BUDGET)


def test_old_debt_is_reported_and_written_to_the_proof(repo):
    found = verdict(layered(repo))
    assert (found["verdict"], places(found["debt"])) == ("pass", PAGE)
    assert json.loads(repo.read(".repotector/proof.json")) == found
    assert repo.git("status", "--porcelain") == ""


def test_fixing_one_violation_does_not_pay_for_another(repo):
    layered(repo).write({"ui/page.py": "\n\nfrom db.users import find\n"})
    [finding] = verdict(repo)["regressions"]
    assert (finding["line"], finding["message"]) == (2, "ui may not import db: db/users.py")
    assert blocked_everywhere(repo) == PAGE


def test_debt_follows_a_rename_of_either_end(repo):
    layered(repo, CROSSING + code_lines(400))
    repo.git("mv", "ui/page.py", "ui/screen.py")
    assert blocked_everywhere(repo) == []
    repo.git("mv", "db/orders.py", "db/ledger.py")
    repo.write({"ui/screen.py": "from db.ledger import load\n" + code_lines(400)})
    assert blocked_everywhere(repo) == []
    assert len(verdict(repo)["debt"]) == 2
    assert repo.json("baseline") == {"findings": 2, "tightened": [], "loosened": []}
    assert blocked(repo.commit(), "--base", "HEAD~") == []


def test_debt_follows_a_file_that_moved_and_was_then_rewritten(repo):
    layered(repo, CROSSING + code_lines(50)).git("mv", "ui/page.py", "ui/screen.py")
    repo.commit().commit({"ui/screen.py": CROSSING + code_lines(50, "other")})
    assert blocked(repo) == []


def test_an_older_branch_is_not_blamed_when_main_tightens(repo):
    layered(repo).git("branch", "docs")
    repo.write({"ui/page.py": ""})
    assert len(repo.json("baseline")["tightened"]) == 1
    repo.commit().git("switch", "-q", "docs")
    repo.commit({"README.md": "# Shop\n"})
    assert blocked(repo, "--base", "main") == blocked(repo) == []


def test_paid_debt_cannot_return(repo):
    layered(repo, CROSSING + code_lines(400)).write({"ui/page.py": code_lines(50)})
    assert blocked_everywhere(repo) == []
    repo.write({"ui/page.py": CROSSING + code_lines(300)})
    assert blocked_everywhere(repo) == [*PAGE, ("line-budget", "ui/page.py")]


def test_the_next_commit_is_not_blamed_for_what_was_forced_in(repo):
    layered(repo, "").commit({"ui/page.py": CROSSING})
    repo.write({"ui/page.py": CROSSING + "title = 1\n"}).git("add", "-A")
    assert blocked(repo, "--staged") == []
    assert blocked(repo) == PAGE


def test_lines_above_a_finding_change_nothing(repo):
    baseline = layered(repo).read(BASELINE)
    repo.write({"ui/page.py": "import os\nimport sys\n" + CROSSING})
    assert blocked_everywhere(repo) == []
    assert [finding["line"] for finding in verdict(repo)["debt"]] == [3]
    repo.run("baseline")
    assert repo.read(BASELINE) == baseline


def test_what_a_sharper_gate_finds_in_old_code_is_debt(repo):
    # The baseline of a release that did not see this violation names the same commit.
    baseline = json.loads(layered(repo).read(BASELINE)) | {"findings": []}
    repo.commit({BASELINE: baseline}).commit({"README.md": "# Shop\n"})
    found = verdict(repo)
    assert (found["verdict"], places(found["debt"])) == ("pass", PAGE)
    repo.run("baseline")
    assert blocked(repo.commit(), "--base", "HEAD~") == []


def test_staged_judges_the_index_and_not_the_files_on_disk(repo):
    layered(repo, "").write({"ui/page.py": CROSSING})
    assert blocked(repo, "--staged") == []
    repo.git("add", "-A")
    repo.write({"ui/page.py": "", INTENT: {"domain": "shop"}})
    assert blocked(repo, "--staged") == PAGE


def test_a_branch_is_judged_with_no_checkout(repo):
    layered(repo, "").git("switch", "-qc", "feature")
    repo.commit({"ui/page.py": CROSSING}).git("switch", "-q", "main")
    assert blocked(repo, "--base", "main", "--head", "feature") == PAGE
    assert "is not a commit" in repo.run("gates", "--base", "mian", status=2).stderr
    assert "needs --base" in repo.run("gates", "--head", "feature", status=2).stderr


def test_a_deliberate_baseline_is_excused_locally_and_shows_what_it_loosened(repo):
    layered(repo, "").write({"ui/page.py": CROSSING})
    assert "Loosened:\n  ui/page.py [boundaries]" in repo.run("baseline").stdout
    assert "baseline" in repo.run("register").stdout
    repo.git("add", "-A")
    assert blocked(repo) == blocked(repo, "--staged") == []


def test_day_one_passes_before_any_commit(repo):
    intent = {"domain": "shop", "standards": SMALL_BUDGET, "protect": {"paths": ["LICENSE"]}}
    repo.write({INTENT: intent, "big.py": code_lines(400), "LICENSE": "MIT\n"}).run("baseline")
    repo.git("add", "big.py", "LICENSE")
    assert blocked(repo) == blocked(repo, "--staged") == []
    assert blocked(repo.commit()) == []


def test_a_policy_that_git_ignores_guards_all_the_same(repo):
    repo.commit({".gitignore": ".repotector/\n", "big.py": code_lines(400)})
    repo.guard(standards=SMALL_BUDGET).write({"new.py": code_lines(200, "fresh")})
    assert blocked_everywhere(repo) == [("line-budget", "new.py")]


def test_deleting_the_baseline_launders_nothing(repo):
    legacy(repo).commit({"new.py": code_lines(200, "fresh")}).commit({BASELINE: None})
    assert blocked(repo) == [("line-budget", "new.py")]


def test_a_shallow_clone_cannot_tell(repo, tmp_path):
    legacy(repo).git("switch", "-qc", "feature")
    repo.commit({"new.py": code_lines(200, "fresh")})
    source = repo.path.as_uri()
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", source, str(tmp_path / "shallow"))
    shallow = Repo(tmp_path / "shallow")
    assert "--unshallow" in shallow.run("gates", "--base", "origin/main", status=2).stderr
    found = verdict(shallow)
    assert (found["verdict"], places(found["unsure"])) == ("unknown", [("line-budget", "new.py")])
    assert places(found["debt"]) == [("line-budget", "big.py")]


def test_each_gate_can_warn_or_be_off(repo):
    repo.commit(LAYERED_FILES | {"README.md": "# Shop\n"}).guard(
        boundedContexts=LAYERS,
        standards=SMALL_BUDGET,
        structure={"requiredPaths": ["README.md", "./core/"]},
        gates={"boundaries": "warn", "line-budget": "off"},
    )
    found = verdict(repo.write({"ui/page.py": CROSSING + code_lines(400), "README.md": None}))
    assert places(found["warnings"]) == PAGE
    assert places(found["regressions"]) == [("structure", "README.md")]


def test_a_scoped_team_is_told_only_what_is_its_own_doing(repo):
    repo.commit(LAYERED_FILES | {"ui/page.py": "from core.price import total\n" + CROSSING})
    repo.guard(scope=["core/**"], standards=SMALL_BUDGET, protect={"paths": ["LICENSE"]})
    repo.write({"ui/big.py": code_lines(400), "db/orders.py": "", "LICENSE": "MIT\n"})
    repo.write({"ui/wish.py": "from core.price import invented\n"})
    assert blocked_everywhere(repo) == []
    repo.write({"ui/wish.py": None, "core/price.py": code_lines(400)})
    expected = [("broken-imports", "ui/page.py"), ("line-budget", "core/price.py")]
    assert blocked_everywhere(repo) == expected


def test_a_long_answer_is_cut_and_still_shows_every_gate(repo):
    folder = "very-long-name-" * 12
    files = {f"{folder}/m{number}.py": "from .gone import x\n" for number in range(200)}
    legacy(repo).write(files | {"z.py": code_lines(200, "fresh")})
    text = repo.run("gates", status=1).stdout
    assert len(text) < 8000
    assert "of 201; --json has all" in text
    assert "[line-budget]\n    fix:" in text


def test_a_sparse_checkout_without_our_folder_is_still_judged(repo):
    legacy(repo).git("sparse-checkout", "set", "--cone", "src")
    assert blocked(repo.write({"new.py": code_lines(200, "fresh")})) == [("line-budget", "new.py")]


def test_remembered_renames_follow_each_new_commit(repo):
    legacy(repo)
    for old, new in (("big.py", "large.py"), ("large.py", "huge.py")):
        repo.git("mv", old, new)
        repo.commit()
        assert blocked(repo) == blocked(repo) == []
