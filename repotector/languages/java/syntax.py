"""The facts of a Java file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages import uses
from repotector.languages.facts import EVERYTHING, Facts, Import
from repotector.languages.nodes import line_of, text_of
from repotector.languages.outline import Entry, Outline

if TYPE_CHECKING:
    from tree_sitter import Node


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "java")
    package = "".join(text_of(node) for node in outline.nodes["package"][:1])
    imports = [_import(node) for node in outline.nodes["import"]]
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
    is_open = inherits or outline.root.has_error or b"lombok" in source
    return facts._replace(bindings={**supplied, **facts.bindings}, open_exports=is_open)


def _import(node: Node) -> Import:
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
