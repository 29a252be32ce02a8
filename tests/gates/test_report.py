import gzip

from tests.support.repos import code_lines
from tests.support.verdicts import legacy

ARCHIVE = gzip.compress(b"data")
RING = {"a.py": "import b\n", "b.py": "import a\n"}


def test_a_pass_says_what_was_checked_and_all_lists_what_it_counts(repo):
    legacy(repo.write({"old.gz": ARCHIVE})).commit(RING)
    line, checked = repo.run("gates").stdout.splitlines()
    assert checked == "checked: names, members and calls in python"
    assert "2 warnings, 1 known finding, 1 skipped file); `gates --all` lists them" in line
    listing = repo.run("gates", "--all").stdout
    assert all(f"\n  {path}" in listing for path in ("old.gz", "big.py", "a.py", "b.py"))


def test_what_the_change_caused_is_shown(repo):
    legacy(repo.write({"old.gz": ARCHIVE})).commit({"big.py": code_lines(438)})
    repo.write({"new.gz": ARCHIVE, "big.py": code_lines(444)})
    answers = [repo.run("gates").stdout, repo.commit().run("gates", "--base", "HEAD~").stdout]
    for text in answers:
        assert "new.gz" in text and "big.py" in text and "old.gz" not in text


def test_a_waiver_is_not_offered_where_only_an_approval_helps(repo):
    repo.commit({"LICENSE": "a"}).guard(protect={"paths": ["LICENSE"]}).commit({"LICENSE": "b"})
    text = repo.run("gates", "--base", "HEAD~", status=1).stdout
    assert "--approved" in text and "repotector accept" not in text
