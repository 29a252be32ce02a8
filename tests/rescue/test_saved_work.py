import json
import os
import re
import shutil
import stat
import subprocess
import time
from contextlib import closing

import pytest

from repotector.base.errors import RepotectorError
from repotector.git.location import locate
from repotector.guard import saving as when_to_save
from repotector.rescue import pruning, saving
from repotector.rescue.store import Store
from tests.rescue.in_process import QuickAgent, lost, rescued
from tests.support.hooks import Agent
from tests.support.needs import need, posix_only
from tests.support.repos import Repo

STORE = ".git/repotector/rescue"


def through_script(agent, command):
    """Run a command where the shell guard cannot see it."""
    script = agent.repo.path.parent / "tidy.sh"
    script.write_text(command)
    return agent.shell(f"sh {script.as_posix()}")


def advice(heard):
    return re.search(r"`repotector rescue ([^`]+)`", heard)[1].split()


def store_of(repo):
    return closing(Store(locate(str(repo.path))))


def test_an_agent_that_wipes_a_persons_work_is_told_how_to_put_it_back(shop):
    agent = Agent(shop).start()
    shop.write({"b.py": "B = 'by hand'\n", "notes.md": b"\xef\xbb\xbfplan\r\n"})
    heard = through_script(agent, "git reset -q --hard; git clean -fdq; git gc -q --prune=now").text
    assert "wiped uncommitted work that is not yours: b.py, notes.md" in heard
    first, _ = shop.json("rescue")["copies"]
    assert first["worktree"] == str(shop.path) and first["saved"].endswith("Z")
    assert "b.py  by a person" in shop.run("rescue").stdout
    assert [copy["path"] for copy in shop.json("rescue", "b.py")["copies"]] == ["b.py"]
    shop.run("rescue", *advice(heard))
    assert shop.read("b.py") == "B = 'by hand'\n"
    assert (shop.path / "notes.md").read_bytes() == b"\xef\xbb\xbfplan\r\n"
    assert "Nothing to rescue" in shop.run("rescue").stdout


@pytest.mark.parametrize(
    "command",
    [
        "git checkout a.py",
        "mv notes.md plan.md",
        "git stash -uq",
        "git add -A; git commit -qnm all",
        "echo 'B  =  \"by hand\"' > b.py; git commit -qnam formatted",
        "echo 'C = 1' >> b.py",
    ],
)
def test_nothing_is_said_of_work_that_is_kept_or_is_the_agents_own(shop, command):
    agent = QuickAgent(shop)
    agent.write("a.py", "A = 2\n")
    shop.write({"b.py": "B = 'by hand'\n", "notes.md": "plan\n"})
    assert through_script(agent, command) == ""


