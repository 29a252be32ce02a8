"""Which files may declare or use dependencies, by their paths alone.

Every commit asks, so this module compiles no pattern and imports nothing that is not loaded.
"""

from __future__ import annotations

from repotector.languages.registry import family_of

MANIFEST_NAMES = """package.json pyproject.toml Pipfile setup.py setup.cfg environment.yml
    environment.yaml go.mod Cargo.toml pom.xml build.gradle build.gradle.kts""".split()
FAMILIES = ("python", "javascript", "go", "rust", "java")
"""The families of languages whose dependencies are judged."""


def may_declare_dependencies(path: str) -> bool:
    """Whether the path may be a manifest of an ecosystem whose dependencies are judged."""
    lower = path.lower()
    if lower.endswith((".txt", ".in")):
        return "requirements" in lower
    return path.rpartition("/")[2] in MANIFEST_NAMES


def dependency_family(path: str) -> str:
    """The one of FAMILIES whose manifests serve this source file. Empty for none."""
    family = family_of(path)
    return "java" if family in ("kotlin", "scala") else family if family in FAMILIES else ""
