"""Follows Rust paths through modules, `use` and globs to the files that define their items."""

from __future__ import annotations

from typing import NamedTuple

from repotector.languages.facts import STAR
from repotector.languages.rust import crates
from repotector.languages.rust.crates import ModuleId
from repotector.languages.rust.syntax import Module
from repotector.languages.source_tree import SourceTree

_TYPES = frozenset(("struct", "enum", "trait", "type"))
_UNREAD = Module({}, {}, {}, False, [])
_DEEPEST = 60

MODULE, TYPE, VALUE, LIBRARY, UNKNOWN = "module", "type", "value", "library", "unknown"


class Target(NamedTuple):
    kind: str
    path: str = ""
    name: str = ""
    """Its dotted name in that file, or for a LIBRARY the crate's unless it is Rust's own."""

    @property
    def module(self) -> ModuleId:
        return self.path, self.name


class Walk(NamedTuple):
    targets: list[Target]
    """What the path means. Empty only if it surely leads nowhere."""
    used: int
    """How many of the path's words were followed. Any others are members of a type."""
    last_modules: list[Target]
    """Where the last of those words was looked up, unless it is the first."""


class _Place(NamedTuple):
    """A `crates.Place`, which a memo can hold only as a plain tuple."""

    root: str
    parent: ModuleId | None
    folder: str


