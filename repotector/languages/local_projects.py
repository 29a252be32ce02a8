"""The names that manifests give to a repository's own projects, and the dependencies on them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from posixpath import basename

from repotector.base.paths import folder_of, follow
from repotector.languages.dependency_readers import Dependency, toml_sections
from repotector.languages.settings import manifest_value, mapping

ReadText = Callable[[str], str | None]

_NAME_KEYS: dict[str, list[tuple[str, ...]]] = {
    "package.json": [("name",)],
    "pyproject.toml": [("project", "name"), ("tool", "poetry", "name")],
    "Cargo.toml": [("package", "name")],
    "setup.cfg": [("metadata", "name")],
}
_SETUP_NAME = r"""\bname\s*=\s*["']([\w.-]+)"""
_GRADLE_COMMENT = r"(?m)^[ \t]*//.*"
_GRADLE_INCLUDE = r"""\binclude\s*\(?((?:\s*["'][\w:.-]+["']\s*,?)+)"""
_GRADLE_PROJECT = r"""\bproject\s*\(\s*(?:path\s*[:=]\s*)?["']:([\w:.-]+)["']"""


def plain_name(name: str) -> str:
    """A project's name as package managers compare it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def project_name(path: str, read: ReadText) -> str:
    """The plain name that this manifest gives its project. Empty for any other file."""
    if basename(path) == "pom.xml":
        return plain_name(maven_name(read(path) or ""))
    if basename(path) == "setup.py":
        found = re.search(_SETUP_NAME, read(path) or "")
        return plain_name(found[1]) if found else ""
    places = _NAME_KEYS.get(basename(path), ())
    names = (manifest_value(path, read(path) or "", *keys) for keys in places)
    return next((plain_name(name) for name in names if isinstance(name, str)), "")


def is_local(manifest: str, dependency: Dependency) -> bool:
    """Whether the declaration points into the repository, and so names no release."""
    details = dependency.details
    if basename(manifest) == "go.mod":
        # A module that has no release is required at a placeholder version.
        return (
            re.search(r"=>\s*\./|=>\s*\.\./|\sv0\.0\.0(-00010101\S*)?(\s|$)", str(details))
            is not None
        )
    protocol, _, place = str(details).partition(":")
    if protocol == "workspace":
        return True
    if protocol not in ("file", "link", "portal") or place.endswith(".tgz"):
        place = str(mapping(details).get("path", ""))
    return bool(place) and follow(folder_of(manifest), place) is not None


def local_dependencies(manifest: str, text: str) -> Iterator[tuple[str, str | None]]:
    """Each project that a Cargo.toml or pyproject.toml takes from this repository, with its folder.

    The folder is None for a member of a uv workspace, which is found by its name.
    """
    with suppress(ValueError):
        for each in toml_sections("dependencies$|^sources$")(text):
            details, name = mapping(each.details), each.package or each.name
            if "path" in details:
                folder = follow(folder_of(manifest), str(details["path"]))
                yield from [] if folder is None else [(name, folder)]
            elif details.get("workspace") and basename(manifest) != "Cargo.toml":
                yield name, None


def maven_name(text: str) -> str:
    """The `group:artifact` of a POM. The group may be that of its parent."""
    from repotector.languages.maven import Pom

    try:
        return Pom(text).name
    except ValueError:
        return ""


def gradle_modules(settings: str) -> set[str]:
    """The projects that `settings.gradle` includes or names, and those that hold them."""
    text = re.sub(_GRADLE_COMMENT, "", settings)
    lists = " ".join(re.findall(_GRADLE_INCLUDE, text) + re.findall(r"\.name\s*=(.*)", text))
    paths = [name.strip(":").split(":") for name in re.findall(r"[\w:.-]+", lists)]
    return {":".join(parts[: end + 1]) for parts in paths for end in range(len(parts))}


def lists_gradle_modules(settings: str) -> bool:
    """Whether every `include` names its projects outright, so that no code can add others."""
    text = re.sub(_GRADLE_INCLUDE, "", re.sub(_GRADLE_COMMENT, "", settings))
    return re.search(r"\binclude(Flat|Project)?\b|\bapply\b|\.name\s*=\s*[^\s\"']", text) is None


def gradle_project_uses(build: str, names: set[str]) -> Iterator[tuple[str, int]]:
    """Each of these projects that a build file refers to, with the line."""
    by_accessor = {_accessor(name): name for name in names}
    for number, line in enumerate(re.sub(_GRADLE_COMMENT, "", build).split("\n"), 1):
        used = re.findall(_GRADLE_PROJECT, line)
        used += map(by_accessor.get, re.findall(r"\bprojects\.([\w.]+)", line))
        yield from ((name, number) for name in used if name in names)


def _accessor(name: str) -> str:
    """The name by which Gradle also knows a project: `libs.shopCore` for `libs:shop-core`."""
    return re.sub(r"[-_](\w)", lambda found: found[1].upper(), name).replace(":", ".")
