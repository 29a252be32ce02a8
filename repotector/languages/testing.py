"""Each language's conventions for naming and finding tests."""

from __future__ import annotations

import re
from functools import lru_cache

from repotector.languages.registry import extension_of, family_of

SHARED_SETUP = "conftest.py"
"""The file that applies to all tests in its folder, although none of them imports it."""
SHARED_SETUP_SERVES = "*.py"

OWN_TEST = r"(?m)^\s*#\[(\w+::)*test\b"
"""Marks a test in a file for which `may_test_itself` holds."""

_RUNNABLE_NAME = (
    r"[._-](test|spec)s?(-d)?\.\w+$|\.(cy|e2e)\.\w+$|^test_.*\.(rb|c\w*)$"
    r"|(^Test[A-Z]\w*|[a-z0-9](Tests?|Spec|IT|Suite))\.(java|kt|scala|cs|php|hs)$"
)
_RUN_BY_FOLDER = ("javascript", "rust", "c")
_SCRIPT_EXTENSIONS = ("ts", "tsx", "js", "jsx", "mjs")
_FORMS = ("test_{}", "{}_test", "{}.test", "{}.spec", "{}_spec", "{}Test", "{}Tests")


@lru_cache(maxsize=50_000)
def has_runnable_name(name: str) -> bool:
    """Whether a runner takes a file of this name for a test."""
    if name.endswith(".py"):
        return name.startswith(("test_", "tests_", "tests.")) or name.endswith(
            ("_test.py", "_tests.py")
        )
    return bool(family_of(name) and re.search(_RUNNABLE_NAME, name))


def is_run_by_folder(path: str) -> bool:
    """Whether this language's runners take whatever lies in a test folder."""
    return family_of(path) in _RUN_BY_FOLDER


def is_shared_setup(path: str) -> bool:
    return path.endswith(SHARED_SETUP) and path.rpartition("/")[2] == SHARED_SETUP


def may_test_itself(path: str) -> bool:
    """Rust keeps unit tests in the file that they test."""
    return path.endswith(".rs")


def conventional_test_names(path: str) -> list[str]:
    """The file names that a test of this file would usually have."""
    stem, family = path.rpartition("/")[2].rpartition(".")[0].strip("_"), family_of(path)
    extensions = _SCRIPT_EXTENSIONS if family == "javascript" else (extension_of(path),)
    return [f"{form.format(stem)}.{each}" for form in _FORMS for each in extensions if family]
