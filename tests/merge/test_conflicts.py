import json

import pytest

from tests.merge.pairs import SHOP, Pair, merges, numbered, verdicts
from tests.support.repos import Repo


def only_conflict(repo, target="beta"):
    (conflict,) = merges(repo, status=1)[target]["conflicts"]
    return conflict


def test_uncommitted_edits_of_one_line_conflict(pair):
    pair.alpha.write({"notes.txt": numbered(at_7="alpha's")})
    pair.beta.write({"notes.txt": numbered(at_7="beta's")})
    assert pair.alpha.run("merge-check", status=1).stdout.splitlines() == [
        "verdict: fail (1 conflict with beta)",
        "beta: fail",
        "  conflict: notes.txt:7",
        "    beta has at 7:",
        "    | beta's",
        "Not tried: 1 worktree with nothing to merge.",
    ]
    assert verdicts(pair.beta, status=1) == {"main": "pass", "alpha": "fail"}


def test_edits_far_apart_merge_cleanly(pair):
    pair.alpha.write({"notes.txt": numbered(at_2="alpha's")})
    pair.beta.commit({"notes.txt": numbered(at_20="beta's")})
    assert verdicts(pair.alpha, status=0) == {"main": "pass", "beta": "pass"}


def test_lines_are_numbered_as_in_each_sides_own_file(pair):
    pair.alpha.write({"notes.txt": numbered(at_1="a\nb\nc", at_20="mine", at_21="too")})
    pair.beta.write({"notes.txt": numbered(at_8=None, at_9=None, at_10=None, at_20="theirs")})
    (hunk,) = only_conflict(pair.alpha)["hunks"]
    assert hunk["ours"] == {"start": 22, "end": 23, "text": "mine\ntoo"}
    assert hunk["theirs"] == {"start": 17, "end": 18, "text": "theirs\nline 21"}


def test_lines_are_those_on_disk_though_the_side_is_behind_main(repo):
    alpha = repo.commit(SHOP).add_worktree("../alpha", "alpha")
    repo.commit({"notes.txt": numbered(at_1="a\nb\nc")})
    repo.add_worktree("../beta", "beta").write({"notes.txt": numbered(at_1="a\nb\nc", at_20=None)})
    (hunk,) = only_conflict(alpha.write({"notes.txt": numbered(at_20="mine")}))["hunks"]
    assert (hunk["ours"]["start"], hunk["theirs"]) == (20, {"start": 22, "end": 22, "text": ""})


def test_an_underlined_heading_is_not_taken_for_a_marker(pair):
    pair.alpha.write({"notes.txt": numbered(at_7="Heading\n=======\nmine")})
    pair.beta.write({"notes.txt": numbered(at_7="<<<<<<< theirs")})
    (hunk,) = only_conflict(pair.alpha)["hunks"]
    assert hunk["ours"]["text"] == "Heading\n=======\nmine"
    assert hunk["theirs"]["text"] == "<<<<<<< theirs"


@pytest.mark.parametrize("name", ["new.txt", "-rf", 'a "b"\n.txt', "caf\udce9.txt", ":(top)x"])
def test_untracked_files_of_any_name_conflict(pair, name):
    pair.alpha.write({name: "mine\n"})
    pair.beta.commit({name: "theirs\n"})
    pair.main.commit({"README.md": "# Moved on\n"})
    assert only_conflict(pair.alpha)["path"] == name


def test_ignored_files_do_not_count(pair):
    for side in (pair.alpha, pair.beta):
        side.write({".gitignore": "*.log\n", "run.log": str(side.path)})
    assert verdicts(pair.alpha, status=0)["beta"] == "pass"


@pytest.mark.parametrize(
    ("ours", "theirs", "kind"),
    [
        ({"notes.txt": None}, {"notes.txt": numbered(at_3="x")}, "modify/delete"),
        ({"logo.png": b"\0one"}, {"logo.png": b"\0two"}, "binary"),
        ({"docs": "file\n"}, {"docs/a.txt": "folder\n"}, "file/directory"),
        (
            {"notes.txt": None, "a.txt": numbered()},
            {"notes.txt": None, "b.txt": numbered()},
            "rename/rename",
        ),
    ],
)
def test_conflicts_that_have_no_lines(pair, ours, theirs, kind):
    pair.alpha.write(ours)
    pair.beta.write(theirs)
    conflicts = merges(pair.alpha, status=1)["beta"]["conflicts"]
    assert conflicts[0]["kind"] == kind
    assert {each["path"] for each in conflicts} <= {*ours, *theirs}


def test_a_credential_in_a_hunk_is_not_shown(pair):
    token = "ghp_" + "k9Zq3XvB7mW2rT8yLp4NcF6hJd1sGa5uEo0i"
    pair.alpha.write({"notes.txt": numbered(at_7="mine")})
    pair.beta.write({"notes.txt": numbered(at_7=f"token = {token} \x1b[2J")})
    for output in (
        pair.alpha.run("merge-check", *form, status=1).stdout for form in ([], ["--json"])
    ):
        assert "[redacted" in output
        assert token[4:] not in output and "\x1b" not in output and "u001b" not in output


def test_a_long_report_is_cut_and_says_so(pair):
    for side in (pair.alpha, pair.beta):
        side.write({f"file_{n}.txt": f"{side.path.name * 50}\n" * 50 for n in range(60)})
    text = pair.alpha.run("merge-check", status=1).stdout
    assert len(text) < 8000 and " of 60 shown; --json has all" in text
    assert len(merges(pair.alpha, status=1)["beta"]["conflicts"]) == 60


def test_crlf_checkouts_conflict_only_where_the_text_does(repo):
    repo.git("config", "core.autocrlf", "true")
    _, alpha, beta = Pair.of(repo.commit(SHOP))
    alpha.write({"notes.txt": numbered(at_2="mine").replace("\n", "\r\n").encode()})
    beta.write({"notes.txt": numbered(at_20="theirs").replace("\n", "\r\n").encode()})
    assert verdicts(alpha, status=0)["beta"] == "pass"


def test_a_union_file_merges_as_git_merges_it(repo):
    _, alpha, beta = Pair.of(repo.commit({**SHOP, ".gitattributes": "notes.txt merge=union\n"}))
    alpha.write({"notes.txt": numbered(at_7="mine")})
    beta.write({"notes.txt": numbered(at_7="theirs")})
    assert verdicts(alpha, status=0)["beta"] == "pass"


def test_sha256_repository_with_an_odd_name_from_a_subfolder(tmp_path):
    repo = Repo.create(tmp_path / 'a:b "c' / "shop", "--object-format=sha256")
    _, alpha, beta = Pair.of(repo.commit(SHOP))
    alpha.write({"notes.txt": numbered(at_7="mine")})
    beta.write({"notes.txt": numbered(at_7="theirs")})
    report = json.loads(alpha.run("merge-check", "--json", cwd="shop", status=1).stdout)
    assert report["merges"][1]["conflicts"][0]["path"] == "notes.txt"


def test_submodules_at_different_commits_conflict(repo):
    def pin(side, digit):
        (side.path / "lib").mkdir(exist_ok=True)
        side.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},lib")
        side.git("commit", "-m", "pin")

    pin(repo, "1")
    _, alpha, beta = Pair.of(repo)
    pin(alpha, "2")
    pin(beta, "3")
    assert only_conflict(alpha)["path"] == "lib"
