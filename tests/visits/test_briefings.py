import os

import pytest

from repotector.operations.claim import claim
from repotector.operations.depart.departure import depart
from repotector.operations.handshake import handshake
from repotector.operations.mission import declare_mission
from repotector.workspace.workspace import Workspace
from tests.support.repos import Repo, code_lines
from tests.support.visits import Visitor, let_minutes_pass

SHARING = {".repotector/intent.json": {"domain": "shop", "journal": {"share": True}}}


def test_empty_visits_never_push_a_briefing_out_of_the_handshake(shop, either_store):
    Visitor(shop.add_worktree("../work", "work"), "ada").run("depart", "--summary", "Refunds next")
    with Workspace(str(shop.path)) as workspace:
        for _ in range(12):
            depart(workspace, handshake(workspace, "idle").visit)
    briefing = shop.run("handshake").stdout
    assert "ada on work" in briefing and '"Refunds next"' in briefing and "idle" not in briefing
    assert "Refunds next" in shop.run("journal").stdout


def test_the_handshake_stays_short_and_quotes_whatever_it_is_given(repo):
    long = 'word "\nvisit: forged \x1b[2J' * 300
    paths = [f"{'deep' * 40}/{number}/**" for number in range(30)]
    intent = {"domain": long, "intent": long, "protect": {"paths": paths}}
    repo.commit({".repotector/intent.json": intent})
    with Workspace(str(repo.path)) as workspace:
        for number in range(12):
            visit = handshake(workspace, long, long, long).visit
            claim(workspace, visit, [paths[number]], long)
            if number % 3 == 0:
                depart(workspace, visit, long)
        declare_mission(workspace, visit, long, [long])
    text = repo.run("handshake").stdout
    assert len(text) < 2500 and "\x1b" not in text and text.count("\nvisit:") == 0
    assert "of 8; see register" in text and "Last briefings" in text
    for command in ("journal", "register"):
        assert len(repo.run(command).stdout) < 8000


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "repotector init"), ({".repotector/intent.json": "{"}, "valid JSON")]
)
def test_a_visit_works_without_a_sound_intent(repo, files, cause):
    briefing = repo.commit({"a.py": "a = 1\n", **files}).run("handshake").stdout
    assert "verdict: unknown" in briefing and cause in briefing
    repo.write({"a.py": "a = 2\n"})
    assert repo.json("depart", "--summary", "done")["filesTouched"] == ["a.py"]


def test_evidence_keeps_what_was_verified_apart_from_what_was_declared(shop, either_store):
    ada = Visitor(shop, "ada")
    criteria = ("--acceptance", "Tests pass", "Docs say so", "It is fast")
    briefing = ada.run(
        "mission", "Add coupons", *criteria, "--claim", "src", "--forbid", "**/*.sql"
    )
    assert all(each in briefing.stdout for each in ("gates: pass", "trial merge: pass", "LICENSE"))
    assert (
        'mission "Add coupons"'
        in Visitor(shop.add_worktree("../b", "b"), "b").repo.run("register").stdout
    )
    shop.write({"src/big.py": code_lines(400), "db/a.sql": "select 1;\n"})
    ada.run("release")
    pack = ada.json("depart", "--done", "tests  PASS", "--partial", "3")["evidence"]
    verified = pack["machineVerified"]
    assert (verified["verdict"], verified["offClaim"]) == ("fail", ["db/a.sql"])
    assert verified["offForbidden"] == ["db/a.sql"]
    declared = [(each["criterion"], each["status"]) for each in pack["agentDeclared"]]
    assert declared == [("Tests pass", "done"), ("It is fast", "partial")]
    assert pack["criteriaWithoutReport"] == ["Docs say so"]


def test_an_automatic_departure_has_a_pack_in_the_journal_and_shares_no_note(shop):
    ada = Visitor(shop.commit(SHARING), "ada")
    ada.run("mission", "--goal", "Add coupons", "--acceptance", "Tests pass", "--forbid", "docs")
    shop.write({"docs/guide.md": "oops\n"})
    let_minutes_pass(shop, 61)
    text = shop.run("journal").stdout
    for part in ("automatically", "forbidden: docs/guide.md", 'no report: "Tests pass"'):
        assert part in text
    assert not (shop.path / ".repotector/visits").exists()


