"""The ways of installing Repotector, each tried outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pathspec
import pytest

from tests.support.github import PROJECT, run_step
from tests.support.needs import need
from tests.support.repos import Repo

DOCKERFILE = (PROJECT / "Dockerfile").read_text()


def copy_image_sources(folder):
    """What the Dockerfile's COPY lines take from the context that .dockerignore leaves."""
    ignored = pathspec.PathSpec.from_lines(
        "gitignore", (PROJECT / ".dockerignore").read_text().splitlines()
    )
    copied = re.findall(r"(?m)^COPY (?:--chmod=\d+ )?([^-].*) \S+$", DOCKERFILE)
    for source in " ".join(copied).split():
        assert not ignored.match_file(source), source
        (folder / source).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (PROJECT / source).is_dir() else shutil.copy
        copy(PROJECT / source, folder / source)


def test_the_action_a_wheel_and_a_git_url_each_install_and_run(repo, tmp_path):
    """One environment serves all three, so that the dependencies are fetched once."""
    repo.write({"cart.py": "import prices\n", "prices.py": "", "pip.py": "raise SystemExit(9)\n"})
    repo.commit({"a.ts": "import './b'\n", "b.ts": "", "main.go": "package main\n"})
    installed = run_step("install", repo.path)
    assert installed.status == 0, installed.log
    python = installed.outputs["python"]
    command = os.path.join(os.path.dirname(python), "repotector")

    def pip(*arguments):
        subprocess.run([python, "-m", "pip", "--quiet", *arguments], cwd=tmp_path, check=True)

    def check_and_remove():
        shutil.rmtree(installed.outputs["cache"], ignore_errors=True)
        graph = subprocess.check_output([command, "graph", "--json"], cwd=repo.path, text=True)
        assert '"prices.py"' in graph
        assert '"b.ts"' in graph
        assert os.listdir(installed.outputs["cache"])
        pip("uninstall", "--yes", "repotector")

    check_and_remove()

    source = Repo.create(tmp_path / "server/acme/repotector")
    copy_image_sources(source.path)
    pip("wheel", "--no-deps", "--wheel-dir", "wheels", source.path)
    pip("install", "--no-index", "--no-compile", *tmp_path.glob("wheels/*.whl"))
    check_and_remove()

    source.commit().git("tag", "v9.1")
    server = {"GITHUB_SERVER_URL": (tmp_path / "server").as_uri()}
    by_ref = run_step("install", repo.path, inputs={"version": "9.1"}, env=server)
    assert by_ref.status == 0, by_ref.log
    check_and_remove()


def test_a_version_that_is_no_ref_is_refused(repo):
    step = run_step("install", repo.path, inputs={"version": "--index-url=x"})
    assert step.status == 2
    assert "must be a tag, a branch or a commit" in step.log


@pytest.mark.skipif(sys.platform != "linux" or os.getuid(), reason="only root can change user")
@pytest.mark.parametrize("owner", [0, 4242])
def test_the_image_runs_as_the_owner_of_the_mount(tmp_path, owner):
    """That user may not read this checkout, so a script that writes a file stands in for us."""
    need("setpriv")
    mount = tmp_path / "repo"
    mount.mkdir()
    os.chown(mount, owner, owner + 1)
    script = mount / "repotector"
    script.write_text('#!/bin/sh\nprintf "%s|" "$@" >written\nexit 1\n')
    script.chmod(0o755)
    command = [PROJECT / "docker/entrypoint", "gates", "two words"]
    done = subprocess.run(command, cwd=mount, env={"PATH": f".:{os.defpath}"})
    written = Path(mount, "written")
    assert (done.returncode, written.read_text()) == (1, "gates|two words|")
    assert written.stat().st_uid == owner
