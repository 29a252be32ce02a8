"""An HTTP route, and when two spellings of a path are the same."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from repotector.base.text import one_line, show_path

_PARAMETER = r"\{[^/]*\}|<[^>]*>|\[+[^\]]*\]+|(?<=/):\w+(?:\([^)]*\))?\??|(?<=/)\*\w*"


class Route(NamedTuple):
    method: str
    """A verb, `ANY`, or `WS` for a WebSocket."""
    path: str
    """With every static prefix, and with parameters as the framework spells them."""
    file: str
    line: int
    end_line: int
    handler: str
    """The definition that serves it. Empty if that is written in place or was not found."""
    handler_file: str
    handler_line: int
    handler_end_line: int
    is_partial: bool = False
    """Whether part of the path is only known when the program runs."""

    @property
    def title(self) -> str:
        return one_line(f"{self.method} {'…' if self.is_partial else ''}{self.path}")

    def text(self) -> str:
        return f"{self.title}  {show_path(self.handler_file)}:{self.handler_line}"

    def data(self) -> dict[str, Any]:
        handler = {"name": self.handler, "file": self.handler_file, "line": self.handler_line}
        place = {"file": self.file, "line": self.line, "handler": handler}
        return {"method": self.method, "path": self.path, **place, "partial": self.is_partial}


def shape(path: str) -> str:
    """The path with its parameters blanked.

    `/users/:id/`, `/users/{user}` and `/users/<int:pk>` all have the shape `/users/{}`.
    """
    return "/" + re.sub(_PARAMETER, "{}", path).strip("/")
