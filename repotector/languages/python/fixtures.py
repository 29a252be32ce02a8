"""Pytest's fixtures and hooks, which tests use without importing them."""

from __future__ import annotations

import re
from typing import NamedTuple

from repotector.languages.testing import is_shared_setup

_HOOK = "pytest_"


class Fixture(NamedTuple):
    name: str
    """What a test calls the parameter that asks for it."""
    is_automatic: bool


def fixture_of(path: str, name: str, decorators: str) -> Fixture | None:
    """The fixture that a definition with these decorators is, if it is one."""
    is_hook = is_shared_setup(path) and name.startswith(_HOOK)
    if not (is_hook or (path.endswith(".py") and "fixture" in decorators)):
        return None
    renamed = re.search(r"""\bname\s*=\s*["'](\w+)""", decorators)
    return Fixture(renamed[1] if renamed else name, is_hook or "autouse" in decorators)
