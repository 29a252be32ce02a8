"""The checks that a script runs, and what their flags ask."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from repotector.languages.checking.demands import (
    ASKS,
    CEILING,
    EXCLUDES,
    EXEMPTS,
    FLOOR,
    INCLUDES,
    Demand,
    Run,
)

TOLERATED, SWITCHED_OFF = "may fail", "never runs"
IDLE = "(idle)"
"""The tool of a command that does nothing, and may stand where a check stood."""

_LONGEST_LINE = 2000
_WORD = r"""\|\||&&|[;|]|(?:"[^"]*"|'[^']*'|\$\{\{.*?\}\}|[^\s;|&])+"""
_LAUNCHERS = re.compile(
    r"(?:(?>--(?:with|from|group|extra|python|project|package|directory) \S+ |(?:[\w.]+=\S*|"
    r"[-+]\S+|\$[({].*?[)}]|sudo|env|time|cross-env|npx|bunx|uvx|nyc|c8"
    r"|xvfb-run|(?:uv|poetry|pdm|hatch|pipenv|coverage) run|(?:pnpm|npm|yarn) (?:exec|dlx)"
    r"|python[\d.]*) ))*(?:\S*/)?"
)
_TOOLS = {
    "pytest": r"py\.?test",
    "unittest": r"unittest|manage\.py test",
    "jest": r"((yarn|pnpm) )?jest",
    "vitest": r"((yarn|pnpm) )?vitest( run)?",
    "mocha": r"((yarn|pnpm) )?_?mocha",
    "go-test": r"go test|gotestsum",
    "go-vet": r"go vet",
    "golangci": r"golangci-lint run",
    "cargo-test": r"(cargo|cross) (\+\S+ )?(test|nextest run)|test(?= --[a-z]{3})",
    "clippy": r"cargo (\+\S+ )?clippy",
    "surefire": r"mvnw?(?=( \S+)*? (test|verify|install|package)\b|( -\S+)*$)",
    "gradle-test": r"gradlew?(?=( \S+)*? (test|check|build)\b)",
    "coverage": r"coverage report",
    "ruff": r"ruff check",
    "tsc": r"((yarn|pnpm) )?(vue-)?tsc",
    "eslint": r"((yarn|pnpm) )?eslint",
    "biome": r"biome (check|lint|ci)",
    "pre-commit": r"pre-commit run",
    **{name: name for name in "mypy pyright flake8 pylint oxlint staticcheck tox nox".split()},
}
_CHECK_NAME = r"(?:[\w:-]*[:_-])?(?:tests?|lint|type-?check|types|check|coverage)(?:[:_-][\w:-]*)?"
_SCRIPT = rf"(?:npm|pnpm|yarn|bun|make|just|mage|task)(?: -\S+)*(?: run)? ({_CHECK_NAME})(?= |$)"
_IDLE = ("echo", "true", ":", "exit", "printf")

# A flag's pattern, its kind, and whether it takes a value.
_Flag = tuple[str, str, bool]
_ANY_TOOL: tuple[_Flag, ...] = (
    (r"--(cov-)?fail-under|--(lines|branches|functions|statements)", FLOOR, True),
    (r"--max-(warnings|complexity)", CEILING, True),
    (
        r"--(ignore-glob|ignore-pattern|testPathIgnorePatterns|(extend-)?exclude|omit)",
        EXCLUDES,
        True,
    ),
    (r"--(deselect|testNamePattern|f?grep|disable(-error-code)?|skip|tests)", EXEMPTS, True),
    (r"--(exit-zero|passWithNoTests|no-run|co|collect-only|no-cov|no-strict\S*)", EXEMPTS, False),
    (r"--(ignore-missing-imports|noCheck|onlyChanged|lf|last-failed|dry-run)", EXEMPTS, False),
    (r"--(strict\S*|check-coverage|forbid-only|workspace|all|all-(features|targets))", ASKS, False),
)
_OWN_FLAGS: dict[str, tuple[_Flag, ...]] = {
    "pytest": (("-[km]", EXEMPTS, True), ("--ignore", EXCLUDES, True), ("-W", ASKS, True)),
    "jest": (("-t", EXEMPTS, True),),
    "vitest": (("-t", EXEMPTS, True),),
    "mocha": (("-[gf]", EXEMPTS, True), ("--ignore", EXCLUDES, True)),
    "go-test": (("-run|-skip", EXEMPTS, True), ("-short", EXEMPTS, False), ("-race", ASKS, False)),
    "cargo-test": (("--(lib|doc|bins)", EXEMPTS, False), ("--test", EXEMPTS, True)),
    "clippy": (("-D|--deny", ASKS, True), ("-A|--allow", EXEMPTS, True)),
    "surefire": (
        (
            r"-D(skip(Tests|ITs)|(checkstyle|jacoco|spotbugs|pmd)\.skip|\S*failure\.ignore|\w*FailureIgnore|test)|-fn",
            EXEMPTS,
            False,
        ),
    ),
    "gradle-test": (("-x|--exclude-task", EXEMPTS, True),),
    "ruff": (("--(extend-)?ignore", EXEMPTS, True),),
    "flake8": (("--(extend-)?ignore", EXEMPTS, True),),
    "eslint": (("--quiet", EXEMPTS, False),),
}
_TAKE_PATHS = "pytest jest vitest mocha go-test go-vet ruff flake8 pylint mypy eslint".split()
_TAKE_OTHER_VALUES = r"-[cprnoR]|--(config|require|reporter|project|cov\S*|\S*(file|dir|path|xml))"


