"""Which definitions of a file differ between two versions, and how."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from repotector.languages import wiring
from repotector.languages.facts import PARSED, PARTIAL, STAR
from repotector.languages.model.focus import on_lines
from repotector.languages.model.references import IMPORTS
from repotector.languages.model.values import Symbol
from repotector.languages.registry import symbol_family
from repotector.symbols.code import FIELD, Code, holders_among

REMOVED, SIGNATURE, BODY, ADDED = "removed", "signature", "body", "added"
_GRAVEST_FIRST = (REMOVED, SIGNATURE, BODY, "", ADDED)

# All that these say is a promise to their users.
SHAPES = ("interface", "type", "struct", "enum")


class Changed(NamedTuple):
    symbol: Symbol
    how: str
    """Empty for one that was only asked about."""
    kind: str
    line: int
    before: str = ""
    after: str = ""
    """The signatures, if they differ."""

    @property
    def gravity(self) -> int:
        return _GRAVEST_FIRST.index(self.how)


class FileChanges(NamedTuple):
    definitions: list[Changed]
    is_whole: bool
    """Whether more than these may behave differently, such as code that runs on import."""


class _Version:
    def __init__(self, code: Code, path: str) -> None:
        self.code, self.path = code, path
        self.facts = code.atlas.facts(path)
        self.lines = code.lines(path)
        self.named = code.with_fields(path)
        # A field that a method assigns is written in that method, and has no lines of its own.
        holders = holders_among({n: each for n, each in self.named.items() if self._has_lines(n)})
        self.texts: defaultdict[str, list[str]] = defaultdict(list)
        """The lines of each definition, less those of its members."""
        self.loose: dict[int, str] = {}
        for number, written in enumerate(self.lines, 1):
            if line := written.rstrip():
                for name in holders.get(number, ()):
                    self.texts[name].append(line)
                if number not in holders:
                    self.loose[number] = line

    def _has_lines(self, name: str) -> bool:
        around = self.code.holders(self.path).get(self.named[name][0].line, ())
        return self.code.defines(self.path, name) or name.rpartition(".")[0] in around

    def shapes_class(self, name: str) -> bool:
        """Whether this is a field that code which builds its class may have to give."""
        if name not in self.named or self.named[name][0].kind != FIELD:
            return False
        program, path = self.code.program, self.path
        owner = symbol_family(path) and program.value_of(Symbol(path, name.rpartition(".")[0]))
        members = program.model(path).named(name) if owner else ()
        return any(owner and program.semantics(path).shapes_class(owner, it) for it in members)

    def signatures(self, name: str) -> list[str]:
        return list(dict.fromkeys(each.signature for each in self.named[name]))

    def promise(self, name: str) -> str:
        """What a caller depends on, whatever the layout."""
        written = " | ".join(self.signatures(name))
        if self.named[name][0].kind in SHAPES:
            written += "".join(re.sub(r"//.*|^\s*/?\*.*", "", line) for line in self.texts[name])
        elif "…" in written:
            # The signature was cut short, or leaves out default values.
            written += _parameters("\n".join(self.texts[name]), name.rpartition(".")[2])
        return re.sub(r"\s+|[,;]\s*(?=[)}\]])", "", written).replace("'", '"')

    @cached_property
    def sources(self) -> dict[str, set[tuple[str, str]]]:
        """Where each name that the file imports comes from."""
        sources = defaultdict(set)
        for found in self.facts.imports if self.facts else ():
            for name, local in found.names or [("", found.binds)]:
                sources[local].add((found.specifier, name))
        return sources

    def loose_code(self) -> Counter[str]:
        """The lines outside definitions that run something: no comments, and no imports."""
        if symbol_family(self.path):
            model = self.code.program.sources.models({self.path: on_lines(self.loose)})[self.path]
            running = {each.line for each in model.references if each.role != IMPORTS}
        else:
            running = {line for lines in self.code.chains(self.path).values() for line in lines}
        return Counter(line for number, line in self.loose.items() if number in running)


def file_changes(before: Code, after: Code, path: str) -> FileChanges:
    old, new = _Version(before, path), _Version(after, path)
    lost, names = _no_longer_offered(old, new), {**old.named, **new.named}
    changed = [each for name in names if (each := _compare(old, new, name, lost))]
    changed += _withdrawn(old, new, lost)
    # The members of a class that came or went say no more than the class does.
    whole = {each.symbol.name for each in changed if each.how in (REMOVED, ADDED)}
    changed = [each for each in changed if each.symbol.name.rpartition(".")[0] not in whole]
    changed += _reshaped(old, new, changed)
    is_told = any(each.how != ADDED for each in changed) or _are_idle(old, new, changed)
    return FileChanges(changed, not (is_told and _is_rest_same(old, new)))


def _are_idle(old: _Version, new: _Version, added: list[Changed]) -> bool:
    """Whether all are plain functions, which do nothing until other new code calls them."""
    return bool(added) and all(
        each.kind == "function"
        and not wiring.runs_unasked(name := each.symbol.name)
        and not new.code.decorators(each.symbol)
        and not old.code.spelling([old.path], name)
        for each in added
    )


def _reshaped(old: _Version, new: _Version, changed: list[Changed]) -> Iterator[Changed]:
    """The classes that gained a field, which concerns even the users that do not name it."""
    told = {each.symbol.name for each in changed}
    for each in list(changed):
        name = each.symbol.name
        owner = name.rpartition(".")[0]
        is_field = each.kind == FIELD and owner in old.named and owner in new.named
        if not is_field or owner in told:
            continue
        first = new.named[owner][0]
        if first.kind in SHAPES or (each.how == ADDED and new.shapes_class(name)):
            told.add(owner)
            yield Changed(Symbol(new.path, owner), SIGNATURE, first.kind, first.line)


def _compare(old: _Version, new: _Version, name: str, lost: set[str]) -> Changed | None:
    symbol = Symbol(new.path, name)
    if name not in new.named:
        # What a broken file seems to lack may only be hidden by the error.
        if new.facts and new.facts.state != PARSED and not _is_gone(new, name):
            return None
        first, is_imported = old.named[name][0], name in new.sources
        return Changed(symbol, BODY if is_imported else REMOVED, first.kind, first.line)
    where = new.named[name][0].kind, new.named[name][0].line
    if name not in old.named:
        return Changed(symbol, BODY if name in old.sources else ADDED, *where)
    if name in lost:
        return Changed(symbol, REMOVED, *where)
    if old.texts[name] == new.texts[name]:
        return None
    if old.promise(name) == new.promise(name):
        return Changed(symbol, BODY, *where)
    was, now = old.signatures(name), new.signatures(name)
    if was == now:
        return Changed(symbol, SIGNATURE, *where)
    return Changed(symbol, SIGNATURE, *where, _only_in(was, now), _only_in(now, was))


def _only_in(overloads: list[str], others: list[str]) -> str:
    return " | ".join([each for each in overloads if each not in others] or overloads)


def _is_gone(version: _Version, name: str) -> bool:
    word = name.rpartition(".")[2]
    is_read = version.facts is not None and version.facts.state == PARTIAL
    return is_read and not any(word in line for line in version.lines)


def _no_longer_offered(old: _Version, new: _Version) -> set[str]:
    """What the file itself calls the names that importers can no longer take."""
    was, now = (each.facts.bindings if each.facts else {} for each in (old, new))
    return {was[public] for public in was.keys() - now.keys()}


def _withdrawn(old: _Version, new: _Version, lost: set[str]) -> list[Changed]:
    """The imported names that the file no longer offers, or now takes from elsewhere."""
    if not old.facts or not new.facts or new.facts.state != PARSED:
        return []
    was, now = old.sources, new.sources
    lines = {local: found.line for found in old.facts.imports for _, local in found.names}
    changed = []
    for name in sorted(was.keys() - {*old.named, *new.named, STAR, ""}):
        is_lost = name in lost
        if is_lost or (name in now and now[name] != was[name]):
            how = REMOVED if is_lost else BODY
            changed.append(Changed(Symbol(new.path, name), how, "import", lines.get(name, 1)))
    return changed


def _is_rest_same(old: _Version, new: _Version) -> bool:
    if not old.facts or not new.facts or (old.facts.state, new.facts.state) != (PARSED, PARSED):
        return False
    if list(old.loose.values()) == list(new.loose.values()):
        return True
    was, now = old.sources, new.sources
    is_unnamed_same = all(was.get(name) == now.get(name) for name in (STAR, ""))
    return is_unnamed_same and old.loose_code() == new.loose_code()


def _parameters(text: str, name: str) -> str:
    """From a definition's name to the bracket that closes its parameters."""
    start, depth = max(text.find(name), 0), 0
    for bracket in re.finditer(r"[()]", text[start:]):
        depth += 1 if bracket[0] == "(" else -1
        if depth <= 0:
            return text[start : start + bracket.end()]
    return ""
