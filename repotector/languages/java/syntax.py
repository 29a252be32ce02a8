"""The facts of a Java file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages import uses
from repotector.languages.facts import EVERYTHING, Facts, Import
from repotector.languages.nodes import line_of, text_of
from repotector.languages.outline import Entry, Outline
from repotector.languages.stumbles import overwriting

if TYPE_CHECKING:
    from tree_sitter import Node

_MODULE_IMPORT = rb"(?m)^import module ([\w.]+);"
_OVERWRITE = overwriting(
    {
        rb"(@[\w.]+)\s*\.\.\.": b"",
        rb"\bcase (final) ": b"",
        # Statements may come before a constructor's call of another.
        rb"[;}]\s*(super|this)\(": b"$",
        # Of several patterns in one `case`, the grammar reads one.
        rb"\bcase ((?:[\w.]+ _,\s*){1,100})[\w.]+ _": b"",
        # A record pattern's type cannot be qualified, so only its outer type is kept.
        rb"\b(?:instanceof|case) [A-Z]\w*((?:\.[A-Z]\w*)+)\(": b"",
    }
)
# With these, an unread part may give a type members that its text does not hold.
_INHERITING = (
    rb"\benum\s+[A-Z]|\b(?:class|interface|record)\s[^{;]{1,500}\b(?:extends|implements)\b"
)


def respell(source: bytes) -> bytes:
    """The source rewritten for the grammar.

    A module import becomes a star import, since it too brings in classes without naming them.
    """
    return re.sub(_MODULE_IMPORT, rb"import      \1.*;", _OVERWRITE(source))


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "java", respell=respell)
    package = "".join(text_of(node) for node in outline.nodes["package"][:1])
    imports = [import_of(node) for node in outline.nodes["import"]]
    subclasses = {node.parent for node in outline.nodes["supertypes"] if node.parent}
    # In the body of a subclass, a simple name may be that of an inherited class.
    outline.nodes["unsure"] += filter(
        None, (each.child_by_field_name("body") for each in subclasses)
    )
    outermost = [entry for entry in outline.entries if entry.parent is None]
    defined = {entry.definition.name.rpartition(".")[2] for entry in outline.entries}
    hidden = {text_of(name) for name in (*outline.names, *outline.nodes["label"])} - defined
    used = [
        use
        for use in uses.read_uses(outline, member_mark="::")
        if use.chain.split(".")[0] not in hidden
    ]
    # A lone small word is a variable or an inherited member, unless it is defined or imported here.
    if not any(found.names for found in imports):
        known = defined | {found.binds for found in imports}
        used = [u for u in used if "." in u.chain or u.chain[0].isupper() or u.chain in known]
    extra = {
        **uses.stored(used),
        "scopes": (package,),
        "declares": tuple((package, e.definition.name, e.definition.name) for e in outermost),
    }
    facts = outline.facts(_is_public, imports, extra)
    supplied = {
        f"{entry.definition.name}.{method}": entry.definition.name
        for entry in outermost
        for method in ("values", "valueOf")
        if entry.definition.kind == "enum"
    }
    inherits = any(entry.node in subclasses for entry in outermost)
    unread = outline.reading.unread_text() if outline.reading else b""
    is_open = inherits or re.search(_INHERITING, unread) is not None or b"lombok" in source
    return facts._replace(bindings={**supplied, **facts.bindings}, open_exports=is_open)


def import_of(node: Node) -> Import:
    name = "".join(
        "".join(text_of(child).split()) for child in node.children if "identifier" in child.type
    )
    if any(child.type == "asterisk" for child in node.children):
        return Import(name, line_of(node), names=EVERYTHING)
    return Import(name, line_of(node), binds=name.rpartition(".")[2])


def _is_public(entry: Entry) -> bool:
    parent = entry.parent
    is_implied = entry.definition.kind == "constant" or (
        parent is not None and parent.definition.kind == "interface"
    )
    is_marked = not entry.modifiers.isdisjoint(("public", "protected"))
    is_open = is_marked or (is_implied and "private" not in entry.modifiers)
    return is_open and (parent is None or _is_public(parent))
