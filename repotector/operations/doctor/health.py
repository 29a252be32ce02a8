"""The state of one protection."""

from __future__ import annotations

from typing import NamedTuple

GREEN, AMBER, RED = "green", "amber", "red"


class Health(NamedTuple):
    id: str
    status: str
    """GREEN: seen to work. AMBER: not in use, or not proven. RED: set up, and broken."""
    detail: str
    fix: str = ""
