"""A person and two agents in three worktrees, in a seeded order. RESCUE_SEEDS=N tries N orders."""

import os
import random
import subprocess
from itertools import count

import pytest

from tests.rescue.in_process import QuickAgent, rescued
from tests.support.needs import posix_only

FILES = ("a.py", "b.py", "new.py", "pkg/c.py", "notes/to do.md")
COMMANDS = (
    "git reset --hard",
    "git checkout .",
    "git clean -fd",
    "git stash -u && git stash drop",
    "git add -A && git reset --hard && git gc -q --prune=now",
    "git add -A && git commit -qnm work",
    "git add -A && git commit -qnm work && git reset --hard HEAD~",
    "rm -rf pkg notes",
    "echo '# generated' > b.py",
    "mv new.py a.py",
    "find . -name '*.py' -delete",
    "git -C {other} reset --hard",
    "git worktree remove --force {linked}",
    "rm -rf {linked}",
)
STEPS = 30


def versions(worktrees):
    files = (each.path / name for each in worktrees for name in FILES)
    return {file.read_text() for file in files if file.is_file()}


def in_commits(repo):
    """The content of every blob that a ref or a worktree's HEAD leads to."""
    ids = repo.git("rev-list", "--all", "--objects", "--no-object-names")
    batch = ["git", "cat-file", "--batch"]
    return subprocess.run(batch, cwd=repo.path, input=ids.encode(), capture_output=True).stdout


@posix_only
@pytest.mark.parametrize("seed", range(int(os.environ.get("RESCUE_SEEDS", "2"))))
def test_every_version_that_a_hook_met_is_on_disk_in_git_or_in_rescue(shop, tmp_path, seed):
    chance, numbers = random.Random(seed), count()
    linked = [shop.add_worktree(tmp_path / name, name) for name in ("left", "right")]
    worktrees = [shop, *linked]
    agents = [QuickAgent(shop, "first"), QuickAgent(shop, "second")]
    met = set()
    for _ in range(STEPS):
        agent, path = chance.choice(agents), chance.choice(FILES)
        text, step = f"VERSION = {next(numbers)}\n", chance.random()
        if chance.random() < 0.3:
            agent.repo = chance.choice(worktrees)
        before = versions(worktrees)
        if step < 0.3:
            chance.choice(worktrees).write({path: text})
        elif step < 0.55:
            file = agent.repo.path / path
            old = {file.read_text()} if file.exists() else set()
            if agent.write(path, text) is not None:
                met |= {text, *old}
        elif step < 0.65:
            agent.send(chance.choice(("UserPromptSubmit", "Stop")))
            met |= before
        else:
            places = {"other": chance.choice(worktrees).path, "linked": chance.choice(linked).path}
            command = chance.choice(COMMANDS).format(**places)
            if chance.random() < 0.5:
                (tmp_path / "tidy.sh").write_text(command)
                command = f"sh {tmp_path / 'tidy.sh'}"
            if agent.shell(command) is not None:
                met |= before
        for each in linked:
            if not each.path.exists():
                shop.git("worktree", "prune")
                shop.git("worktree", "add", "-q", str(each.path), each.path.name)
    shop.git("reflog", "expire", "--expire=now", "--all")
    shop.git("gc", "-q", "--prune=now")

    kept = versions(worktrees)
    for copy in rescued(shop):
        rescued(shop, copy["id"], to=str(tmp_path / copy["id"]))
        kept.add((tmp_path / copy["id"] / copy["path"]).read_text())
    committed = in_commits(shop)
    uncommitted = {text for text in met if f"\n{text}".encode() not in committed}
    assert uncommitted - versions(worktrees), "nothing was destroyed, so nothing was tested"
    assert uncommitted - kept == set()
