"""Reads the dependencies of a manifest, and says which imports each of them supplies."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from repotector.languages.settings import parse_json, parse_toml

Declarations = Iterator[tuple[str, object]]
"""Each dependency's name, with all that is said of it."""

_REQUIREMENT = r"\s*+([A-Za-z0-9][\w.-]*+)\s*+((?:[\[(<>=!~;@].*)?)"
# Well-known Python distributions whose import name cannot be told from their own.
_PYTHON_IMPORTS = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "djangorestframework": "restframework",
    "mysqlclient": "mysqldb",
    "opencvpython": "cv2",
    "opencvpythonheadless": "cv2",
    "pillow": "pil",
    "protobuf": "google",
    "pycryptodome": "crypto",
    "grpcio": "grpc",
    "scikitimage": "skimage",
    "scikitlearn": "sklearn",
}


class Ecosystem(NamedTuple):
    manifests: str
    """A regex for the end of a path."""
    families: tuple[str, ...]
    read: Callable[[str], Declarations]
    supplies: Callable[[str, str], bool]
    """Given a dependency, and a library as `Resolution.external` names it."""

    def declared(self, text: str) -> dict[str, set[str]]:
        """Raises ValueError for a manifest that does not parse."""
        declared: dict[str, set[str]] = {}
        for name, details in self.read(text.replace("\r\n", "\n")) if text.strip() else ():
            declared.setdefault(name, set()).add("".join(str(details).split()))
        return declared


def _tables(value: Any, is_wanted: Callable[[str], bool]) -> Iterator[Any]:
    """The values at any depth whose key is wanted."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from [inner] if is_wanted(key) else _tables(inner, is_wanted)


def _entries(document: Any, keys: str) -> Declarations:
    for table in _tables(document, lambda key: re.search(keys, key) is not None):
        yield from table.items() if isinstance(table, dict) else [("", table)]


def _json(text: str) -> Declarations:
    return _entries(parse_json(text), "[dD]ependencies$|^(overrides|resolutions|require(-dev)?)$")


def _cargo(text: str) -> Declarations:
    return _entries(parse_toml(text), "dependencies$")


def _pipfile(text: str) -> Declarations:
    return _entries(parse_toml(text), "^(dev-)?packages$")


def _pyproject(text: str) -> Declarations:
    """Standard lists of requirements, and Poetry's tables."""
    for name, details in _entries(parse_toml(text), "dependenc"):
        listed = details if isinstance(details, list) else []
        if requirements := [each for each in listed if isinstance(each, str)]:
            yield from _requirements("\n".join(requirements))
        elif name not in ("", "python") and details:
            yield name, details


def _requirements(text: str) -> Declarations:
    for line in re.sub(r"(?m)(^|\s)#.*|\\$|--hash=\S+", "", text).splitlines():
        if requirement := re.fullmatch(_REQUIREMENT, line):
            yield requirement[1], requirement[2]


def _setup_script(text: str) -> Declarations:
    """The quoted requirements in `install_requires=[...]` and its like."""
    lists = re.findall(
        r"""(?s)_requires?\s*=\s*[\[{]((?:"[^"]*"|'[^']*'|\[[^][]*\]|[^\]}])*+)""", text
    )
    quoted = (
        each[1]
        for written in lists
        for each in re.findall(r"""(["'])(.{1,300}?)\1(?!:)""", written)
    )
    return _requirements("\n".join(quoted))


def _setup_cfg(text: str) -> Declarations:
    blocks = re.findall(r"(?m)^install_requires\s*=(.*(?:\n[ \t]+.*)*)", text)
    return _requirements("\n".join(blocks))


def _matching(pattern: str) -> Callable[[str], Declarations]:
    """For manifests in which each dependency is one match, whose first group is its name."""
    return lambda text: ((match[1], match[0]) for match in re.finditer(pattern, text))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _python_supplies(name: str, written: str) -> bool:
    bare = re.sub(r"(?i)^(python|py|django|types)[-_]?|[-_](python|py|binary|sdk|cffi)$", "", name)
    guesses = _plain(name), _plain(bare), _PYTHON_IMPORTS.get(_plain(name))
    is_namespace = written in ("google", "azure", "zope") and name.lower().startswith(written)
    return _plain(written) in guesses or is_namespace


