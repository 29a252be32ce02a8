"""The lines under `Expect:`, and whether a command's outcome meets them."""

from __future__ import annotations

import json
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
_REGEX_SECONDS = 5


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str
    trouble: str = ""
    """Why the script did not reach its end."""


class Assertion(NamedTuple):
    text: str
    form: str
    subject: str
    """A stream's name or a JSON path."""
    value: str


def parse_assertion(text: str) -> Assertion:
    """Raises ValueError for one that could never be evaluated."""
    for form, pattern in _FORMS.items():
        if found := re.fullmatch(pattern, _unquoted(text, "`"), re.IGNORECASE):
            parts = found.groupdict()
            value = _unquoted(
                parts.get("value") or "", "`" if form in ("shell", "equals") else "`'\""
            )
            if form in ("contains", "matches") and not value:
                raise ValueError(f'"{text}" holds for any output')
            try:
                regex.compile(value if form == "matches" else "")
            except regex.error as error:
                raise ValueError(f'"{text}" has a bad regex: {error}') from None
            return Assertion(text, form, parts.get("subject") or "stdout", value)
    raise ValueError(f'"{text}" is none of exit, contains, matches, jsonpath and shell')


def _unquoted(text: str, marks: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in marks else text


def unmet(assertion: Assertion, outcome: Outcome) -> str:
    """What was found instead. Empty if it holds. For any form but `shell`."""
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
    if found == _unquoted(written, "'\""):
        return True
    try:
        expected = json.loads(written)
    except ValueError:
        return False
    return bool(found == expected) and isinstance(found, bool) == isinstance(expected, bool)
