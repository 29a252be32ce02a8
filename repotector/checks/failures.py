"""Reads what failed out of a check's output, so that two failing runs can be compared."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from repotector.base.text import one_line, show_path
from repotector.checks.output_formats import (
    DIAGNOSTICS,
    FAILED_TOTALS,
    LOOSE_DIAGNOSTIC,
    NEVER_REPEATING,
    STOPPED_BEFORE_TESTS,
    STOPPED_EARLY,
    TEST_FILE_HEADINGS,
    TESTS,
)

# What differs between two runs of the same code, or changes when a line above is added.
_UNSTABLE = re.compile(r"\b0x[0-9a-f]+\b|\b[Ll]ines? \d+|:\d+(?::\d+)?\b")
_LONGEST_LINE = 2000


class Failure(NamedTuple):
    """A failing test, or a diagnostic of a compiler, type checker or linter."""

    runner: str
    """The test runner that reported it. Empty for a diagnostic."""
    path: str
    line: int
    name: str
    """The test's name, or the diagnostic's words."""
    detail: str = ""

    @property
    def identity(self) -> tuple[str, str, str]:
        """What makes it the same failure in another tree."""
        return self.runner, self.path, self.name if self.runner else _UNSTABLE.sub("", self.name)

    def text(self) -> str:
        place = show_path(self.path) + (f":{self.line}" if self.line else "")
        joint = "::" if self.runner == "pytest" else ": "
        words = joint.join(filter(None, (place, one_line(self.name, 300))))
        return f"{words} ({one_line(self.detail)})" if self.detail else words


class Reading(NamedTuple):
    failures: list[Failure]
    gap: str
    """Why more may be wrong than `failures` shows. Empty if the list is complete."""


def read_failures(output: str) -> Reading:
    """The failures in the output of a run that failed, which holds no colour codes."""
    output = "\n".join(line[:_LONGEST_LINE].rstrip() for line in output.split("\n")) + "\n"
    tests = _tests(output)
    # A failing test's traceback also has lines of the form `path:line: words`.
    shapes = DIAGNOSTICS if tests else (*DIAGNOSTICS, LOOSE_DIAGNOSTIC)
    diagnostics = _diagnostics(output, shapes)
    return Reading([*tests, *diagnostics], _gap(output, tests, diagnostics))


def new_failures(
    now: Iterable[Failure], before: Iterable[Failure], renamed: Mapping[str, str] = {}
) -> list[Failure]:
    """Those of `now` that `before` lacks. `renamed` gives each moved file's earlier path.

    They are counted, since a second copy of an old diagnostic is a new one.
    """
    old = Counter(each.identity for each in before)
    new = []
    for failure in now:
        identity = failure._replace(path=renamed.get(failure.path, failure.path)).identity
        old[identity] -= 1
        if old[identity] < 0:
            new.append(failure)
    return new


def _tests(output: str) -> list[Failure]:
    found: dict[object, Failure] = {}
    for runner, pattern in TESTS:
        heading, path = TEST_FILE_HEADINGS.get(runner), ""
        either = f"(?:{pattern})|{heading}" if heading else pattern
        for match in re.finditer(either, output, re.MULTILINE):
            fields = match.groupdict("")
            if fields.get("heading"):
                path = fields["heading"]
            elif path or not heading:
                failure = _failure(runner, {"path": path, **fields})
                # Several runners list each failure again at the end.
                key = match.start() if runner in NEVER_REPEATING else failure.identity
                found.setdefault(key, failure)
    return list(found.values())


def _diagnostics(output: str, shapes: Iterable[str]) -> list[Failure]:
    by_start: dict[int, Failure] = {}
    for pattern in shapes:
        path = ""
        for match in re.finditer(pattern, output, re.MULTILINE):
            fields = match.groupdict("")
            if fields.get("heading"):
                path = fields["heading"]
            else:
                by_start.setdefault(match.start(), _failure("", {"path": path, **fields}))
    return [by_start[start] for start in sorted(by_start)]


def _failure(runner: str, fields: Mapping[str, str]) -> Failure:
    path = fields["path"].replace("\\", "/").removeprefix("./")
    name = " ".join(fields.get("name", "").split())
    return Failure(runner, path, int(fields.get("line") or 0), name, fields.get("detail", ""))


def _gap(output: str, tests: list[Failure], diagnostics: list[Failure]) -> str:
    if not (tests or diagnostics):
        return "its output names no failing test and no diagnostic in a known format"
    for pattern in STOPPED_EARLY if tests else (*STOPPED_EARLY, *STOPPED_BEFORE_TESTS):
        if found := re.search(pattern, output, re.MULTILINE):
            return f'it did not get through all of its work ("{one_line(found[0], 100)}")'
    totals = (re.findall(pattern, output, re.MULTILINE) for pattern in FAILED_TOTALS)
    counted = sum(int(number) for numbers in totals for number in numbers)
    if counted > len(tests):
        return f"it counts {counted:,} failing tests, and names {len(tests):,}"
    return ""
