"""Git's own files are damaged or pruned. The answer is right, or says what to do."""

import re
import shutil
import zlib

import pytest

from tests.faults.git_states import FILES
from tests.merge.pairs import UTIL, WITHOUT_PARSE, numbered
from tests.support.verdicts import INTENT, blocked, edit_intent


def object_file(repo, name):
    oid = repo.git("rev-parse", name)
    file = repo.path / ".git/objects" / oid[:2] / oid[2:]
    file.chmod(0o644)
    return file


@pytest.fixture
def broken(repo):
    """Its last commit removes a function that is still imported."""
    return repo.commit(FILES).guard().commit({"shop/util.py": WITHOUT_PARSE})


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-12], lambda _: zlib.compress(b"blob %d\0%s" % (len(UTIL), UTIL.encode()))],
    ids=["cut short", "another content"],
)
def test_a_damaged_blob_is_neither_believed_nor_cached(broken, damage):
    file = object_file(broken.write({"shop/util.py": None}), "HEAD:shop/util.py")
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert "git fsck" in broken.run("gates", "--base", "HEAD~", status=2).stderr
    file.write_bytes(whole)
    assert blocked(broken, "--base", "HEAD~") == [("broken-imports", "shop/cart.py")]


@pytest.mark.parametrize("lost", [f"HEAD~2:{INTENT}", "HEAD~2:.repotector", "HEAD~2:shop", "HEAD~"])
def test_a_lost_object_does_not_pass_for_a_base_without_a_policy(broken, lost):
    edit_intent(broken, gates={"broken-imports": "off"}).commit()
    base = broken.git("rev-parse", "HEAD~2")
    object_file(broken, lost).unlink()
    shutil.rmtree(broken.path / ".git/repotector/cache")
    assert "git fsck" in broken.run("gates", "--base", base, status=2).stderr


@pytest.mark.parametrize(
    ("file", "content", "remedy"),
    [(".git/refs/heads/main", b"", "logs/HEAD"), (".git/index", b"junk" * 20, "`git reset`")],
    ids=["branch", "index"],
)
def test_a_file_lost_in_a_crash_is_named_with_its_remedy(repo, file, content, remedy):
    repo.commit({**FILES, INTENT: {"domain": "shop"}}).write({file: content})
    assert remedy in repo.run("gates", status=2).stderr


def amend_in_a_visit(repo):
    repo.commit(FILES).guard().commit({"README.md": "# To be amended\n"})
    repo.write({"notes.txt": numbered(at_1="staged")}).git("add", "-A")
    visit = re.search(r"visit: (\w+)", repo.run("handshake", "--who", "agent").stdout)[1]
    repo.write({"notes.txt": numbered(at_1="mine")}).git("commit", "-qa", "--amend", "-m", "again")
    repo.write({"shop/fine.py": "import shop\n"})
    return visit


def test_a_visit_outlasts_a_gc(repo):
    visit = amend_in_a_visit(repo)
    repo.git("gc", "-q", "--prune=now")
    assert repo.json("depart", "--visit", visit)["filesTouched"] == ["notes.txt", "shop/fine.py"]


def test_a_visit_whose_first_commit_was_pruned_ends_and_says_what_is_unknown(repo):
    visit = amend_in_a_visit(repo)
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert "could not" in repo.run("depart", "--visit", visit).stdout
