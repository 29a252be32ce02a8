"""Checks what a person wrote in `intent.json`, and says exactly what is wrong with it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from repotector import __version__
from repotector.base.commented_json import plain_json
from repotector.base.errors import RepotectorError, did_you_mean, nearest_word
from repotector.base.text import one_line
from repotector.intent import FORMAT_VERSION, INTENT_PATH, LaterFormatError
from repotector.intent.globs import Rule
from repotector.intent.published_schema import schema_text
from repotector.intent.schema import Compiled, GateName, IntentData

_MOST_PROBLEMS, _DEEPEST = 8, 50
# A key this much like one of ours is a slip of the hand, not another tool's setting.
_MISSPELT_LIKENESS = 0.8

Problem = tuple[str, str]
"""A cause and a hint."""


@cache
def _adapter() -> TypeAdapter[IntentData]:
    return TypeAdapter(IntentData)


@cache
def json_schema() -> dict[str, Any]:
    return dict(json.loads(schema_text()))


def derive_schema() -> dict[str, Any]:
    """The JSON Schema that `make docs` publishes."""
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **_adapter().json_schema(), "title": "Repotector intent"}


def validate(source: bytes) -> tuple[IntentData, dict[str, list[Rule]]]:
    """The intent with its defaults filled in, and the regexes of each glob in it."""
    written = _parse(source)
    _check_version(written)
    problems = list(islice(_misspelt_keys(written, json_schema(), ""), _MOST_PROBLEMS))
    compiled = Compiled()
    try:
        data = _adapter().validate_python(written, context=compiled)
        problems += islice(_context_problems(data), _MOST_PROBLEMS)
        problems += islice(_repeated_checks(data), _MOST_PROBLEMS)
    except ValidationError as error:
        problems += islice(filter(None, map(_explain, error.errors())), _MOST_PROBLEMS)
    if problems:
        shown = problems[:_MOST_PROBLEMS]
        causes = "; ".join(one_line(cause) for cause, _ in shown)
        hints = " ".join(dict.fromkeys(hint for _, hint in shown if hint))
        raise RepotectorError(
            f"{causes} in {INTENT_PATH}", hints or "intent.schema.json beside it lists every key"
        )
    return data, compiled.rules


def _parse(source: bytes) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise RepotectorError(
                    f'"{one_line(key)}" is given twice in {INTENT_PATH}', "keep one"
                )
            found[key] = value
        return found

    try:
        written = json.loads(plain_json(source), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        hint = _syntax_hint(source, error)
        raise RepotectorError(f"{INTENT_PATH} is not valid JSON: {error}", hint) from None
    if not isinstance(written, dict):
        raise RepotectorError(f"{INTENT_PATH} must hold one JSON object")
    if _is_deeper(written, _DEEPEST):
        raise RepotectorError(f"{INTENT_PATH} is nested over {_DEEPEST} deep")
    return written


def _is_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(each, levels - 1) for each in inner)


def _syntax_hint(source: bytes, error: Exception) -> str:
    if b"<<<<<<<" in source:
        return "resolve its merge conflict"
    if not source.strip():
        return "it is empty: restore it from git"
    if isinstance(error, UnicodeDecodeError):
        return "save it as UTF-8"
    if isinstance(error, RecursionError):
        return f"nest it at most {_DEEPEST} deep"
    if "escape" in str(error):
        return "in JSON, write each backslash twice"
    return "look for a missing comma, quote or bracket there"


def _check_version(written: dict[str, Any]) -> None:
    def numbers(version: object) -> list[int]:
        return [*map(int, re.findall(r"\d{1,9}", str(version))), 0, 0, 0][:3]

    required = written.get("requires", "")
    is_newer = numbers(written.get("version"))[0] > FORMAT_VERSION
    if is_newer or numbers(required) > numbers(__version__):
        needed = f"Repotector {one_line(str(required), 20)}" if required else "a later Repotector"
        raise LaterFormatError(
            f"{INTENT_PATH} needs {needed}, and this is {__version__}", "upgrade Repotector"
        )


def _misspelt_keys(value: Any, schema: dict[str, Any], trail: str) -> Iterator[Problem]:
    for option in schema.get("anyOf", ()):
        yield from _misspelt_keys(value, option, trail)
    if "$ref" in schema:
        schema = json_schema()["$defs"][schema["$ref"].rpartition("/")[2]]
    if isinstance(value, list):
        for item in value:
            yield from _misspelt_keys(item, schema.get("items", {}), trail)
    elif isinstance(value, dict) and (known := schema.get("properties")):
        for key, item in value.items():
            if key in known:
                yield from _misspelt_keys(item, known[key], f"{trail}{key}.")
            elif meant := nearest_word(key, known, _MISSPELT_LIKENESS):
                yield f'unknown key "{trail}{key}"', f'did you mean "{meant}"?'
            elif not trail and (home := _section_of(key)):
                yield f'misplaced key "{key}"', f'move it into "{home}"'


def _repeated_checks(data: IntentData) -> Iterator[Problem]:
    names = Counter(check["name"] for check in data["checks"])
    for name in (name for name, times in names.items() if times > 1):
        yield f'the check "{name}" is given twice', "give each a name of its own"


def _context_problems(data: IntentData) -> Iterator[Problem]:
    contexts = [each for each in data["boundedContexts"] if not isinstance(each, str)]
    defined = Counter(context["name"] for context in contexts)
    names = {*defined, *(each for each in data["boundedContexts"] if isinstance(each, str))}
    for name in (name for name, times in defined.items() if times > 1):
        yield f'the context "{name}" is given twice', "join the two"
    for context in contexts:
        name = context["name"]
        if context["mayImport"] is not None and not context["paths"]:
            yield f'the context "{name}" has mayImport but no paths', "say which files are in it"
        for other in context["mayImport"] or ():
            if other not in names:
                hint = did_you_mean(other, sorted(names), "mayImport takes names of contexts")
                yield f'the context "{name}" may import the unknown context "{other}"', hint


def _section_of(key: str) -> str | None:
    for section in ("Standards", "Scan", "Structure"):
        if key in json_schema()["$defs"][section]["properties"]:
            return section.lower()
    return None


def _explain(error: ErrorDetails) -> Problem | None:
    place = error["loc"]
    if place[-1:] == ("[key]",):
        name = str(place[-2])
        return f'unknown gate "{name}"', did_you_mean(name, get_args(GateName))
    if place[-1:] == ("str",):
        return None  # The other half of the union says more.
    steps = (f"[{s}]" if isinstance(s, int) else f".{s}" for s in place if s != "BoundedContext")
    key = "".join(steps).lstrip(".")
    if error["type"] == "missing":
        return f'"{key}" is missing', ""
    reason = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f'"{key}": {reason}', ""