def _script_supplies(name: str, written: str) -> bool:
    return name in (written, "@types/" + written.lstrip("@").replace("/", "__"))


def _prefix_supplies(name: str, written: str) -> bool:
    return f"{written}/".startswith(f"{name}/")


def _group_supplies(name: str, written: str) -> bool:
    """A Maven group usually starts its packages' names, or else the artifact is a word of them."""
    group, _, artifact = name.partition(":")
    return f"{written}.".startswith(f"{group}.") or artifact in written.split(".")[:3]


def _word_supplies(name: str, written: str) -> bool:
    words = map(_plain, re.split(r"[./\\]", written)[:2])
    return _plain(name.rpartition("/")[2]) in (_plain(written), *words)


def _maven(text: str) -> Declarations:
    properties = dict(re.findall(r"<([\w.-]+)>([^<>]*)</\1>", text))
    for block in re.findall(r"(?s)<dependency>(.*?)(?:</dependency>|\Z)", text):
        name = ":".join(re.findall(r"<(?:group|artifact)Id>\s*([^<\s]*)", block)[:2])
        yield (
            name,
            (block, [properties.get(each) for each in re.findall(r"\$\{([\w.-]*)\}", block)]),
        )


_PYTHON, _JVM = ("python",), ("java", "kotlin", "scala")
_GO_MODULE = (
    r"(?m)^[ \t]*+(?:(?:require|replace)\s++)?([\w-]++\.[\w.-]++(?:/\S++)?)\s++"
    r"(?:v\d|=>)[^/\n]*(?:/[^/\n]+)*"
)
_ECOSYSTEMS = (
    Ecosystem(r"package\.json", ("javascript",), _json, _script_supplies),
    Ecosystem(r"pyproject\.toml", _PYTHON, _pyproject, _python_supplies),
    Ecosystem("Pipfile", _PYTHON, _pipfile, _python_supplies),
    Ecosystem(
        r"[^/]*(requirements|constraints)(/?[^/]*)\.(txt|in)",
        _PYTHON,
        _requirements,
        _python_supplies,
    ),
    Ecosystem(r"setup\.py", _PYTHON, _setup_script, _python_supplies),
    Ecosystem(r"setup\.cfg", _PYTHON, _setup_cfg, _python_supplies),
    Ecosystem(r"go\.mod", ("go",), _matching(_GO_MODULE), _prefix_supplies),
    Ecosystem(r"Cargo\.toml", ("rust",), _cargo, _word_supplies),
    Ecosystem(r"pom\.xml", _JVM, _maven, _group_supplies),
    Ecosystem(
        r"build\.gradle(\.kts)?",
        _JVM,
        _matching(r"""["']([\w.-]+:[\w.-]+)[^"'\s]*["']"""),
        _group_supplies,
    ),
    Ecosystem(r"composer\.json", ("php",), _json, _word_supplies),
    Ecosystem(
        r"Gemfile",
        ("ruby",),
        _matching(r"""(?m)^[ \t]*+gem\s+["']([\w-]+)[^#\n]*"""),
        _word_supplies,
    ),
    Ecosystem(r"mix\.exs", ("elixir",), _matching(r"\{:(\w+),[^{}]*\}"), _word_supplies),
    Ecosystem(
        r"[^/]+\.csproj",
        ("csharp",),
        _matching(r'<PackageReference Include="([^"]+)"[^>]*'),
        _group_supplies,
    ),
)


def ecosystem_of(path: str) -> Ecosystem | None:
    if path.endswith((".py", ".js", ".ts", ".tsx")) and not path.endswith("setup.py"):
        # Spares most questions the compiling of every pattern.
        return None
    return next((e for e in _ECOSYSTEMS if re.search(f"(^|/)({e.manifests})$", path)), None)
