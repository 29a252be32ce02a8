"""Links a Rust file to its submodules, and to the definition of each path that it writes."""

from __future__ import annotations

from repotector.languages.facts import DEFERRED, IMPLICIT, STAR, Facts, Import, Resolution
from repotector.languages.linking import Linker
from repotector.languages.rust import crates
from repotector.languages.rust.names import LIBRARY, MODULE, TYPE, VALUE, Names, Target, Walk
from repotector.languages.rust.syntax import Module
from repotector.languages.source_tree import SourceTree


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


class _Resolver:
    def __init__(self, path: str, facts: Facts, tree: SourceTree) -> None:
        self._path, self._facts, self._tree = path, facts, tree
        self._names, self._linker = Names(tree), Linker(path)
        self._macros, self._unsure = set(facts.extra["macros"]), set(facts.extra["unsure"])
        # Outside any crate, as a sample or the text of an `include!`, we know too little to blame.
        self._is_certain = tree.memo(crates.is_in_crate, path)
        if manifest := tree.memo(crates.damaged_manifest, path):
            self._linker.cannot_read(manifest)
        self._imports: dict[tuple[str, str], Import] = {}

    def resolve(self) -> Resolution:
        for definition in self._facts.definitions:
            if definition.kind == "module":
                self._declare(definition.name, definition.line)
        for macro, expansion in crates.expansions_in(self._tree, self._path).items():
            for name in Module._make(expansion[""]).files:
                self._declare(name, self._facts.extra["calls"][macro])
        modules = self._facts.extra["import_modules"]
        for module, found in zip(modules, self._facts.imports, strict=True):
            self._import(module, found)
        for module, chain, line, number in self._facts.extra["paths"]:
            self._use(module, chain, line, self._facts.imports[number] if number >= 0 else None)
        return self._linker.resolution()

    def _declare(self, full_name: str, line: int) -> None:
        inline, _, name = full_name.rpartition(".")
        present, needed = self._names.files((self._path, inline), name)
        for file in present:
            self._linker.link(file, name, line, 0)
        if needed and not present and self._is_certain and self._facts.is_read(line):
            self._linker.miss(name, line, 0, needed)

    def _import(self, module: str, found: Import) -> None:
        words = found.specifier.split("::")
        walk = self._names.walk((self._path, module), words, True)
        if not found.flags & DEFERRED:
            self._imports[module, found.binds] = found
        self._follow(walk, words, found, found.binds or STAR, True)
        if self._is_certain and self._names_unknown_crate(module, found):
            self._linker.miss(found.specifier, found.line, found.flags, ())
        if walk.targets and not any(target.path for target in walk.targets):
            # A macro or a library's glob supplies the item, and still it is taken from this module.
            for holder in walk.last_modules:
                self._linker.link(holder.path, found.specifier, found.line, found.flags)

    def _names_unknown_crate(self, module: str, found: Import) -> bool:
        if found.flags & DEFERRED or not self._facts.is_read(found.line):
            return False
        first = found.specifier.removeprefix("::").partition("::")[0]
        return self._names.is_unknown_crate((self._path, module), first)

    def _use(self, module: str, chain: str, line: int, inner: Import | None) -> None:
        written = chain.split(".")
        words = [*inner.specifier.split("::"), *written[1:]] if inner else written
        walk = self._names.walk((self._path, module), words, inner is not None)
        is_sure = chain not in self._unsure and len(written) > 1
        # An expression never ends at a module or a crate, whatever else has its name.
        if walk.used == len(words):
            targets = [each for each in walk.targets if each.kind in (TYPE, VALUE)]
            if not targets and chain in self._macros:
                targets = self._names.macro((self._path, module), chain)
            is_sure &= not walk.targets
            walk = walk._replace(targets=targets)
        through = inner or self._imports.get((module, written[0]))
        spelling = ".".join(written[: max(walk.used - len(words) + len(written), 1)])
        own = Import("::".join(words[: walk.used]), line, IMPLICIT if len(written) == 1 else 0)
        self._follow(walk, words, through or own, spelling, is_sure, line)

    def _follow(
        self, walk: Walk, words: list[str], by: Import, spelling: str, is_sure: bool, line: int = 0
    ) -> None:
        where = by.specifier, by.line, by.flags
        for target in walk.targets:
            if target.kind == LIBRARY and target.name:
                self._linker.library(target.name, by.line)
            elif target.path:
                names = _names(target, spelling, words[walk.used :])
                self._linker.link(target.path, *where, *names)
        # The module that passes an item on is relied on as much as the one that defines it.
        last = words[walk.used - 1]
        for holder in walk.last_modules:
            if last in self._names.module(holder.module).aliases:
                self._linker.link(holder.path, *where, (last, spelling))
        is_sure &= self._facts.is_read(line or by.line)
        if not walk.targets and walk.last_modules and is_sure and self._is_certain:
            expected = (holder.path for holder in walk.last_modules)
            self._linker.miss("::".join(words[: walk.used]), line or by.line, by.flags, expected)


def _names(target: Target, spelling: str, rest: list[str]) -> list[tuple[str, str]]:
    if target.kind == MODULE:
        return [(STAR, STAR)] if spelling == STAR else []
    if spelling == STAR:
        return [(target.name, target.name.rpartition(".")[2])]
    names = [(target.name, spelling)]
    if target.kind == TYPE and rest:
        names.append((f"{target.name}.{rest[0]}", f"{spelling}.{rest[0]}"))
    return names