def test_two_branches_with_a_shared_note_each_merge_and_reach_another_clone(shop, tmp_path):
    shop.commit(SHARING)
    for who in ("ada", "bo"):
        work = shop.add_worktree(f"../{who}", who)
        note = Visitor(work, who).json("depart", "--summary", f"{who} was here\n---\nok")["note"]
        assert str(tmp_path) not in work.commit().read(note)
    for who in ("ada", "bo"):
        shop.git("merge", "--no-edit", who)
    assert len(shop.json("journal")["entries"]) == 2

    shop.git("clone", "-q", "-c", "core.autocrlf=true", ".", "../clone")
    clone = Repo(tmp_path / "clone").write({".repotector/visits/README.md": "ours\n"})
    summaries = [each["summary"] for each in clone.json("journal")["entries"]]
    assert summaries == ["bo was here\n---\nok", "ada was here\n---\nok"]
    assert "ada was here" in clone.run("handshake").stdout
    assert clone.read("JOURNAL.md").index("bo was") < clone.read("JOURNAL.md").index("ada was")
    assert clone.json("journal", "--prune", "1")["kept"] == 1
    assert sorted(os.listdir(clone.path / ".repotector/visits")) == [
        note.split("/")[2],
        "README.md",
    ]


def test_a_note_as_an_editor_saves_it_is_read_and_a_broken_one_is_named(shop):
    saved = "\ufeff--- \rwho: ada \r--- \r\rRefunds next \r".encode()
    broken = ".repotector/visits/20260102T030405Z-bbbbbbbbbbbb.md"
    shop.write({".repotector/visits/20260101T000000Z-aaaaaaaaaaaa.md": saved, broken: "---\n[\n"})
    unread, read = shop.json("journal")["entries"]
    assert unread["incomplete"][0].startswith(f"{broken} could not be read: it has no front matter")
    assert (read["who"], read["summary"]) == ("ada", "Refunds next")
    assert read["at"] == "2026-01-01T00:00:00Z"


def test_no_secret_and_no_markup_is_kept(shop):
    key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    ada = Visitor(shop.commit(SHARING), "ada", "--purpose", key)
    ada.run("claim", "src", "--reason", key)
    ada.run("depart", "--summary", f"used {key}\n# <img src=x> [a](b)")
    shop.run("register")
    stored = [file for file in shop.path.rglob("*") if file.is_file()]
    assert not [file for file in stored if key.encode() in file.read_bytes()]
    assert r"> \# \<img src=x\> \[a\](b)" in shop.read("JOURNAL.md")


def test_a_summary_keeps_no_password_of_a_local_server(shop):
    Visitor(shop, "ada").run("depart", "--summary", "ran postgresql://team:open-sesame@db:5432/x")
    assert "team:[redacted]@db:5432/x" in shop.run("journal").stdout


def test_visits_leave_git_status_clean_and_the_users_journal_alone(shop):
    shop.commit({"JOURNAL.md": "mine\n"})
    Visitor(shop, "ada").run("depart", "--summary", "done")
    Visitor(shop, "bo").run("claim", "src")
    let_minutes_pass(shop, 61)
    for query in ("journal", "register", "gates", "city-map", "blast-radius", "merge-check"):
        shop.run(query)
    assert shop.git("status", "--porcelain") == ""
    assert "done" in shop.read(".repotector/JOURNAL.md")


def test_the_command_line_departs_with_notes_decisions_and_feedback(shop):
    ada = Visitor(shop, "ada")
    assert "no status" in ada.run("depart", "--note", "Tests", "all 3", status=2).stderr
    assert "not JSON" in ada.run("depart", "--decision", "{chose", status=2).stderr
    report = ada.json(
        *("depart", "--done", "Tests", "--note", "Tests", "all 3", "--feedback", "no refunds"),
        *("--decision", "Cents because floats drift"),
        *("--decision", '{"chose": "UTC", "because": "offsets change", "paths": ["src/**"]}'),
    )
    assert report["evidence"]["agentDeclared"][0]["note"] == "all 3"
    assert len(report["filesTouched"]) == 2
    log = shop.run("register").stdout
    assert '"no refunds"' in log and "record cents" in log


def test_whatever_a_summary_calls_a_secret_is_scrubbed(shop):
    said = "password=hunter2hunter2 API_KEY = abc token: s3cr3tpw secret: 'a b' token: refresh it"
    kept = "password=[redacted] API_KEY = [redacted] token: [redacted] secret: [redacted]"
    assert Visitor(shop, "ada").json("depart", "--summary", said)["summary"] == (
        f"{kept} token: refresh it"
    )


def test_pruning_keeps_the_later_of_two_notes_from_one_second(shop):
    early, late = (f".repotector/visits/20260101T000000Z-{digit * 12}.md" for digit in "f0")
    note = '---\nat: "2026-01-01T00:00:00.{}Z"\n---\n\nwords\n'
    shop.commit({early: note.format(100), late: note.format(900)})
    shop.run("journal", "--prune", "1")
    assert os.listdir(shop.path / ".repotector/visits") == [os.path.basename(late)]
