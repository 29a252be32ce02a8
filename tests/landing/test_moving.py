"""Moving the integration branch: a person's checkout, a remote, and faults on the way."""

import pytest

from tests.faults.harness import run_with_fault
from tests.support.needs import posix_only
from tests.support.repos import Repo

pytestmark = posix_only


def test_a_persons_edits_survive_and_only_the_branches_in_their_way_wait(shop):
    shop.branch("notes", {"notes.txt": "theirs\n"})
    shop.branch("settings", {".env": "theirs\n", ".gitignore": ""})
    shop.branch("folder", {"draft/a.txt": ""})
    names = ["notes", "settings", "folder", *shop.features(1)]
    shop.add_worktree("../agent", "busy").commit({"done.py": ""}).write({"forgotten.py": ""})
    mine = {"notes.txt": "mine\n", ".env": "mine\n", "draft": "mine\n", "staged.txt": "mine\n"}
    shop.write(mine).git("add", "staged.txt")
    status = shop.git("status", "--short")
    answer = shop.land(*names, "busy", status=1)
    assert answer["landed"] == ["f0", "busy"]
    assert [each["kind"] for each in answer["refused"]] == ["waiting"] * 3
    assert [(each["branch"], each["paths"]) for each in answer["leftOut"]] == [
        ("busy", ["forgotten.py"])
    ]
    assert {name: shop.read(name) for name in mine} == mine
    assert (shop.git("status", "--short"), shop.read("feature0.py")) == (status, "N = 0\n")


def test_a_landing_waits_for_a_git_that_is_at_work_in_the_checkout(shop):
    names = shop.features(1)
    shop.write({".git/index.lock": ""})
    assert "git is at work" in shop.refusal(*names)["reason"]
    shop.write({".git/index.lock": None}).git("bisect", "start")
    assert "in the middle of a bisect" in shop.refusal(*names)["reason"]


def test_it_starts_again_if_main_moves_during_the_checks(shop, tmp_path):
    once = f"mkdir '{tmp_path}/once' && git -C '{shop.path}' commit -q --allow-empty -m meanwhile"
    (tmp_path / "person.sh").write_text(once)
    shop.land(*shop.features(1), "--run", f"sh '{tmp_path}/person.sh' || true")
    assert shop.git("log", "-1", "--format=%s", "main^1") == "meanwhile"


def test_a_checkout_that_was_cut_short_is_put_right_around_a_later_edit(shop):
    shop.commit({".gitattributes": "z.txt filter=fatal\n", "old.txt": "old\n"})
    changes = {"a.txt": "a\n", "notes.txt": "theirs\n", "old.txt": None, "z.txt": "z\n"}
    shop.branch("work", changes)
    before = shop.tree()
    shop.git("config", "filter.fatal.smudge", "kill -9 0")
    from benchmarks.landing.faults import Lander  # It needs POSIX.

    status, output = Lander(str(shop.path), ["work"]).finish()
    assert status == -9, output
    assert (shop.tree(), shop.read("notes.txt")) == (before, "theirs\n")
    shop.write({"notes.txt": "mine\n"}).git("config", "--unset", "filter.fatal.smudge")
    assert shop.refusal("work")["kind"] == "waiting"
    assert (shop.git("status", "--short"), shop.read("notes.txt")) == ("M notes.txt", "mine\n")
    shop.git("restore", "notes.txt")
    assert shop.land("work")["landed"] == ["work"]


@pytest.fixture
def colleague(shop, tmp_path):
    """Another clone of the shop's remote."""
    shop.git("clone", "-q", "--bare", ".", "../remote.git")
    shop.git("remote", "add", "origin", str(tmp_path / "remote.git"))
    shop.git("push", "-qu", "origin", "main")
    shop.git("clone", "-q", "../remote.git", "../colleague")
    return Repo(tmp_path / "colleague")


def test_a_push_lands_on_the_remotes_tip_and_not_on_a_stale_copy(shop, colleague):
    names = [*shop.features(1), shop.branch("cart", {"cart.py": "from tax import parse\n"})]
    colleague.commit({"tax.py": "RATE = 1\n"}).git("push", "-q")
    answer = shop.land(*names, "--push", status=1)
    assert (answer["before"], answer["landed"]) == (colleague.git("rev-parse", "HEAD"), ["f0"])
    assert shop.git("ls-remote", "origin", "main").split()[0] == answer["after"]
    assert (shop.git("rev-parse", "main"), shop.git("status", "--short")) == (answer["after"], "")


def test_only_a_push_touches_the_remote_and_a_denied_one_moves_nothing(shop, colleague, tmp_path):
    names, remote = shop.features(2), Repo(tmp_path / "remote.git")
    remote.write({"hooks/pre-receive": "#!/bin/sh\necho protected branch >&2; exit 1\n"})
    (remote.path / "hooks/pre-receive").chmod(0o755)
    assert "protected branch" in shop.run("land", names[0], "--push", status=2).stderr
    assert shop.tree() == colleague.git("rev-parse", "HEAD^{tree}")
    remote.path.rename(tmp_path / "gone")
    assert shop.land(names[1])["landed"] == names[1:]


def test_kills_races_a_full_disk_and_a_moving_branch_do_no_harm():
    """A few rounds of `python -m benchmarks.landing`, with the faults near the branch's move."""
    from benchmarks.landing.rounds import FULL_DISK, KILL, MOVE, RACE, Plan, play
    from benchmarks.landing.rounds import steps_in_a_landing as steps

    local, pushed = (
        next(at for at, step in enumerate(steps(is_pushed=is_pushed)) if command in step)
        for is_pushed, command in ((False, "'update-ref'"), (True, "'push'"))
    )
    plans = [Plan(KILL, False, local + later) for later in (3, 6)]
    plans += Plan(FULL_DISK, False, local + 4), Plan(KILL, True, pushed + 1)
    plans += Plan(MOVE, True, pushed), Plan(RACE, False, 0), Plan(RACE, True, 0)
    for outcome in play(plans, seed=0):
        assert (outcome.was_struck, outcome.problems) == (True, []), outcome.output


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"version": 1, "branch": 5}', b"\xff{"])
def test_a_damaged_note_is_named_or_dropped(shop, damage):
    notes = shop.path / ".git/repotector/landing"
    names = shop.features(1)
    Repo(notes).write({"move.json": damage, "entry-0.json": damage})
    assert "then delete the note" in run_with_fault(shop, ["land", *names]).output
    (notes / "move.json").unlink()
    assert shop.land(*names)["landed"] == names
