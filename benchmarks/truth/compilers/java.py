"""What javac says of a whole checkout, with none of the project's dependencies or generators."""

from __future__ import annotations

import atexit
import subprocess
from functools import cache
from pathlib import Path

from benchmarks.truth import toolchains
from benchmarks.truth.compilers import Complaint

ENDINGS = (".java",)

_MISSING = (
    "cant.resolve",
    "doesnt.exist",
    "does.not.override.abstract",
    "method.does.not.override.superclass",
    "import.static.not.found",
    "enum.label.must.be",
)
_WRONG_COUNT = "differ in length"


@cache
def _javac() -> subprocess.Popen[str]:
    """One process answers every question, since a warm compiler is many times quicker."""
    java, program = toolchains.java("JavaSymbols.java")
    command = [java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", program, "--complaints"]
    javac = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(javac.communicate)
    return javac


def complaints(checkout: Path, paths: list[str]) -> list[Complaint]:
    javac = _javac()
    assert javac.stdin and javac.stdout
    print(checkout, file=javac.stdin, flush=True)
    found = []
    while (line := javac.stdout.readline()) != "\n":
        path, code, message = line.rstrip("\n").split("\t")
        is_missing = code.removeprefix("compiler.err.").startswith(_MISSING)
        is_miscounted = _WRONG_COUNT in message and "mismatch" not in message
        found.append(Complaint(path, message, is_missing or is_miscounted))
    return found
