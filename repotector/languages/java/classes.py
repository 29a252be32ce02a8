"""Resolves Java's class names, and says when a class is surely gone."""

from __future__ import annotations

import re

from repotector.base.paths import folder_of, join
from repotector.languages.facts import (
    EVERYTHING,
    IMPLICIT,
    PARSED,
    PARTIAL,
    Facts,
    Import,
    Resolution,
)
from repotector.languages.java.builds import build_around, unreadable
from repotector.languages.namespaces import index
from repotector.languages.namespaces.jvm import JvmResolver, package_of
from repotector.languages.source_tree import SourceTree

JAVA_LANG = frozenset(
    "Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader ClassValue "
    "Cloneable Comparable Compiler Deprecated Double Enum Error Exception Float "
    "FunctionalInterface InheritableThreadLocal Integer Iterable LazyConstant Long Math Module "
    "ModuleLayer Number Object Override Package Process ProcessBuilder ProcessHandle Readable "
    "Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue SecurityManager Short "
    "StableValue StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder "
    "StringTemplate SuppressWarnings System Thread ThreadDeath ThreadGroup ThreadLocal Throwable "
    "Void IO".split()
)
# The names that annotation processors and Kotlin give to the classes that they make.
_GENERATED = (
    r"[_$]|^(Q|Dagger|Immutable|Modifiable|Auto|Generated|Hilt)[A-Z]|^(R|BR|BuildConfig|Manifest)$"
    r"|(Builder|MapperImpl|Binding|Grpc|OuterClass|Kt|JsonAdapter|Directions)$"
)
_OTHER_SOURCES = (".groovy", ".clj", ".aj", ".xtend", ".class", ".aidl", ".jj", ".g4", ".in")


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


class _Resolver(JvmResolver):
    def in_scope(self, namespace: str, name: str) -> index.Meaning | None:
        """What a name means in a package.

        A subpackage is not in scope in its parent, so `io.shop.io` does not hide `io`.
        """
        meaning = super().in_scope(namespace, name)
        return meaning if meaning and (meaning[0] or not namespace) else None

    def on_unknown_import(self, found: Import, words: list[str], known: int) -> None:
        package = package_of(words)
        name = words[len(package) :][:1]
        if not (name and self._report(package, name[0], found.line, 0)):
            super().on_unknown_import(found, words, known)

    def on_unknown_name(self, chain: str, line: int) -> None:
        name = chain.partition(".")[0]
        if not name[0].isupper() or name.isupper() or name in JAVA_LANG:
            return
        # java.lang has some sixty throwables, and gains more.
        if name.endswith(("Exception", "Error")) or chain in self.facts.extra["unsure"]:
            return
        if self.facts.may_hide(name) or self.facts.may_hide_imports():
            return
        if not any(found.names == EVERYTHING for found in self.facts.imports):
            package = self.facts.extra["scopes"][0]
            self._report(package.split(".") if package else [], name, line, IMPLICIT)

    def _report(self, package: list[str], name: str, line: int, flags: int) -> bool:
        is_read = self.facts.is_read(line) and not _lost_its_package(self.facts)
        if not is_read or is_sample(self.path) or re.search(_GENERATED, name):
            return False
        if broken := self.tree.memo(unreadable, folder_of(self.path)):
            self.linker.cannot_read(broken)
        own_package = self.facts.extra["scopes"][0]
        arguments = ".".join(package), own_package, folder_of(self.path)
        is_related = package[:1] == own_package.split(".")[:1] or self.find(package).known > 1
        folders = self.tree.memo(_sole_sources, *arguments) if is_related or flags else []
        expected = [join(folder, f"{name}.java") for folder in folders]
        # A file of that name is there, so we could not read it.
        if not expected or any(self.tree.memo(_is_unread, path) for path in expected):
            return False
        self.linker.miss(index.dotted(*package, name), line, flags, expected)
        return True


def is_sample(path: str) -> bool:
    """Whether the file is data for a test or a template, which no build compiles."""
    outside_packages = re.split(r"\bsrc/\w+/java/", path)[0]
    return not {"resources", "testdata", "testData"}.isdisjoint(outside_packages.split("/"))


def is_surely_absent(
    tree: SourceTree, package: str, name: str, own_package: str, own_folder: str
) -> bool:
    """Whether neither the repository nor its build can supply this class to the own folder."""
    if package.startswith("java.") or re.search(_GENERATED, name):
        return False
    folders = tree.memo(_sole_sources, package, own_package, own_folder)
    return (
        bool(folders)
        and not index.meaning(tree, JvmResolver.family, package, name)
        and not any(tree.memo(_is_unread, join(folder, f"{name}.java")) for folder in folders)
    )


def _sole_sources(tree: SourceTree, package: str, own_package: str, own_folder: str) -> list[str]:
    """The folders that hold, or would hold, every class of a package. Empty if unsure."""
    is_opaque, own_groups, needed = tree.memo(build_around, own_folder)
    folders = tree.memo(index.home, JvmResolver.family, package)[0]
    if folders:
        is_shared = any(f"{package}.".startswith(f"{g}.") for g in needed if g not in own_groups)
        is_shared |= any(
            tree.memo(build_around, folder)[0] or tree.memo(_has_other_sources, folder)
            for folder in folders
        )
        return [] if is_opaque or is_shared else folders
    # The whole package is absent. It is ours if nothing else of our organisation is depended on.
    root = own_folder.removesuffix(own_package.replace(".", "/"))
    organisation = organisation_of(own_package)
    is_ours = organisation_of(package) == organisation and root != own_folder
    if is_opaque or not is_ours or organisation in map(organisation_of, needed):
        return []
    folder = root + package.replace(".", "/")
    return [] if tree.memo(_has_other_sources, folder) else [folder]


def organisation_of(package: str) -> list[str]:
    words = package.split(".")
    if words[1:2] in (["github"], ["gitlab"]):
        return words[:3]
    is_domain = len(words[0]) <= 3 and words[0] != "app"
    return words[: 2 if is_domain else 1]


def _has_other_sources(tree: SourceTree, folder: str) -> bool:
    twin = folder.replace("/java/", "/groovy/")
    names = (*tree.children(folder), *tree.children(twin))
    return any(name.endswith(_OTHER_SOURCES) for name in names)


def _is_unread(tree: SourceTree, path: str) -> bool:
    facts = tree.facts(path)
    if facts is None or facts.state not in (PARSED, PARTIAL):
        return tree.is_file(path)
    name = path.rpartition("/")[2].removesuffix(".java")
    return _lost_its_package(facts) or facts.may_hide(name)


def _lost_its_package(facts: Facts) -> bool:
    return facts.may_hide("package") and not facts.extra["scopes"][0]
