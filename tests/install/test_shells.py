"""The commands that we commit, in each shell that a client runs them in."""

import os
import re
import shutil
import subprocess

import pytest

from repotector.install.clients import CLIENTS
from repotector.install.hook_scripts import GATE, Script
from tests.support.needs import need
from tests.support.wiring import WITH_COMMANDS, path_with

POWERSHELL = shutil.which("pwsh")
# What the client puts around the command on Windows.
WRAPPERS = {"cursor": "[Console]::In.ReadToEnd() | & {{ $input | {} }}"}


def windows_command(client):
    entry = CLIENTS[client].hook(f"repotector hook {client}", "Stop")
    [entry] = entry.get("hooks", [entry])
    return entry.get("commandWindows") or entry.get("powershell") or entry["command"]


@pytest.mark.skipif(not POWERSHELL, reason="PowerShell 7 is not installed")
@pytest.mark.parametrize("client", [name for name in WITH_COMMANDS if name != "vscode"])
def test_agent_hooks_answer_in_powershell_and_are_harmless_without_an_install(client, tmp_path):
    command = WRAPPERS.get(client, "{}").format(windows_command(client))

    def answer(path):
        shell = [POWERSHELL, "-NoProfile", "-Command", f"$env:PATH = '{path}'; {command}"]
        done = subprocess.run(shell, input=b"not JSON", cwd=tmp_path, capture_output=True)
        return done.returncode, done.stdout.strip()

    nothing = b"{}" * (client == "cursor")
    assert answer(str(tmp_path)) == (0, nothing)
    if os.name == "posix":
        assert answer(path_with(tmp_path / "bin", "head -n 1; echo no >&2")) == (0, b"not JSON")


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "copilot"])
def test_agent_hooks_use_nothing_that_powershell_5_lacks(client):
    assert not re.search(r"\|\||&&|>/dev/null", windows_command(client))


def test_the_gate_survives_lefthooks_quoting_on_windows():
    assert not set('"\\{}\n') & set(GATE)


@pytest.mark.parametrize(
    ("stand_in", "status"), [("exit 0", 0), ("echo 'verdict: fail *'; exit 1", 1)]
)
def test_the_gate_survives_a_checkout_with_crlf(tmp_path, stand_in, status):
    (tmp_path / "hook").write_bytes(Script("hook").add("# ours\r\n").encode())
    path = path_with(tmp_path / "bin", stand_in)
    done = subprocess.run(
        [need("sh"), "hook"], cwd=tmp_path, env={"PATH": path}, capture_output=True
    )
    assert (bool(done.returncode), done.stdout) == (bool(status), b"verdict: fail *\n" * status)
