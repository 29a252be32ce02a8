"""What a repository is built with, and how deeply we understand it."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import SOURCE, TEST
from repotector.base.text import count
from repotector.languages.registry import CODE, LANGUAGES

_MANIFESTS = (
    *("pyproject.toml", "setup.py", "requirements.txt", "package.json", "deno.json", "go.mod"),
    *("Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "CMakeLists.txt"),
    *("composer.json", "Gemfile", "mix.exs", "stack.yaml", "Package.swift", "Makefile"),
)
CODE_LANGUAGES = {each.name: each for each in LANGUAGES if each.role == CODE}


class Stack(NamedTuple):
    languages: dict[str, int]
    """The project's own code files by language, most first."""
    manifests: list[str]

    @property
    def lite_languages(self) -> list[str]:
        """The languages whose files are listed and measured, but whose imports are not followed."""
        return [name for name in self.languages if not CODE_LANGUAGES[name].module]

    @property
    def is_lite(self) -> bool:
        lite = sum(self.languages[name] for name in self.lite_languages)
        return lite * 2 > sum(self.languages.values())

    def text(self) -> str:
        shown = []
        for name, files in list(self.languages.items())[:4]:
            depth = ", orientation-lite" if name in self.lite_languages else ""
            shown.append(f"{name} ({count(files, 'file')}{depth})")
        return ", ".join(shown) or "no code"

    def data(self) -> dict[str, Any]:
        return {
            "primary": next(iter(self.languages), None),
            "languages": self.languages,
            "manifests": self.manifests,
            "orientationLite": self.is_lite,
            "liteLanguages": self.lite_languages,
        }


def stack_of(atlas: Atlas) -> Stack:
    files: Counter[str] = Counter()
    for (language, kind), number in atlas.census.items():
        if language in CODE_LANGUAGES and kind in (SOURCE, TEST):
            files[language] += number
    at_root = atlas.children("")
    return Stack(dict(files.most_common()), [name for name in _MANIFESTS if name in at_root])
