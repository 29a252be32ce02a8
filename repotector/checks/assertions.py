"""The lines under `Expect:`, and whether a command's outcome meets them."""

from __future__ import annotations

import json
import math
import re
from typing import Any, NamedTuple

import regex

_JSON_STEP = r"\.([\w-]+)|\[(-?\d{1,9})\]"
_FORMS = {
    "exit": r"exit\s+(?P<value>-?\d{1,9})",
    "contains": r"(?:(?P<subject>stdout|stderr)\s+)?contains\s+(?P<value>.+)",
    "matches": r"(?:(?P<subject>stdout|stderr)\s+)?matches\s+(?P<value>.+)",
    "exists": rf"(?:stdout\s+)?jsonpath\s+(?P<subject>\$(?:{_JSON_STEP})*)\s+exists",
    "equals": rf"(?:stdout\s+)?jsonpath\s+(?P<subject>\$(?:{_JSON_STEP})*)\s*==\s*(?P<value>.+)",
    "shell": r"shell\s+(?P<value>.+)",
}
_BACKTICKS, _QUOTES = ("``",), ('""', "''", "\u201c\u201d", "\u2018\u2019")
_LONGEST, _MOST_REPEATS, _REGEX_SECONDS = 2000, 100_000, 5


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str
    trouble: str = ""
    """Why the script did not reach its end."""
    unseen: str = ""
    """Why its output may not show everything that is wrong."""


class Assertion(NamedTuple):
    text: str
    form: str
    subject: str
    """A stream's name or a JSON path."""
    value: str


def parse_assertion(text: str) -> Assertion:
    """One line under `Expect:`. Raises ValueError if it could never be evaluated."""
    if len(text) > _LONGEST:
        raise ValueError(f"an assertion is over {_LONGEST:,} characters")
    for form, pattern in _FORMS.items():
        if found := re.fullmatch(pattern, _unquoted(text, _BACKTICKS), re.IGNORECASE):
            parts = found.groupdict()
            marks = _BACKTICKS if form in ("shell", "equals") else (*_BACKTICKS, *_QUOTES)
            value = _unquoted(parts.get("value") or "", marks)
            if form in ("contains", "matches") and not value:
                raise ValueError(f'"{text}" holds for any output')
            if form == "matches" and (flaw := _flaw_of_regex(value)):
                raise ValueError(f'"{text}" has a bad regex: {flaw}')
            return Assertion(text, form, parts.get("subject") or "stdout", value)
    raise ValueError(f'"{text}" is none of exit, contains, matches, jsonpath and shell')


def _flaw_of_regex(pattern: str) -> str:
    # Compiling writes out each counted repeat, and those of nested groups multiply.
    of_groups = math.prod(int(count) or 1 for count in re.findall(r"\)\{(\d+)", pattern))
    largest = max(map(int, re.findall(r"(?<!\))\{(\d+)", pattern)), default=0) or 1
    if of_groups * largest > _MOST_REPEATS:
        return f"it repeats more than {_MOST_REPEATS:,} times"
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, KeyError, ValueError) as error:
        return str(error)
    return ""


def _unquoted(text: str, marks: tuple[str, ...]) -> str:
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in marks else text


def unmet(assertion: Assertion, outcome: Outcome) -> str:
    """What was found instead of what the assertion expects.

    Empty if it holds. This handles every form but `shell`.
    """
    _, form, subject, value = assertion
    if form == "exit":
        return "" if outcome.status == int(value) else f"the exit status was {outcome.status}"
    if form in ("exists", "equals"):
        return _unmet_in_json(assertion, outcome.stdout)
    output = outcome.stderr if subject.lower() == "stderr" else outcome.stdout
    try:
        is_found = (
            value in output
            if form == "contains"
            else regex.search(value, output, timeout=_REGEX_SECONDS)
        )
    except TimeoutError:
        return f"the regex ran for over {_REGEX_SECONDS} s"
    return "" if is_found else f"not in {subject.lower()}"


def _unmet_in_json(assertion: Assertion, output: str) -> str:
    try:
        found: Any = json.loads(output)
    except (ValueError, RecursionError):
        return "stdout is not JSON"
    for key, position in re.findall(_JSON_STEP, assertion.subject):
        is_there = (
            isinstance(found, dict) and key in found
            if key
            else isinstance(found, list) and -len(found) <= int(position) < len(found)
        )
        if not is_there:
            return "the path is missing"
        found = found[key or int(position)]
    if assertion.form == "exists" or _equals(found, assertion.value):
        return ""
    return f"it was {json.dumps(found, ensure_ascii=False)}"


def _equals(found: Any, written: str) -> bool:
    if found == _unquoted(written, _QUOTES):
        return True
    try:
        expected = json.loads(written)
    except (ValueError, RecursionError):
        return False
    return bool(found == expected) and isinstance(found, bool) == isinstance(expected, bool)
