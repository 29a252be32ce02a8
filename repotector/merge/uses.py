"""Where one file uses a function: by its name or an alias, through a module, or on an object."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.names import DEFINED, MODULE, Origin, origin_of
from repotector.languages.facts import IMPLICIT, STAR
from repotector.languages.parsing import parse
from repotector.languages.registry import language_of

if TYPE_CHECKING:
    from tree_sitter import Node

_CONSTRUCTORS = ("__init__", "__new__", "constructor")
# In these, a name is being given, and nothing is called.
_NAMING = ("definition", "declaration", "declarator", "keyword_argument", "signature", "parameter")
_QUALIFIED = rb"(?<![\w$])((?:[\w$]+\.){0,12})(%s)(?![\w$])"
_IMPORT_DEPTH = 3
_TELLING_BYTES = 120


class Use(NamedTuple):
    line: int
    text: bytes
    is_call: bool


def uses(atlas: Atlas, path: str, home: str, name: str) -> list[Use]:
    """The uses in `path` of the definition `name` in `home`."""
    owner, _, member = name.partition(".")
    wanted = Origin(DEFINED, home, owner)
    aliases = {local for local, origin in _imported(atlas, path) if origin == wanted}
    if member and member not in _CONSTRUCTORS:
        # An object's class is unknown, so a call counts wherever the class's file is in view.
        in_view = path == home or aliases or path in atlas.importers(home)
        calls = _mentions(atlas, path, {member.rpartition(".")[2]}) if in_view else ()
        return [use for qualifier, _, use in calls if qualifier is not None]
    found = []
    for qualifier, word, use in _mentions(atlas, path, {owner, *aliases}):
        if qualifier is None:
            is_use = word in aliases or _unimported(atlas, path, word, wanted)
        else:
            is_use = _through_module(atlas, path, f"{qualifier}{word}") == wanted
        # A class is also named in types, which its constructor does not bear on.
        if is_use and (use.is_call or not member):
            found.append(use)
    return found


def _imported(atlas: Atlas, path: str) -> Iterator[tuple[str, Origin]]:
    for link in atlas.resolution(path).links:
        for name, local in link.names:
            if name != STAR:
                yield local, origin_of(atlas, link.target, name)


def _unimported(atlas: Atlas, path: str, word: str, wanted: Origin) -> bool:
    """Whether a word that no import names means `wanted`: at home, by a star, or in a package."""
    facts = atlas.facts(path)
    if facts and any(definition.name == word for definition in facts.definitions):
        return path == wanted.path
    links = atlas.resolution(path).links
    opened = (link for link in links if link.flags & IMPLICIT or (STAR, STAR) in link.names)
    return any(origin_of(atlas, link.target, word) == wanted for link in opened)


def _through_module(atlas: Atlas, path: str, dotted: str) -> Origin | None:
    """What `alias.name` or `package.module.name` means."""
    links = atlas.resolution(path).links
    modules = {link.binds: link.target for link in links if link.binds}
    modules |= {local: o.path for local, o in _imported(atlas, path) if o.status == MODULE}
    alias = max((each for each in modules if dotted.startswith(f"{each}.")), key=len, default="")
    if not alias:
        return None
    origin = Origin(MODULE, modules[alias], "")
    for name in dotted[len(alias) + 1 :].split("."):
        if origin.status != MODULE:
            return None
        origin = origin_of(atlas, origin.path, name)
    return origin


def _mentions(atlas: Atlas, path: str, words: set[str]) -> Iterator[tuple[str | None, str, Use]]:
    """Each word in code, with the dotted names before it. None if it follows no dot."""
    language, source = language_of(path), (atlas.text(path) or "").encode()
    spelt = [word.encode() for word in sorted(words) if word.encode() in source]
    if not spelt or not language or not language.grammar:
        return
    root = parse(source, language.grammar)
    line, counted = 1, 0
    for match in re.finditer(_QUALIFIED % b"|".join(map(re.escape, spelt)), source):
        start, end = match.span(2)
        if _refers(root.descendant_for_byte_range(start, end)):
            line, counted = line + source.count(b"\n", counted, start), start
            text = source[match.start() : end + _TELLING_BYTES].partition(b"\n")[0]
            is_member = source.endswith(b".", 0, start) and not source.endswith(b"...", 0, start)
            use = Use(line, text, is_call=source.startswith((b"(", b"<"), end))
            yield match[1].decode() if is_member else None, match[2].decode(), use


def _refers(word: Node | None) -> bool:
    """Whether a word refers to something: it is not prose, not being defined and not imported."""
    # A component's script is raw text to the grammar of its template.
    if word is None or not word.type.endswith(("identifier", "name", "raw_text")):
        return False
    above = word.parent
    if above and above.type.endswith(_NAMING) and above.child_by_field_name("name") == word:
        return False
    for _ in range(_IMPORT_DEPTH):
        if above and above.type.startswith(("import", "export_specifier")):
            return False
        above = above and above.parent
    return True
