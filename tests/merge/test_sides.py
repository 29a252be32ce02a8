"""Which worktrees take part in a trial merge, and under what names."""

import os
from contextlib import closing

import pytest

from repotector.base.errors import RepotectorError
from repotector.git.checkouts import checkouts
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.git.squashes import MergeStatus
from repotector.git.worktree import WorktreeScan
from repotector.merge.sides import INTEGRATION, WORKTREE, Side, ref_side, survey
from tests.merge.pairs import age
from tests.support.repos import Repo


def surveyed(repo, occupied=()):
    with closing(Repository.discover(str(repo.path))) as git:
        main = Side("main", INTEGRATION, Snapshot(git.commit("main")))
        roots = [os.path.realpath(each.path) for each in occupied]
        return survey(git, WorktreeScan(git).finish(), checkouts(git, lost_too=True), main, roots)


def outline(found):
    return [side.name for side in found.others], found.merged, found.idle


@pytest.mark.parametrize(
    ("fields", "holds_work"),
    [
        ({}, False),
        ({"status": None}, True),
        ({"status": MergeStatus("older")}, True),
        ({"status": MergeStatus("older", squashed="tip")}, False),
        ({"error": RepotectorError("unknown")}, True),
        ({"snapshot": Snapshot("tip", {"a.py": None})}, True),
        ({"snapshot": Snapshot("tip", opaque=("a.py",))}, True),
        ({"snapshot": Snapshot("tip", opaque=("a.py",), held_back=("a.py",))}, False),
    ],
)
def test_a_side_holds_work_unless_all_of_it_is_known_to_be_merged(fields, holds_work):
    merged = Side("alpha", WORKTREE, Snapshot("tip"), MergeStatus("tip"))
    assert merged._replace(**fields).holds_work is holds_work


def test_a_ref_that_does_not_exist_is_a_side_with_an_error(repo):
    with closing(Repository.discover(str(repo.commit().path))) as git:
        assert ref_side(git, "main").snapshot.commit == git.head
        assert "nowhere" in ref_side(git, "nowhere").error.message


def test_every_worktree_is_counted_once_however_many_there_are(repo):
    repo.commit()
    for number in range(10):
        worktree = repo.add_worktree(f"../w{number}", f"w{number}")
        worktree.write({"a.py": ""} if number not in (1, 2, 3) else {})
    found = surveyed(repo.write({"own.py": ""}))
    assert outline(found) == ([f"w{number}" for number in (0, 4, 5, 6, 7, 8, 9)], 3, 0)
    assert (found.here.name, list(found.here.snapshot.changes)) == ("main (worktree)", ["own.py"])


def test_a_worktree_is_idle_after_two_weeks_unless_somebody_is_inside(pair):
    main, alpha, beta = pair
    age(alpha.write({"a.py": ""}), 14.01)
    age(beta.write({"b.py": ""}), 13.99)
    assert outline(surveyed(main)) == (["beta"], 0, 1)
    assert outline(surveyed(main, occupied=[alpha])) == (["alpha", "beta"], 0, 0)


def test_a_squashed_worktree_is_looked_at_for_one_more_day(pair):
    main, alpha, beta = pair
    alpha.commit({"a.py": "x = 1\n"}).write({"later.py": ""})
    main.commit({"a.py": "x = 1\n"}, "squash")
    age(beta.write({"b.py": ""}), 2)
    age(alpha, 0.99)
    assert outline(surveyed(main)) == (["alpha", "beta"], 0, 0)
    age(alpha, 1.01)
    assert outline(surveyed(main)) == (["beta"], 1, 0)
    assert outline(surveyed(main, occupied=[alpha])) == (["alpha", "beta"], 0, 0)


def test_detached_worktrees_of_one_name_are_told_apart_by_their_folders(repo):
    repo.commit()
    for path in ("../one/shop", "../two/shop", "../deep/alone"):
        repo.git("worktree", "add", "-q", "--detach", path)
        Repo(repo.path / path).write({"a.py": ""})
    names = [side.name.replace("\\\\", "/") for side in surveyed(repo).others]
    assert names == ["alone (detached)", "one/shop (detached)", "two/shop (detached)"]


@pytest.mark.parametrize(
    ("marker", "hint"),
    [
        ("BISECT_START", "`git bisect reset`"),
        ("MERGE_HEAD", "`git merge --continue` or `--abort`"),
        ("rebase-apply/applying", "`git am --continue` or `--abort`"),
    ],
)
def test_a_worktree_in_the_middle_of_a_git_command_is_told_how_to_finish(repo, marker, hint):
    repo.commit().add_worktree("../alpha", "alpha")
    (side,) = surveyed(repo.write({f".git/worktrees/alpha/{marker}": ""})).others
    assert hint in side.error.hint


@pytest.mark.parametrize("fault", ["no commit", "damaged index", "lost link"])
def test_a_worktree_that_cannot_be_read_stays_in_the_survey_with_its_error(pair, fault):
    main, alpha, beta = pair
    if fault == "no commit":
        alpha.git("switch", "-q", "--orphan", "anew")
    elif fault == "damaged index":
        main.write({".git/worktrees/alpha/index": "damaged" * 9})
    else:
        (alpha.path / ".git").unlink()
        alpha.write({".git": f"gitdir: {main.path}/moved\n"})
    beta.write({"b.py": ""})
    assert [bool(side.error) for side in surveyed(main).others] == [True, False]
