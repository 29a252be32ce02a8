"""Which files can weaken a check. Every commit asks, so this module loads nothing else."""

from __future__ import annotations

import re

from repotector.languages.registry import extension_of, family_of

_FAMILIES = ("python", "javascript", "go", "java", "rust")
_SAMPLES = r"(?i)(^|/)(_*([\w-]*[_-])?fixtures?_*|test[_-]?(data|files)|resources|templates?)/"
_SETTINGS_NAMES = frozenset(
    "pyproject.toml setup.cfg tox.ini pytest.ini pytest.toml mypy.ini ruff.toml flake8 coveragerc "
    "pylintrc pyrightconfig.json conftest.py package.json eslintignore biome.json biome.jsonc "
    "Cargo.toml pom.xml build.gradle build.gradle.kts Makefile justfile Justfile "
    "pre-commit-config.yaml gitlab-ci.yml codecov.yml codecov.yaml".split()
)
_SETTINGS_STARTS = tuple(
    "tsconfig. jsconfig. jest.config. vitest.config. vite.config. eslint.config. eslintrc mocharc "
    "nycrc c8rc golangci. oxlintrc".split()
)
_INLINE_TESTS = (
    r"(?m)^([ \t]*+)#\[(?:cfg\((?:all\()?test\b.*\s*+mod \w+ *\{|(?:\w+::)?test\b)"
    r"[\s\S]*?(?:^\1\}|\Z)"
)
_PIPELINES = (".github/workflows/", ".circleci/")


def has_known_framework(path: str) -> bool:
    """Whether we can read the tests of this file's language."""
    is_plain = extension_of(path) not in ("vue", "svelte", "astro", "pyi")
    return is_plain and family_of(path) in _FAMILIES


def has_inline_tests(text: str) -> bool:
    """Whether a file for which `may_test_itself` holds has tests."""
    return "test]" in text or "(test" in text or "test(" in text


def without_inline_tests(text: str) -> str:
    """Such a file with empty lines where its tests are. Each ends as far in as it starts."""
    return re.sub(_INLINE_TESTS, lambda found: "\n" * found[0].count("\n"), text)


def cut_inline_tests(text: str) -> str:
    """The same, with no lines left in their place."""
    return re.sub(_INLINE_TESTS + r"\n?", "", text)


def is_settings(path: str) -> bool:
    """Whether the file may say which checks run, or what they ask."""
    name = path.rpartition("/")[2].removeprefix(".")
    return name in _SETTINGS_NAMES or name.startswith(_SETTINGS_STARTS) or is_pipeline(path)


def is_variant(path: str) -> bool:
    """Whether the file holds settings for one special use, as `tsconfig.build.json` does."""
    return re.search(r"(^|/)[jt]sconfig\.[^/]+\.json$", path) is not None


def is_pipeline(path: str) -> bool:
    is_placed = path.startswith(_PIPELINES) or path == ".gitlab-ci.yml"
    return is_placed and path.endswith((".yml", ".yaml"))


def is_sample(path: str) -> bool:
    """Whether the file is the input of a test or of a generator, which no check runs."""
    return re.search(_SAMPLES, path) is not None
