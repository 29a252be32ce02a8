import os
import sys

from repotector.cli.command import command_names
from tests.support.repos import Repo


def test_help_lists_every_command_within_80_columns(repo):
    lines = repo.run("--help").stdout.splitlines()
    assert {line.split()[0] for line in lines if line.startswith("  ")} == set(command_names())
    assert max(map(len, lines)) <= 80


def test_near_misses_are_suggested(repo):
    assert 'did you mean "blast-radius"?' in repo.run("blast-radus", status=2).stderr
    assert 'did you mean "--format"?' in repo.run("graph", "--fromat", status=2).stderr


def test_another_folder_can_be_named_as_in_git(repo, tmp_path):
    repo.write({"pkg/a.py": "import b", "pkg/b.py": ""})
    listing = Repo(tmp_path).run("-C", "shop", "-C", "pkg", "graph").stdout
    assert listing == "pkg/a.py -> pkg/b.py\n1 edge\n"


def test_outside_a_repository(tmp_path):
    done = Repo(tmp_path).run("city-map", status=2)
    assert "is not in a git repository\nhint: run `git init`" in done.stderr
    assert done.stdout == ""


def test_without_git(repo):
    done = repo.run("city-map", status=2, env={"PATH": os.path.dirname(sys.executable)})
    assert "git is not on the PATH" in done.stderr


def test_an_empty_repository(repo):
    assert repo.json("refresh")["files"] == 0
    assert "no code" in repo.run("city-map").stdout
