"""Helpers for the tests of setting a repository up and taking it down."""

import os
import shutil

from repotector.install.clients import CLIENTS
from tests.support.repos import Repo, code_lines

EVERY_CLIENT = ("--client", "claude,codex,gemini,copilot,cursor,vscode,opencode")
# OpenCode has a plugin in place of hook commands.
WITH_COMMANDS = [name for name, client in CLIENTS.items() if client.events]


def tree(folder):
    """Each file's bytes and mode, each link's target and each folder, outside `.git`."""
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if name.parts[0] == ".git":
            continue
        if path.is_symlink():
            found[name.as_posix()] = os.readlink(path)
        else:
            found[name.as_posix()] = path.is_dir() or (path.read_bytes(), path.stat().st_mode)
    return found


def clone(repo):
    repo.git("clone", "-q", ".", "../clone")
    return Repo(repo.path.parent / "clone")


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    file.chmod(0o755)
    return file


def path_with(folder, stand_in):
    """A PATH with git and a shell, on which `repotector` is this script, or is absent."""
    folder.mkdir(exist_ok=True)
    for program in ("git", "sh", "head"):
        (folder / program).symlink_to(shutil.which(program))
    if stand_in is not None:
        script(folder / "repotector", f"#!/bin/sh\n{stand_in}\n")
    return str(folder)


def try_commit(repo, *, oversize):
    """Commit one new file through the hooks. A refused file is taken away again."""
    name = f"file_{len(list(repo.path.glob('file_*')))}.py"
    repo.write({name: code_lines(1200 if oversize else 3)}).git("add", name)
    done = repo._execute(["git", "commit", "-q", "-m", "change"], None)
    if done.returncode:
        repo.git("rm", "-qf", name)
    return done


def assert_gated(repo):
    refused = try_commit(repo, oversize=True)
    assert refused.returncode == 1
    assert "[line-budget]" in refused.stderr
    passed = try_commit(repo, oversize=False)
    assert passed.returncode == 0, passed.stderr


BROKEN_INSTALLS = {
    "missing": None,
    "node original": "echo 'Error: unknown command' >&2; exit 1",
    "no such option": "echo 'usage: repotector' >&2; echo 'error: no' >&2; exit 2",
    "crash": "printf 'Traceback\\nImportError\\n' >&2; exit 1",
    "killed": "kill -9 $$",
}
