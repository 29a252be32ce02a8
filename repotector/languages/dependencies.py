"""Which files are manifests, and which imports each of their dependencies supplies."""

from __future__ import annotations

import re
from collections.abc import Callable

from repotector.base.hints import NamedTuple
from repotector.languages import dependency_readers as readers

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
    "gitpython": "git",
    "pymupdf": "fitz",
    "djangofilter": "djangofilters",
    "dnspython": "dns",
    "grpcio": "grpc",
    "scikitimage": "skimage",
    "scikitlearn": "sklearn",
}
# Well-known Maven groups that do not start the names of their packages.
_JVM_PACKAGES = {
    "com.fasterxml.jackson.core": "com.fasterxml.jackson",
    "com.google.guava": "com.google.common",
    "commons-codec": "org.apache.commons.codec",
    "commons-io": "org.apache.commons.io",
    "joda-time": "org.joda.time",
}


class Ecosystem(NamedTuple):
    families: tuple[str, ...]
    read: readers.Reader
    supplies: Callable[[str, str], bool]
    """Whether a dependency supplies a library, which is named as in `Resolution.external`."""

    def dependencies(self, text: str) -> list[readers.Dependency]:
        """The dependencies in a manifest's text. Raises ValueError if it does not parse."""
        return list(self.read(text.replace("\r\n", "\n"))) if text.strip() else []

    def declared(self, text: str) -> dict[str, set[str]]:
        """All that is said of each name. Raises ValueError for a manifest that does not parse."""
        declared: dict[str, set[str]] = {}
        for each in self.dependencies(text):
            declared.setdefault(each.name, set()).add("".join(str(each.details).split()))
        return declared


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
    """Whether a Maven artifact supplies a package.

    Its group usually starts the package's name, or else the artifact is a word of it.
    """
    group, _, artifact = name.partition(":")
    starts = f"{group}.", f"{_JVM_PACKAGES.get(group, group)}."
    return f"{written}.".startswith(starts) or artifact in written.split(".")[:3]


def _word_supplies(name: str, written: str) -> bool:
    words = map(_plain, re.split(r"[./\\]", written)[:2])
    return _plain(name.rpartition("/")[2]) in (_plain(written), *words)


def _python(read: readers.Reader) -> Ecosystem:
    return Ecosystem(("python",), read, _python_supplies)


def _jvm(read: readers.Reader) -> Ecosystem:
    return Ecosystem(("java", "kotlin", "scala"), read, _group_supplies)


def _ruby(call: str) -> Ecosystem:
    read = readers.matches(rf"""(?m)^{call}[ \t(]++["']([^"'\n]++)[^#\n]*""")
    return Ecosystem(("ruby",), read, _word_supplies)


# By a file's name in lower case.
_ECOSYSTEMS = {
    "package.json": Ecosystem(("javascript",), readers.package_json, _script_supplies),
    "pyproject.toml": _python(readers.toml_sections("dependenc(ies|y-groups)$|^requires$")),
    "pipfile": _python(readers.toml_sections("packages$")),
    "setup.py": _python(readers.setup_py),
    "setup.cfg": _python(readers.setup_cfg),
    "environment.yml": _python(readers.requirements),
    "environment.yaml": _python(readers.requirements),
    "go.mod": Ecosystem(("go",), readers.go_mod, _prefix_supplies),
    "cargo.toml": Ecosystem(("rust",), readers.toml_sections("dependencies$"), _word_supplies),
    "pom.xml": _jvm(readers.maven),
    "build.gradle": _jvm(readers.gradle),
    "build.gradle.kts": _jvm(readers.gradle),
    "composer.json": Ecosystem(("php",), readers.package_json, _word_supplies),
    "gemfile": _ruby(r"[ \t]*+gem"),
    "*.gemspec": _ruby(r"[^#\n]*_dependency"),
    "mix.exs": Ecosystem(("elixir",), readers.matches(r"\{:(\w+),[^{}]*\}"), _word_supplies),
    "*.csproj": Ecosystem(
        ("csharp",), readers.matches(r'<PackageReference\s+Include="([^"]+)[^>]*'), _group_supplies
    ),
}


def home_of(manifest: str) -> str:
    """The folder whose code a manifest serves. A `requirements/` folder has none of its own."""
    folder = manifest.rpartition("/")[0]
    return folder.rpartition("/")[0] if folder.lower().endswith("requirements") else folder


def ecosystem_of(path: str) -> Ecosystem | None:
    """How to read the file at `path`, if it is a manifest."""
    folder, _, name = path.lower().rpartition("/")
    if name.endswith((".txt", ".in")):
        if "requirements" in name or folder.endswith("requirements"):
            return _python(readers.requirements)
        if "constraints" in name or folder.endswith("constraints"):
            return _python(readers.constraints)
    return _ECOSYSTEMS.get(name) or _ECOSYSTEMS.get(f"*.{name.rpartition('.')[2]}")
