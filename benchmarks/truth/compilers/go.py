"""What go/types says of all of a repository's packages and their tests, without its libraries."""

from __future__ import annotations

import re
from pathlib import Path

from benchmarks.truth import toolchains
from benchmarks.truth.compilers import Complaint

ENDINGS = (".go",)

_MISSING = re.compile(
    r"undefined|unknown field|(not enough|too many) arguments|too (few|many) values"
    r"|assignment mismatch|missing method"
)
_PLACE = re.compile(r"\S+\.go:\d+(:\d+)?")


def complaints(checkout: Path, paths: list[str]) -> list[Complaint]:
    said = toolchains.output([*toolchains.go("go_types.go"), checkout, "errors"])
    rows = (line.partition("\t") for line in said.splitlines())
    return [
        Complaint(path, _PLACE.sub("", message), bool(_MISSING.search(message)))
        for path, _, message in rows
        if message and "could not import" not in message
    ]
