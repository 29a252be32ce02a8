"""The commit hook goes by the gates' exit status, whatever their report says."""

import os
import subprocess

import pytest

from repotector.install.hook_scripts import GATE
from repotector.operations.gates.commit_hook import BLOCK, PARTLY_CHECKED, PASS_WITH_REMARKS
from tests.support.needs import linux_only


@linux_only
@pytest.mark.parametrize(
    ("status", "report", "blocks", "is_shown"),
    [
        (BLOCK, "any words", True, True),
        (PASS_WITH_REMARKS, "verdict: fail", False, True),
        (PARTLY_CHECKED, "any words", False, True),
        (0, "Warnings", False, False),
        pytest.param(1, "verdict: fail (1 regression)", True, True, id="release 0.2.0"),
    ],
)
def test_the_status_decides(tmp_path, status, report, blocks, is_shown):
    program = tmp_path / "repotector"
    program.write_text(f"#!/bin/sh\necho '{report}'\nexit {status}\n")
    program.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(GATE, shell=True, env=env, capture_output=True, text=True)
    assert (done.returncode == 1, report in done.stdout) == (blocks, is_shown)
