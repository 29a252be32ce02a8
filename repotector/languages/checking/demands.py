"""What a setting or a command line asks of a project, in one form for every tool."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from repotector.languages.registry import family_of
from repotector.languages.testing import has_runnable_name

TESTS, COVERAGE, LINT, TYPES = "tests", "coverage", "lint", "types"

FLOOR = "floor"
"""A number that asks less when it falls or goes: a threshold, or the level of a rule."""
LEVEL = "level"
"""A FLOOR of something that may be on by default, so that a new zero asks less too."""
CEILING = "ceiling"
ASKS = "asks"
"""One of a list of rules or flags, which asks less when it leaves."""
EXEMPTS = "exempts"
"""One that asks less when it arrives."""
INCLUDES, EXCLUDES = "includes", "excludes"
"""A pattern of the paths that a tool looks at, or passes over."""

_PURPOSES = {
    TESTS: "pytest unittest jest vitest mocha go-test cargo-test surefire gradle-test",
    COVERAGE: "coverage nyc codecov jacoco",
    TYPES: "mypy pyright tsc",
}
_FAMILIES = {
    "python": "pytest unittest coverage mypy pyright ruff flake8 pylint",
    "javascript": "jest vitest mocha nyc tsc eslint biome",
    "go": "go-test go-vet golangci",
    "java": "surefire jacoco",
}
_MOST_ALTERNATIVES = 50


class Demand(NamedTuple):
    tool: str
    key: str
    """The setting's name. It is the same in each file where the tool may be set up."""
    kind: str
    value: str | float = ""

    @property
    def is_strict(self) -> bool:
        """Whether having it asks more than not having it."""
        return self.kind in (ASKS, CEILING) or (self.kind in (FLOOR, LEVEL) and bool(self.value))


class Run(NamedTuple):
    """One command of a script or a pipeline."""

    tool: str
    """The check that it runs. Empty for a command that we do not know, which may run any."""
    text: str
    demands: tuple[Demand, ...] = ()


class Settings(NamedTuple):
    demands: list[Demand]
    runs: list[Run]


def purpose_of(tool: str) -> str:
    return next((each for each, tools in _PURPOSES.items() if tool in tools.split()), LINT)


def is_read_by(tool: str, key: str, path: str, *, is_test: bool) -> bool:
    """Whether this setting of the tool, if it names the file, decides if the file is checked."""
    family = next((each for each, tools in _FAMILIES.items() if tool in tools.split()), None)
    if not family_of(path) or family not in (None, family_of(path)):
        return False
    if purpose_of(tool) == COVERAGE or "overage" in key:
        return not is_test
    if purpose_of(tool) == TESTS:
        return (is_test and has_runnable_name(path.rpartition("/")[2])) or (
            is_test and tool == "mocha"
        )
    return tool != "tsc" or (not is_test and ".ts" in path)


def matcher_of(pattern: str) -> Callable[[str], bool]:
    """Tells whether a glob, a regular expression or a dotted name may stand for a path.

    Each tool has its own dialect, so only the pattern's plain words are looked for, in order.
    """
    alternatives = _alternatives(pattern)
    return lambda path: any(_in_order(each, _words_in(path)) for each in alternatives)


@lru_cache(maxsize=100_000)
def _words_in(path: str) -> list[str]:
    return re.findall(r"[^\W_]+", path)


def _in_order(wanted: list[str], words: list[str]) -> bool:
    rest = iter(words)
    return all(
        any(word == each.strip("*") or ("*" in each and each.strip("*") in word) for word in rest)
        for each in wanted
    )


def _alternatives(pattern: str) -> list[list[str]]:
    pattern = re.sub(r"<rootDir>|\(\?\w+\)|\?\([^()]*\)|\[[^\]]*\]\w*\??", "", pattern[:1000])
    spelt = [""]
    for at, piece in enumerate(re.split(r"[{(]([^{}()]*)[})]", pattern)):
        choices = re.split("[,|]", piece) if at % 2 else [piece]
        spelt = [start + each for start in spelt for each in choices][:_MOST_ALTERNATIVES]
    parts = (part for each in spelt for part in each.split("|"))
    return [re.findall(r"\*?[^\W_]+\*?", each.replace(".*", "/*")) for each in parts]
