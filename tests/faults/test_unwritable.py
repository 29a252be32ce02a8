"""Disks and streams that take nothing: questions are answered, and writers say what to do."""

import os
import subprocess

import pytest

from tests.support.needs import bound_by_permissions, linux_only, posix_only
from tests.support.repos import code_lines

pytestmark = posix_only

ANSWERS = {
    "gates": (1, "[line-budget]"),
    "gates --staged": (1, "[line-budget]"),
    "blast-radius b.py": (0, "a.py"),
    "find-existing parse": (0, "b.py:1"),
}


@pytest.fixture
def shop(repo):
    repo.write({"a.py": "import b\n", "b.py": "def parse(): pass\n"}).guard()
    repo.write({"big.py": code_lines(400)}).git("add", "-A")
    return repo


def shell(repo, line, status, before=()):
    done = repo._execute([*before, "sh", "-c", line], status)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr, done.stderr
    return done


def test_on_a_full_disk(shop):
    before = shop.git("status", "--porcelain")
    for line, (status, words) in ANSWERS.items():
        assert words in shell(shop, f"ulimit -f 0; repotector {line}", status).stdout
    assert "free some space" in shell(shop, "ulimit -f 0; repotector baseline", 2).stderr
    assert shop.git("status", "--porcelain") == before


@linux_only
def test_in_a_checkout_and_a_home_that_are_read_only(shop):
    shell(shop, 'chmod -R a-w . "$HOME"', 0)
    try:
        for line, (status, words) in ANSWERS.items():
            line = f'TMPDIR="$HOME" repotector {line}'
            assert words in shell(shop, line, status, bound_by_permissions()).stdout
        said = shell(shop, "repotector baseline", 2, bound_by_permissions()).stderr
        assert "baseline.json\nhint: " in said
    finally:
        shell(shop, 'chmod -R u+w . "$HOME"', 0)


@pytest.mark.parametrize(("line", "status"), [("gates >&- <&-", 1), ("no-such-command 2>&-", 2)])
def test_a_closed_stream_changes_no_status(shop, line, status):
    assert shell(shop, f"repotector {line}", status).stdout == ""


@linux_only
@pytest.mark.parametrize("line", ["gates --json", "init --help"])
def test_an_answer_that_cannot_be_written_is_an_error(shop, line):
    assert "could not be written" in shell(shop, f"repotector {line} >/dev/full", 2).stderr


@pytest.mark.parametrize(("command", "status"), [("gates", 141), ("no-such-command", 2)])
def test_a_pipe_that_nobody_reads_is_never_a_pass(shop, command, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["repotector", command], cwd=shop.path, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == status
