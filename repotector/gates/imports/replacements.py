"""What may take the place of a file that an import no longer reaches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.atlas.declared import declared_around, supplies
from repotector.base.paths import ancestors, folder_of, join
from repotector.gates.imports.certainty import (
    has_source,
    is_behind_link_or_submodule,
    is_put_in_sys_modules,
    may_be_built,
    stem_of,
)
from repotector.gates.imports.lost import Lost, tree_of
from repotector.languages.dangling import library_of
from repotector.languages.dependency_readers import Dependency
from repotector.languages.local_projects import is_local, plain_name, project_name
from repotector.languages.registry import family_of

# Settings that put a folder on Python's path, and that the resolver does not read.
_PATH_SETTING = r"sys\.path\b|addsitedir|(?i:python_?paths?\b)|package_dir|(?m:^where\s*=)"
_PATH_FILES = (
    *("conftest.py", "__init__.py", "manage.py", "pytest.ini", "tox.ini", "setup.cfg", "setup.py"),
    *("Makefile", "Dockerfile", ".envrc"),
)
_BUNDLER_CONFIG = (
    r"(.+\.config(\.\w+)?\.[cm]?[jt]s|\.babelrc(\.\w+)?|deno\.jsonc?|import_map\.json)"
)
_SCHEMAS = ("proto", "avsc", "avdl", "thrift", "g4", "xsd", "wsdl", "groovy")
_DEFINED = r'(?:\b(?:message|enum|struct|record|class|interface) +|name"?\s*[:=]\s*")(\w+)'
_MOST_SCHEMAS = 200
_RELEASE = r"[1-9]"


class Replacements:
    """Judges the lost imports of one change, reading each manifest once."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._declared = cache(declared_around)
        self._projects = cache(_projects_around)
        self._text = cache(atlas.text)

    def is_supplied(self, lost: Lost) -> bool:
        """Whether a build, a submodule or a declared library surely stands in for the target."""
        atlas, target = self._atlas, lost.old.target
        if not atlas.file(target) and (
            has_source(atlas, target)
            or is_behind_link_or_submodule(atlas, target)
            or is_put_in_sys_modules(atlas, target)
        ):
            return True
        return any(not self._is_leftover(lost, each) for each in self._suppliers(lost))

    def doubt_about(self, lost: Lost) -> str:
        """Why the import may work all the same. Empty if nothing suggests that it does."""
        target = lost.old.target
        is_deleted = not self._atlas.file(target) and not self._has_moved(lost)
        # A release takes the place of a whole Java package, never of one class among the rest.
        is_one_class = target.endswith(".java") and self._atlas.children(folder_of(target))
        releases = (re.search(_RELEASE, str(each.details)) for each in self._suppliers(lost))
        if is_deleted and not is_one_class and any(releases):
            return "a release of it may be installed"
        if self._may_be_in_new_library(lost):
            return "a new dependency may supply it"
        family = family_of(lost.path)
        if family == "python" and (place := self._path_setting(lost)):
            return f"{place} may put it on the path"
        if family == "javascript" and (place := self._alias_setting(lost)):
            return f"{place} may have an alias for it"
        if family == "javascript" and self._now_means_output(lost):
            return "it now means a file that a build may write"
        if family == "java" and is_deleted and lost.parent.kinds([target])[target] == GENERATED:
            return "the build may now generate it"
        if family == "java" and (place := self._schemas.get(basename(stem_of(target)), "")):
            return f"it may be built from {place}"
        return ""

    def _suppliers(self, lost: Lost) -> list[Dependency]:
        """The dependencies that supply the import from outside the repository."""
        library = library_of(lost.found.specifier, self._atlas.resolution(lost.path))
        declared = self._declared(self._atlas, folder_of(lost.path), family_of(lost.path))
        supplying = [pair for pair in declared if library and supplies(*pair, library)]
        local = {each.name for manifest, each in supplying if is_local(manifest, each)}
        outside = [each for _, each in supplying if each.name not in local]
        if self._is_in_namespace(lost, library):
            # `zope.interface` supplies a part of `zope`, but not `zope.component`.
            words = set(plain_name(lost.old.target.replace("/", "-")).split("-"))
            return [each for each in outside if words.issuperset(plain_name(each.name).split("-"))]
        return outside

    def _is_in_namespace(self, lost: Lost, library: str) -> bool:
        """Whether the Python package is one that several projects share."""
        above, found, _ = f"/{lost.old.target}".rpartition(f"/{library}/")
        if not found or family_of(lost.path) != "python":
            return False
        text = lost.parent.text(f"{above}/{library}/__init__.py".lstrip("/"))
        return text is None or "declare_namespace" in text or "extend_path" in text

    def _is_leftover(self, lost: Lost, dependency: Dependency) -> bool:
        """Whether it is an untouched declaration of what was a project of this repository."""
        family, folder = family_of(lost.path), folder_of(lost.old.target)
        name = plain_name(dependency.name)
        if family in ("go", "rust"):
            return False  # Go and Cargo fetch whatever is not declared with a path.
        if family != "javascript" and name in self._projects(self._atlas, folder):
            return True  # The project is still here, whichever version is asked for.
        if self._is_new(lost, dependency):
            return False
        names = self._projects(lost.parent, folder)
        # Maven's group says only whose a library is, not which classes it holds.
        group = dependency.name.partition(":")[0].replace(".", "/")
        return name in names or (family == "java" and f"/{group}/" in f"/{lost.path}")

    def _is_new(self, lost: Lost, dependency: Dependency) -> bool:
        before = self._declared(lost.parent, folder_of(lost.path), family_of(lost.path))
        return not any(each == dependency for _, each in before)

    def _has_moved(self, lost: Lost) -> bool:
        namesakes = lost.parent.reconsidered.intersection(self._named_like_target(lost))
        return any(not lost.parent.file(path) for path in namesakes)

    def _named_like_target(self, lost: Lost) -> list[str]:
        return list(self._atlas.named(basename(lost.old.target)))

    def _may_be_in_new_library(self, lost: Lost) -> bool:
        """In Python and Java, a library's name need not tell what is imported from it."""
        family, was = family_of(lost.path), lost.parent.file(lost.old.target)
        if family not in ("python", "java") or was is None or self._atlas.file(was.path):
            return False
        words = lost.found.specifier.lower().split(".")
        is_foreign = family == "java" and f"/{'/'.join(words[:2])}/" not in f"/{lost.path}"
        is_copy = is_foreign or was.kind == VENDORED
        return any(
            is_copy or (family == "python" and words[0] and words[0] in each.name.lower())
            for manifest, each in self._declared(self._atlas, folder_of(lost.path), family)
            if self._is_new(lost, each) and not is_local(manifest, each)
            if not self._is_leftover(lost, each)
        )

    def _path_setting(self, lost: Lost) -> str:
        """A file near the importer that changes the path, and names a folder with the module."""
        parts = lost.found.specifier.split(".")
        roots = {
            f"/{stem_of(path)}/".rpartition(f"/{'/'.join(parts)}/")[0]
            for path in self._named_like_target(lost)
            if parts[0] and f"/{'/'.join(parts)}/" in f"/{stem_of(path)}/"
        }
        if not roots:
            return ""
        mention = "|".join(rf"\b{re.escape(basename(root))}\b" for root in roots)
        for path in (lost.path, *_above(lost.path, _PATH_FILES)):
            text = self._text(path) or ""
            # A script often adds a folder above itself, which it does not name.
            is_above = path == lost.path and any(f"/{path}".startswith(f"{r}/") for r in roots)
            if re.search(_PATH_SETTING, text) and (is_above or re.search(mention, text)):
                return path
        return ""

    def _now_means_output(self, lost: Lost) -> bool:
        """Whether an alias or an entry point was turned from a source to the build's output."""
        atlas, specifier = self._atlas, lost.found.specifier
        if specifier.startswith(".") or not atlas.file(lost.old.target):
            return False
        from repotector.languages.javascript.offers import reaches_own_package

        return any(
            may_be_built(atlas, lost.path, each.expected)
            if each.expected
            else reaches_own_package(tree_of(atlas), lost.path, specifier)
            for each in atlas.resolution(lost.path).unresolved
            if each.specifier == specifier
        )

    def _alias_setting(self, lost: Lost) -> str:
        """The bundler config that may give the import an alias, if any.

        That is enough for plain JavaScript, while TypeScript needs the alias in its own settings.
        """
        specifier = lost.found.specifier
        if specifier.startswith(".") or not self._atlas.file(lost.old.target):
            return ""
        key = rf"""["'`^]{re.escape(specifier.partition("/")[0])}(["'`]|/[*("'])"""
        for folder in ancestors(folder_of(lost.path)):
            for name in self._atlas.children(folder):
                is_read = not lost.path.endswith(("ts", "tsx")) or name.startswith("deno.")
                is_config = is_read and re.fullmatch(_BUNDLER_CONFIG, name)
                if is_config and re.search(key, self._text(join(folder, name)) or ""):
                    return join(folder, name)
        return ""

    @cached_property
    def _schemas(self) -> dict[str, str]:
        """Each class that a generator or another compiler may make, with the file it comes from."""
        paths = [path for each in _SCHEMAS for path in self._atlas.named(f"*.{each}")]
        texts = ((path, self._text(path) or "") for path in paths[:_MOST_SCHEMAS])
        return {name: path for path, text in texts for name in re.findall(_DEFINED, text)}


def _projects_around(atlas: Atlas, folder: str) -> set[str]:
    paths = (join(home, name) for home in ancestors(folder) for name in atlas.children(home))
    return {project_name(path, atlas.text) for path in paths}


def _above(path: str, names: tuple[str, ...]) -> Iterator[str]:
    return (join(folder, name) for folder in ancestors(folder_of(path)) for name in names)
