"""Whether a whole row is fit to be taken in, from an export or from a damaged file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from repotector.register import shapes
from repotector.register.backend import DamagedError
from repotector.register.events import shape_of
from repotector.register.shapes import Shape
from repotector.register.visits import ENDED, OPEN


def is_sound(row: Mapping[str, Any]) -> bool:
    """Whether each column holds what its readers expect."""
    expected = {**_COLUMNS, "data": _json_of(shape_of(row.get("kind", "")))}
    return all(expected[column](value) for column, value in row.items())


def _json_of(shape: Shape) -> Shape:
    def fits(value: object) -> bool:
        if not (isinstance(value, str) and value.isascii()):
            return False
        try:
            shapes.parse_stored(value, shape)
        except DamagedError:
            return False
        return True

    return fits


def _matching(pattern: str) -> Shape:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value) is not None


_COLUMNS: dict[str, Shape] = {
    **dict.fromkeys(("id", "visit"), _matching(r"[\w-]*")),
    **dict.fromkeys(("agent_key", "clone", "content"), shapes.is_column_text),
    **dict.fromkeys(("topic", "kind", "git_user"), shapes.is_column_text),
    **dict.fromkeys(("seq", "at", "seen", "departure", "since"), shapes.is_number),
    **dict.fromkeys(("reason", "path", "name"), _json_of(shapes.is_text)),
    "state": lambda value: value in (OPEN, *ENDED),
    "held": lambda value: shapes.is_number(value) and value <= 1,
    "details": _json_of(shapes.is_visit_details),
    "entry": _json_of(shapes.is_entry),
    "zone": _json_of(shapes.is_zone),
    "hash": _matching("[0-9a-f]{64}"),
}
