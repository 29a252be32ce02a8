"""What manifests say of a project: what it is, where it starts, how it is built and tested."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import CONFIG
from repotector.base.paths import ancestors, folder_of, follow, join
from repotector.languages.settings import manifest_value, mapping

_TASKS = ("build", "test", "lint", "typecheck", "check", "dev", "start")
_RUNNERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_USUAL_COMMANDS = {
    "go.mod": ("go build ./...", "go test ./..."),
    "Cargo.toml": ("cargo build", "cargo test"),
    "pom.xml": ("mvn package", "mvn test"),
    "build.gradle": ("gradle build", "gradle test"),
    "build.gradle.kts": ("gradle build", "gradle test"),
    "build.sbt": ("sbt compile", "sbt test"),
    "CMakeLists.txt": ("cmake -B build && cmake --build build",),
    "mix.exs": ("mix compile", "mix test"),
    "stack.yaml": ("stack build", "stack test"),
    "Package.swift": ("swift build", "swift test"),
    "manage.py": ("python manage.py test",),
    "tests/runtests.py": ("python tests/runtests.py",),
    "tox.ini": ("tox",),
    "noxfile.py": ("nox",),
    "Rakefile": ("bundle exec rake",),
    "phpunit.xml.dist": ("vendor/bin/phpunit",),
}
_WRAPPERS = {"mvn": "mvnw", "gradle": "gradlew"}
_PYTEST_FILES = ("pyproject.toml", "setup.cfg", "requirements.txt", "requirements-dev.txt")
_STARTS = (
    r"(__main__|manage|wsgi|asgi|main|app|server|cli)\.py|main\.(go|rs|c|cc|cpp|swift)"
    r"|(main|server|app|cli)\.[cm]?[jt]sx?|(\w*Application|Main)\.(java|kt|scala|hs)|Program\.cs"
)
_ASIDES = frozenset("example examples sample samples demo demos playground doc docs".split())
_DEEPEST_SCRIPT = 2
_MOST_MANIFESTS = 20


def is_aside(path: str) -> bool:
    """Whether the path is in the examples or docs, and so is no part of the project's own code."""
    return not _ASIDES.isdisjoint(path.split("/", 2)[:-1])


def _value(atlas: Atlas, path: str, *keys: str) -> Any:
    """The value under these keys in a manifest. None if it is absent or cannot be read."""
    return manifest_value(path, atlas.text(path) or "", *keys)


def _table(atlas: Atlas, path: str, *keys: str) -> dict[str, Any]:
    return mapping(_value(atlas, path, *keys))


def described(atlas: Atlas, folder: str) -> str:
    places = ("pyproject.toml", "project"), ("Cargo.toml", "package"), ("package.json",)
    found = (_value(atlas, join(folder, name), *keys, "description") for name, *keys in places)
    return next((each for each in found if isinstance(each, str) and each), "")


def entry_points(atlas: Atlas, code: Iterable[str]) -> list[str]:
    """The files where the project starts: declared programs first, then files named like one,
    then a library's main module."""
    named = [
        path
        for path in code
        if re.fullmatch(_STARTS, path.rpartition("/")[2])
        and (path.count("/") <= _DEEPEST_SCRIPT or path.endswith((".go", ".rs", ".java")))
    ]
    named.sort(key=lambda path: (path.count("/"), path))
    main = _value(atlas, "package.json", "main")
    fronts = (follow("", str(main)) or "", "src/index.ts", "src/index.js", "src/lib.rs")
    paths = dict.fromkeys((*_declared(atlas), *named, *fronts))
    return [file.path for file in atlas.files(paths) if not is_aside(file.path)]


def _declared(atlas: Atlas) -> Iterator[str]:
    manifests = atlas.files((*atlas.named("pyproject.toml"), *atlas.named("package.json")))
    paths = sorted(
        (f.path for f in manifests if f.kind == CONFIG and not is_aside(f.path)),
        key=lambda p: p.count("/"),
    )
    for path in paths[:_MOST_MANIFESTS]:
        folder = folder_of(path)
        programs = _value(atlas, path, "bin")
        for program in (
            programs.values() if isinstance(programs, dict) else filter(None, [programs])
        ):
            yield follow(folder, str(program)) or ""
        for target in _table(atlas, path, "project", "scripts").values():
            stem = str(target).partition(":")[0].replace(".", "/")
            for form in (f"{stem}.py", f"{stem}/__init__.py"):
                yield from (join(folder, form), join(folder, f"src/{form}"))


def commands(atlas: Atlas) -> dict[str, list[str]]:
    """How to build and test, by the folder to do it in: the root, and the projects just below."""
    below = [name for name in atlas.children("") if atlas.children(name)]
    folders = ["", *(name for name in below if name[0] != "." and not is_aside(f"{name}/"))]
    found = {folder: list(dict.fromkeys(_commands_in(atlas, folder))) for folder in folders}
    return {folder or ".": each for folder, each in found.items() if each}


def _commands_in(atlas: Atlas, folder: str) -> Iterator[str]:
    def has(name: str) -> bool:
        return atlas.file(join(folder, name)) is not None

    for runner, name in (("make", "Makefile"), ("just", "justfile")):
        targets = re.findall(r"(?m)^([\w-]+) *:(?!=)", atlas.text(join(folder, name)) or "")
        yield from (f"{runner} {task}" for task in _TASKS if task in targets)
    for name, usual in _USUAL_COMMANDS.items():
        for command in usual if has(name) else ():
            program, space, rest = command.partition(" ")
            is_wrapped = program in _WRAPPERS and has(_WRAPPERS[program])
            yield f"./{_WRAPPERS[program]}{space}{rest}" if is_wrapped else command
    settings = (atlas.text(join(folder, name)) or "" for name in _PYTEST_FILES)
    if has("pytest.ini") or has("tests/conftest.py") or any("pytest" in each for each in settings):
        yield "uv run pytest" if has("uv.lock") else "pytest"
    scripts = _table(atlas, join(folder, "package.json"), "scripts")
    locks = (
        name for each in ancestors(folder) for name in _RUNNERS if atlas.file(join(each, name))
    )
    runner = _RUNNERS.get(next(locks, ""), "npm") if scripts else ""
    yield from (f"{runner} run {task}" for task in _TASKS if task in scripts)
