"""The facts of a C or C++ file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.languages import uses
from repotector.languages.facts import (
    CONDITIONAL,
    EVERYTHING,
    FIRST_PRIVATE_FLAG,
    PARSED,
    REEXPORT,
    Facts,
    Import,
)
from repotector.languages.outline import Declared, Entry, Outline
from repotector.languages.spans import Spans

ANGLED = FIRST_PRIVATE_FLAG

# A `.h` file may be in either language.
_CPP = rb"(?m)^[ \t]*(?:namespace\b[\w :]*(?:\{|$)|template[ \t]*<|class[ \t]+\w|public:)"
_DIRECTIVE = (
    rb"(?m)^[ \t]*#[ \t]*(?:(?:include|import)[ \t]*(\"[^\"\n]+\"|<[^>\n]+>)"
    rb"|(ifndef[ \t]+(\w+)\b.*+\s*+#[ \t]*define[ \t]+\3\b)|(if)|endif)"
)


class _Outline(Outline):
    transparent = frozenset(("type", "enum", "variable"))

    def refine(self, declared: Declared) -> Declared | None:
        node, name, kind, _ = declared
        if node.type == "preproc_def" and node.child_by_field_name("value") is None:
            return None  # An include guard or a switch.
        while name.type.endswith("_declarator") and name.named_children:
            inner = name.child_by_field_name("declarator") or name.named_children[-1]
            is_pointer = inner.type == "parenthesized_declarator"
            if name.type == "function_declarator" and not is_pointer and kind != "type":
                kind = "function"
            name = inner
        # `class EXPORT Cart { ... }` reads as a function that returns `class EXPORT`.
        returned = node.child_by_field_name("type")
        if kind == "function" and name == declared.name and returned:
            kind = "class" if returned.type in ("class_specifier", "struct_specifier") else kind
        return None if name.is_missing else declared._replace(name=name, kind=kind)


def extract(source: bytes, grammar: str) -> Facts:
    if grammar == "cpp" or re.search(_CPP, source):
        outline = _Outline(source, "cpp", "c", "cpp")
    else:
        outline = _Outline(source, "c", "c")
    used = uses.stored(uses.read_uses(outline, member_mark="->"))
    facts = outline.facts(_is_public, _includes(outline), used)
    # Macros defeat the grammar in most files, but no include is lost to that.
    return facts if outline.is_cut_short else facts._replace(state=PARSED)


def _includes(outline: Outline) -> Iterator[Import]:
    """The file's includes, read line by line.

    A directive may stand where the grammar allows none, as in an initialiser.
    """
    comments = Spans.of(outline.nodes["comment"])
    conditions: list[bool] = []
    line, counted = 1, 0
    for directive in re.finditer(_DIRECTIVE, outline.source):
        header, guard, _, condition = directive.groups()
        if directive.end() - 1 in comments:
            continue
        if header:
            line += outline.source.count(b"\n", counted, directive.start())
            counted = directive.start()
            flags = REEXPORT | (CONDITIONAL if any(conditions) else 0)
            flags |= ANGLED if header.startswith(b"<") else 0
            name = header[1:-1].decode("utf-8", "replace").replace("\\", "/")
            yield Import(name, line, flags, EVERYTHING)
        elif guard or condition:
            conditions.append(not guard or bool(conditions))
        else:
            del conditions[-1:]


def _is_public(entry: Entry) -> bool:
    return (
        entry.parent is not None or "static" not in entry.modifiers or "inline" in entry.modifiers
    )
