"""Quick tests that tell whether a change can bear on migrations or dependencies.

Every commit runs them, so they compile no pattern and import nothing that is not loaded already.
"""

from __future__ import annotations

from repotector.languages.registry import family_of

PYTHON, NUMBERED, DECISION = "python", "numbered", "decision"

_PYTHON_WORDS = ("migrat", "alembic", "versions", "revisions")
_DECISION_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "decision-log")
MANIFEST_NAMES = """package.json pyproject.toml Pipfile setup.py setup.cfg environment.yml
    environment.yaml go.mod Cargo.toml pom.xml build.gradle build.gradle.kts""".split()
FAMILIES = ("python", "javascript", "go", "rust", "java")
"""The families of languages whose dependencies are judged."""


def sequence_kind(path: str) -> str:
    """Which kind of ordered file the path may hold, by its name alone. Empty for none."""
    folder, _, name = path.lower().rpartition("/")
    extension = name.rpartition(".")[2]
    if extension == "py":
        return PYTHON if any(word in folder for word in _PYTHON_WORDS) else ""
    if extension in ("sql", "cql") or (extension in ("rb", "java", "kt") and "migrat" in folder):
        return NUMBERED
    if extension in ("md", "mdx", "rst", "adoc"):
        last = folder.rpartition("/")[2].replace("_", "-")
        return DECISION if f"-{last}".endswith(tuple(f"-{f}" for f in _DECISION_FOLDERS)) else ""
    return ""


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
