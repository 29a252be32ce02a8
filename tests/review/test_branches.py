"""Which work a review is about, who made it, and whether it would land."""

from tests.support.landing import FILES, unit_test

TAX = FILES["tax.py"]


def test_a_worktree_is_reviewed_with_its_uncommitted_work_by_any_of_its_names(shop):
    agent = shop.add_worktree("../agents/one", "work").commit({"a.py": "A = 1\n"}, "Add a")
    agent.write({"b.py": "B = 1\n"})
    before = shop.git("for-each-ref"), agent.git("status", "--porcelain")
    found = shop.review("work")
    assert found == shop.review(cwd=agent.path) == agent.json("review") | {"text": found["text"]}
    assert (found["commits"], found["uncommitted"]) == (["Add a"], ["b.py"])
    assert "1 commit, 2 files; uncommitted, so not yet for `land`: b.py" in found["text"]
    assert (shop.git("for-each-ref"), agent.git("status", "--porcelain")) == before
    agent.git("switch", "-q", "--detach")
    assert shop.review("work")["uncommitted"] == []
    for name in ("one", "../agents/one", str(agent.path), "one (detached)"):
        assert shop.review(name)["uncommitted"] == ["b.py"]


def test_nothing_to_review_and_an_unknown_name(shop):
    shop.branch("refunds", {"a.py": "A = 1\n"})
    assert shop.review()["text"] == "verdict: pass (nothing to review: main has all of it)"
    assert 'did you mean "refunds"' in shop.run("review", "refund", status=2).stderr
    shop.git("merge", "--squash", "refunds")
    assert shop.commit().review("refunds")["files"] == []


def test_what_was_declared_stands_beside_what_was_verified_on_these_files(shop):
    agent = shop.with_intent().add_worktree("../work", "work")
    agent.run("handshake", "--who", "ada")
    goals = ("--acceptance", "tests pass", "docs", "--claim", "tax.py", "--forbid", "notes.txt")
    agent.run("mission", "Drop the rate", *goals)
    agent.commit({"tax.py": TAX.replace("1", "0"), "notes.txt": "mine\n"})
    assert shop.review("work")["checks"] == [{"name": "tests", "verdict": "not run", "reason": ""}]
    assert shop.checked_trees == []
    agent.run("verify", status=1)
    agent.run("depart", "--summary", "All green", "--done", "tests pass", status=None)
    found = shop.review("work")
    assert (found["outsideClaims"], found["forbidden"]) == (["notes.txt"], ["notes.txt"])
    assert found["reason"] == 'it would not land: the check "tests" failed on these files'
    for line in ('ada: "Drop the rate"', 'not reported: "docs"', 'done: "tests pass"'):
        assert line in found["text"]
    assert 'Verified on these files: the check "tests": fail' in found["text"]
    agent.write({"tax.py": TAX + "# mended\n"})
    assert shop.review("work")["checks"][0]["verdict"] == "not run"
    agent.run("verify")
    assert shop.review("work")["reason"] == "it would land: it passes the gates and its checks"


def test_the_gates_judge_the_merge_under_the_policy_of_main(shop):
    shop.with_intent(protect={"paths": ["notes.txt"]})
    shop.branch("rename", {"tax.py": TAX.replace("parse", "read")})
    shop.branch("notes", {"notes.txt": "new\n"})
    assert shop.review("rename")["verdict"] == "pass"
    shop.commit({"cart.py": "from tax import parse\n"})
    assert shop.review("rename")["landing"]["regressions"][0]["path"] == "cart.py"
    assert "held until a person approves" in shop.run("review", "notes", status=1).stdout
    shop.run("accept", "--branch", "notes", "--why", "fine")
    found = shop.review("notes")
    assert (found["verdict"], found["protected"][0]["approved"]) == ("pass", True)


def test_a_conflict_counts_only_if_the_landing_could_not_resolve_it(shop, tmp_path):
    shop.with_intent().branch("clash", {"tax.py": TAX.replace("1", "2")})
    shop.branch("append", {"tax.py": TAX + "\n\ndef one():\n    return 1\n"})
    shop.commit({"tax.py": TAX.replace("1", "3") + "\n\ndef two():\n    return 2\n"})
    assert shop.review("clash")["reason"] == "it would not land: it conflicts with main in tax.py"
    assert shop.review("append")["verdict"] == "pass"
    shop.git("config", "merge.own.driver", f"touch '{tmp_path}/ran'")
    shop.commit({".gitattributes": "tax.py merge=own\n"})
    assert shop.review("clash")["verdict"] == "unknown"
    assert not (tmp_path / "ran").exists()


def test_collisions_with_other_worktrees(shop):
    shop.branch("rename", {"tax.py": TAX.replace("parse", "read")})
    shop.add_worktree("../cart", "cart").write({"cart.py": "from tax import parse\n"})
    shop.add_worktree("../apart", "apart").write({"test_more.py": unit_test("os", "os")})
    (collision,) = shop.review("rename")["collisions"]
    assert collision["target"] == "cart" and collision["reasons"][0].startswith("cart.py:1: imp")


def test_a_wide_branch_fits_one_screen_and_its_text_stays_text(shop):
    def module(n, parameters):
        return "".join(f"def {'é' * 40}_{n}_{k}({parameters}):\n    return 1\n" for k in range(9))

    shop.commit({f"{'deep/' * 20}m{n}.py": module(n, "a") for n in range(15)})
    shop.git("switch", "-qc", "wide")
    shop.commit({f"{'deep/' * 20}m{n}.py": module(n, "a, b") for n in range(15)}, "\x1b[2Jhi")
    found = shop.review()
    assert len(found["definitions"]) == 135 and " of 135; --json has all" in found["text"]
    assert len(found["text"].encode()) < 4000 and "\x1b" not in found["text"]


def test_a_branch_cannot_name_itself_as_its_base(shop):
    agent = shop.with_intent().add_worktree("../work", "work")
    agent.commit({".repotector/intent.json": {"domain": "shop", "integrationBranch": "work"}})
    for found in (shop.review("work"), shop.review(cwd=agent.path)):
        assert (found["base"], found["verdict"]) == ("main", "fail")


def test_a_deleted_test_holds_the_branch_and_is_read_first(shop):
    shop.with_intent().branch("work", {"tax.py": TAX.replace("1", "0"), "test_tax.py": None})
    found = shop.review("work")
    assert [each["path"] for each in found["weakened"]] == ["test_tax.py"]
    assert found["readFirst"][0] == {"path": "test_tax.py", "reason": "weakens a check"}
    assert "held until a person approves" in found["reason"]
