"""Which settings of which tools ask something of a project."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from repotector.languages.checking.commands import demands_of_options
from repotector.languages.checking.demands import (
    ASKS,
    CEILING,
    EXCLUDES,
    EXEMPTS,
    FLOOR,
    INCLUDES,
    LEVEL,
    Demand,
)

Entry = tuple[str, str]
"""A dotted key that starts with its tool, and one of its values. Lists leave no trace in a key."""

_OPTIONS = "options"
_LENIENT = "lenient"
"""A switch that asks less when it is on."""
_DEFAULT_ON = "default-on"
"""A switch that asks less when it is off, and not when it goes."""

_JEST = {
    r"coverageThreshold\..*": FLOOR,
    "(testPath|coveragePath|modulePath)IgnorePatterns": EXCLUDES,
    "testMatch|testRegex|roots|collectCoverageFrom": INCLUDES,
    "passWithNoTests": _LENIENT,
    "testNamePattern": EXEMPTS,
}
_FLAKE8 = {
    r"(extend-)?select": ASKS,
    r"(extend-)?(ignore|per-file-ignores(\..*)?)": EXEMPTS,
    r"(extend-)?exclude": EXCLUDES,
    r"include": INCLUDES,
    r"(mccabe\.)?max-complexity": CEILING,
}
_RULES: dict[str, dict[str, str]] = {
    "pytest": {
        "addopts": _OPTIONS,
        "testpaths|python-files": INCLUDES,
        "norecursedirs|collect-ignore(-glob)?": EXCLUDES,
        "xfail-strict|strict(-.*)?": FLOOR,
        "hook": EXEMPTS,
    },
    "coverage": {
        r"\w+\.fail-under|run\.branch": FLOOR,
        r"\w+\.omit": EXCLUDES,
        r"\w+\.(source|include)": INCLUDES,
    },
    "mypy": {
        r"(.*\.)?(strict.*|disallow-.*|warn-(?!unused).*|check-untyped-defs|no-implicit.*)": LEVEL,
        r"(.*\.)?ignore-errors|ignore-missing-imports": _LENIENT,
        r"(.*\.)?disable-error-code": EXEMPTS,
        "enable-error-code": ASKS,
        "exclude": EXCLUDES,
        "files|packages": INCLUDES,
    },
    "pyright": {
        "typeCheckingMode|report.*": LEVEL,
        "exclude|ignore": EXCLUDES,
        "include": INCLUDES,
    },
    "ruff": _FLAKE8,
    "flake8": _FLAKE8,
    "pylint": {
        r"(.*\.)?disable": EXEMPTS,
        r"(.*\.)?fail-under": FLOOR,
        r".*ignore-paths": EXCLUDES,
    },
    "tsc": {
        r"compilerOptions\.(strict\w*|noImplicit(Any|This)|useUnknownInCatchVariables)": LEVEL,
        r"compilerOptions\.(no(Un|Implicit|Fallthrough)\w+|exactOptional\w+|checkJs)": FLOOR,
        r"compilerOptions\.noCheck": _LENIENT,
        "extends": ASKS,
        "exclude": EXCLUDES,
        "include": INCLUDES,
    },
    "jest": _JEST,
    "vitest": {
        r"(.*\.)?coverage\.(thresholds\.(.*\.)?)?(lines|functions|branches|statements|100)": FLOOR,
        r"test\.((coverage|typecheck)\.)?exclude": EXCLUDES,
        r"test\.((coverage|typecheck)\.)?include": INCLUDES,
        r"test\.(passWithNoTests|allowOnly|dangerouslyIgnoreUnhandledErrors)": _LENIENT,
        r"test\.testNamePattern": EXEMPTS,
    },
    "mocha": {"ignore|exclude": EXCLUDES, "spec": INCLUDES, "f?grep": EXEMPTS, "forbid.*": FLOOR},
    "nyc": {
        "lines|functions|branches|statements|check-coverage": FLOOR,
        "exclude": EXCLUDES,
        "include": INCLUDES,
    },
    "eslint": {r"(.*\.)?rules\..*": LEVEL, "extends": ASKS, "ignores|ignorePatterns": EXCLUDES},
    "biome": {r"linter\.(enabled|rules\..*)": LEVEL, r"(files|linter)\.ignore": EXCLUDES},
    "golangci": {
        r"linters\.enable": ASKS,
        r"linters\.disable|issues\.exclude(-rules\.linters)?|.*exclusions\.rules\.linters": EXEMPTS,
        r"(run\.skip|issues\.exclude)-(dirs|files)|linters\.exclusions\.paths": EXCLUDES,
        r"run\.tests": _DEFAULT_ON,
    },
    "clippy": {".*": LEVEL},
    "cargo-test": {r"package\.autotests|lib\.(doc)?test|test\.test": _DEFAULT_ON},
    "surefire": {
        r"skip(Tests|ITs)?|testFailureIgnore|maven\.test\.(skip|failure\.ignore)": _LENIENT,
        r"excludes\.exclude": EXCLUDES,
        r"includes\.include": INCLUDES,
        "test|excludedGroups": EXEMPTS,
    },
    "jacoco": {r".*(minimum|Ratio)": FLOOR, r".*excludes\.exclude": EXCLUDES, "skip": _LENIENT},
    "maven": {r".*\.(failOn\w+|failsOnError)": LEVEL, r".*\.skip": _LENIENT},
    "gradle-test": {
        r"(.*\.)?(ignoreFailures|isIgnoreFailures)": _LENIENT,
        r"(.*\.)?(enabled|isEnabled|onlyIf)": _DEFAULT_ON,
        r"(.*\.)?exclude(TestsMatching)?": EXCLUDES,
        r"(.*\.)?excludeTags": EXEMPTS,
    },
    "codecov": {r".*\.target": FLOOR, r".*\.threshold": CEILING, "ignore": EXCLUDES},
    "pre-commit": {r"repos\.hooks\.id": ASKS},
}
_LEVELS = {
    **dict.fromkeys(("false", "off", "none", "allow"), 0),
    **dict.fromkeys(("warn", "warning", "information", "basic"), 1),
    **dict.fromkeys(("true", "error", "deny", "forbid", "standard"), 2),
    "strict": 3,
}
# These take `a_b` for `a-b`, and several values in one string.
_PYTHON_TOOLS = ("pytest", "coverage", "mypy", "ruff", "flake8", "pylint")
_CHECKING_HOOKS = r"ruff(-check)?|flake8|mypy|pyright|\w*lint.*|.*test.*|clippy|go-vet|bandit|tsc"


def demands_of(entries: Iterable[Entry]) -> Iterator[Demand]:
    for dotted, value in entries:
        tool, _, key = dotted.partition(".")
        if tool in _PYTHON_TOOLS:
            key = re.sub(r"^(ini-options|lint)\.", "", key.replace("_", "-"))
        rules = _RULES.get(tool, {})
        kind = next((rules[each] for each in rules if re.fullmatch(each, key[:300])), "")
        if kind and (tool != "pre-commit" or re.fullmatch(_CHECKING_HOOKS, value[:100])):
            yield from _demands(tool, key, kind, value)


def _demands(tool: str, key: str, kind: str, value: str) -> Iterator[Demand]:
    level = _LEVELS.get(value.lower())
    if kind == _OPTIONS:
        yield from demands_of_options(tool, value)
    elif kind in (_LENIENT, _DEFAULT_ON):
        if level is not None and bool(level) == (kind == _LENIENT):
            yield Demand(tool, key, EXEMPTS, value.lower())
    elif kind in (FLOOR, LEVEL, CEILING):
        number = re.fullmatch(r"(\d+(\.\d+)?)%?", value)
        if level is not None or number:
            yield Demand(tool, key, kind, float(number[1] if number else level or 0))
    else:
        key = key if kind == ASKS else key.replace("extend-", "")
        is_list = tool in _PYTHON_TOOLS and key != "hook" and "(" not in value
        for each in re.findall(r"[^\s,]+", re.sub("#.*", "", value)) if is_list else [value]:
            is_negated = kind == INCLUDES and each.startswith("!")
            if is_negated or not each.startswith("!"):
                yield Demand(tool, key, EXCLUDES if is_negated else kind, each.removeprefix("!"))
