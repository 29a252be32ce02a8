"""One function for each kind of manifest, giving the dependencies that it declares.

Those for JSON, TOML, XML and setup.cfg raise ValueError for a text that does not parse.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from repotector.base.hints import Any, NamedTuple
from repotector.languages.settings import (
    listed,
    mapping,
    parse_ini,
    parse_json,
    parse_toml,
    strings,
)

# A line of pip's requirements, or an item of conda's list.
_REQUIREMENT = r"\s*+(?:-\s++|-\S.*#egg=)?([A-Za-z0-9][\w.-]*+)\s*+((?:[\[(<>=!~;@].*)?)"
_JSON_SECTION = "[dD]ependencies$|^(overrides|resolutions|require(-dev)?)$"
_DIRECT_JSON_SECTION = "dependencies|(dev|peer|optional)Dependencies|require(-dev)?"
# A dict or a list. A bracket inside quotes, as in "requests[socks]", does not end it.
_SETUP_LIST = (
    r"(?i)requir\w{0,40}+\s*+\+?=\s*+"
    r"""(\{[^}]*+|\[(?:"[^"]*"|'[^']*'|\[[^][]*\]|[^\]])*+)"""
)
_GRADLE_MAP = (
    r"""(?<!exclude )(?<!exclude\()\bgroup ?[:=] ?["']([\w.-]++)["'], ?name ?[:=] ?["']([\w.-]++)"""
)
_GO_MODULE = (
    r"[ \t]*+(?:(?:require|replace)\s++)?([\w-]++\.[\w.-]++(?:/\S++)?)\s++"
    r"(?:v\d|=>)[^/]*(?:/[^/]+)*"
)


class Dependency(NamedTuple):
    name: str
    details: object
    """All that is said of it, such as its version."""
    is_direct: bool = True
    """False for one that only pins or replaces what another brings in."""
    package: str = ""
    """What is really installed, if `name` is an alias."""
    is_imported: bool = True
    """False if this alone makes nothing importable, as with a constraint or a Maven plugin."""


Reader = Callable[[str], Iterator[Dependency]]


def _sections(table: Any, wanted: str) -> Iterator[tuple[str, Any]]:
    """The keys that match, at any depth, with their values."""
    for key, value in mapping(table).items():
        if re.search(wanted, key):
            yield key, value
        else:
            yield from _sections(value, wanted)


def package_json(text: str) -> Iterator[Dependency]:
    """The dependencies in npm's `package.json` or Composer's `composer.json`."""
    document = parse_json(text)
    for key, section in _sections(document, _JSON_SECTION):
        is_direct = bool(re.fullmatch(_DIRECT_JSON_SECTION, key)) and section is document.get(key)
        for name, version in mapping(section).items():
            alias = re.match(r"npm:(@?[^@]+)", str(version))
            yield Dependency(name, version, is_direct, alias[1] if alias else "", is_direct)


def toml_sections(wanted: str) -> Reader:
    """A reader for TOML manifests whose dependencies stand under the keys that match `wanted`."""

    def read(text: str) -> Iterator[Dependency]:
        document = parse_toml(text)
        # A Cargo workspace only offers these. Each member still has to ask for them.
        offered = mapping(document, "workspace").get("dependencies")
        for key, section in _sections(document, wanted):
            is_direct = not key.startswith(("constraint-", "override-", "exclude-"))
            is_imported = is_direct and section is not offered
            for each in _toml_entries(section):
                yield each._replace(is_direct=is_direct, is_imported=is_imported)

    return read


def _toml_entries(section: Any) -> Iterator[Dependency]:
    """The dependencies in a section: a list of requirements, a table of lists, or a table of
    names."""
    yield from requirements("\n".join(strings(listed(section))))
    for name, details in mapping(section).items():
        # Poetry gives a name a list of versions, each for another platform.
        has_versions = any("version" in mapping(each) for each in listed(details))
        if isinstance(details, list) and not has_versions:
            yield from _toml_entries(details)
        elif name != "python":
            yield Dependency(name, details, package=str(mapping(details).get("package", "")))


def requirements(text: str) -> Iterator[Dependency]:
    for line in re.sub(r"(?m)(^|\s)#.*|\\$|--hash=\S+", "", text).splitlines():
        if found := re.fullmatch(_REQUIREMENT, line):
            yield Dependency(found[1], found[2])


def constraints(text: str) -> Iterator[Dependency]:
    return (each._replace(is_direct=False, is_imported=False) for each in requirements(text))


def setup_py(text: str) -> Iterator[Dependency]:
    """The quoted requirements in `install_requires=[...]` and its like."""
    code = re.sub(r"(?m)(^|\s)#.*", "", text)
    for items in re.findall(_SETUP_LIST, code):
        for _, quoted, colon in re.findall(r"""(["'])(.{1,300}?)\1(\s*+:)?""", items):
            if not colon:  # Before a colon stands the name of an extra.
                yield from requirements(quoted)


def setup_cfg(text: str) -> Iterator[Dependency]:
    settings = parse_ini(text)
    options = mapping(settings, "options").items()
    lists = [value for key, value in options if key.endswith(("_require", "_requires"))]
    lists += mapping(settings, "options.extras_require").values()
    return requirements("\n".join(lists))


def go_mod(text: str) -> Iterator[Dependency]:
    for line in text.splitlines():
        if found := re.match(_GO_MODULE, line):
            yield Dependency(found[1], found[0], "// indirect" not in line and "=>" not in line)


def maven(text: str) -> Iterator[Dependency]:
    from repotector.languages.maven import NEEDED, PARENT, Pom

    for name, role, details in Pom(text).artifacts():
        yield Dependency(name, details, is_imported=role in (NEEDED, PARENT))


def gradle(text: str) -> Iterator[Dependency]:
    for line in re.sub(r"(?m)^[ \t]*+//.*", "", text).splitlines():
        is_declaration = re.match(r"""\s*\w+[ \t(]+["']""", line) is not None
        for found in re.finditer(r"""["']([\w.-]+:[\w.-]+)[^"'\s]*["']""", line):
            yield Dependency(found[1], found[0], is_declaration)
        if found_map := re.search(_GRADLE_MAP, line):
            yield Dependency(f"{found_map[1]}:{found_map[2]}", line.strip())


def matches(pattern: str) -> Reader:
    """A reader for manifests in which each dependency is one match, whose first group is its
    name."""
    return lambda text: (Dependency(found[1], found[0]) for found in re.finditer(pattern, text))
