"""The YAML at the top of a Markdown file, as people type it."""

from __future__ import annotations

import re
from typing import Any, cast

import yaml

from repotector.memory.record import FormatError

FRONT_MATTER = re.compile(
    r"(?ms)\ufeff?\s*+(?:<!--(?>.*?-->)\s*+)*+"
    r"---[ \t]*\r?\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t\r]*$\n?"
)

_SIZE_LIMIT, _DEEPEST = 100_000, 20
# Every scalar stays a string: other loaders read the ADR number 0012 as octal, and `no` as false.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOTHING = ("", "null", "Null", "NULL", "~")
_VALUE = r"(?m)^( *+(?:(?:- +)?[\w-]++:[ \t]++|- ++))(\S.*)"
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
    if len(found["yaml"]) > _SIZE_LIMIT:
        raise FormatError(f"its front matter is over {_SIZE_LIMIT:,} characters")
    fields = _load(found["yaml"], first_line=text.count("\n", 0, found.start("yaml")) + 1) or {}
    if not isinstance(fields, dict):
        raise FormatError("its front matter is not a list of `key: value` lines")
    return fields, text[found.end() :]


def _load(source: str, first_line: int) -> Any:
    try:
        return _load_strictly(source)
    except yaml.YAMLError:
        indented = re.sub(r"(?m)^[ \t]+", lambda found: found[0].expandtabs(2), source)
    try:
        return _load_strictly(re.sub(_VALUE, _quoted_if_needed, indented))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + first_line}" if mark else ""
        cause = getattr(error, "problem", None) or "it holds a control character"
        raise FormatError(f"its front matter is not valid YAML{where}: {cause}") from None


def _quoted_if_needed(line: re.Match[str]) -> str:
    lead, value = line[1], re.split(r"\s#\s", line[2])[0].strip()
    if not re.match(_NEEDS_QUOTES, value) or re.fullmatch(_IS_CLOSED, value):
        return line[0]
    return lead + "'" + value.replace("'", "''") + "'"


def _load_strictly(source: str) -> Any:
    """An alias can blow a small file up, and deep nesting overflows the stack of libyaml."""
    depth, anchors = 0, set()
    for event in yaml.parse(source, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > _DEEPEST:
            raise FormatError(f"its front matter is nested more than {_DEEPEST} deep")
        if not isinstance(event, yaml.AliasEvent):
            anchors.add(getattr(event, "anchor", None))
        elif event.anchor in anchors:
            raise FormatError(
                f"its front matter has the alias *{event.anchor}; write the value out"
            )
        if (getattr(event, "tag", None) or "").startswith("!"):
            problem = "put quotes around a value that starts with !"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=cast(Any, event.start_mark))
    return _value(yaml.compose(source, _LOADER))


def _value(node: yaml.Node | None) -> Any:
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
