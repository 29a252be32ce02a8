"""Reads a client's JSON. A field that is missing or of the wrong type is empty."""

import json

from repotector.base.hints import Any


class Payload:
    def __init__(self, value: object) -> None:
        """`value` is an object, or its JSON."""
        if isinstance(value, str):
            try:
                value = json.loads(value)
            except (ValueError, RecursionError):
                value = None
        self.fields: dict[str, Any] = value if isinstance(value, dict) else {}

    def first(self, *names: str) -> Any:
        return next((self.fields[name] for name in names if self.fields.get(name)), None)

    def text(self, *names: str) -> str:
        value = self.first(*names)
        return value if isinstance(value, str) else ""

    def items(self, *names: str) -> list[Any]:
        value = self.first(*names)
        return value if isinstance(value, list) else []

    def paths(self, *names: str) -> list[str]:
        """One path or a list of them, without any that no file system could hold."""
        given = [self.text(*names), *self.items(*names)]
        return [path for path in given if isinstance(path, str) and is_path(path)]

    def path(self, *names: str) -> str:
        return next(iter(self.paths(*names)), "")


def is_path(text: str) -> bool:
    try:
        return 0 < len(text.encode("utf-8", "surrogateescape")) < 4096 and "\0" not in text
    except UnicodeEncodeError:
        return False
