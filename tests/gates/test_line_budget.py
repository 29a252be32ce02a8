import pytest

from repotector.gates.joined_lines import lines_saved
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


def test_headroom_is_silent_and_does_not_compound(repo):
    found = verdict(legacy(repo).write({"big.py": code_lines(430)}))
    assert (found["verdict"], places(found["warnings"])) == ("pass", [])
    repo.commit().write({"big.py": code_lines(460)})
    assert "15% more code than its recorded size" in verdict(repo)["regressions"][0]["message"]
    assert blocked_everywhere(repo) == BIG


def test_a_hotfix_past_the_headroom_warns_once(repo):
    legacy(repo).commit({"big.py": code_lines(440)}).write({"big.py": code_lines(443)})
    assert places(verdict(repo)["warnings"]) == BIG
    assert blocked_everywhere(repo) == []
    for lines in (446, 449, 455, 475):
        repo.write({"big.py": code_lines(lines)}).git("add", "-A")
        found = verdict(repo, "--staged")
        assert (found["regressions"], found["warnings"]) == ([], [])
        assert blocked(repo) == []
        repo.commit()
    repo.git("mv", "big.py", "moved.py")
    assert "verdict: pass" in repo.commit().run("handshake", "--who", "me").stdout
    assert blocked(repo.commit({"moved.py": code_lines(530)})) == [("line-budget", "moved.py")]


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
    assert places(verdict(repo, "--base", "HEAD~")["warnings"]) == []
    assert blocked(repo) == BIG
    repo.write({"big.py": code_lines(495)})
    assert blocked_everywhere(repo) == BIG


def test_a_hotfix_over_the_line_opens_no_further_headroom(repo):
    legacy(repo).commit({"big.py": code_lines(445)}).write({"big.py": code_lines(465)})
    assert blocked_everywhere(repo) == BIG


def test_joining_lines_does_not_get_a_grown_file_under_the_budget(repo):
    near = {name: code_lines(95, name[:-3]) for name in ("grown.py", "same.py", "wordy.py")}
    legacy(repo.write(near | {"dense.py": joined(code_lines(150, "dense"), 2)}))
    repo.git("mv", "dense.py", "moved.py")
    long_lines = "".join(f"text_{n} = '{'word; ' * 15}'\n" for n in range(5))
    repo.write(
        {
            "grown.py": joined(code_lines(130, "grown"), 2),
            "new.py": joined(code_lines(130, "fresh"), 2),
            "same.py": joined(near["same.py"], 2),
            "wordy.py": near["wordy.py"] + long_lines,
        }
    )
    assert blocked_everywhere(repo) == [("line-budget", "grown.py"), ("line-budget", "new.py")]


@pytest.mark.parametrize(
    ("before", "after", "saved"),
    [
        ("f(\n  a,\n  b,\n)\n", "f(a, b)\n", 3),
        ("if a:\n    b()\n", "if a: b()\n", 1),
        ("a()\n\n\nb()\n", "a()\nb()\n", 2),
        ("", "function f() { a(); b(); return c; }\n", 2),
        ("a(); b()\n", "a(); b()\nc()\n", 0),
        ("", "for i := 0; i < n; i++ {\n} else if x := f(); x {\n", 0),
        ("", "type P = { a: string; b?: number };\nlet k: [u8; LEN];\n", 0),
        ("", "say('a; b')  # one; two\n", 0),
    ],
)
def test_only_direct_evidence_counts_as_joining(before, after, saved):
    assert lines_saved(before, after) == saved


def test_the_tests_inside_a_rust_file_do_not_count(repo):
    def functions(number, indent=""):
        return "".join(f"{indent}fn step_{each}() {{}}\n" for each in range(number))

    tests = f"#[cfg(test)]\nmod tests {{\n{functions(400, '    ')}}}\n"
    repo.guard(standards={"maxFileLines": 300}).write({"src/lib.rs": functions(300) + tests})
    repo.run("gates")
    (found,) = repo.write({"src/lib.rs": tests + functions(301)}).json("gates", status=1)[
        "regressions"
    ]
    assert found["message"].startswith("301 lines")
