"""Whatever was done to a worktree, its snapshot is the tree that `git add -A` would make."""

import os
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from repotector.base.files import read_optional
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, diff
from repotector.git.worktree import worktree_snapshot
from tests.support.repos import Repo

PATHS = st.sampled_from(["a.py", "-b c.txt", "d/é.py"])
CONTENTS = st.lists(st.sampled_from([b"x", b"\n", b"\r\n", b"\r", b"\0"]), max_size=4).map(b"".join)
COMMANDS = ["add", "add -N", "rm -qf", "rm -qf --cached", "update-index --assume-unchanged"]
STEPS = st.lists(st.tuples(PATHS, CONTENTS | st.sampled_from(COMMANDS)), max_size=6)


@settings(
    max_examples=25 * int(os.environ.get("FUZZ_ROUNDS", "1")),
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    committed=st.dictionaries(PATHS, CONTENTS),
    autocrlf=st.sampled_from(["false", "true", "input"]),
    attribute=st.sampled_from(["", "text", "-text", "text=auto", "eol=crlf", "text=auto eol=lf"]),
    steps=STEPS,
)
def test_the_snapshot_is_what_git_would_add(tmp_path, committed, autocrlf, attribute, steps):
    repo = Repo.create(Path(tempfile.mkdtemp(dir=tmp_path)) / "shop").commit(committed)
    repo.git("config", "core.autocrlf", autocrlf)
    repo.write({".git/info/attributes": f"* {attribute}\n"})
    for path, step in steps:
        if isinstance(step, bytes):
            repo.write({path: step})
        else:
            repo.git(*step.split(), "--", path, status=None)
    files = [file for file in repo.path.rglob("*.*") if ".git" not in file.parts]
    for file in files:
        os.utime(file, (1, 1))  # Git then reads each anew, whatever the clock's grain.

    ours = Repository.discover(str(repo.path))
    snapshot = worktree_snapshot(ours)
    for file in files:
        repo.git("update-index", "--no-assume-unchanged", "--", file, status=None)
    repo.git("add", "-A")
    differing = diff(ours, snapshot, Snapshot(repo.git("write-tree")))
    ours.close()
    # Git may renormalise a file that still has the committed bytes. We call that no change.
    untouched = {path for path in committed if read_optional(repo.path / path) == committed[path]}
    assert differing.keys() <= untouched
