"""The checks that a project's own files suggest. They are shown to a person, and never run."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress

from repotector.atlas.atlas import Atlas
from repotector.checks.project_check import ProjectCheck

# By lock file: how to run a script, and how to install exactly what is locked.
_NODE_MANAGERS = {
    "pnpm-lock.yaml": ("pnpm run", "pnpm install --frozen-lockfile"),
    "yarn.lock": ("yarn run", "yarn install --frozen-lockfile"),
    "bun.lock": ("bun run", "bun install --frozen-lockfile"),
    "package-lock.json": ("npm run", "npm ci"),
}
_NODE_SCRIPTS = {"test": "tests", "typecheck": "types", "type-check": "types", "lint": "lint"}
_PYTHON_SETTINGS = (
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "requirements-dev.txt",
    "requirements.txt",
)
_BY_MANIFEST = {
    "go.mod": "go test ./...",
    "Cargo.toml": "cargo test --no-fail-fast",
    "mvnw": "./mvnw --batch-mode --fail-at-end test",
    "gradlew": "./gradlew test --continue",
}
_WITHOUT_WRAPPER = {
    "pom.xml": ("mvnw", "mvn --batch-mode --fail-at-end test"),
    "build.gradle": ("gradlew", "gradle test --continue"),
    "build.gradle.kts": ("gradlew", "gradle test --continue"),
}


def suggested_checks(atlas: Atlas) -> list[ProjectCheck]:
    """Checks for the manifests at the root, each under a name of its own."""
    found: dict[str, ProjectCheck] = {}
    for check in (*_python(atlas), *_node(atlas), *_compiled(atlas)):
        name = (
            f"{check.name}-{check.run.split()[0].lstrip('./')}"
            if check.name in found
            else check.name
        )
        found[name] = check._replace(name=name)
    return list(found.values())


def as_intent_text(checks: list[ProjectCheck]) -> str:
    """The checks as they would be written in the intent."""
    entries = (
        {"name": c.name, "run": c.run} | ({"setup": c.setup} if c.setup else {}) for c in checks
    )
    return f'"checks": {json.dumps(list(entries))}'


def _python(atlas: Atlas) -> Iterator[ProjectCheck]:
    settings = "".join(atlas.text(name) or "" for name in _PYTHON_SETTINGS)
    prefix = "uv run " if atlas.file("uv.lock") else ""
    if "pytest" in settings or any(atlas.file(name) for name in ("pytest.ini", "conftest.py")):
        yield ProjectCheck("tests", f"{prefix}pytest")
    elif atlas.file("manage.py"):
        yield ProjectCheck("tests", f"{prefix}python manage.py test")
    if "[tool.mypy]" in settings or "[mypy]" in settings or atlas.file("mypy.ini"):
        yield ProjectCheck("types", f"{prefix}mypy .")
    if "[tool.ruff" in settings or atlas.file("ruff.toml"):
        yield ProjectCheck("lint", f"{prefix}ruff check .")


def _node(atlas: Atlas) -> Iterator[ProjectCheck]:
    managers = (commands for lock, commands in _NODE_MANAGERS.items() if atlas.file(lock))
    run, setup = next(managers, ("npm run", ""))
    with suppress(ValueError, LookupError, TypeError):
        scripts = json.loads(atlas.text("package.json") or "")["scripts"]
        for script, name in _NODE_SCRIPTS.items():
            # `npm init` writes a test script that only says that there is none.
            if script in scripts and "no test specified" not in scripts[script]:
                yield ProjectCheck(name, f"{run} {script}", setup=setup)


def _compiled(atlas: Atlas) -> Iterator[ProjectCheck]:
    commands = [command for name, command in _BY_MANIFEST.items() if atlas.file(name)]
    for manifest, (wrapper, command) in _WITHOUT_WRAPPER.items():
        commands += [command] if atlas.file(manifest) and not atlas.file(wrapper) else []
    return (ProjectCheck("tests", command) for command in commands)
