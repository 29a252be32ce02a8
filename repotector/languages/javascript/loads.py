"""Finds imports that are not statements: `require()`, `import()`, import types and typed
comments. A search of the bytes says where one may be, and the tree says whether that place is
code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.base.text import decode
from repotector.languages.facts import (
    CONDITIONAL,
    DEFERRED,
    EVERYTHING,
    GUARDED,
    REEXPORT,
    STAR,
    TYPE_ONLY,
    Import,
    Names,
)
from repotector.languages.javascript.fact_flags import REQUIRED
from repotector.languages.javascript.nodes import FUNCTIONS, WRAPPERS, name_of
from repotector.languages.nodes import child_of_type, field_text, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


_KEYWORDS = (b"import", b"require")
_GAP = rb"(?:\s|/\*[^*]{0,400}+(?:\*(?!/)[^*]{0,400}+){0,9}\*/|//.{0,400}+\n)*+"
_LITERAL = rb"""(?P<quote>['"`])(?P<specifier>[^'"`\n]+)(?P=quote)"""
_ARGUMENT = rb"\s*\(%s%s%s(?:,|\)(?:\s*\.(?P<member>[\w$]+))?)" % (_GAP, _LITERAL, _GAP)
_REFERENCE = rb"///\s*<reference\s+path\s*=\s*" + _LITERAL
_JSDOC_IMPORT = rb"@import\s[^'\"@]{1,2000}?\bfrom\s*" + _LITERAL
_IN_JSDOC_TYPE = rb"@\w+\s*\{[^@]*\Z"
_THEN_MEMBER = rb"\(\s*\(?([\w$]+)\)?\s*=>\s*(?:\(\{\s*default:\s*)?\1\.([\w$]+)"
_PROMISE_METHODS = (b"then", b"catch", b"finally")
_CONTEXTS = {
    **dict.fromkeys(FUNCTIONS, DEFERRED),
    **dict.fromkeys(("if_statement", "switch_body", "ternary_expression"), CONDITIONAL),
    **dict.fromkeys(("catch_clause", "binary_expression"), CONDITIONAL),
    **dict.fromkeys(("type_annotation", "type_alias_declaration", "type_arguments"), TYPE_ONLY),
    "ambient_declaration": TYPE_ONLY,
}


class _Descent:
    """The nodes from the root to each of a rising series of offsets, at a linear total cost."""

    def __init__(self, source: bytes, root: Node) -> None:
        self.nodes = [root]
        self.flags = [0]
        """For each of the nodes, how an import inside it is made."""
        self.line = 1
        self._source = source
        self._offset = 0

    def go_to(self, offset: int) -> Node:
        nodes, flags = self.nodes, self.flags
        self.line += self._source.count(b"\n", self._offset, offset)
        self._offset = offset
        while len(nodes) > 1 and nodes[-1].end_byte <= offset:
            del nodes[-1], flags[-1]
        leaf = nodes[-1].descendant_for_byte_range(offset, offset + 1) or nodes[-1]
        while nodes[-1] != leaf and (child := nodes[-1].child_with_descendant(leaf)):
            # A function that is defined inside a `try` is not called inside it.
            inherited = flags[-1] & ~GUARDED if child.type in FUNCTIONS else flags[-1]
            guard = GUARDED if _is_caught(nodes[-1], child) else 0
            flags.append(inherited | guard | _CONTEXTS.get(child.type, 0))
            nodes.append(child)
        return leaf


def _is_caught(parent: Node, child: Node) -> bool:
    is_tried = parent.type == "try_statement" and child.type == "statement_block"
    return is_tried and parent.child_by_field_name("handler") is not None


def loads_in(source: bytes, root: Node, reads_jsdoc: bool) -> Iterator[Import]:
    descent = _Descent(source, root)
    # Two searches for a fixed word are several times faster than one for either.
    calls = (each for word in _KEYWORDS for each in re.finditer(word + _ARGUMENT, source))
    for match in sorted(calls, key=re.Match.start):
        leaf = descent.go_to(match.start())
        specifier = decode(match["specifier"])
        if "${" in specifier:
            continue
        if leaf.type == "comment":
            if reads_jsdoc and _is_jsdoc_type(source, leaf, match):
                yield Import(specifier, descent.line, TYPE_ONLY)
        elif leaf.start_byte == match.start() and _is_callee(source, leaf):
            yield _call(source, match, descent)
    if b"<reference" in source:
        for found in _in_comments(source, root, _REFERENCE, b"///"):
            yield found._replace(specifier="./" + found.specifier.removeprefix("./"))
    if reads_jsdoc and b"@import" in source:
        yield from _in_comments(source, root, _JSDOC_IMPORT, b"/**")


def _is_callee(source: bytes, leaf: Node) -> bool:
    """Whether the word is a free name, and not a property.

    Near a syntax error the grammar may confuse the two, so a preceding dot decides.
    """
    if leaf.type == "property_identifier":
        return not source[max(0, leaf.start_byte - 200) : leaf.start_byte].rstrip().endswith(b".")
    return leaf.type in ("import", "require", "identifier", "type_identifier")


def _is_jsdoc_type(source: bytes, comment: Node, match: re.Match[bytes]) -> bool:
    if not source.startswith(b"/**", comment.start_byte) or not match[0].startswith(b"import"):
        return False
    before = source[max(comment.start_byte, match.start() - 1000) : match.start()]
    tag = re.search(_IN_JSDOC_TYPE, before)
    return tag is not None and tag[0].count(b"{") > tag[0].count(b"}")


def _in_comments(source: bytes, root: Node, pattern: bytes, opener: bytes) -> Iterator[Import]:
    descent = _Descent(source, root)
    for match in re.finditer(pattern, source):
        leaf = descent.go_to(match.start())
        if leaf.type == "comment" and source.startswith(opener, leaf.start_byte):
            yield Import(decode(match["specifier"]), descent.line, TYPE_ONLY)


def _call(source: bytes, match: re.Match[bytes], descent: _Descent) -> Import:
    specifier, member = decode(match["specifier"]), match["member"]
    flags = descent.flags[-1]
    before = source[max(0, match.start() - 20) : match.start()].rstrip()
    if match[0].startswith(b"require"):
        flags |= REQUIRED
    elif flags & TYPE_ONLY or before.endswith(b"typeof") or member not in (None, *_PROMISE_METHODS):
        names = ((decode(member), decode(member)),) if member else ()
        return Import(specifier, descent.line, TYPE_ONLY, () if before.endswith(b"f") else names)
    else:
        flags |= DEFERRED | (GUARDED if member == b"catch" else 0)
        if member or not before.endswith(b"await"):
            picked = re.compile(_THEN_MEMBER).match(source, match.end())
            names = ((decode(picked[2]), decode(picked[2])),) if picked else ()
            return Import(specifier, descent.line, flags, names)
    # This leaves out the keyword, but not the one-letter name that a respelt `import()` is.
    spans = {(match.start(), match.start() + len(word)) for word in _KEYWORDS}
    outward = [node for node in descent.nodes[:-12:-1] if node.byte_range not in spans]
    found = _with_use(Import(specifier, descent.line, flags), outward)
    is_chained = len(found.names) == 1 and found.names[0][0].encode() in _PROMISE_METHODS
    return found._replace(names=()) if is_chained and not flags & REQUIRED else found


def _with_use(found: Import, outward: list[Node]) -> Import:
    """Add what the importer takes from a loaded module. `outward` starts at the call."""
    call, holders = outward[0], [node for node in outward[1:] if node.type not in WRAPPERS]
    if not holders:
        return found
    if call.type == "import_require_clause":
        flags = TYPE_ONLY if child_of_type(holders[0], "type") else 0
        return found._replace(binds=text_of(call.child(0)), flags=found.flags | flags)
    holder, member = holders[0], ""
    if holder.type == "member_expression" and len(holders) > 1:
        holder, member = holders[1], field_text(holder, "property")
    target = holder.child(0) or holder
    local = _local_name(holder, target)
    if member:
        return found._replace(names=((member, local or member),))
    if holder.type == "variable_declarator" and target.type == "object_pattern":
        return found._replace(names=_destructured(target))
    if holder.type == "assignment_expression" and target.text == b"module.exports":
        return found._replace(names=EVERYTHING, flags=found.flags | REEXPORT)
    return found._replace(binds=local)


def _local_name(holder: Node, target: Node) -> str:
    if holder.type in ("variable_declarator", "assignment_expression", "pair"):
        name = text_of(target).removeprefix("module.").removeprefix("exports.")
        return name if name.replace("$", "_").isidentifier() and name != "exports" else ""
    return ""


def _destructured(pattern: Node) -> Names:
    """The names that a pattern takes from a module.

    One with a default is left out, since it may be absent.
    """
    names = []
    for part in pattern.named_children:
        key, value = part.child_by_field_name("key"), part.child_by_field_name("value")
        if part.type == "shorthand_property_identifier_pattern":
            names.append((text_of(part), text_of(part)))
        elif part.type == "rest_pattern":
            names.append((STAR, STAR))
        elif key and value and "[" not in text_of(key) and value.type != "assignment_pattern":
            names.append((name_of(key), name_of(value if value.type == "identifier" else key)))
    return tuple(names)
