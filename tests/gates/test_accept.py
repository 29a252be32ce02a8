import json

from tests.support.repos import code_lines
from tests.support.verdicts import INTENT, blocked, blocked_everywhere, legacy, verdict

TWO_FAULTS = {"new.py": "from .gone import x\n" + code_lines(200, "fresh")}


def test_one_finding_is_waived_and_the_intent_keeps_its_layout(repo):
    written = '\ufeff{\r\n\t"domain": "shop",\r\n\t"standards": { "maxFileLines": 100 }\r\n}\r\n'
    legacy(repo).commit({INTENT: written.encode()}).write(TWO_FAULTS)
    broken, _ = verdict(repo)["regressions"]
    assert f"(id {broken['id']})" in repo.run("gates", status=1).stdout
    for _ in range(2):
        repo.run("accept", broken["id"], "--why", "made at build time")
    assert blocked(repo) == [("line-budget", "new.py")]
    source = (repo.path / INTENT).read_bytes()
    assert source.startswith(written.removesuffix("\r\n}\r\n").encode())
    assert source.count(b"\n") == source.count(b"\r\n")
    assert [waiver["why"] for waiver in json.loads(source)["accepted"]] == ["made at build time"]


def test_a_waiver_follows_its_file_and_covers_no_other(repo):
    legacy(repo).write({"new.py": code_lines(200, "fresh")}).run(
        "accept", "new.py", "--why", "data"
    )
    repo.commit().git("mv", "new.py", "moved.py")
    assert blocked_everywhere(repo) == []
    repo.write({"moved.py": code_lines(300, "fresh"), "other.py": code_lines(200, "other")})
    assert blocked_everywhere(repo) == [("line-budget", "other.py")]


def test_bad_input_changes_nothing(repo):
    before = legacy(repo).write(TWO_FAULTS).read(INTENT)
    for arguments, complaint in (
        (("new.py", "--why", "x"), "names several findings"),
        (("0123456789", "--why", "x"), "there is no finding"),
        (("big.py", "--why", " "), "--why is empty"),
        (("big.py",), "--why"),
    ):
        assert complaint in repo.run("accept", *arguments, status=2).stderr
    assert repo.read(INTENT) == before
