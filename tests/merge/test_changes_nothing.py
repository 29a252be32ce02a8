"""A trial merge changes no byte, and runs no program of the repository's choosing."""

import subprocess

import pytest

from tests.merge.pairs import SHOP, UTIL, Pair, merges, numbered
from tests.support.needs import bound_by_permissions


def every_byte(folder):
    files = (file for file in folder.rglob("*") if "/.git/repotector" not in str(file))
    return {file: file.is_file() and file.read_bytes() for file in files}


def collide(pair):
    """Staged, unstaged, untracked and stashed work, on branches of different ages."""
    pair.main.commit({"README.md": "# Moved on\n"})
    pair.beta.git("merge", "main")
    pair.alpha.write({"README.md": "stashed\n"}).git("stash")
    for side in (pair.alpha, pair.beta):
        name = side.path.name
        side.write({f"shop/{name}.py": "staged = 1\n"}).git("add", "-A")
        side.write({"notes.txt": numbered(at_5=name), f"{name}.txt": "untracked\n"})
    pair.alpha.write({"shop/util.py": f"# first\n{UTIL}"})
    pair.beta.write({"shop/util.py": f"{UTIL}# last\n"})


@pytest.mark.parametrize("arguments", [(), ("--all",)])
def test_no_index_ref_stash_object_or_file_changes(pair, tmp_path, arguments):
    collide(pair)
    (tmp_path / "temporary").mkdir()
    before = every_byte(tmp_path)
    pair.alpha.run("merge-check", *arguments, status=1, env={"TMPDIR": str(tmp_path / "temporary")})
    assert every_byte(tmp_path) == before


def test_no_filter_driver_monitor_or_hook_runs(repo, tmp_path, private_home):
    attributes = "notes.txt merge=ledger diff=spy\n*.md filter=spy\n*.py merge=everywhere\n"
    pair = Pair.of(repo.commit({**SHOP, ".gitattributes": attributes}))
    collide(pair)
    pair.beta.write({"README.md": "behind a filter\n"})
    spy, trace = tmp_path / "spy", tmp_path / "ran"
    spy.write_text(f'#!/bin/sh\necho "$0 $*" >> "{trace}"\n')
    spy.chmod(0o755)
    for hook in ("post-index-change", "reference-transaction", "pre-merge-commit", "post-merge"):
        (repo.path / ".git/hooks" / hook).symlink_to(spy)
    programs = "merge.ledger.driver filter.spy.clean filter.spy.smudge diff.spy.textconv"
    for setting in (*programs.split(), "diff.external", "core.fsmonitor"):
        repo.git("config", setting, str(spy))
    repo.git("config", "--global", "merge.everywhere.driver", str(spy))
    repo.git("config", "merge.renormalize", "true")

    merge = merges(pair.alpha, status=2)["beta"]
    assert not trace.exists()
    assert [each["reason"] for each in merge["couldNotTell"]] == [
        'both changed notes.txt, whose merge driver "ledger" is not run here'
    ]
    assert "README.md in beta could not be read" in merge["notes"][0]
    repo.git("status")
    assert trace.exists()


def test_a_read_only_git_folder(pair):
    collide(pair)
    git_dir = pair.main.path / ".git"
    subprocess.run(["chmod", "-R", "a-w", git_dir], check=True)
    try:
        command = [*bound_by_permissions(), "repotector", "merge-check"]
        done = subprocess.run(command, cwd=pair.alpha.path, capture_output=True, text=True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", git_dir], check=True)
    assert done.stdout.startswith("verdict: fail (1 conflict with beta)"), done.stderr
    assert not (git_dir / "repotector").exists()
