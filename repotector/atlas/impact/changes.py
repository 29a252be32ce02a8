"""Which definitions of a file differ between two versions, and how."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from repotector.atlas.impact.code import Code, Symbol
from repotector.languages.facts import PARSED, STAR, Definition

REMOVED, SIGNATURE, BODY, ADDED = "removed", "signature", "body", "added"
_GRAVEST_FIRST = (REMOVED, SIGNATURE, BODY, "", ADDED)

# All that these say is a promise to their users.
_SHAPES = ("interface", "type", "struct", "enum")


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
        self.named: defaultdict[str, list[Definition]] = defaultdict(list)
        owners: list[tuple[str, ...]] = [()] * len(self.lines)
        for each in sorted(code.definitions(path), key=lambda each: each.name.count(".")):
            self.named[each.name].append(each)
            span = slice(each.line - 1, each.end_line)
            # A member takes its lines from its class, unless the two start on one line.
            others = (
                tuple(n for n in owners[span][0] if self._starts_on(n, each.line))
                if owners[span]
                else ()
            )
            owners[span] = [(*others, each.name)] * len(owners[span])
        self.texts: defaultdict[str, list[str]] = defaultdict(list)
        """The lines of each definition, less those of its members."""
        self.loose: dict[int, str] = {}
        for number, (line, names) in enumerate(zip(self.lines, owners, strict=True), 1):
            if line := line.rstrip():
                for name in names:
                    self.texts[name].append(line)
                if not names:
                    self.loose[number] = line

    def _starts_on(self, name: str, line: int) -> bool:
        return self.named[name][-1].line == line

    def signature(self, name: str) -> str:
        return " | ".join(dict.fromkeys(each.signature for each in self.named[name]))

    def promise(self, name: str) -> str:
        """What a caller depends on, whatever the layout."""
        written = self.signature(name)
        if self.named[name][0].kind in _SHAPES:
            written += "".join(re.sub(r"//.*|^\s*/?\*.*", "", line) for line in self.texts[name])
        elif "…" in written:
            # The signature was cut short, or leaves out default values.
            written += _parameters("\n".join(self.texts[name]), name.rpartition(".")[2])
        return re.sub(r"\s+|[,;]\s*(?=[)}\]])", "", written).replace("'", '"')

    def sources(self) -> dict[str, set[tuple[str, str]]]:
        """Where each name that the file imports comes from."""
        sources = defaultdict(set)
        for found in self.facts.imports if self.facts else ():
            for name, local in found.names or [("", found.binds)]:
                sources[local].add((found.specifier, name))
        return sources

    def loose_code(self) -> Counter[str]:
        """The lines outside definitions that run something: no comments, and no imports."""
        running = {each.line for each in self.code.mentions(self.path) if each.runs}
        return Counter(line for number, line in self.loose.items() if number in running)


def file_changes(before: Code, after: Code, path: str) -> FileChanges:
    old, new = _Version(before, path), _Version(after, path)
    changed = [each for name in {**old.named, **new.named} if (each := _compare(old, new, name))]
    changed += _withdrawn(old, new)
    # The members of a class that came or went say no more than the class does.
    whole = {each.symbol.name for each in changed if each.how in (REMOVED, ADDED)}
    changed = [each for each in changed if each.symbol.name.rpartition(".")[0] not in whole]
    is_narrow = any(each.how != ADDED for each in changed) and _is_rest_same(old, new)
    return FileChanges(changed, not is_narrow)


def _compare(old: _Version, new: _Version, name: str) -> Changed | None:
    symbol = Symbol(new.path, name)
    if name not in new.named:
        # What a broken file seems to lack may only be hidden by the error.
        if new.facts and new.facts.state != PARSED and not _is_gone(new, name):
            return None
        first, is_imported = old.named[name][0], name in new.sources()
        return Changed(symbol, BODY if is_imported else REMOVED, first.kind, first.line)
    where = new.named[name][0].kind, new.named[name][0].line
    if name not in old.named:
        return Changed(symbol, BODY if name in old.sources() else ADDED, *where)
    if _public_names(old, name) - _public_names(new, name):
        return Changed(symbol, REMOVED, *where)
    if old.texts[name] == new.texts[name]:
        return None
    if old.promise(name) == new.promise(name):
        return Changed(symbol, BODY, *where)
    signatures = old.signature(name), new.signature(name)
    return Changed(symbol, SIGNATURE, *where, *(signatures if len(set(signatures)) > 1 else ()))


def _is_gone(version: _Version, name: str) -> bool:
    word = name.rpartition(".")[2]
    return bool(version.lines) and not any(word in line for line in version.lines)


def _public_names(version: _Version, local: str) -> set[str]:
    bindings = version.facts.bindings if version.facts else {}
    return (
        {local} & bindings.keys()
        if bindings.get(local) == local
        else {public for public, name in bindings.items() if name == local}
    )


def _withdrawn(old: _Version, new: _Version) -> list[Changed]:
    """The imported names that the file no longer offers, or now takes from elsewhere."""
    if not old.facts or not new.facts or new.facts.state != PARSED:
        return []
    was, now = old.sources(), new.sources()
    lines = {local: found.line for found in old.facts.imports for _, local in found.names}
    changed = []
    for name in was.keys() - old.named.keys() - new.named.keys() - {STAR, ""}:
        is_lost = _public_names(old, name) - _public_names(new, name)
        if is_lost or (name in now and now[name] != was[name]):
            how = REMOVED if is_lost else BODY
            changed.append(Changed(Symbol(new.path, name), how, "import", lines.get(name, 1)))
    return changed


def _is_rest_same(old: _Version, new: _Version) -> bool:
    if not old.facts or not new.facts or (old.facts.state, new.facts.state) != (PARSED, PARSED):
        return False
    if list(old.loose.values()) == list(new.loose.values()):
        return True
    was, now = old.sources(), new.sources()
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
