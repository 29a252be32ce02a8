"""The packages that a dependency manifest declares."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from repotector.memory.options.names import GO, JAVASCRIPT, JVM, OTHER, PYTHON, without_utf16_bytes

_REQUIREMENT = r"([A-Za-z0-9][\w.-]*)(?:\[[^\[\]\n]*\])?[ \t]*"
_REQUIREMENT_LINE = rf"(?m)^[ \t]*(?:-[ \t]+|-\S.*#egg=)?{_REQUIREMENT}(?:[=<>~!;@#\\(].*)?\r?$"
_QUOTED_REQUIREMENT = rf"""["']{_REQUIREMENT}(?:[=<>~!;@(][^"'\n]*)?["']"""
_JSON_SECTIONS = (
    *("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"),
    *("require", "require-dev"),
)

Reader = Callable[[str], list[str]]


def is_manifest(path: str) -> bool:
    return _kind(path) is not None


def dependencies(path: str, text: str) -> tuple[str, list[str]]:
    """The manifest's ecosystem and what it declares. `text` may be only a part of it."""
    ecosystem, read = _kind(path) or (OTHER, lambda text: [])
    return ecosystem, list(dict.fromkeys(read(without_utf16_bytes(text))))


def _kind(path: str) -> tuple[str, Reader] | None:
    folder, _, name = path.lower().rpartition("/")
    is_list = "requirements" in name or folder.endswith("requirements")
    if is_list and name.endswith((".txt", ".in")):
        return PYTHON, _matches(_REQUIREMENT_LINE)
    return _MANIFESTS.get(name) or _MANIFESTS.get(f"*.{name.rpartition('.')[2]}")


def _matches(pattern: str) -> Reader:
    return lambda text: re.findall(pattern, text)


def _json(text: str) -> list[str]:
    import json

    try:
        written = json.loads(text)
        entries = [entry for key in _JSON_SECTIONS for entry in (written.get(key) or {}).items()]
    except (ValueError, AttributeError, RecursionError):
        entries = re.findall(
            r'"([^"\s]+)"\s*:\s*"((?:[\d^~<>=*]|latest|npm:|catalog:)[^"]*)"', text
        )
    aliased = (re.match(r"npm:(@?[^@]+)", str(version)) for _, version in entries)
    return [name for name, _ in entries] + [alias[1] for alias in aliased if alias]


def _toml(text: str) -> list[str]:
    from repotector.languages.settings import parse_toml

    try:
        written = parse_toml(text)
    except ValueError:
        return re.findall(rf"(?m)^[ \t]*{_QUOTED_REQUIREMENT},?\s*$", text)
    # A line on its own comes from a table of dependencies whose heading we were not given.
    loose = [key for key, value in written.items() if re.match(r"[\d^~*>=]", str(value))]
    return [*loose, *_declared(written)]


def _declared(table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        if key.startswith(("constraint-", "override-", "exclude-")):
            continue
        is_section = key.endswith(("dependencies", "dependency-groups"))
        is_pipfile = key.endswith("packages") and isinstance(value, dict) and "find" not in value
        if is_section or is_pipfile or key == "requires":
            yield from _entries(value)
        elif isinstance(value, dict):
            yield from _declared(value)


def _entries(section: Any) -> Iterator[str]:
    if isinstance(section, list):
        starts = (re.match(_REQUIREMENT, each.strip()) for each in section if isinstance(each, str))
        yield from (start[1] for start in starts if start)
    elif isinstance(section, dict):
        for name, value in section.items():
            if isinstance(value, list) and not any(
                isinstance(v, dict) and "version" in v for v in value
            ):
                yield from _entries(value)
            else:
                yield str(value.get("package", name)) if isinstance(value, dict) else name


def _setup_script(text: str) -> list[str]:
    code = re.sub(r"(?m)(^|\s)#.*", "", text)
    # A list ends at the first bracket that closes no extra, as in `requests[socks]`.
    value = r"\{[^}]*+|\[(?:[^\]]|\](?=[\w\"'=<>~!;]))*+"
    lists = re.findall(rf"(?i)requir\w{{0,40}}+\s*+\+?=\s*+({value})", code)
    return [name for each in lists for name in re.findall(rf"{_QUOTED_REQUIREMENT}(?!\s*:)", each)]


def _setup_config(text: str) -> list[str]:
    lists = re.findall(r"(?m)^\w+_requires?[ \t]*=(.*(?:\n[ \t].*)*)", text)
    extras = re.findall(r"(?m)^\[options\.extras_require\]((?:\n(?!\[).*)*)", text)
    lines = "\n".join([*lists, *(re.sub(r"(?m)^\S[^=\n]*=", "", each) for each in extras)])
    return re.findall(_REQUIREMENT_LINE, lines)


def _maven(text: str) -> list[str]:
    live = re.sub(r"(?s)<!--.*?(?:-->|\Z)|<exclusions>.*?(?:</exclusions>|\Z)", "", text)
    pairs = re.findall(r"<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)<", live)
    return [f"{group}:{artifact}" for group, artifact in pairs]


_GRADLE = JVM, _matches(r"""(?m)^[ \t]*\w+[ \t(]+["']([\w.-]+:[\w.-]+)""")
_CONDA = PYTHON, _matches(_REQUIREMENT_LINE)
_MANIFESTS: dict[str, tuple[str, Reader]] = {
    "package.json": (JAVASCRIPT, _json),
    "composer.json": (OTHER, _json),
    "pyproject.toml": (PYTHON, _toml),
    "pipfile": (PYTHON, _toml),
    "setup.py": (PYTHON, _setup_script),
    "setup.cfg": (PYTHON, _setup_config),
    "environment.yml": _CONDA,
    "environment.yaml": _CONDA,
    "cargo.toml": (OTHER, _toml),
    "go.mod": (
        GO,
        _matches(r"(?m)^[ \t]*(?:require[ \t]+)?(\S+)[ \t]+v\d\S*(?!.*(?:// indirect|=>))"),
    ),
    "gemfile": (OTHER, _matches(r"""(?m)^[ \t]*gem[ \t(]+["']([^"']+)""")),
    "*.gemspec": (OTHER, _matches(r"""(?m)^[^#\n]*_dependency[ \t(]+["']([^"']+)""")),
    "pom.xml": (JVM, _maven),
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
    "*.csproj": (OTHER, _matches(r'<PackageReference\s+Include="([^"]+)')),
}
