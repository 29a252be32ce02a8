"""Programs that only some tests use."""

import os
import shutil

import pytest


def need(program, search_path=None):
    """The program's path. Without it a test is skipped, except in CI, where it fails."""
    found = shutil.which(program, path=search_path)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return found


def bound_by_permissions():
    """Words to put before a command. Root ignores permissions, until it gives that up."""
    return [need("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
