"""Works out the footprint of a change, with a rule for each way in which two changes collide."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import CONFIG
from repotector.base.files import OWN_FOLDER, is_own_path
from repotector.base.paths import ancestors, folder_of
from repotector.gates.import_cycles import load_time_imports
from repotector.git.snapshot import Changes
from repotector.languages.dependency_files import may_declare_dependencies
from repotector.languages.facts import LISTED, PARSED, STAR, Facts
from repotector.languages.migrations.file_names import DECISION, sequence_kind
from repotector.languages.registry import is_code, symbol_family
from repotector.merge.footprint import (
    DELETION,
    IMPORT_WORD,
    MIGRATION,
    NEW_MEMBER,
    READER,
    WIDE,
    Footprint,
    path_token,
)
from repotector.symbols.changes import ChangedDefinition, difference
from repotector.symbols.endangered import endangered_by
from repotector.symbols.program import Program
from repotector.symbols.ripples import ripples_of
from repotector.symbols.spellings import Mentions

_WORD = re.compile(r"[\w$]+")
# The names of files that stand for their folder.
_FOLDER_MODULES = ("index", "__init__", "mod")
_NO_FACTS = Facts()
_MOST_RIPPLED = 100


def footprint_of(before: Atlas, after: Atlas, changes: Changes) -> Footprint:
    """The footprint of `changes`, which lead from `before` to the atlas derived from it."""
    code = [path for path in changes if is_code(path)]
    if any(_bears_on_everything(before, after, path) for path in changes):
        return WIDE
    changed = {*map(path_token, after.reconsidered), *_of_files(after, changes)}
    relied_on = {path_token(each) for path in changes for each in ancestors(folder_of(path))}
    for path in code:
        changed.update(_offers_changed(before.facts(path), after.facts(path)))
        relied_on.update(_words_near_edits(before, after, path), _new_imports(before, after, path))
    of_definitions = _of_definitions(before, after, code)
    if of_definitions is None or STAR in changed:
        return WIDE
    changed |= of_definitions
    importers, loaded = _newly_loaded(before, after)
    sets = map(frozenset, (changed, relied_on | changed, importers, loaded))
    return Footprint._make((*sets, False))


def _bears_on_everything(before: Atlas, after: Atlas, path: str) -> bool:
    """Settings and rules apply to all files, and code that was not read may hold anything."""
    if is_own_path(path):
        return not path.startswith(f"{OWN_FOLDER}/visits/")
    name = path.rpartition("/")[2].lower()
    files = [file for file in (before.file(path), after.file(path)) if file]
    is_unread = is_code(path) and any(file.state not in (PARSED, LISTED) for file in files)
    is_setting = not is_code(path) and ("config" in name or "lock" in name)
    is_rule = may_declare_dependencies(path) or sequence_kind(path) == DECISION
    return is_unread or is_setting or is_rule or any(file.kind == CONFIG for file in files)


def _of_files(after: Atlas, changes: Changes) -> Iterator[str]:
    """A file that comes or goes changes where imports lead, and may take its folder with it."""
    for path, (old, new) in changes.items():
        yield path_token(path)
        if sequence_kind(path):
            yield MIGRATION
        if not (old and new):
            folder, _, name = path.rpartition("/")
            stem = name.partition(".")[0]
            module = folder.rpartition("/")[2] if stem in _FOLDER_MODULES else stem
            yield from (IMPORT_WORD + word for word in _WORD.findall(module))
        if not new:
            yield DELETION
            yield from (path_token(it) for it in ancestors(folder) if not after.children(it))


def _offers_changed(old: Facts | None, new: Facts | None) -> Iterator[str]:
    """The names that a file gained or lost for its importers, and STAR if it lost a star import."""
    old, new = old or _NO_FACTS, new or _NO_FACTS
    yield from (name for name, _ in old.bindings.items() - new.bindings.items())
    yield from set(old.exports) ^ set(new.exports)
    gone = {each.name for each in old.definitions} - {each.name for each in new.definitions}
    yield from (name.rpartition(".")[2] for name in gone)
    was, now = (
        {(each.specifier, pair) for each in facts.imports for pair in each.names}
        for facts in (old, new)
    )
    yield from (name for _, pair in was - now for name in pair)


def _words_near_edits(before: Atlas, after: Atlas, path: str) -> set[str]:
    """The words of each added line, and of the whole function around it.

    The rest of that function counts, since an edit may give its variables other types.
    """
    old, new = ((atlas.text(path) or "").split("\n") for atlas in (before, after))
    fresh = Counter(zip(["", *new], new, strict=False)) - Counter(
        zip(["", *old], old, strict=False)
    )
    edited = [at for at, pair in enumerate(zip(["", *new], new, strict=False), 1) if pair in fresh]
    definitions = (after.facts(path) or _NO_FACTS).definitions
    owners = {each.name.rpartition(".")[0] for each in definitions}
    lines = set(edited)
    for each in definitions:
        span = range(each.line, each.end_line + 1)
        if each.name not in owners and not lines.isdisjoint(span):
            edited += span
    words = {word for at in set(edited) for word in _WORD.findall("".join(new[at - 1 : at]))}
    # A query names the field `price` in `price__gt`.
    return words | {part for word in words if "__" in word for part in word.split("__") if part}


def _new_imports(before: Atlas, after: Atlas, path: str) -> Iterator[str]:
    old, new = ({link.target for link in each.resolution(path).links} for each in (before, after))
    yield from map(path_token, new - old)
    was, now = (
        {each.specifier for each in (atlas.facts(path) or _NO_FACTS).imports}
        for atlas in (before, after)
    )
    yield from (IMPORT_WORD + word for specifier in now - was for word in _WORD.findall(specifier))


def _of_definitions(before: Atlas, after: Atlas, paths: Iterable[str]) -> set[str] | None:
    """The names whose meaning changed, and the files that use them. None if there are too many."""
    earlier = Program(before)
    later = Program(after, earlier)
    definitions = difference(earlier, later, paths).definitions
    tokens = set(map(_name_token, definitions))
    for family in {symbol_family(each.symbol.path) for each in definitions}:
        own = [each for each in definitions if symbol_family(each.symbol.path) == family]
        endangered = endangered_by(earlier, later, own)
        ripples = ripples_of(later, Mentions(endangered.words, endangered.paths), _MOST_RIPPLED)
        if not ripples.is_whole:
            return None
        tokens.update(ripples.words, (READER + path for path in ripples.paths))
    return tokens


def _name_token(definition: ChangedDefinition) -> str:
    """A new member collides only with a second one of that name in the same class."""
    name = definition.symbol.name
    return NEW_MEMBER + name if "." in name and not definition.before else name.rpartition(".")[2]


def _newly_loaded(before: Atlas, after: Atlas) -> tuple[set[str], set[str]]:
    """The files that gained a load-time import, and all that those imports lead to."""
    old, new = (load_time_imports(atlas, after.reconsidered) for atlas in (before, after))
    gained = {path: new[path].keys() - old.get(path, {}).keys() for path in new}
    loaded: set[str] = set()
    fresh = set().union(*gained.values())
    while fresh:
        loaded |= fresh
        fresh = set().union(*load_time_imports(after, fresh).values()) - loaded
    return {path for path in gained if gained[path]}, loaded
