import json
import os
import re
import signal
import subprocess

from tests.support.needs import posix_only
from tests.support.repos import Repo


def test_the_demo_plays_its_story_and_leaves_nothing(tmp_path, private_home):
    (private_home / ".gitconfig").write_text("[commit]\ngpgsign = true\n[core]\nhooksPath = /no\n")
    before = set(private_home.iterdir())
    surroundings = {"TMPDIR": str(tmp_path), "GIT_DIR": "/nowhere", "REPOTECTOR_VISIT": "mine"}
    told = Repo(tmp_path).run("demo", env=surroundings).stdout
    visits = re.findall(r"(?m)^ +visit: (\w+)$", told)
    beats = (
        "granted: false",
        f"held by claude (visit {visits[0]}",
        "Automatic merge went well",
        "prices removed `parse`",
        "CLOSED: requests",
        "[secret-hygiene]",
        "--who gemini",
        "parse() is now to_cents().",
        "the temporary repository is removed",
    )
    assert re.search(".*".join(map(re.escape, beats)), told, re.DOTALL), told
    assert len(set(visits)) == 3
    assert not re.search("AKIA[A-Z2-7]{16}|\x1b", told)
    assert list(tmp_path.iterdir()) == []
    assert set(private_home.iterdir()) == before


def test_the_demo_in_json_gives_each_commands_real_status(tmp_path):
    scenes = json.loads(Repo(tmp_path).run("demo", "--json").stdout)["scenes"]
    assert [scene["steps"][-1]["status"] for scene in scenes] == [0, 1, 1, 1, 1, 1, 0]


@posix_only
def test_a_stopped_demo_cleans_up(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(["repotector", "demo"], env=environment, stdout=subprocess.PIPE) as demo:
        next(line for line in demo.stdout if line.startswith(b"1."))
        assert list(tmp_path.iterdir())
        demo.send_signal(signal.SIGTERM)
        assert demo.wait() == 130
    assert list(tmp_path.iterdir()) == []
