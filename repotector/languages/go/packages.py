"""Links a Go file to the packages that it imports, and to the files of its own that it uses."""

from __future__ import annotations

from collections import Counter
from fnmatch import fnmatchcase
from typing import NamedTuple

from repotector.base.paths import ancestors, folder_of, join
from repotector.languages.facts import IMPLICIT, Facts, Import, Resolution
from repotector.languages.go import modules
from repotector.languages.linking import Linker
from repotector.languages.source_tree import SourceTree
from repotector.languages.uses import members_used, uses_of

BUILT_IN = frozenset(
    "_ any append bool byte cap clear close comparable complex complex64 complex128 copy delete "
    "error false float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil "
    "panic print println real recover rune string true uint uint8 uint16 uint32 uint64 "
    "uintptr".split()
)
# Go code is made from these, and need not be committed.
_GENERATOR_INPUTS = (".proto", ".templ", ".qtpl", ".y", ".rl", ".peg", ".swig", ".swigcxx")
API, BUILD, TESTS = "api", "build", "tests"

Members = dict[str, list[tuple[str, str, str]]]
"""By name, or by `.Method`: the path, full name and kind of each definition."""


class Package(NamedTuple):
    name: str
    files: list[str]
    members: Members
    is_whole: bool
    """Whether a name that is not among the members is surely undefined."""
    unread_words: list[str]
    """The words in the parts that did not parse. Any of them may be defined after all."""


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


class _Resolver:
    def __init__(self, path: str, facts: Facts, tree: SourceTree) -> None:
        self._path, self._facts, self._tree = path, facts, tree
        self._linker = Linker(path)
        self._members = members_used(facts)
        self._unsure = set(facts.extra["unsure"])
        # Until an import claims them, all chains are taken to start in the file's own package.
        self._unclaimed: dict[str, dict[str, int]] = {}
        for chain, lines in uses_of(facts).items():
            head, _, rest = chain.partition(".")
            self._unclaimed.setdefault(head, {}).setdefault(rest.partition(".")[0], lines[0])
        self._unclaimed.pop("", None)
        is_sample = any(part[0] in "._" or part == "testdata" for part in path.split("/"))
        is_tagged = facts.extra["ignored"] or facts.extra["constrained"]
        self._is_built = not facts.may_hide_imports() and not is_sample and not is_tagged
        self._has_unnamed_import = False

    def resolve(self) -> Resolution:
        folder = folder_of(self._path)
        module = self._tree.memo(modules.module_around, folder)
        if self._is_built and (broken := self._tree.memo(modules.nameless_manifest, module)):
            self._linker.cannot_read(broken)
        for found in self._facts.imports:
            kind, place = self._tree.memo(modules.locate, module, found.specifier)
            if kind in (modules.OURS, modules.COPY):
                self._import(found, place, self._is_built and kind == modules.OURS)
            else:
                self._claim(found, "")
                if kind == modules.LIBRARY:
                    self._linker.library(place, found.line)
        self._use_own_package(folder)
        return self._linker.resolution()

    def _claim(self, found: Import, package_name: str) -> dict[str, int]:
        """Take the uses that go through an import: each name, with its first line."""
        name = found.binds or package_name or found.specifier.rpartition("/")[2]
        # Go refuses an unused import, so a name that is never used was guessed wrongly.
        self._has_unnamed_import |= name not in self._unclaimed and name != "_"
        return self._unclaimed.pop(name, {})

    def _import(self, found: Import, folder: str, is_certain: bool) -> None:
        package = Package(*self._tree.memo(package_in, folder, "", API))
        used = self._claim(found, package.name)
        where = found.specifier, found.line, 0
        if not package.files and is_certain and package.is_whole:
            self._linker.miss(*where, [join(folder, f"{found.specifier.rpartition('/')[2]}.go")])
        for file in package.files:
            self._linker.link(file, *where)
        prefix = f"{found.binds or package.name}."
        if found.binds == ".":
            names = [name for name in self._unclaimed if name in package.members]
            used, prefix = {name: min(self._unclaimed.pop(name).values()) for name in names}, ""
        for name, line in used.items():
            for file, _, _ in package.members.get(name, ()):
                self._linker.link(file, *where, (name, prefix + name))
            is_missing = name[:1].isupper() and name not in package.members and package.files
            if (
                is_missing
                and is_certain
                and package.is_whole
                and self._is_read(package, name, line)
            ):
                self._link_test_hook(folder, package, name, found, line)
        for file, name, member, _ in self._methods(package, set(used)):
            self._linker.link(file, *where, (name, member))

    def _is_read(self, package: Package, name: str, line: int) -> bool:
        """Whether the use parsed, and so did every part of the package that holds the name."""
        return self._facts.is_read(line) and name not in package.unread_words

    def _link_test_hook(
        self, folder: str, package: Package, name: str, found: Import, line: int
    ) -> None:
        """Link a name that another test in the package's folder exports, or else report it as
        missing."""
        hooks = []
        is_read = True
        if self._path.endswith("_test.go") and folder == folder_of(self._path):
            with_tests = Package(*self._tree.memo(package_in, folder, package.name, TESTS))
            hooks = with_tests.members.get(name, [])
            is_read = name not in with_tests.unread_words
        for file, _, _ in hooks:
            spelling = f"{found.binds or package.name}.{name}"
            self._linker.link(file, found.specifier, line, IMPLICIT, (name, spelling))
        if not hooks and is_read:
            self._linker.miss(f"{found.specifier}.{name}", line, 0, package.files)

    def _use_own_package(self, folder: str) -> None:
        own_name = self._facts.extra["package"]
        view = TESTS if self._path.endswith("_test.go") else BUILD
        package = Package(*self._tree.memo(package_in, folder, own_name, view))
        has_dot_import = any(found.binds == "." for found in self._facts.imports)
        is_certain = self._is_built and package.is_whole and not has_dot_import
        for name, tails in self._unclaimed.items():
            if name in self._facts.bindings:
                continue
            line = min(tails.values())
            is_key = name in self._unsure and list(tails) == [""]
            for file, _, kind in package.members.get(name, ()):
                if not is_key or kind == "constant":
                    self._linker.link(file, own_name, line, IMPLICIT, (name, name))
            is_bare = "" in tails and name not in self._unsure
            may_be_import = self._has_unnamed_import and not is_bare
            is_known = name in package.members or name in BUILT_IN or is_key or may_be_import
            if is_certain and not is_known and self._is_read(package, name, line):
                self._linker.miss(f"{own_name}.{name}", line, IMPLICIT, package.files)
        owners = {name.partition(".")[0] for name in self._facts.bindings}
        for file, name, member, line in self._methods(package, {*self._unclaimed, *owners}):
            self._linker.link(file, own_name, line, IMPLICIT, (name, member))

    def _methods(self, package: Package, types: set[str]) -> list[tuple[str, str, str, int]]:
        """The package's methods that this file probably calls.

        Types are not known, so a method counts if its type is named, or if no other type has one of
        that name.
        """
        meant = []
        for member, line in self._members.items():
            rivals = package.members.get(member, ())
            for file, name, _ in rivals:
                if name.partition(".")[0] in types or all(other == name for _, other, _ in rivals):
                    meant.append((file, name, member, line))
        return meant


