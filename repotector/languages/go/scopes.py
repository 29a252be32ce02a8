"""What the names of a Go file mean: those of its package's other files, and of its imports."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from repotector.base.paths import folder_of
from repotector.base.text import show_path
from repotector.languages.facts import Import
from repotector.languages.go import modules
from repotector.languages.go.modelling import import_names
from repotector.languages.go.packages import API, BUILT_IN, TESTS, Package, package_in
from repotector.languages.model.declarations import CLASS, OPEN, Declaration
from repotector.languages.model.expressions import IMPORT
from repotector.languages.model.semantics import Program
from repotector.languages.model.tree import FinishedTree
from repotector.languages.model.values import (
    ALWAYS,
    DUPLICATE,
    EXTERNAL,
    FOUND,
    IF_IT_WORKED,
    MISSING,
    MODULE,
    NO_ANSWER,
    UNRESOLVED,
    Answer,
    Problem,
    Symbol,
    Value,
    declared,
    found,
)
from repotector.languages.uses import uses_of

_PLATFORM = (
    r"(?:_(?:aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|nacl|netbsd|openbsd"
    r"|plan9|solaris|wasip1|windows|zos|386|amd64|amd64p32|arm|arm64|loong64|mips\w*?|ppc\w*?"
    r"|riscv\d*|s390x?|sparc\d*|wasm))+(?=(?:_test)?\.go$)"
)
_BUILD_LINE = rb"(?m)^//(?:go:build| ?\+build) .*|^(?:import)?\s*\"C\"$"


class Scopes:
    """The files of every platform count, and so do the tests, since any may be the one built."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._tree = FinishedTree(program.files)
        self._meanings: dict[tuple[str, str], Answer] = {}

    def promotes_keys(self, path: str) -> bool:
        return self._tree.memo(modules.promotes_keys, folder_of(path))

    def package(self, path: str) -> Package:
        facts = self._tree.facts(path)
        name = facts.extra.get("package", "") if facts else ""
        return Package(*self._tree.memo(package_in, folder_of(path), name, TESTS))

    def definition(self, path: str, name: str) -> Value | None:
        """A top-level name or a `Type.method` in the package of this file, which comes first.

        One that differs from platform to platform is OPEN.
        """
        if own := self._declared(path, name):
            return declared(path, own)
        rivals = [
            (home, it) for home in self._homes(path, name) if (it := self._declared(home, name))
        ]
        if not rivals:
            return None
        home, (first, *_) = rivals[0]
        is_alike = first.kind != CLASS and all(it[0].shape == first.shape for _, it in rivals)
        if len(rivals) > 1 and not is_alike:
            first = first._replace(flags=first.flags | OPEN, type=())
        return declared(home, (first,))

    def lack(self, path: str, name: str, owner: Value | None) -> Answer:
        """The answer for a name that no file of this one's package declares."""
        package = self.package(path)
        if name in package.unread_words or name in package.members:
            return Answer(UNRESOLVED, None, owner)
        is_sure = path in package.files and (package.is_whole or self._has_output(package))
        return Answer(MISSING, None, owner, ALWAYS if is_sure else IF_IT_WORKED)

    def lookup(self, path: str, name: str) -> Answer:
        if (path, name) not in self._meanings:
            self._meanings[path, name] = self._look_up(path, name)
        return self._meanings[path, name]

    def imported(self, path: str, specifier: str) -> Value:
        """A package of the repository goes by its first file."""
        module = self._tree.memo(modules.module_around, folder_of(path))
        kind, folder = self._tree.memo(modules.locate, module, specifier)
        files = self._tree.memo(package_in, folder, "", API)[1] if kind == modules.OURS else []
        return Value(MODULE, files[0]) if files else Value(EXTERNAL, library=specifier)

    def duplicates(self, path: str) -> Iterator[Problem]:
        """Names that two files declare count only if those are always built together."""
        package = self.package(path)
        are_scripts = package.name == "main" and len(package.members.get("main", ())) > 1
        is_alone = are_scripts or path not in package.files
        for each in self._program.model(path).declarations:
            if each.short_name in ("init", "_") or each.type[:1] == (IMPORT,):
                continue
            others = [] if is_alone else self._homes(path, each.name)
            for home in (path, *(it for it in others if it != path)):
                rival = next((it for it in self._declared(home, each.name)), each)
                if rival is not each and self._condition(home) == self._condition(path):
                    message = f"defines `{each.name}`, as {show_path(home)}:{rival.line} does"
                    cause = Symbol(home, each.name)
                    yield Problem(DUPLICATE, each.short_name, each.line, message, cause)

    def _look_up(self, path: str, name: str) -> Answer:
        if value := self.definition(path, name):
            return found(value)
        if name in BUILT_IN:
            return found(Value(EXTERNAL, library=name))
        facts = self._tree.facts(path)
        may_be_imported = False
        for each in facts.imports if facts else ():
            package = self.imported(path, each.specifier)
            names = self._names_of(each, package)
            if name in names:
                return Answer(FOUND, package)
            if each.binds == "." and package.path:
                if value := self.definition(package.path, name):
                    return found(value)
            elif each.binds == "." or not (
                each.binds or self._is_named_rightly(path, each.specifier, names)
            ):
                may_be_imported = True
        return NO_ANSWER if may_be_imported else self.lack(path, name, None)

    def _names_of(self, statement: Import, package: Value) -> Sequence[str]:
        if statement.binds:
            return [statement.binds]
        return [self.package(package.path).name] if package.path else import_names(package.library)

    def _is_named_rightly(self, path: str, specifier: str, names: Sequence[str]) -> bool:
        """Go refuses an unused import, so a name that is never used was guessed wrongly."""
        facts = self._tree.facts(path)
        used = {chain.partition(".")[0] for chain in uses_of(facts)} if facts else set()
        return modules.is_standard(specifier) or not used.isdisjoint(names)

    def _homes(self, path: str, name: str) -> list[str]:
        _, dot, last = name.rpartition(".")
        return [
            home for home, full, _ in self.package(path).members.get(dot + last, ()) if full == name
        ]

    def _declared(self, path: str, name: str) -> tuple[Declaration, ...]:
        named = self._program.model(path).named(name)
        return tuple(each for each in named if each.type[:1] != (IMPORT,))

    def _has_output(self, package: Package) -> bool:
        """Whether it holds generated code, which shows that what it generates is committed."""
        every = [self._tree.facts(path) for path in package.files]
        return all(every) and any(facts and facts.generated for facts in every)

    def _condition(self, path: str) -> list[object]:
        """What decides whether a file is built, apart from being a test."""
        return [*re.findall(_PLATFORM, path), *re.findall(_BUILD_LINE, self._program.text(path))]