def is_check_name(name: str) -> bool:
    """Whether a script or a target of this name is a check, and no aid such as `test:watch`."""
    is_aid = re.search("watch|fix|update|debug|dev|ui|bench", name)
    return re.fullmatch(_CHECK_NAME, name[:100]) is not None and not is_aid


def runs_of(script: str, excuse: str = "") -> Iterator[Run]:
    """The commands of a shell script. `excuse` says why their failure counts for nothing, if so."""
    for line in re.sub(r"\\\n", " ", script).split("\n"):
        words = re.findall(_WORD, line[:_LONGEST_LINE].split(" #")[0])
        if not words or words[0].startswith("#"):
            continue
        excuse = excuse or TOLERATED * (words[:2] == ["set", "+e"])
        is_excused = re.search(r"\|\| *(true|:|exit 0|echo)(?!\w)|; *(true|exit 0) *$", line)
        command: list[str] = []
        for word in (*words, ";"):
            if word not in ("||", "&&", ";", "|"):
                command.append(word.replace('"', "").replace("'", ""))
            elif command:
                if command[0] in _IDLE:
                    yield Run(IDLE, " ".join(command))
                elif command[0] not in ("set", "cd"):
                    yield _run(command, excuse or TOLERATED * bool(is_excused))
                command = []


def _run(words: list[str], excuse: str) -> Run:
    text = " ".join(word.replace(" ", "\0") for word in words)
    text = re.sub(r"(?i)^\$[({](go|cargo|pytest|mvn)[)}]", lambda found: found[1].lower(), text)
    launcher = _LAUNCHERS.match(text)
    start = launcher.end() if launcher else 0
    tool, end = "", len(text)
    for name, pattern in _TOOLS.items():
        if found := re.compile(f"(?:{pattern})(?= |$)").match(text, start):
            tool, end = name, found.end()
            break
    else:
        if (found := re.compile(_SCRIPT).match(text, start)) and is_check_name(found[1]):
            tool, end = f"the script {found[1]}", found.end()
    flags = [word for word in text[:start].split() if word.startswith("--")]
    arguments = [word.replace("\0", " ") for word in (*flags, *text[end:].split())]
    demands = [*demands_of_flags(tool, arguments)] if tool else []
    if tool and excuse:
        demands.append(Demand(tool, excuse, EXEMPTS))
    return Run(tool, " ".join(words), tuple(demands))


def demands_of_options(tool: str, options: str) -> Iterator[Demand]:
    """What the flags in a setting such as `addopts` ask."""
    words = re.findall(_WORD, options[: 10 * _LONGEST_LINE])
    demands = demands_of_flags(tool, [word.replace('"', "").replace("'", "") for word in words])
    return (each for each in demands if each.kind != INCLUDES)


def demands_of_flags(tool: str, words: Sequence[str]) -> Iterator[Demand]:
    flags = (*_OWN_FLAGS.get(tool, ()), *_ANY_TOOL)
    rest = iter(words)
    for word in rest:
        name, has_value, value = word.partition("=")
        if tool == "clippy" and re.match(r"-[DA]\w", word):
            name, has_value, value = word[:2], "=", word[2:]
        name = "-DskipTests" if name == "-Dmaven.test.skip" else name
        known = next((each for each in flags if re.fullmatch(each[0], name)), None)
        if known is None:
            if not has_value and re.fullmatch(_TAKE_OTHER_VALUES, name):
                next(rest, "")
            elif tool in _TAKE_PATHS and re.fullmatch(r"(?!-|\d+$)[\w./*{},:-]+", word):
                yield Demand(tool, "paths", INCLUDES, word.partition("::")[0])
            continue
        _, kind, takes_value = known
        value = value if has_value or not takes_value else next(rest, "")
        if kind not in (FLOOR, CEILING):
            if value != "false" and (name != "-W" or value.startswith("error")):
                yield Demand(tool, name, kind, "" if value == "true" else value)
        elif re.fullmatch(r"\d+(\.\d+)?", value):
            yield Demand(tool, name, kind, float(value))
