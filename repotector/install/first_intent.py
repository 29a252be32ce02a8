"""The intent that `init` writes, drawn from what the repository holds."""

from __future__ import annotations

import hashlib
import json
import math
import os
import posixpath
import re
from collections.abc import Callable, Sequence
from typing import Any

from repotector.install.json_text import dumps
from repotector.intent import FORMAT_VERSION
from repotector.intent.published_schema import SCHEMA_NAME

# The oldest release that knows every key written here.
REQUIRES = "0.1.0"
SMALLEST_BUDGET, LARGEST_BUDGET = 300, 1000

# The slash means the root's licence alone. Without it, every new package would need approval.
_PROTECTED = [".github/workflows/**", "/LICENSE"]
# By name: where letter case is ignored, `LICENSE*` would take in a `license.py`.
_OTHER_LICENCES = [
    name + ending
    for name in ("LICENSE", "LICENCE", "COPYING", "LICENSE-MIT", "LICENSE-APACHE")
    for ending in ("", ".md", ".txt", ".rst")
    if f"/{name}{ending}" not in _PROTECTED
]
_REQUIRED = "README.md README.rst pyproject.toml package.json go.mod Cargo.toml pom.xml".split()
_RANDOM_DIGITS, _CHECK_DIGITS = 24, 8


def line_budget(sizes: Sequence[int]) -> int:
    """A line budget for files of these sizes: 1.5 times the 98th percentile, within fixed
    bounds. The large files are the ones that change most, so a budget near the usual size would
    block often."""
    large = sorted(sizes)[len(sizes) * 98 // 100] if sizes else 0
    return min(max(math.ceil(large * 1.5 / 100) * 100, SMALLEST_BUDGET), LARGEST_BUDGET)


def first_intent(
    name: str, scope: Sequence[str], sizes: Sequence[int], exists: Callable[[str], bool]
) -> str:
    """The text of a new intent.

    `scope` holds folders, and `sizes` the line counts of the files that the budget will apply to.
    """
    required = (posixpath.join(folder, file) for folder in scope or [""] for file in _REQUIRED)
    licences = (f"/{name}" for name in _OTHER_LICENCES if exists(name))
    intent: dict[str, Any] = {
        "$schema": f"./{SCHEMA_NAME}",
        "version": FORMAT_VERSION,
        "requires": REQUIRES,
        "id": os.urandom(_RANDOM_DIGITS // 2).hex(),
        "domain": name,
        **({"scope": scope_globs(scope)} if scope else {}),
        "standards": {"maxFileLines": line_budget(sizes)},
        "structure": {"requiredPaths": list(filter(exists, required))},
        "protect": {"paths": [*_PROTECTED, *licences]},
        "boundedContexts": [],
        "canonRules": [],
    }
    return dumps(_with_checksum(intent)) + "\n"


def scope_globs(folders: Sequence[str]) -> list[str]:
    return [re.sub(r"[\\*?\[\]{}!#]", r"\\\g<0>", folder) + "/**" for folder in folders]


def is_unedited(source: bytes) -> bool:
    """Whether this is still what `init` wrote, so that deleting it loses nobody's work."""
    try:
        intent = json.loads(source)
        return bool(intent == _with_checksum(intent))
    except (ValueError, KeyError, TypeError, RecursionError):
        return False


def _with_checksum(intent: dict[str, Any]) -> dict[str, Any]:
    """The intent with a checksum of its content at the end of its id.

    That lets any clone tell whether it was edited since `init`.
    """
    random = intent["id"][:_RANDOM_DIGITS]
    content = json.dumps({**intent, "id": random}, sort_keys=True).encode()
    return {**intent, "id": random + hashlib.sha256(content).hexdigest()[:_CHECK_DIGITS]}
