"""What the top-level statements of a module import, define and export."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.base.text import decode
from repotector.languages.facts import (
    EVERYTHING,
    REEXPORT,
    STAR,
    TYPE_ONLY,
    Definition,
    Import,
    Names,
)
from repotector.languages.javascript import declarations
from repotector.languages.javascript.comments import documented
from repotector.languages.javascript.declarations import Declared
from repotector.languages.javascript.fact_flags import AUGMENTING, DEFAULT
from repotector.languages.javascript.nodes import is_load, name_of
from repotector.languages.nodes import child_of_type, end_line_of, field_text, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_KEYWORD = re.compile(rb"(?:import|export)\s+type(?:of)?\b(?!\s*(?:,|=|from\s*['\"]))")
_TYPE_SPECIFIER = re.compile(rb"type(?:of)?\s+(?!as\s+[\w$]+$)")
_BARE_NAMES = re.compile(rb"\{(?:\s*+[\w$]++\s*+(?:,|(?=\})))*+\s*+\}")
_COMMONJS_TARGET = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")
_MEMBER_TARGET = re.compile(r"([\w$]+)(?:\.prototype)?\.([\w$]+)")
_WITHOUT_CODE = frozenset(
    """import_statement ambient_declaration interface_declaration type_alias_declaration
    function_signature empty_statement""".split()
)


class Module:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.imports: list[Import] = []
        self.definitions: list[Definition] = []
        self.exported: dict[str, str] = {}
        self.augments: dict[str, tuple[str, ...]] = {}
        self.has_exports = False
        self.is_open = False
        self.is_one_value = False
        self._has_code = self._has_imports = False
        self._declared_modules: list[Import] = []

    def implicit_exports(self) -> list[str]:
        """The names that are exported without `export`.

        A file without code may be a `.d.ts`, which exports all its definitions.
        """
        names = () if self._has_code else (each.name for each in self.definitions)
        return [name for name in names if "." not in name]

    def augmented(self) -> list[Import]:
        """The modules that this file adds to.

        Outside a module, `declare module "x"` stands in for `x`, and does not add to it.
        """
        is_module = self.has_exports or self._has_imports
        return [each for each in self._declared_modules if is_module or each.specifier[:1] == "."]

    def walk(self, root: Node) -> None:
        for node, start, purpose in documented(root):
            kind = node.type
            if kind == "import_statement":
                self._import(node)
                continue
            if kind == "export_statement":
                declared = self._export(node)
            else:
                self._has_code |= kind not in _WITHOUT_CODE
                declared = self._statement(node)
            if declared:
                declarations.record(self.definitions, declared, start, end_line_of(node), purpose)

    def _import(self, node: Node) -> None:
        self._has_imports = True
        self.read_link(node, line_of(node), self.source)
        # The grammar reads `export import a = require("a")` only with `export` blanked.
        is_exported = self.source.endswith(b"export ", 0, node.start_byte)
        if is_exported and (clause := child_of_type(node, "import_require_clause")):
            self.exported[text_of(clause.child(0))] = text_of(clause.child(0))

    def read_link(self, node: Node, line: int, source: bytes) -> None:
        """Read an `import` or an `export … from`. `source` is the text before any repair."""
        specifier = node.child_by_field_name("source")
        if specifier is None:
            return
        clause = child_of_type(node, "import_clause") or node
        names: Names = ()
        binds, only_types = "", False
        for part in clause.children:
            kind = part.type
            if kind == "identifier":
                names += ((DEFAULT, text_of(part)),)
            elif kind in ("namespace_import", "namespace_export"):
                binds = name_of(part.children[-1])
            elif kind == "*":
                names += EVERYTHING
            elif kind in ("named_imports", "export_clause"):
                listed, are_types = _listed(part, source)
                only_types = are_types and not names
                names += listed
        flags = TYPE_ONLY if only_types or _TYPE_KEYWORD.match(source, node.start_byte) else 0
        if node.type == "export_statement":
            flags |= REEXPORT
            offered = [binds] if binds else [alias for _, alias in names if alias != STAR]
            self.exported.update((name, name) for name in offered)
        self.imports.append(Import(name_of(specifier), line, flags, names, binds))

    def _export(self, node: Node) -> list[Declared]:
        self.has_exports = True
        if declaration := node.child_by_field_name("declaration"):
            self._has_code = self._has_code or declarations.has_code(declaration)
            declared = declarations.declared_by(declaration)
            names = declarations.names_bound(declaration, declared)
            if child_of_type(node, DEFAULT):
                self.exported.update((DEFAULT, name) for name in names)
            else:
                self.exported.update((name, name) for name in names)
            return declared
        if value := node.child_by_field_name("value"):
            self._has_code = True
            return self._offer(DEFAULT, value, "export default")
        if node.child_by_field_name("source"):
            self.read_link(node, line_of(node), self.source)
        elif clause := child_of_type(node, "export_clause"):
            self._has_code = True
            self.exported.update((alias, name) for name, alias in _listed(clause, self.source)[0])
        elif child_of_type(node, "="):
            self.is_open = self.is_one_value = True
            return self._offer(DEFAULT, node.named_children[-1], "export =")
        return []

    def _offer(self, name: str, value: Node, label: str) -> list[Declared]:
        """Export `value`, which is a local name or else is defined on the spot."""
        if value.type in ("identifier", "shorthand_property_identifier"):
            self.exported[name] = text_of(value)
            return []
        own_name = declarations.own_name(value) if name == DEFAULT else ""
        self.exported[name] = own_name or name
        return [] if is_load(value) else declarations.of_value(own_name or name, label, value)

    def _statement(self, node: Node) -> list[Declared]:
        inner = node.named_child(0) if node.named_child_count else None
        if inner is None:
            return []
        if node.type == "ambient_declaration" and inner.type == "module":
            self._ambient_module(inner)
        elif node.type == "expression_statement":
            if inner.type == "assignment_expression":
                return self._assignment(inner)
            node = inner
        return declarations.declared_by(node)

    def _ambient_module(self, node: Node) -> None:
        self.is_open = True
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        # What the block exports belongs to the module that it declares, not to this file.
        block = Module(self.source)
        if body:
            block.walk(body)
        self.imports += (each._replace(flags=TYPE_ONLY) for each in block.imports)
        if name and name.type == "string":
            specifier = name_of(name)
            added = (each.name for each in block.definitions if "." not in each.name)
            known = self.augments.get(specifier, ())
            self.augments[specifier] = tuple(dict.fromkeys((*known, *added, *block.exported)))
            self._declared_modules.append(Import(specifier, line_of(node), TYPE_ONLY | AUGMENTING))

    def _assignment(self, node: Node) -> list[Declared]:
        """The definitions that an assignment makes: CommonJS exports, or methods of an object or
        prototype."""
        targets, value = [], node
        while value.type == "assignment_expression":
            targets.append(field_text(value, "left"))
            value = value.child_by_field_name("right") or value.children[-1]
        declared = []
        for target in targets:
            if export := _COMMONJS_TARGET.fullmatch(target):
                self.is_open = True
                if export[1]:
                    declared += self._offer(export[1], value, target)
                elif value.type == "object":
                    self._offer_properties(value)
                elif not is_load(value):
                    self.is_one_value = True
                    declared += self._offer(DEFAULT, value, target)
            elif declarations.is_function(value) and (member := _MEMBER_TARGET.fullmatch(target)):
                declared += declarations.of_value(f"{member[1]}.{member[2]}", target, value)
        return declared

    def _offer_properties(self, literal: Node) -> None:
        for node, start, purpose in documented(literal):
            key = node.child_by_field_name("key") or node.child_by_field_name("name") or node
            if key.type in ("property_identifier", "shorthand_property_identifier", "string"):
                name = name_of(key)
                declared = self._offer(name, node.child_by_field_name("value") or node, name)
                declarations.record(self.definitions, declared, start, end_line_of(node), purpose)


def _listed(clause: Node, source: bytes) -> tuple[Names, bool]:
    """The names between the braces, and whether they are all marked as types."""
    start, end = clause.byte_range
    # Most lists hold bare names only, which are far quicker to read from the text.
    if _BARE_NAMES.fullmatch(source, start, end):
        names = source[start + 1 : end - 1].decode().replace(",", " ").split()
        return tuple(zip(names, names, strict=True)), False
    specifiers = [each for each in clause.named_children if each.type.endswith("_specifier")]
    marks = (_TYPE_SPECIFIER.match(source, *each.byte_range) for each in specifiers)
    return tuple(_renaming(each, source) for each in specifiers), bool(specifiers) and all(marks)


def _renaming(specifier: Node, source: bytes) -> tuple[str, str]:
    name = specifier.child_by_field_name("name") or specifier
    alias = specifier.child_by_field_name("alias") or name
    taken, given = (decode(source[each.start_byte : each.end_byte]) for each in (name, alias))
    return taken.strip("'\""), given.strip("'\"")
