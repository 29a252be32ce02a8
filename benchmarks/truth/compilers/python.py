"""What ty says of Python files, with none of the project's dependencies or settings."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from benchmarks.truth import toolchains
from benchmarks.truth.compilers import Complaint

ENDINGS = (".py", ".pyi")
TY = "ty==1.5.0"

_MISSING = {
    "abstract-class-instantiation",
    "import-not-found",
    "invalid-typed-dict-key",
    "missing-argument",
    "missing-attribute",
    "missing-module-member",
    "missing-typed-dict-key",
    "parameter-already-assigned",
    "positional-only-parameter-as-kwarg",
    "too-many-positional-arguments",
    "unknown-argument",
    "unknown-typed-dict-constructor-key",
    "unresolved-reference",
}
_LINE = re.compile(r"^(.+?):\d+:\d+: error\[([\w-]+)\] (.*)$", re.MULTILINE)


def complaints(checkout: Path, paths: list[str]) -> list[Complaint]:
    tools = toolchains.python_environment(TY)
    options = ("--config-file", os.devnull, "--python", tools, "--python-version", "3.14")
    command = [tools / "bin/ty", "check", *options, "--output-format", "concise", "--", *paths]
    # With no environment, neither PYTHONPATH nor VIRTUAL_ENV can lend it other modules.
    done = subprocess.run(command, cwd=checkout, env={}, capture_output=True, text=True)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return [
        Complaint(path, f"[{rule}] {message}", rule in _MISSING)
        for path, rule, message in _LINE.findall(done.stdout)
    ]
