"""The facts of a Python file.

Statements are walked rather than queried: a query visits every node, while a function body needs a
look only if it spells `import` or `global`. That saves a third of the parse time.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages import prose
from repotector.languages.facts import (
    CONDITIONAL,
    DEFERRED,
    GUARDED,
    PARSED,
    PARTIAL,
    REEXPORT,
    STAR,
    TYPE_ONLY,
    Definition,
    Facts,
    Import,
)
from repotector.languages.parsing import end_line_of, line_of, parse, text_of
from repotector.languages.python.respelling import respelt

if TYPE_CHECKING:
    from tree_sitter import Node

_MODULE, _FUNCTION = "", "<function>"
_CLAUSES = frozenset(("block", "ERROR", "elif_clause", "else_clause", "case_clause"))
_LOOPS = frozenset(("for_statement", "while_statement", "match_statement"))
_PATTERNS = frozenset(
    (
        *("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"),
        *("as_pattern_target", "tuple", "list", "parenthesized_expression", "type"),
    )
)
_STRING_STARTS = (b'"', b"'", b'r"', b"r'", b'u"', b"#")
_CATCHES_IMPORT = re.compile(r"\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b|^except\s*:")
# Any of these can give a module names that its text does not show.
_NAME_MAKERS = (b"sys.modules[__name__", b"global_enum", b"_convert_(")
# These can as well, unless they are only read.
_NAMESPACE_WRITES = {
    b"__path__": rb"(?<![.\w\"'])__path__\b",
    b"globals()": rb"(?<! in )globals\(\)(?!\.get\(|\[[^]\[\n]*\](?!\s*=[^=]))",
    b"sys.modules[": rb"sys\.modules\[[^]\n]*\]\s*=[^=]|setattr\(\s*sys\.modules\[",
}
_LITERAL_ALL = rb"(?m)^__all__ = [\[(][\w\s,\"']*[\])]$"
_TOP_LEVEL_NAME_MAKERS = re.compile(rb"\b(locals\(\)|vars\(\)|exec\()|:=")


def extract(source: bytes, grammar: str) -> Facts:
    root = parse(source, grammar)
    if root.has_error and (known := respelt(source)) != source:
        root = parse(known, grammar)
    module = _Module(source)
    module.walk(root, _MODULE, 0)
    is_open = (
        root.has_error
        or module.makes_names
        or "__getattr__" in module.bound
        or any(maker in source for maker in _NAME_MAKERS)
        or any(word in source and re.search(use, source) for word, use in _NAMESPACE_WRITES.items())
    )
    public = module.public_names() if module.declared is None else module.declared
    traits = {
        "script": module.has_main or source.startswith(b"#!"),
        "fixed_star": source.count(b"__all__") == 1 and re.search(_LITERAL_ALL, source),
    }
    return Facts(
        state=PARTIAL if root.has_error else PARSED,
        purpose=_purpose(root),
        imports=tuple(module.imports),
        definitions=tuple(module.definitions),
        exports=tuple(dict.fromkeys(public)),
        bindings={name: name for name in module.bound},
        open_exports=is_open,
        extra={name: True for name, holds in traits.items() if holds},
    )


class _Module:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.imports: list[Import] = []
        self.definitions: list[Definition] = []
        self.bound: dict[str, None] = {}
        self.declared: list[str] | None = None
        self.has_main = False
        self.makes_names = False

    def public_names(self) -> list[str]:
        names = (definition.name for definition in self.definitions)
        return [name for name in names if "." not in name and not name.startswith("_")]

    def walk(self, parent: Node, scope: str, flags: int) -> None:
        """`scope` is the dotted name of the enclosing class, if the statements belong to one."""
        for node in parent.named_children:
            kind = node.type
            if kind in ("function_definition", "class_definition"):
                self._define(node, node, scope, flags)
            elif kind == "decorated_definition":
                if definition := node.child_by_field_name("definition"):
                    self._define(node, definition, scope, flags)
            elif kind == "import_from_statement":
                self._import_from(node, scope, flags)
            elif kind == "import_statement":
                self._import(node, scope, flags)
            elif kind == "if_statement":
                self._branch(node, scope, flags)
            elif kind == "try_statement":
                self._try(node, scope, flags)
            elif kind == "with_statement":
                self._with(node, scope, flags)
            elif kind in _LOOPS:
                self._bind(node.child_by_field_name("left"), scope)
                self.walk(node, scope, flags | CONDITIONAL)
            elif kind in _CLAUSES:
                self.walk(node, scope, flags)
            elif kind == "global_statement":
                self.bound.update((text_of(name), None) for name in node.named_children)
            elif scope == _MODULE:
                self._top_level_statement(node)

    def _define(self, whole: Node, node: Node, scope: str, flags: int) -> None:
        body = node.child_by_field_name("body")
        if body is None:
            return
        is_class = node.type == "class_definition"
        inner = _FUNCTION
        if scope != _FUNCTION:
            name = text_of(node.child_by_field_name("name"))
            if scope == _MODULE:
                self.bound[name] = None
            else:
                name = f"{scope}.{name}"
            kind = "class" if is_class else "method" if scope else "function"
            header, purpose = self._header(node, body), self._summary(body)
            span = line_of(whole), end_line_of(whole)
            self.definitions.append(Definition(name, kind, *span, header, purpose))
            inner = name if is_class else _FUNCTION
        if inner != _FUNCTION or self._spells_binding(body):
            self.walk(body, inner, flags if is_class else flags | DEFERRED)

    def _header(self, node: Node, body: Node) -> str:
        header = self.source[node.start_byte : body.start_byte]
        if b"#" in header:
            end = next((child for child in node.children if child.type == ":"), body)
            header = self.source[node.start_byte : end.start_byte]
        return prose.signature(header.rstrip().removesuffix(b":"))

    def _summary(self, body: Node) -> str:
        is_likely = self.source.startswith(_STRING_STARTS, body.start_byte)
        return prose.first_sentence(_docstring(body)) if is_likely else ""

    def _spells_binding(self, node: Node) -> bool:
        start, end = node.byte_range
        find = self.source.find
        return find(b"import", start, end) >= 0 or find(b"global ", start, end) >= 0

    def _import(self, node: Node, scope: str, flags: int) -> None:
        for module, alias in _imported_names(node):
            self._add(node, Import(module, line_of(node), flags, binds=alias), scope)

    def _import_from(self, node: Node, scope: str, flags: int) -> None:
        module = _dotted(node.child_by_field_name("module_name"))
        names = _imported_names(node)
        if any(child.type == "wildcard_import" for child in node.named_children):
            names = ((STAR, STAR),)
        self._add(node, Import(module, line_of(node), flags, names), scope)

    def _add(self, node: Node, found: Import, scope: str) -> None:
        if self.source.startswith(b"lazy", node.start_byte):
            found = found._replace(flags=found.flags | DEFERRED)
        if scope == _MODULE:
            found = found._replace(flags=found.flags | REEXPORT)
            locals_ = [local for _, local in found.names] or [found.binds.partition(".")[0]]
            self.bound.update((local, None) for local in locals_ if local != STAR)
        self.imports.append(found)

    def _branch(self, node: Node, scope: str, flags: int) -> None:
        condition = text_of(node.child_by_field_name("condition"))
        self.makes_names |= scope == _MODULE and ":=" in condition
        taken = otherwise = CONDITIONAL
        if condition.endswith(("TYPE_CHECKING", "MYPY")) or condition == "False":
            taken, otherwise = (0, TYPE_ONLY) if condition.startswith("not ") else (TYPE_ONLY, 0)
        elif "__name__" in condition and "__main__" in condition:
            self.has_main = True
            taken = DEFERRED
        for child in node.named_children:
            if child.type in _CLAUSES:
                self.walk(child, scope, flags | (taken if child.type == "block" else otherwise))

    def _try(self, node: Node, scope: str, flags: int) -> None:
        clauses = node.named_children
        handlers = [clause for clause in clauses if clause.type == "except_clause"]
        is_caught = any(_CATCHES_IMPORT.search(self._clause_header(each)) for each in handlers)
        for clause in clauses:
            if clause.type == "block":
                self.walk(clause, scope, flags | (GUARDED if is_caught else 0))
            else:
                is_sure = clause.type == "finally_clause"
                self.walk(clause, scope, flags if is_sure else flags | CONDITIONAL)

    def _with(self, node: Node, scope: str, flags: int) -> None:
        for item in node.named_children[0].named_children:
            if value := item.child_by_field_name("value"):
                self._bind(value.child_by_field_name("alias"), scope)
        is_caught = _CATCHES_IMPORT.search(self._clause_header(node))
        self.walk(node, scope, flags | (GUARDED if is_caught else 0))

    def _clause_header(self, clause: Node) -> str:
        end = clause.named_children[-1].start_byte if clause.named_children else clause.end_byte
        return self.source[clause.start_byte : end].decode("utf-8", "replace")

    def _top_level_statement(self, node: Node) -> None:
        if node.type in ("string", "comment"):
            return
        start, end = node.byte_range
        self.makes_names |= _TOP_LEVEL_NAME_MAKERS.search(self.source, start, end) is not None
        if self.source.startswith(b"__all__", start):
            self.declared = (self.declared or []) + _strings_in(node)
        link: Node | None = node
        while link is not None and link.type in ("assignment", "type_alias_statement"):
            right = link.child_by_field_name("right")
            # The value stays out of the signature: it may be a secret.
            declaration = self.source[link.start_byte : right.start_byte if right else end]
            header = prose.signature(declaration).rstrip("= \\")
            kind = "variable" if link.type == "assignment" else "type"
            for name in self._bind(link.child_by_field_name("left"), _MODULE):
                span = line_of(node), end_line_of(node)
                self.definitions.append(Definition(name, kind, *span, header))
            link = right

    def _bind(self, target: Node | None, scope: str) -> list[str]:
        names = _target_names(target) if target is not None and scope == _MODULE else []
        self.bound.update((name, None) for name in names)
        return names


def _target_names(target: Node) -> list[str]:
    if target.type == "identifier":
        return [text_of(target)]
    if target.type == "generic_type":
        return _target_names(target.named_children[0])
    parts = target.named_children if target.type in _PATTERNS else []
    return [name for part in parts for name in _target_names(part)]


def _dotted(node: Node | None) -> str:
    text = text_of(node)
    return "".join(text.replace("\\", " ").split()) if " " in text or "\\" in text else text


def _imported_names(statement: Node) -> tuple[tuple[str, str], ...]:
    names = []
    for node in statement.children_by_field_name("name"):
        if node.type == "aliased_import":
            name, alias = node.child_by_field_name("name"), node.child_by_field_name("alias")
            names.append((_dotted(name), text_of(alias)))
        else:
            names.append((plain := _dotted(node), plain))
    return tuple(names)


def _strings_in(node: Node) -> list[str]:
    if node.type == "string":
        return [_string_value(node)]
    return [value for child in node.named_children for value in _strings_in(child)]


def _string_value(string: Node) -> str:
    return "".join(text_of(part) for part in string.children if part.type == "string_content")


def _docstring(body: Node) -> str:
    first = body.named_child(0) if body.named_child_count else None
    while first is not None and first.type == "comment":
        first = first.next_named_sibling
    return _string_value(first) if first is not None and first.type == "string" else ""


def _purpose(root: Node) -> str:
    if docstring := _docstring(root):
        return prose.header_purpose(docstring)
    comments = []
    for node in root.children:
        if node.type != "comment":
            break
        comment = text_of(node)
        if not comment.startswith(("#!", "# -*-")):
            comments.append(comment.lstrip("# "))
    return prose.header_purpose("\n".join(comments))
