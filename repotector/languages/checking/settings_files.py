"""Reads what a settings file asks, and which checks it runs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from repotector.languages.checking.commands import (
    IDLE,
    SWITCHED_OFF,
    TOLERATED,
    is_check_name,
    runs_of,
)
from repotector.languages.checking.demands import Run, Settings
from repotector.languages.checking.setting_rules import Entry, demands_of
from repotector.languages.checking.settings_code import (
    conftest_entries,
    gradle_entries,
    pom_entries,
    script_entries,
)
from repotector.languages.checking.watched import is_pipeline
from repotector.languages.registry import extension_of, family_of
from repotector.languages.settings import mapping, parse_ini, parse_json, parse_toml, parse_yaml

# The tool of a file that holds the settings of one alone, by the start of its name.
_TOOL_OF_FILE = {
    **dict.fromkeys(("tsconfig", "jsconfig"), "tsc"),
    **dict.fromkeys(("eslint", "oxlintrc"), "eslint"),
    **dict.fromkeys(("nycrc", "c8rc"), "nyc"),
    "vite": "vitest",
    **{name: name for name in "jest mocha golangci biome codecov pre-commit".split()},
    **{name: name for name in ("ruff", "pyright", "coverage", "pylint")},
}
_TOOL_OF_PACKAGE_KEY = {"eslintConfig": "eslint", "c8": "nyc"}
_INI_FILES = ("flake8", "coveragerc", "pylintrc")
_COMMAND_KEYS = ("run", "script", "command")


def read_settings(path: str, text: str) -> Settings:
    """Raises ValueError for a file that cannot be parsed."""
    name = path.rpartition("/")[2].removeprefix(".")
    if name.lower() in ("makefile", "justfile"):
        return Settings([], list(_recipes(text)))
    if is_pipeline(path):
        return Settings([], list(_steps(parse_yaml(text), "")))
    entries = list(_entries(name, text))
    return Settings(list(demands_of(entries)), list(_scripts(entries)))


def _entries(name: str, text: str) -> Iterator[Entry]:
    tool = next((tool for start, tool in _TOOL_OF_FILE.items() if name.startswith(start)), "")
    extension = extension_of(name)
    if name == "conftest.py":
        yield from conftest_entries(text)
    elif name == "pom.xml":
        yield from pom_entries(text)
    elif name.startswith("build.gradle"):
        yield from gradle_entries(text)
    elif name == "eslintignore":
        yield from (("eslint.ignores", each) for each in re.findall(r"(?m)^[^#\s]\S*", text))
    elif family_of(name) == "javascript":
        yield from script_entries(tool, text, extension)
    elif extension in ("ini", "cfg") or name in _INI_FILES:
        for section, values in parse_ini(text).items():
            key = re.sub("^mypy-|:", lambda it: "mypy." if it[0] != ":" else ".", section)
            yield from _flat(".".join(filter(None, (tool, key.removeprefix("tool.")))), values)
    elif extension == "toml":
        yield from _toml_entries(name, tool, parse_toml(text))
    elif name == "package.json":
        for key, value in mapping(parse_json(text)).items():
            yield from _flat(_TOOL_OF_PACKAGE_KEY.get(key, key), value)
    else:
        is_yaml = extension in ("yml", "yaml") or not text.lstrip().startswith(("{", "/"))
        yield from _flat(tool, (parse_yaml if is_yaml else parse_json)(text))


def _toml_entries(name: str, tool: str, document: dict[str, Any]) -> Iterator[Entry]:
    if tool:
        yield from _flat(tool, document)
    elif name == "Cargo.toml":
        yield from _flat("cargo-test", document)
        for lints in (mapping(document, "lints"), mapping(document, "workspace", "lints")):
            levels = _flat("clippy", {key: lints[key] for key in lints if key != "workspace"})
            yield from ((k.removesuffix(".level"), v) for k, v in levels if "priority" not in k)
    else:
        for key, value in (mapping(document, "tool") or document).items():
            yield from _flat(key, value)


def _flat(key: str, value: Any) -> Iterator[Entry]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _flat(f"{key}.{name}", each)
    elif isinstance(value, list) and key.endswith("addopts"):
        yield key, " ".join(f'"{each}"' if "=" in str(each) else str(each) for each in value)
    elif isinstance(value, list):
        # After its level, a lint rule lists its options.
        for each in value[:1] if key.startswith("eslint") and ".rules." in key else value:
            if isinstance(each, dict) and key == "mypy.overrides":
                modules = [module for _, module in _flat("", each.get("module"))]
                yield from (it for module in modules for it in _flat(f"mypy.{module}", each))
            else:
                yield from _flat(key, each)
    elif value is not None:
        yield key, str(value)


def _scripts(entries: list[Entry]) -> Iterator[Run]:
    """The commands of a package's scripts, and of tox."""
    for key, script in entries:
        if key.startswith("scripts."):
            runs = runs_of(script)
            is_check = is_check_name(key.removeprefix("scripts.")) or key == "scripts.ci"
            yield from runs if is_check else (Run("", it.text) for it in runs if it.tool != IDLE)
        elif key.startswith("testenv") and key.endswith(".commands"):
            for line in re.sub(r"\\\n", " ", script).split("\n"):
                command = re.sub(r"\{posargs:?([^{}]*)\}", r"\1", line.removeprefix("-"))
                yield from runs_of(command, TOLERATED * line.startswith("-"))


def _recipes(text: str) -> Iterator[Run]:
    for prefix, line in re.findall(r"(?m)^[ \t]++([@-]*)(.*)", re.sub(r"\\\n", " ", text)):
        yield from runs_of(line, TOLERATED * ("-" in prefix))


def _steps(value: Any, excuse: str) -> Iterator[Run]:
    """The commands under a part of a pipeline."""
    if isinstance(value, list):
        yield from (run for each in value for run in _steps(each, excuse))
    if not isinstance(value, dict):
        return
    condition = re.sub(r"[\s${}]", "", str(value.get("if", "")))
    if condition == "false" or condition.startswith("false&&") or value.get("when") == "never":
        excuse = SWITCHED_OFF
    elif "true" in (value.get("continue-on-error"), value.get("allow_failure")):
        excuse = excuse or TOLERATED
    for key, each in value.items():
        if key in _COMMAND_KEYS and not isinstance(each, dict):
            yield from runs_of("\n".join(it for _, it in _flat("", each)), excuse)
        elif key == "uses" and isinstance(each, str):
            action = each.partition("@")[0]
            if "golangci-lint" in action:
                yield from runs_of("golangci-lint run", excuse)
            else:
                yield Run("", action)
        else:
            yield from _steps(each, excuse)
