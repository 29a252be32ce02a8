"""Finds the modules of a package whose members are named after them, such as the commands."""

from __future__ import annotations

import os


def names_in(beside: str, package: str) -> list[str]:
    """The module names of the package beside this file, with `-` for `_`. None is imported."""
    modules = os.listdir(os.path.join(os.path.dirname(beside), package))
    names = (module[:-3] for module in modules if module.endswith(".py") and module[0] != "_")
    return sorted(name.replace("_", "-") for name in names)