def package_in(
    tree: SourceTree, folder: str, name: str, view: str
) -> tuple[str, list[str], Members, bool, list[str]]:
    """The fields of a `Package`.

    Files for every platform count, since any may be the one built.
    """
    children = tree.children(folder)
    summaries = {
        join(folder, child): tree.memo(_summary, join(folder, child))
        for child in children
        if child.endswith(".go") and child[0] not in "._"
        if view == TESTS or not child.endswith("_test.go")
    }
    is_whole = not any(child.endswith(_GENERATOR_INPUTS) for child in children)
    is_whole &= not tree.memo(_may_hide_files, folder)
    is_whole &= all(is_plain for _, _, is_plain, _ in summaries.values())
    if view == API:
        # A program behind a build tag may share the folder, and cannot be imported.
        counts = Counter(package for package, *_ in summaries.values() if package)
        name = min(counts, key=lambda each: (each == "main", -counts[each]), default="")
    files = [path for path, (package, *_) in summaries.items() if package in (name, None)]
    members: Members = {}
    for path in files:
        for full_name, kind in summaries[path][1]:
            _, dot, last = full_name.rpartition(".")
            if view != API or last[:1].isupper():
                members.setdefault(dot + last, []).append((path, full_name, kind))
    return name, files, members, is_whole, [word for path in files for word in summaries[path][3]]


def _may_hide_files(tree: SourceTree, folder: str) -> bool:
    """Whether git is told to ignore Go files that could lie in this folder."""
    return any(
        inside in ("", "**") or fnmatchcase(folder, join(home, inside.removeprefix("/")))
        for home in ancestors(folder)
        for inside in tree.memo(_ignored_go_folders, home)
    )


def _ignored_go_folders(tree: SourceTree, home: str) -> list[str]:
    patterns = (tree.text(join(home, ".gitignore")) or "").split()
    return [
        folder_of(each) or ("/" if each.startswith("/") else "")
        for each in patterns
        if each.endswith(".go") and each[0] not in "!#"
        # The usual .gitignore lists what old compilers left behind, which is never source.
        if not each.startswith("_") and not each.endswith(".cgo1.go")
    ]


def _summary(
    tree: SourceTree, path: str
) -> tuple[str | None, list[tuple[str, str]], bool, list[str]]:
    """What a package needs to know of a file: its package name (None if unread), its
    definitions, whether it is free of code generation, and its unread words."""
    facts = tree.facts(path)
    if facts is None or "package" not in facts.extra:
        return None, [], False, []
    if facts.unread_words and not facts.extra["package"]:
        return None, [], False, []
    package = "" if facts.extra["ignored"] else facts.extra["package"]
    defined = {(each.name, each.kind) for each in facts.definitions}
    defined -= {("init", "function"), ("_", "variable"), ("_", "constant")}
    return package, sorted(defined), not facts.extra["generates"], list(facts.unread_words)
