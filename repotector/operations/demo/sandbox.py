"""A temporary folder in which commands run, out of reach of the user's settings."""

from __future__ import annotations

import os
import shlex
import site
import subprocess
import sys
from collections.abc import Mapping
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import write_atomic
from repotector.base.text import decode, one_line
from repotector.git.process import run_as_user

_PROGRAM = (sys.executable, "-P", "-m", "repotector")
_KEPT = ("PATH", "PYTHON", "LANG", "LC_", "TMP", "TEMP", "SYSTEMROOT", "LD_", "DYLD_", "GIT_EXEC")


class CommandRun(NamedTuple):
    folder: str
    command: str
    status: int
    output: str

    def text(self) -> str:
        said = (f"    {line}".rstrip() for line in self.output.splitlines())
        return "\n".join([f"  {self.folder}$ {self.command}", *said])


class Sandbox:
    def __init__(self, root: str) -> None:
        self._root = root
        # Git's hooks and the check call these by name, and must find this very installation.
        for name, program in (("repotector", _PROGRAM), ("python", (sys.executable,))):
            launcher = os.path.join(root, "bin", name)
            write_atomic(launcher, os.fsencode(f'#!/bin/sh\nexec {shlex.join(program)} "$@"\n'))
            os.chmod(launcher, 0o700)
        self.write(".", {".gitconfig": "[user]\nname = Demo\nemail = demo@example.invalid\n"})
        self._environment = {
            **{name: value for name, value in os.environ.items() if name.startswith(_KEPT)},
            "PATH": os.pathsep.join([os.path.dirname(launcher), *os.get_exec_path()]),
            "HOME": root,
            "USERPROFILE": root,
            "PYTHONUSERBASE": site.getuserbase(),
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def write(self, folder: str, files: Mapping[str, str]) -> None:
        for path, text in files.items():
            write_atomic(os.path.join(self._root, folder, path), text.encode(), durable=False)

    def run(self, folder: str, command: str, expected: int = 0) -> CommandRun:
        """Run a git or repotector command. Raises unless its exit status is the `expected` one."""
        program, *arguments = shlex.split(command)
        where = os.path.join(self._root, folder)
        if program == "git":
            status, output = run_as_user(where, arguments, self._environment)
        else:
            done = subprocess.run(
                [*_PROGRAM, *arguments],
                cwd=where,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            status, output = done.returncode, decode(done.stdout)
        if status != expected:
            raise RepotectorError(
                f"the demo expected `{command}` to exit with {expected}, not {status}",
                one_line(output, 600),
            )
        return CommandRun(folder, command, status, output.rstrip())
