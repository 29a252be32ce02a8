"""Where a route's path is written out, in any language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.git.grep import lines_with
from repotector.surface.route import Route, shape

# A path follows a quote, a space, a host or the end of a placeholder such as `${base}`.
_START = r"""(?:^|["'`\s=(}]|%[sv]|//[^/\s"'`]+)"""
_END = r"""/?(?:["'`\s?#),;]|:\s*$|\$\{|$)"""
_VALUE = r"""(?:[^/\s"'`]|\{[^{}]*\}|["'`]\s*\+[^"'`]*["'`]){1,40}+"""
_APPENDED = r"""(?=["'`]\s*[+,.])"""
_LONGEST_LINE = 2000


class Caller(NamedTuple):
    path: str
    line: int
    route: str


def literal_uses(atlas: Atlas, routes: Sequence[Route], known: Sequence[Route]) -> list[Caller]:
    """Not at the declarations of `known` routes. A path with no word in it is not searched for."""
    pieces = {route.path: shape(route.path).split("{}") for route in routes}
    clues = {path: max(parts, key=len) for path, parts in pieces.items()}
    clues = {path: clue for path, clue in clues.items() if clue.strip("/") and clue.isprintable()}
    if not clues:
        return []
    patterns = {path: re.compile(_pattern(pieces[path])) for path in clues}
    declarations = {(route.file, route.line) for route in known}
    rows = lines_with(atlas.repo, set(clues.values()))
    files = atlas.files({path for path, _, _ in rows})
    own = {file.path for file in files if file.kind not in (GENERATED, VENDORED)}
    return [
        Caller(path, line, route)
        for path, line, text in rows
        if path in own and (path, line) not in declarations and len(text) <= _LONGEST_LINE
        for route, pattern in patterns.items()
        if clues[route] in text and pattern.search(text)
    ]


def _pattern(pieces: list[str]) -> str:
    """A last parameter may also be joined on after the string ends."""
    *inner, last = map(re.escape, pieces)
    if inner and not last:
        return f"{_START}{_VALUE.join(inner)}(?:{_APPENDED}|{_VALUE}{_END})"
    return f"{_START}{_VALUE.join([*inner, last])}{_END}"
