import pytest

from repotector.base.errors import RepotectorError
from repotector.git.worktree import worktree_snapshot
from repotector.operations.now.scans import recent_scans, share_scans
from repotector.operations.now.waiting import roster
from repotector.operations.now.work import work
from repotector.operations.ui import acts
from tests.faults.harness import succeed
from tests.support.hooks import events
from tests.support.now import agent_on, ask

KEY = "ghp_" + "Zx9Qw3Er7Ty1Ui5Op2As6Df4Gh8Jk0LmNbVc"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (b"a\nb\n", b"a\nc\n", [[1, 1, "a"], [2, 0, "b"], [0, 2, "c"]]),
        (b"a\r\n-- b\r\n", b"a\r\n@@ -9 +9", [[1, 1, "a"], [2, 0, "-- b"], [0, 2, "@@ -9 +9"]]),
        (b"a\rb\x0c\n", b"a\rb\x0c\n\xff\n", [[1, 1, "a\rb\x0c"], [0, 2, "\ufffd"]]),
        (None, b"a\n", [[0, 1, "a"]]),
        (b"a\n", None, [[1, 0, "a"]]),
        (b"", f"{KEY}\n".encode(), [[0, 1, "[redacted github-token]"]]),
        (None, b"", "It is empty."),
        (b"a\n", "a\n".encode("utf-16"), "It is not UTF-8 text."),
        (b"a\n", b"a\n" * 500_001, "It is over 1,000,000 bytes."),
    ],
    ids=range(9),
)
def test_a_files_diff(repo, before, after, expected):
    repo.commit({} if before is None else {"f.txt": before}).git("switch", "-qc", "one")
    repo.commit({"f.txt": after})
    (file,) = ask(repo, work, branch="one")["files"]
    assert file.get("hunks", file.get("note")) in (expected, [expected])


def test_the_chosen_file_comes_first_and_whole(shop):
    one = agent_on(shop, "one").write({f"f{n:02}.txt": "line\n" * 300 for n in range(14)})
    first, second, *_, last = ask(shop, work, agent=one.visit, file="f13.txt")["files"]
    assert (first["path"], first["linesLeftOut"], second["linesLeftOut"]) == ("f13.txt", 0, 100)
    assert "hunks" not in last


def test_an_act_on_what_has_changed_since_is_refused(shop):
    one = agent_on(shop, "one").commit({"notes.txt": "one\n"})
    version, shown = ask(shop, roster).agents[0].version, ask(shop, work, branch="one")
    succeed(one, "claim", "tax.py", "--visit", one.visit)
    one.commit({"notes.txt": "other\n"})
    for act, arguments in (
        (acts.end, (one.visit, version)),
        (acts.free_all, (one.visit, version)),
        (acts.enqueue, ("one", shown["commit"])),
        (acts.approve, ("", "one", shown["approval"]["version"], "read it")),
    ):
        with pytest.raises(RepotectorError, match="since it was shown"):
            ask(shop, act, *arguments)
    assert events(shop, "supervision") == []


def test_approving_an_uncommitted_file_lets_it_be_committed_and_is_the_persons(shop):
    one = agent_on(shop, "one").write({"notes.txt": "one\n"})
    shown = ask(shop, work, agent=one.visit)
    ask(shop, acts.approve, shown["place"], "one", shown["approval"]["version"], "read it")
    assert ask(shop, work, agent=one.visit)["verdict"] == "pass"
    assert ask(shop, roster).agents[0].unread == 1
    succeed(one, "gates")
    assert events(shop, "supervision")[0]["action"] == "approved notes.txt"


def test_a_shared_scan_is_not_used_once_its_files_have_changed(shop):
    def shared_then(change):
        def check(workspace):
            share_scans(workspace.repo, {workspace.root: worktree_snapshot(workspace.repo)})
            shop.write(change)
            return [list(each.contents.values()) for each in recent_scans(workspace.repo).values()]

        return ask(shop.write({"new.py": "A = 1\n"}), check)

    assert shared_then({}) == [[b"A = 1\n"]]
    assert shared_then({"new.py": "A = 2\n"}) == []
