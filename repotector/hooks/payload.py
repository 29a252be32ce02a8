"""Reads a client's JSON. A field that is missing or of the wrong type is empty."""

import json
import os

from repotector.base import paths
from repotector.base.hints import Any


class Payload:
    def __init__(self, value: object) -> None:
        """Wrap `value`, which is a JSON object or the text of one."""
        if isinstance(value, str):
            try:
                value = json.loads(value, strict=False)
            except (ValueError, RecursionError):
                value = None
        self.fields: dict[str, Any] = value if isinstance(value, dict) else {}

    def first(self, *names: str, of: type = object) -> Any:
        """The first of these fields that is filled, and of this type."""
        values = map(self.fields.get, names)
        return next((value for value in values if value and isinstance(value, of)), None)

    def text(self, *names: str) -> str:
        return self.first(*names, of=str) or ""

    def items(self, *names: str) -> list[Any]:
        return self.first(*names, of=list) or []

    def paths(self, *names: str) -> list[str]:
        """One path or a list of them, without any that no file system could hold."""
        given = (each for each in (self.text(*names), *self.items(*names)) if isinstance(each, str))
        return list(filter(None, map(as_path, given)))

    def path(self, *names: str) -> str:
        return next(iter(self.paths(*names)), "")


def as_path(text: str) -> str:
    """The path that a client would open for `text`. Empty if it could open none."""
    try:
        text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        # Node writes a replacement character for half a surrogate pair.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if len(text) >= paths.LONGEST:
        text = os.path.normpath(text)
    return text if len(text) < paths.LONGEST and "\0" not in text else ""
