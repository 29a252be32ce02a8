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
    "missing-argument",
    "missing-typed-dict-key",
    "parameter-already-assigned",
    "too-many-positional-arguments",
    "unknown-argument",
    "unresolved-attribute",
    "unresolved-import",
    "unresolved-reference",
}
_LINE = re.compile(r"^(.+?):\d+:\d+: error\[([\w-]+)\] (.*)$", re.MULTILINE)


def complaints(checkout: Path, paths: list[str]) -> list[Complaint]:
    tools = toolchains.python_environment(TY)
    options = ("--config-file", os.devnull, "--python", tools, "--python-version", "3.14")
    command = [tools / "bin/ty", "check", *options, "--output-format", "concise", "--", *paths]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return [
        Complaint(path, f"[{rule}] {message}", _is_missing(rule, message))
        for path, rule, message in _LINE.findall(done.stdout)
    ]


def _is_missing(rule: str, message: str) -> bool:
    """That a value may be None, or another member of a union, is a question of types."""
    return rule in _MISSING and " in union " not in message
