"""Links a file's imports, and the names that it uses without one, to the files that declare them.

It reads `extra["scopes"]`, the namespaces whose names need no import, nearest first.
An import with `binds` gives a name for something; one of `STAR` opens a namespace or a class.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from repotector.languages.facts import EVERYTHING, IMPLICIT, Facts, Import, Resolution
from repotector.languages.linking import Linker, nearest
from repotector.languages.namespaces import index
from repotector.languages.source_tree import SourceTree
from repotector.languages.uses import ROOT, members_used, uses_of

_TEST_FOLDER = r"(^|[/.])([tT]ests?|spec)/|[a-z]Tests?/"


class Found(NamedTuple):
    definitions: list[tuple[str, str]]
    rest: list[str]
    """The words that follow the definition's name."""
    known: int
    """How many of the words name something in the repository, even if only a namespace."""


class NamespaceResolver:
    """The base class of resolvers for languages with namespaces.

    A language sets the class variables, and overrides what it does differently.
    """

    family: ClassVar[str]
    standard: ClassVar[frozenset[str]] = frozenset()
    """The first words of the standard library's names."""
    has_relative_imports: ClassVar[bool] = False
    has_extensions: ClassVar[bool] = False
    """Whether `x.name` may mean a function that is declared, as `.name`, in a visible namespace."""
    has_crowded_root: ClassVar[bool] = False
    """Whether most names lie in the root namespace. A file then asks for each name alone, since
    otherwise every new class would cause every file to be resolved again."""

    def __init__(self, path: str, facts: Facts, tree: SourceTree) -> None:
        self.path, self.facts, self.tree = path, facts, tree
        self.linker = Linker(path)
        self.scopes: dict[str, Import | None] = dict.fromkeys(facts.extra["scopes"])
        self._aliases: dict[str, tuple[list[str], Import]] = {}
        self._meanings: dict[tuple[str, str], index.Meaning | None] = {}
        self._members: dict[str, dict[str, index.Meaning]] = {}
        self._own_names = self.own_names()
        self._is_test = re.search(_TEST_FOLDER, path) is not None

    def resolve(self) -> Resolution:
        for found in self.facts.imports:
            self.follow_import(found)
        for chain, lines in uses_of(self.facts).items():
            if chain[0] != ".":
                self._follow_use(chain, lines[0])
        if self.has_extensions:
            for member, line in members_used(self.facts).items():
                self._follow_extension(member, line)
        return self.linker.resolution()

    def own_names(self) -> set[str]:
        """The names that the file's own definitions hide."""
        return {name.rpartition(".")[2] for name in self.facts.bindings}

    def choose(self, found: Found) -> list[tuple[str, str]]:
        """Which of the definitions of one name are meant."""
        paths = nearest(self.path, [path for path, _ in found.definitions])
        return [each for each in found.definitions if each[0] in paths]

    def on_unknown_import(self, found: Import, words: list[str], known: int) -> None:
        """Note an import that no file here declares, which comes from a library or from the
        build."""
        if words[0] not in self.standard:
            self.linker.library(self.library_name(words), found.line)

    def library_name(self, words: list[str]) -> str:
        return ".".join(words)

    def on_unknown_name(self, chain: str, line: int) -> None:
        """Handle a name that nothing declares.

        By default that is no fault, since most languages have too many ways to make a name.
        """

    def follow_import(self, found: Import) -> None:
        words = found.specifier.split(".")
        if self.has_relative_imports:
            words = (self._qualify(words) or (words, None))[0]
        target = self.find(words)
        is_star = found.names == EVERYTHING
        if found.binds:
            self._aliases[found.binds] = words, found
        if is_star and target.known == len(words):
            self.scopes.setdefault(".".join(words), found)
        chosen = self.choose(target)
        for path, name in chosen:
            name = index.dotted(name, *target.rest[:1])
            names = [(name, found.binds or words[-1]), *(EVERYTHING if is_star else ())]
            self.linker.link(path, found.specifier, found.line, found.public_flags, *names)
        if not chosen and target.known < len(words):
            self.on_unknown_import(found, words, target.known)

    def find(self, words: list[str]) -> Found:
        """The longest start of a full name that some file declares."""
        definitions: list[tuple[str, str]] = []
        used = known = 0
        while known < len(words) and (meaning := self._meaning(words[:known], words[known])):
            known += 1
            defined, is_namespace = meaning
            if defined:
                definitions, used = defined, known
            if not is_namespace:
                break
        return Found(definitions, words[used:], known)

    def _meaning(self, namespace: Iterable[str], name: str) -> index.Meaning | None:
        key = ".".join(namespace), name
        if key not in self._meanings:
            self._meanings[key] = self.tree.memo(index.meaning, self.family, *key)
        return self._meanings[key]

    def in_scope(self, namespace: str, name: str) -> index.Meaning | None:
        if self.has_crowded_root:
            return self._meaning([namespace], name)
        if namespace not in self._members:
            self._members[namespace] = self.tree.memo(index.members, self.family, namespace)
        return self._members[namespace].get(name)

    def _qualify(self, words: list[str]) -> tuple[list[str], Import | None] | None:
        """The full name of a chain, and the import that it comes through."""
        head = words[0]
        if head == ROOT:
            return words[1:], None
        if head in self._aliases:
            full_name, found = self._aliases[head]
            return full_name + words[1:], found
        for namespace, star in self.scopes.items():
            if self.in_scope(namespace, head):
                return index.dotted(namespace, *words).split("."), star
        outermost = self.in_scope("", head) if len(words) > 1 else None
        return (words, None) if outermost and outermost[1] else None

    def _follow_use(self, chain: str, line: int) -> None:
        words = chain.split(".")
        if words[0] in self._own_names and words[0] not in self._aliases:
            return
        qualified = self._qualify(words)
        if qualified is None:
            self.on_unknown_name(chain, line)
            return
        full_name, through = qualified
        target = self.find(full_name)
        spelt = len(words) - len(target.rest)
        chosen = self.choose(target) if spelt > 0 else []
        for path, name in chosen:
            names = [(name, ".".join(words[:spelt]))]
            if target.rest and len(chosen) == 1:
                names.append((f"{name}.{target.rest[0]}", ".".join(words[: spelt + 1])))
            self._link(path, through, line, names)

    def _follow_extension(self, member: str, line: int) -> None:
        sources: list[tuple[index.Meaning | None, Import | None]] = []
        if member[1:] in self._aliases:
            words, found = self._aliases[member[1:]]
            sources = [(self._meaning(words[:-1], f".{words[-1]}"), found)]
        elif member[1:] not in self._own_names:
            sources = [(self.in_scope(scope, member), star) for scope, star in self.scopes.items()]
        for meaning, through in sources:
            for path, name in self.choose(Found(meaning[0], [], 0)) if meaning else ():
                self._link(path, through, line, [(name, member)])

    def _link(
        self, path: str, through: Import | None, line: int, names: list[tuple[str, str]]
    ) -> None:
        if through:
            self.linker.link(path, through.specifier, through.line, through.public_flags, *names)
        elif self._is_test or not re.search(_TEST_FOLDER, path):
            # Tests share namespaces with the code that they test, which cannot see them.
            self.linker.link(path, names[0][1].removeprefix(f"{ROOT}."), line, IMPLICIT, *names)


class FullNameResolver(NamespaceResolver):
    """The resolver for languages in which a definition's name holds its namespace, like
    `Shop.Cart`."""

    has_crowded_root = True

    def own_names(self) -> set[str]:
        return set()

    def choose(self, found: Found) -> list[tuple[str, str]]:
        # `Shop.Tax` is a name in its own right, and no use of a `Shop` that lacks it.
        is_other = bool(found.rest) and found.rest[0][:1].isupper()
        is_own = any(path == self.path for path, _ in found.definitions)
        return [] if is_other or is_own else super().choose(found)
