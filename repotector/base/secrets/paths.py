"""Shows a path whose name may hold a credential, or be very long."""

from __future__ import annotations

from repotector.base.secrets.redaction import redact
from repotector.base.text import show_path

_LONGEST = 200


def safe_path(path: str) -> str:
    """A path on one short line with no credential. A long one loses its middle."""
    shown = show_path(redact(path))
    half = _LONGEST // 2
    return shown if len(shown) <= _LONGEST else f"{shown[: half - 1]}…{shown[-half:]}"


def safe_place(path: str, line: int) -> str:
    """`path:line` for showing, or the path alone if the line is 0."""
    return safe_path(path) + (f":{line}" if line else "")