def test_one_command_puts_back_many_files_of_a_deleted_worktree(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(when_to_save, "_in_turn", lambda agent: [])
    side = shop.add_worktree(tmp_path / "side", "side")
    QuickAgent(side, "other").write("theirs.py", "T = 1\n")
    side.write({f"draft/{number}.md": f"{number}\n" for number in range(12)})
    heard = through_script(QuickAgent(shop), "rm -rf ../s*e; git worktree prune")
    copy_id, option = advice(heard)
    assert option == "--together" and ("theirs.py", "claude@side") in lost(shop)
    assert len(rescued(shop, copy_id, together=True, to="../found")) == 13
    assert (tmp_path / "found/draft/11.md").read_text() == "11\n"


def test_newer_work_is_saved_before_it_is_overwritten(shop, tmp_path):
    QuickAgent(shop).write("b.py", "B = 2\n")
    shop.write({"b.py": "B = 3\n"})
    (old,) = rescued(shop)
    (done,) = rescued(shop, old["id"])
    assert shop.read("b.py") == "B = 2\n"
    rescued(shop, done["replaced"])
    assert shop.read("b.py") == "B = 3\n"
    (tmp_path / "b.py").write_text("outside git")
    with pytest.raises(RepotectorError, match="in the way"):
        rescued(shop, old["id"], to=str(tmp_path))
    assert (tmp_path / "b.py").read_text() == "outside git"


@pytest.mark.parametrize("words", [["0123456789"], ["b.py", "--to", "x"], ["--together"]])
def test_only_a_known_id_is_put_back(shop, words):
    assert "hint: `repotector rescue" in shop.run("rescue", *words, status=2).stderr


def test_the_writer_of_each_version_is_known(shop):
    agent = QuickAgent(shop)
    shop.write({"b.py": "B = 2\n"})
    agent.use("Write", {"file_path": "b.py", "content": "refused by the tool"}, lambda: None)
    agent.write("b.py", "B = 3\n")
    agent.shell("echo 1 > named.txt", lambda: QuickAgent(shop, "two").send("UserPromptSubmit"))
    agent.shell("sh -n /dev/null; make -v", lambda: shop.write({"meanwhile.md": "1\n"}))
    agent.shell("true pytest; make -v", lambda: shop.write({"idea.py": "1\n"}))
    shop.git("stash", "-u")
    agent.send("UserPromptSubmit")
    shop.git("stash", "pop")
    agent.send("UserPromptSubmit")
    shop.git("stash", "-u")
    shop.git("stash", "drop")
    assert lost(shop) == [
        ("b.py", "a person"),
        ("b.py", "claude and a person"),
        ("idea.py", "a person"),
        ("meanwhile.md", "claude or a person"),
        ("named.txt", "claude"),
    ]


def test_a_commit_ends_a_persons_part_and_only_a_reachable_one_keeps_a_version(shop):
    agent = QuickAgent(shop)
    shop.git("config", "core.autocrlf", "true")
    agent.send("UserPromptSubmit")
    shop.write({"b.py": b"B = 2\r\n"})
    agent.send("UserPromptSubmit")
    shop.commit()
    agent.write("b.py", "B = 3\n")
    shop.commit()
    assert lost(shop) == []
    shop.git("reset", "--hard", "HEAD~")
    assert lost(shop) == [("b.py", "claude")]


def test_a_version_that_is_only_staged_is_saved(shop):
    shop.write({"b.py": "B = 'staged'\n"}).git("add", "b.py")
    shop.write({"b.py": "B = 'on disk'\n"})
    through_script(QuickAgent(shop), "git reset --hard; git gc --prune=now")
    assert lost(shop) == [("b.py", "a person")] * 2


@posix_only
def test_copies_are_private_and_leave_out_ignored_and_env_files(shop):
    agent = QuickAgent(shop.commit({".gitignore": "*.key\n"}))
    shop.write({"old.key": "1\n", ".env": "A=1\n"})
    for path in ("old.key", "new.key", ".env", "kept.py"):
        agent.write(path, f"# {path}\n")
    agent.send("Stop")
    with store_of(shop) as store:
        kept = [store.get(digest) for (digest,) in store.run("SELECT digest FROM contents")]
    assert kept == [b"# kept.py\n"]
    places = (shop.path / STORE, shop.path / STORE / "copies.sqlite")
    assert [stat.S_IMODE(each.stat().st_mode) for each in places] == [0o700, 0o600]


@posix_only
def test_links_and_modes_come_back_and_no_link_is_written_through(shop, tmp_path):
    shop.write({"bin/run": "true\n"})
    (shop.path / "bin/run").chmod(0o750)
    os.symlink(tmp_path / "outside", shop.path / "link")
    ids = advice(through_script(QuickAgent(shop), "git clean -fd"))
    (tmp_path / "outside").mkdir()
    os.symlink(tmp_path / "outside", shop.path / "bin")
    with pytest.raises(RepotectorError, match="leads outside"):
        rescued(shop, *ids)
    os.remove(shop.path / "bin")
    rescued(shop, *ids)
    assert os.readlink(shop.path / "link") == str(tmp_path / "outside")
    assert stat.S_IMODE((shop.path / "bin/run").stat().st_mode) == 0o750


@posix_only
def test_no_filter_of_the_repository_is_run(shop, tmp_path):
    shop.commit({".gitattributes": "*.py filter=spy\n"})
    shop.git("config", "filter.spy.clean", f"touch {tmp_path}/ran; cat")
    QuickAgent(shop.write({"b.py": "B = 2\n"})).send("UserPromptSubmit")
    assert not (tmp_path / "ran").exists()
    assert lost(shop.write({"b.py": None})) == [("b.py", "a person")]


def test_the_smallest_files_get_the_room(shop, monkeypatch):
    monkeypatch.setattr(saving, "MOST_BYTES", 100)
    shop.write({"data/big.csv": "1" * 99, "data/small.csv": "1" * 9})
    QuickAgent(shop).send("UserPromptSubmit")
    shutil.rmtree(shop.path / "data")
    assert lost(shop) == [("data/small.csv", "a person")]


def test_a_stray_folder_of_many_files_crowds_out_no_work(shop, monkeypatch):
    monkeypatch.setattr(saving, "MOST_FILES", 10)
    shop.write({f"pkg/modules/{number % 7}/{number}.js": "" for number in range(12)})
    QuickAgent(shop.write({"pkg/deep/er/new.py": "N = 1\n"})).send("UserPromptSubmit")
    shutil.rmtree(shop.path / "pkg")
    assert lost(shop) == [("pkg/deep/er/new.py", "a person")]


def test_deleted_files_crowd_out_no_work(shop, monkeypatch):
    monkeypatch.setattr(saving, "MOST_FILES", 2)
    shop.write({"a.py": None, "user.py": None, "b.py": "B = 2\n"})
    through_script(QuickAgent(shop), "git reset --hard")
    assert lost(shop) == [("b.py", "a person")]


def test_what_exists_nowhere_else_is_dropped_last(shop, monkeypatch):
    agent = QuickAgent(shop)
    for path in ("wiped.py", "draft.py", "committed.py"):
        agent.write(path, f"# {path}\n")
    agent.write("draft.py", "# still on disk\n")
    shop.write({"wiped.py": None}).git("add", "committed.py")
    shop.git("commit", "-qnm", "one")
    agent.send("UserPromptSubmit")

    def left_after_pruning(**limits):
        for name, value in limits.items():
            monkeypatch.setattr(pruning, name, value)
        with store_of(shop) as store:
            pruning.prune(store)
            return [store.get(row[0]) for row in store.run("SELECT digest FROM contents")]

    assert b"# committed.py\n" in left_after_pruning()
    assert b"# committed.py\n" not in left_after_pruning(MOST_COPIES=2)
    assert len(lost(shop)) == 2
    assert set(left_after_pruning(MOST_BYTES=25)) == {b"# wiped.py\n", b"# still on disk\n"}
    later = time.time_ns() + 31 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    agent.send("UserPromptSubmit")
    assert lost(shop) == []
    assert lost(shop.write({"draft.py": None})) == [("draft.py", "claude")]


def test_uninstall_names_what_exists_nowhere_else_and_removes_the_copies(shop):
    QuickAgent(shop).write("gone.py", "G = 1\n")
    shop.write({"gone.py": None})
    assert "gone.py  by claude" in shop.run("uninstall", "--dry-run").stdout
    done = shop.run("uninstall", "--json")
    assert "gone.py  by claude" in done.stderr
    assert [copy["path"] for copy in json.loads(done.stdout)["copies"]] == ["gone.py"]
    assert not (shop.path / STORE).exists()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux")
def test_uninstall_removes_no_copy_that_it_could_not_name(shop):
    QuickAgent(shop).write("gone.py", "G = 1\n")
    shop.write({"gone.py": None})
    with open("/dev/full", "w") as full:
        subprocess.run([need("repotector"), "uninstall"], cwd=shop.path, stdout=full)
    assert lost(shop) == [("gone.py", "claude")]
    said = shop.run("uninstall").stdout
    assert said.index("gone.py") < said.index("is uninstalled") and said.count("gone.py") == 1


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("has_agent_since", [False, True])
def test_copies_follow_a_clone_that_was_moved(shop, move, has_agent_since):
    QuickAgent(shop).write("gone.py", "G = 1\n")
    QuickAgent(shop).write("kept.py", "K = 1\n")
    moved = Repo(move(shop.write({"gone.py": None}).path, shop.path.parent / "elsewhere"))
    if has_agent_since:
        QuickAgent(moved).shell("touch other.py")
    (copy,) = moved.json("rescue")["copies"]
    moved.run("rescue", copy["id"][:6])
    assert moved.read("gone.py") == "G = 1\n" and not (shop.path / "gone.py").exists()


def test_an_agent_is_told_of_a_wiped_file_that_has_no_copy(shop):
    agent = QuickAgent(shop.write({"data.csv": b"0" * 8_000_001, ".env.local": "A=1\n"}))
    assert through_script(agent, "mv data.csv moved.csv; echo > .env.test") == ""
    heard = through_script(agent, "git clean -fq")
    assert "not yours: .env.local, moved.csv.\nLarge files" in heard


@posix_only
@pytest.mark.parametrize(("typed", "is_kept"), [(b"\n", True), (b"y\n", False)])
def test_uninstall_asks_a_person_before_it_removes_the_last_copy(shop, typed, is_kept):
    QuickAgent(shop).write("gone.py", "G = 1\n")
    shop.write({"gone.py": None})
    ours, theirs = os.openpty()
    os.write(ours, typed)
    subprocess.run([need("repotector"), "uninstall"], cwd=shop.path, stdin=theirs, stderr=theirs)
    assert b"gone.py  by claude" in os.read(ours, 4096)
    assert (shop.path / STORE).exists() == is_kept
    os.close(ours)
    os.close(theirs)


def test_an_agent_that_writes_a_whole_file_over_a_persons_change_is_told(shop):
    agent = QuickAgent(shop.write({"a.py": "A = 'by hand'\n", "b.py": "B = 'by hand'\n"}))
    assert "wiped" not in agent.write("a.py", "A = 'by hand'\nMORE = 1\n")
    heard = agent.write("b.py", "B = 'from memory'\n")
    assert "your edit wiped uncommitted work that is not yours: b.py" in heard
    assert agent.write("b.py", "B = 'again'\n") == ""
    rescued(shop, *advice(heard))
    assert shop.read("b.py") == "B = 'by hand'\n"


@pytest.mark.parametrize("folder", ["..", "../side"])
def test_a_script_that_starts_in_another_folder_loses_nothing_in_the_agents_own(shop, folder):
    shop.add_worktree(shop.path.parent / "side", "side")
    (script := shop.path.parent / "tidy.sh").write_text(f"cd '{shop.path}' && git checkout .")
    agent = QuickAgent(shop.write({"b.py": "B = 'by hand'\n"}))
    assert "not yours: b.py" in agent.shell(f"cd {folder} && sh {script.as_posix()}")


def test_work_that_was_never_saved_is_not_called_safe(shop):
    assert "no copy was saved." in shop.run("rescue").stdout
    QuickAgent(shop).write("b.py", "B = 2\n")
    assert "no copy was saved there" in shop.run("rescue", "a.py").stdout
    assert "on disk or in a commit" in shop.run("rescue", "b.py").stdout


def test_a_newer_format_is_left_alone(shop):
    QuickAgent(shop).write("b.py", "B = 2\n")
    with store_of(shop) as store:
        store.run("PRAGMA user_version = 2")
    before = (shop.path / STORE / "copies.sqlite").read_bytes()
    assert "upgrade Repotector" in Agent(shop).write("b.py", "B = 3\n").text
    assert "upgrade Repotector" in shop.run("rescue", status=2).stderr
    assert (shop.path / STORE / "copies.sqlite").read_bytes() == before