class Names:
    """What names mean in the modules of the repository."""

    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self._known: dict[tuple[ModuleId, str], list[Target]] = {}
        self._depth = 0

    def module(self, module: ModuleId) -> Module:
        row = self._tree.memo(crates.modules_in, module[0]).get(module[1])
        return Module._make(row) if row else _UNREAD

    def walk(self, module: ModuleId, words: list[str], is_use: bool) -> Walk:
        if not words[0] and len(words) > 1:
            targets, used = self._outermost(module[0], words[1], True), 2
        else:
            targets, used = self._first(module, words[0], is_use), 1
        modules: list[Target] = []
        for word in words[used:]:
            inner = [target for target in targets if target.kind == MODULE]
            if not inner:
                # `name::` may be a primitive or a library, whatever function has that name too.
                owners = [target for target in targets if target.kind != VALUE]
                return Walk(owners or ([Target(UNKNOWN)] if targets else []), used, modules)
            modules, used = inner, used + 1
            # Under another `cfg`, the same name may be a library's module.
            unread = [each for each in targets if each.kind in (LIBRARY, UNKNOWN)]
            targets = [found for each in inner for found in self.member(each.module, word)] + unread
        return Walk(list(dict.fromkeys(targets)), used, modules)

    def _first(self, module: ModuleId, word: str, is_use: bool) -> list[Target]:
        path, _ = module
        root = self._place(path).root
        if word == "crate":
            return [Target(MODULE, root)]
        if word == "self":
            return [Target(MODULE, *module)]
        found = self.member(module, word)
        outermost = self._outermost(path, word, is_use) if word != "super" else []
        known = [each for each in found if each.kind != UNKNOWN]
        # Crates are named only where no module or type of that name is in scope.
        if any(each.kind in (MODULE, TYPE) for each in known):
            return known
        return [*known, *outermost] or [Target(UNKNOWN)]

    def _outermost(self, path: str, word: str, is_use: bool) -> list[Target]:
        package = self._tree.memo(crates.package_of, path)
        visible, is_2015 = self._tree.memo(crates.dependencies, package)
        if word in ("std", "core", "alloc") and word not in visible:
            return [Target(LIBRARY)]
        if word in visible:
            return [Target(MODULE, visible[word]) if visible[word] else Target(LIBRARY, "", word)]
        root = self._place(path).root
        found = self.member((root, ""), word) if is_2015 and is_use else []
        return found or [Target(UNKNOWN)]

    def is_unknown_crate(self, module: ModuleId, word: str) -> bool:
        """Whether a path's first word can only be a crate, and one that no manifest supplies."""
        if word in ("crate", "self", "super") or not word.islower() or self.member(module, word):
            return False
        root = self._place(module[0]).root
        # `extern crate a as b` in the root lets every module name `b`.
        if module != (root, "") and word in self.module((root, "")).aliases:
            return False
        packages = {self._tree.memo(crates.package_of, path) for path in (module[0], root)}
        return not any(self._tree.memo(crates.may_supply, each, word) for each in packages) and (
            self._outermost(module[0], word, True) == [Target(UNKNOWN)]
        )

    def member(self, module: ModuleId, name: str) -> list[Target]:
        key = module, name
        if key not in self._known:
            # Globs may form a circle, in which a name is not to be found a second time.
            self._known[key] = []
            self._depth += 1
            found = self._look_up(module, name) if self._depth < _DEEPEST else [Target(UNKNOWN)]
            self._depth -= 1
            self._known[key] = list(dict.fromkeys(found))
        return self._known[key]

    def _look_up(self, module: ModuleId, name: str) -> list[Target]:
        path, inline = module
        if name == "super":
            parent = self._parent(module)
            return [Target(MODULE, *parent) if parent else Target(UNKNOWN)]
        items, files, aliases, is_whole, _ = self.module(module)
        full_name = f"{inline}.{name}".lstrip(".")
        found = [Target(MODULE, file) for file in self.files(module, name)[0]]
        for kind in items.get(name, ()):
            if kind != "module":
                found.append(Target(TYPE if kind in _TYPES else VALUE, path, full_name))
            elif name not in files:
                found.append(Target(MODULE, path, full_name))
        # `use name::name` looks `name` up in this very module.
        self._known[module, name] = list(found)
        for alias in aliases.get(name, ()):
            found += self.walk(module, alias.split("::"), True).targets
        if any(each.kind != UNKNOWN for each in found):
            return found
        if name in aliases or name in files:
            # A broken `use` or `mod` is reported where it stands, not at each path through it.
            # What we could not follow may be a derive macro, beside which a glob brings the trait.
            found = [Target(UNKNOWN)]
        for glob in aliases.get(STAR, ()):
            for each in self.walk(module, glob.split("::"), True).targets or [Target(UNKNOWN)]:
                is_module = each.kind == MODULE
                found += self.member(each.module, name) if is_module else [Target(UNKNOWN)]
        if self._parent(module) is None:
            found += self._macros(path, name)
        known = [each for each in found if each.kind != UNKNOWN]
        if known or found:
            return known or found
        is_missing = is_whole and name not in self._tree.memo(_unread_words, path)
        return [] if is_missing else [Target(UNKNOWN)]

    def macro(self, module: ModuleId | None, name: str) -> list[Target]:
        """What `name!` means where nothing imports it: an outer module's macro, or the crate's."""
        root = ""
        while module:
            path, inline = module
            if "macro" in self.module(module).items.get(name, ()):
                return [Target(VALUE, path, f"{inline}.{name}".lstrip("."))]
            root, module = path, self._parent(module)
        return self._macros(root, name)

    def _parent(self, module: ModuleId) -> ModuleId | None:
        path, inline = module
        return (path, inline.rpartition(".")[0]) if inline else self._place(path).parent

    def _place(self, path: str) -> _Place:
        return _Place._make(self._tree.memo(crates.place_of, path))

    def _macros(self, root: str, name: str) -> list[Target]:
        homes = self._tree.memo(crates.macros_of, root).get(name, ())
        return [Target(VALUE, path, f"{inline}.{name}".lstrip(".")) for path, inline in homes]

    def files(self, module: ModuleId, name: str) -> tuple[list[str], list[str]]:
        """The files of `mod name;`, and those that it needs on every platform."""
        path, inline = module
        present: list[str] = []
        needed: list[str] = []
        for attribute, is_conditional in self.module(module).files.get(name, ()):
            paths = crates.candidates(path, self._place(path).folder, inline, name, attribute)
            present += filter(self._tree.is_file, paths)
            needed += () if is_conditional else paths
        return present, needed


def _unread_words(tree: SourceTree, path: str) -> list[str]:
    facts = tree.facts(path)
    return list(facts.unread_words) if facts else []
