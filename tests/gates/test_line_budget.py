from tests.support.repos import code_lines
from tests.support.verdicts import blocked, blocked_everywhere, legacy, places, verdict

BIG = [("line-budget", "big.py")]


def joined(text, per_line):
    lines = text.splitlines()
    return "".join(
        "; ".join(lines[i : i + per_line]) + "\n" for i in range(0, len(lines), per_line)
    )


def test_a_new_offender_blocks_unless_it_is_exempt(repo):
    legacy(repo, exemptPaths=["tables/**"])
    names = ("new.py", "tests/test_a.py", "vendor/b.py", "c_pb2.py", "tables/d.py", "notes.md")
    repo.write(dict.fromkeys(names, code_lines(101)) | {"full.py": code_lines(100)})
    assert blocked_everywhere(repo) == [("line-budget", "new.py")]


def test_headroom_warns_and_does_not_compound(repo):
    found = verdict(legacy(repo).write({"big.py": code_lines(430)}))
    assert (found["verdict"], places(found["warnings"])) == ("pass", BIG)
    repo.commit().write({"big.py": code_lines(460)})
    assert "15% more code than its recorded size" in verdict(repo)["regressions"][0]["message"]
    assert blocked_everywhere(repo) == BIG


def test_a_hotfix_past_the_headroom_only_warns(repo):
    legacy(repo).commit({"big.py": code_lines(440)}).write({"big.py": code_lines(443)})
    assert places(verdict(repo)["warnings"]) == BIG
    assert blocked_everywhere(repo) == []


def test_strict_allows_no_growth(repo):
    legacy(repo, headroomPercent=0).write({"big.py": code_lines(401)})
    assert blocked_everywhere(repo) == BIG


def test_rewrapping_is_free(repo):
    legacy(repo.write({"small.py": code_lines(90, "small")}), headroomPercent=0)
    for name in ("big.py", "small.py"):
        repo.write({name: repo.read(name).replace("= 1", "= (\n    1\n)")})
    assert verdict(repo)["warnings"] == []
    assert blocked_everywhere(repo) == []
    assert blocked(repo) == []


def test_joining_lines_earns_no_credit(repo):
    legacy(repo).write({"big.py": joined(code_lines(400), 5)})
    assert places(verdict(repo)["debt"]) == BIG
    assert repo.json("baseline")["tightened"] == []
    repo.commit().write({"big.py": joined(code_lines(490), 5)})
    assert blocked_everywhere(repo) == BIG


def test_a_file_already_past_its_headroom_blocks_again_at_each_further_one(repo):
    legacy(repo).commit({"big.py": code_lines(455)}).commit({"big.py": code_lines(475)})
    assert places(verdict(repo, "--base", "HEAD~")["warnings"]) == BIG
    assert blocked(repo) == BIG
    repo.write({"big.py": code_lines(495)})
    assert blocked_everywhere(repo) == BIG


def test_a_hotfix_over_the_line_opens_no_further_headroom(repo):
    legacy(repo).commit({"big.py": code_lines(445)}).write({"big.py": code_lines(465)})
    assert blocked_everywhere(repo) == BIG
