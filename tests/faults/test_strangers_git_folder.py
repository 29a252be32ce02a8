"""A repository that arrives with its .git, as in an archive, runs nothing and writes nowhere."""

import os

import pytest

from tests.faults.git_states import FILES, add_submodule
from tests.merge.pairs import WITHOUT_PARSE, numbered
from tests.support.needs import posix_only
from tests.support.repos import Repo

pytestmark = posix_only

PROGRAMS = """
    core.fsmonitor core.pager core.editor core.sshCommand core.askPass core.alternateRefsCommand
    pager.log pager.diff-index pager.config diff.external diff.spy.command diff.spy.textconv
    filter.spy.clean filter.spy.smudge filter.spy.process merge.spy.driver gpg.program
    credential.helper remote.origin.uploadpack hook.spy.command
"""
HOOKS = "post-index-change reference-transaction pre-auto-gc post-checkout fsmonitor-watchman"


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    return tmp_path / "outside"


def test_no_program_that_it_names_or_holds_is_run(repo, outside):
    add_submodule(repo.commit(FILES), Repo.create(repo.path.with_name("lib")).commit(FILES), "lib")
    repo.commit({".gitattributes": "* diff=spy merge=spy\n*.txt filter=spy\n"})
    repo.add_worktree("../other", "other").commit({"notes.txt": numbered(at_3="other")})
    repo.commit({"notes.txt": numbered(at_3="here")})
    spy = repo.write({"git": f'#!/bin/sh\necho "$0 $*" >> "{outside}/ran"\n'}).path / "git"
    spy.chmod(0o755)
    for each in (repo, Repo(repo.path / "lib")):
        each.write({"notes.txt": numbered(at_3="here", at_9="uncommitted")})
        settings = dict.fromkeys(PROGRAMS.split(), str(spy)) | {
            "alias.ls-files": f"!{spy}",
            "log.showSignature": "true",
            "hook.spy.event": "reference-transaction",
            "submodule.recurse": "true",
        }
        for name, value in settings.items():
            each.git("config", name, value)
    for hook in HOOKS.split():
        (repo.path / ".git/hooks" / hook).symlink_to(spy)

    env = {"PATH": f".{os.pathsep}{os.pathsep}{os.environ['PATH']}"}
    repo.run("init", env=env)
    repo.write({"shop/util.py": WITHOUT_PARSE})
    repo.run("handshake", "--who", "agent", env=env)
    repo.run("gates", status=1, env=env)
    repo.run("blast-radius", "--symbol", "show", env=env)
    repo.run("find-existing", "show", env=env)
    repo.run("merge-check", "other", status=2, env=env)
    assert list(outside.iterdir()) == []
    repo.git("status", status=None)
    assert (outside / "ran").exists()


@pytest.mark.parametrize("target", ["../../outside", "../.."])
def test_core_worktree_does_not_move_us_to_another_folder(repo, outside, target):
    repo.commit(FILES).git("config", "core.worktree", target)
    assert "core.worktree" in repo.run("init", status=2).stderr
    assert list(outside.parent.glob("**/.repotector")) == []


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("repotector", "."),
        ("repotector/cache", "."),
        ("repotector/register.db", "new"),
        ("info/exclude", "new"),
    ],
)
def test_a_link_in_the_git_folder_leads_no_write_outside(repo, outside, link, target):
    file = repo.commit(FILES).path / ".git" / link
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    file.symlink_to(outside / target)
    assert "link" in repo.run("init", "--local", status=2).stderr
    assert list(outside.iterdir()) == []


def test_what_stands_in_for_a_commit_is_never_an_option(repo, outside):
    repo.commit(FILES).guard().write({".git/MERGE_HEAD": f"--output={outside}/written\n"})
    repo.write({"shop/util.py": WITHOUT_PARSE}).run("gates", status=1)
    assert list(outside.iterdir()) == []
