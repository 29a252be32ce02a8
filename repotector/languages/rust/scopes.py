"""What a Rust path means, and which `impl` blocks belong to a type."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repotector.languages.facts import STAR
from repotector.languages.model.declarations import CLASS, OPEN, Declaration
from repotector.languages.model.expressions import IMPORT
from repotector.languages.model.semantics import Program
from repotector.languages.model.tree import FinishedTree
from repotector.languages.model.values import (
    EXTERNAL,
    MISSING,
    NO_ANSWER,
    Answer,
    Scope,
    Value,
    declared,
    found,
)
from repotector.languages.rust import crates, names
from repotector.languages.rust import vocabulary as rust
from repotector.languages.rust.crates import ModuleId

_ITEM = re.compile(rb"(?:fn|const|type)\s+(?=([\w#]+))")


class Item(NamedTuple):
    """An `impl` block, or an item of one or of a trait."""

    path: str
    declaration: Declaration


class Scopes:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._tree = FinishedTree(program.files)
        self._names = names.Names(self._tree)
        self._meanings: dict[tuple[object, ...], tuple[Answer, Sequence[str]]] = {}
        self._packages: dict[str, list[str]] = {}
        self._mentions: dict[tuple[str, str], list[str]] = {}
        self._extended: dict[str, bool] = {}
        self._counts: dict[str, Counter[bytes]] = {}

    def follow(self, words: Sequence[str], scope: Scope) -> tuple[Answer, Sequence[str]]:
        """The item that a path leads to, and the words that are left to name members of it."""
        module = self._module(scope)
        key = *module, *words
        if key not in self._meanings:
            self._meanings[key] = self._follow(module, words)
        return self._meanings[key]

    def lacks_module(self, word: str, scope: Scope) -> bool:
        """Whether the first word of a path is surely neither in scope nor a crate."""
        return word not in rust.PRELUDE and self._names.is_unknown_crate(self._module(scope), word)

    def imports_extension(self, path: str) -> bool:
        """Whether a library's trait may be in scope, to lend its methods to any type.

        The sign is an import that the file never names, here or behind a glob.
        """
        if path not in self._extended:
            self._extended[path] = False  # Globs may form a circle.
            self._extended[path] = any(map(self._may_extend, self._unnamed_imports(path)))
        return self._extended[path]

    def _unnamed_imports(self, path: str) -> Iterator[names.Target]:
        facts = self._tree.facts(path)
        if facts is None:
            return
        named = {chain.partition(".")[0] for chain in facts.extra["uses"]}
        for each, inline in zip(facts.imports, facts.extra["import_modules"], strict=True):
            is_named = each.binds in named and not each.binds.endswith("Ext")
            if each.binds in ("", "_") or (each.binds[0].isupper() and not is_named):
                yield from self._names.walk((path, inline), each.specifier.split("::"), True)[0]

    def _may_extend(self, target: names.Target) -> bool:
        if target.kind == names.MODULE:
            return self.imports_extension(target.path)
        return not target.path and target != names.Target(names.LIBRARY)

    def is_built(self, path: str) -> bool:
        return self._tree.memo(crates.is_in_crate, path)

    def beside(self, owner: Value) -> list[str]:
        """The files of a type's package that spell its name."""
        package = self._tree.memo(crates.package_of, owner.path)
        if package not in self._packages:
            inside = (it for it in self._tree.named("*.rs") if it.startswith(package))
            self._packages[package] = list(inside)
        key = package, owner.declarations[0].short_name
        if key not in self._mentions:
            word, text = key[1].encode(), self._program.text
            self._mentions[key] = [path for path in self._packages[package] if word in text(path)]
        return self._mentions[key]

    def blocks(self, owner: Value) -> Iterator[Item]:
        """The type's `impl` blocks that are for a trait or hold a macro."""
        name = owner.declarations[0].short_name
        search = re.compile(rf"impl\b[^{{;]{{0,400}}\b{re.escape(name)}\b".encode()).search
        for path in (each for each in self.beside(owner) if search(self._program.text(each))):
            for each in self._program.model(path).declarations:
                if each.kind == rust.IMPL and each.bases and self.is_for(Item(path, each), owner):
                    yield Item(path, each)

    def namesakes(self, name: str, paths: Sequence[str]) -> Iterator[Item | None]:
        """The items of that name in these files. None stands for one in a macro or a function."""
        for path in paths:
            if path not in self._counts:
                self._counts[path] = Counter(_ITEM.findall(self._program.text(path)))
            if spelled := self._counts[path][name.encode()]:
                declarations = self._program.model(path).declarations
                items = [it for it in declarations if it.short_name == name and is_item(it)]
                yield from (Item(path, each) for each in items)
                if len(items) < spelled:
                    yield None

    def base(self, item: Item, position: int) -> Value | None:
        """The type (0) or the trait (1) of the `impl` that an item belongs to."""
        path, declaration = item
        return self._program.evaluate(declaration.bases[position], Scope(path, declaration.name))

    def is_for(self, item: Item, owner: Value) -> bool:
        own = self.base(item, 0) if item.declaration.bases else None
        return own is not None and own.symbol == owner.symbol

    def is_given_to_macro(self, owner: Value) -> bool:
        name = owner.declarations[0].short_name
        models = (self._program.model(path) for path in self.beside(owner))
        return any(
            not model.is_whole or any(name in each.traits for each in model.named(rust.MACROS))
            for model in models
        )

    def _module(self, scope: Scope) -> ModuleId:
        modules, inline = self._tree.memo(crates.modules_in, scope.path), scope.within
        while (inline := inline.rpartition(".")[0]) and inline not in modules:
            continue
        return scope.path, inline

    def _follow(self, module: ModuleId, words: Sequence[str]) -> tuple[Answer, Sequence[str]]:
        first = words[0]
        meanings = self._names.member(module, first)
        is_known = first in ("", "crate", "self", "super") or meanings
        # A macro or a library's glob may bring any name, but hardly another `Vec`.
        imported = self._names.module(module).aliases
        has_std = any(each.startswith("std::") for each in imported.get(STAR, ()))
        is_standard = first in rust.PRELUDE or (has_std and meanings and first in rust.CONTAINERS)
        is_plain = is_standard and first not in imported
        if is_plain and all(each.kind == names.UNKNOWN for each in meanings):
            return found(Value(EXTERNAL, library=first)), words[1:]
        if not is_known and (len(words) == 1 or first[0].isupper()):
            is_crate = self._tree.memo(crates.may_supply, self._package(module), first)
            return NO_ANSWER if is_crate and len(words) > 1 else Answer(MISSING), words[1:]
        if len(words) == 1:
            targets, used = self._names.member(module, first), 1
        else:
            targets, used, _ = self._names.walk(module, list(words), True)
        return self._meaning(targets, words, used)

    def _package(self, module: ModuleId) -> str:
        return self._tree.memo(crates.package_of, module[0])

    def _meaning(
        self, targets: list[names.Target], words: Sequence[str], used: int
    ) -> tuple[Answer, Sequence[str]]:
        targets = [each for each in targets if each.kind != names.MODULE]
        if any(not each.path for each in targets):
            # Other libraries have types of the same names as Rust's, with other methods.
            is_standard = all(each == names.Target(names.LIBRARY) for each in targets)
            is_plain = is_standard or words[-1] in ("Result", "Serialize", "Deserialize")
            is_library = all(each.kind == names.LIBRARY for each in targets)
            name = words[-1] if is_plain else f"::{words[-1]}"
            return found(Value(EXTERNAL, library=name) if is_library else None), ()
        values = [it for each in targets if (it := self._declared(each))]
        if len(values) != 1 or len(targets) != 1:
            return NO_ANSWER, ()
        (value,), word = values, words[used - 1]
        # `use Enum::Variant` leads to the enum.
        is_variant = value.declarations[0].short_name != word and self._program.model(
            value.path
        ).named(f"{value.name}.{word}")
        return found(value), words[used - 1 if is_variant else used :]

    def _declared(self, target: names.Target) -> Value | None:
        """A type that is declared twice, under two `cfg`s, is OPEN."""
        named = self._program.model(target.path).named(target.name)
        own = tuple(each for each in named if each.type[:1] != (IMPORT,))
        if len(own) > 1 and target.kind == names.TYPE:
            own = tuple(each._replace(flags=each.flags | OPEN) for each in own)
        return declared(target.path, own) if own else None


def is_item(declaration: Declaration) -> bool:
    """Whether it is a function, a constant or an alias, and no field, import or type."""
    is_other = declaration.flags & rust.FIELD or declaration.type[:1] == (IMPORT,)
    return not is_other and declaration.kind != CLASS
