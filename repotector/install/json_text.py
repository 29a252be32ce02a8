"""Edits JSON as text, so that a person's layout, comments, BOM and line ends survive."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from repotector.base.commented_json import without_comments, without_trailing_commas
from repotector.install.parts import newline_of

Route = tuple[str | int, ...]
"""The keys and indexes that lead from the top of a document to a value."""

_SPACE = " \t\r\n"


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    """A JSON document whose every edit returns a new one.

    Comments are allowed, and any other invalid text raises ValueError.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._uncommented = without_comments(re.sub("^\ufeff", " ", text))
        # Every position is the same here as in the text.
        self._bare = without_trailing_commas(self._uncommented)
        try:
            self.value = json.loads(self._bare)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        self.is_plain = self._bare[1:] == text[1:]
        """Whether it is strict JSON, without comments or trailing commas."""
        self._newline = newline_of(text)
        indented = re.search(r'\n([ \t]+)"', self._bare)
        self._step = indented[1] if indented else "  "

    def get(self, route: Route) -> Any:
        """The value at a route of keys, or None if it is absent."""
        value = self.value
        for depth, key in enumerate(route):
            if not isinstance(value, dict):
                raise ValueError(f"{_named(route[:depth])} is not an object")
            if key not in value:
                return None
            if (value := value[key]) is None:
                raise ValueError(f"{_named(route[: depth + 1])} is null")
        return value

    def source(self, route: Route) -> str:
        member = self._find(route)
        return self.text[member.value_start : member.end]

    def with_source(self, route: Route, source: str) -> JsonText:
        member = self._find(route)
        return JsonText(self.text[: member.value_start] + source + self.text[member.end :])

    def set(self, route: Route, value: Any) -> JsonText:
        """Replace a value or add it, with the objects that lead to it."""
        try:
            member = self._find(route)
        except KeyError:
            if self.get(route[:-1]) is None:
                return self.set(route[:-1], {route[-1]: value})
            return self._add(route[:-1], f"{json.dumps(route[-1])}: ", value)
        return self.with_source(route, self._render(value, self._own_line_indent(member.start)))

    def append(self, route: Route, value: Any) -> JsonText:
        """Add to the end of an array, which is made if it is absent."""
        array = self.get(route)
        if array is None:
            return self.set(route, [value])
        if not isinstance(array, list):
            raise ValueError(f"{_named(route)} is not an array")
        return self._add(route, "", value)

    def remove(self, route: Route) -> JsonText:
        """Remove a value. That exactly undoes adding it, but for spaces in an emptied container."""
        member = self._find(route)
        text, plain = self.text, self._uncommented
        start, end = len(text[: member.start].rstrip(_SPACE)), member.end
        before, after = len(plain[:start].rstrip()) - 1, _skip_space(plain, end)
        head, tail = text[:start], text[end:]
        shares_a_line = plain[before] == "," and self._own_line_indent(member.start) is None
        if plain[after] == "," and not shares_a_line:
            tail = text[end:after] + text[after + 1 :]
        elif plain[before] == ",":
            head = text[:before] + text[before + 1 : start]
        follows_comment = before < start - 1 and not head.endswith("*/")
        is_first = plain[before] != "," and plain[after] == ","
        if (follows_comment or is_first) and not re.match(r"[ \t]*\r?\n", tail):
            # What shares the member's line takes its place.
            head, tail = head + text[start : member.start], tail.lstrip(" ")
        return JsonText(head + tail)

    def _add(self, route: Route, label: str, value: Any) -> JsonText:
        container, text = self._find(route), self.text
        members = self._members(container.value_start)
        close = container.end - 1
        spot = len(text[:close].rstrip(_SPACE))
        if not members:
            outer = self._line_indent(container.start)
            indent = outer + self._step
            added = self._newline + indent + label + self._render(value, indent)
            has_comment = spot > container.value_start + 1
            gap = text[spot:close] if has_comment else self._newline + outer
            return JsonText(text[:spot] + added + gap + text[close:])
        last = members[-1]
        own_indent = self._own_line_indent(last.start)
        has_comma = self._uncommented[_skip_space(self._uncommented, last.end)] == ","
        if own_indent is None:
            added = f", {label}{self._render(value, None)}"
            return JsonText(text[: last.end] + added + text[last.end :])
        added = self._newline + own_indent + label + self._render(value, own_indent)
        middle = f"{text[last.end : spot]}{added}"
        middle = f"{middle}," if has_comma else f",{middle}"
        return JsonText(text[: last.end] + middle + text[spot:])

    def _render(self, value: Any, indent: str | None) -> str:
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        return dumps(value, self._step).replace("\n", self._newline + indent)

    def _line_indent(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _own_line_indent(self, position: int) -> str | None:
        """The indentation before this position. None if something else comes first on the line."""
        indent = self._line_indent(position)
        return indent if self.text.endswith("\n" + indent, 0, position) else None

    def _find(self, route: Route) -> _Member:
        start = _skip_space(self._bare, 0)
        member = _Member("", start, start, len(self._bare.rstrip()))
        for key in route:
            member = {each.key: each for each in self._members(member.value_start)}[key]
        return member

    def _members(self, opening: int) -> list[_Member]:
        bare, read = self._bare, json.JSONDecoder().raw_decode
        members: list[_Member] = []
        position = opening
        while (
            bare[position] in "[{," and bare[start := _skip_space(bare, position + 1)] not in "]}"
        ):
            key, value_start = len(members), start
            if bare[opening] == "{":
                key, key_end = read(bare, start)
                value_start = _skip_space(bare, _skip_space(bare, key_end) + 1)
            members.append(_Member(key, start, value_start, read(bare, value_start)[1]))
            position = _skip_space(bare, members[-1].end)
        return members


def dumps(value: Any, step: str = "  ", indent: str = "") -> str:
    """Indented JSON in which a short list of words stays on one line, as formatters have it."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + step
    if isinstance(value, dict) and value:
        rows = [f"{dumps(key)}: {dumps(item, step, inner)}" for key, item in value.items()]
    elif isinstance(value, list) and (len(flat) > 50 or any(isinstance(v, dict) for v in value)):
        rows = [dumps(item, step, inner) for item in value]
    else:
        return flat
    opening, closing = flat[0], flat[-1]
    body = ",\n".join(inner + row for row in rows)
    return f"{opening}\n{body}\n{indent}{closing}"


def _skip_space(text: str, position: int) -> int:
    while text[position] in _SPACE:
        position += 1
    return position


def _named(route: Route) -> str:
    return f'"{".".join(map(str, route))}"' if route else "the document"
