"""The YAML at the top of a Markdown file, as people type it."""

from __future__ import annotations

import re
from typing import Any, cast

import yaml

from repotector.decisions.record import FormatError
from repotector.languages.bounded_yaml import LimitError, compose_within

FRONT_MATTER = re.compile(
    r"(?ms)\ufeff?\s*+(?:<!--(?>.*?-->)\s*+)*+"
    r"---[ \t]*\r?\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t\r]*$\n?"
)

_SIZE_LIMIT, _DEEPEST = 100_000, 20
_NOTHING = ("", "null", "Null", "NULL", "~")
_VALUE = r"(?m)^( *+(?:(?:- +)?[\w-]++:[ \t]++|- ++))(\S.*)"
_ANCHOR = r"[\s\[,]&([\w-]+)"
# `*.py`, `!tests`, `@ann`, `Use X: a story`, `[ADR 3](0003.md)`, `"Fast" is relative`
_NEEDS_QUOTES = r"""[*!@`%]|[^\[{"'].*:(?:\s|$)|(?:\[.*?\]|\{.*?\}|".*?"|'.*?')"""
_IS_CLOSED = r"""[\[{].*[\]},]|"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields and the rest. A key that is written twice has the values of both."""
    found = FRONT_MATTER.match(text)
    if found is None:
        if re.match(r"\s*---[ \t]*\n", text):
            raise FormatError("its front matter has no closing ---")
        return {}, text
    try:
        fields = _load(found["yaml"], first_line=text.count("\n", 0, found.start("yaml")) + 1)
    except LimitError as error:
        raise FormatError(f"its front matter {error}") from None
    fields = fields or {}
    if not isinstance(fields, dict):
        raise FormatError("its front matter is not a list of `key: value` lines")
    return fields, text[found.end() :]


def _load(source: str, first_line: int) -> Any:
    try:
        return _value(compose_within(source, _DEEPEST, _SIZE_LIMIT))
    except yaml.YAMLError:
        indented = re.sub(r"(?m)^[ \t]+", lambda found: found[0].expandtabs(2), source)
    aliases = {f"*{name}" for name in re.findall(_ANCHOR, source)}
    mended = re.sub(_VALUE, lambda line: _quoted_if_needed(line, aliases), indented)
    try:
        return _value(compose_within(mended, _DEEPEST, _SIZE_LIMIT))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + first_line}" if mark else ""
        cause = getattr(error, "problem", None) or "it holds a control character"
        raise FormatError(f"its front matter is not valid YAML{where}: {cause}") from None


def _quoted_if_needed(line: re.Match[str], aliases: set[str]) -> str:
    lead, value = line[1], re.split(r"\s#\s", line[2])[0].strip()
    if value in aliases or not re.match(_NEEDS_QUOTES, value) or re.fullmatch(_IS_CLOSED, value):
        return line[0]
    return lead + "'" + value.replace("'", "''") + "'"


def _value(node: yaml.Node | None) -> Any:
    if node and node.tag.startswith("!"):
        problem = "put quotes around a value that starts with !"
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=cast(Any, node.start_mark))
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value in _NOTHING else node.value
    if isinstance(node, yaml.SequenceNode):
        return list(map(_value, node.value))
    mapping: dict[str, Any] = {}
    for key, value in node.value if node else ():
        name, given = str(_value(key)), _value(value)
        mapping[name] = [*as_list(mapping[name]), *as_list(given)] if name in mapping else given
    return mapping


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
