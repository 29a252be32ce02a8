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
    EVERYTHING,
    GUARDED,
    REEXPORT,
    STAR,
    TYPE_ONLY,
    Definition,
    Facts,
    Import,
    Names,
)
from repotector.languages.nodes import end_line_of, field_text, line_of, text_of
from repotector.languages.python.respelling import respelt
from repotector.languages.stumbles import read

if TYPE_CHECKING:
    from tree_sitter import Node

_MODULE, _FUNCTION = "", "<function>"
_CLAUSES = frozenset(("block", "ERROR", "elif_clause", "else_clause", "case_clause"))
_LOOPS = frozenset(("for_statement", "while_statement", "match_statement"))
_PATTERNS = frozenset(
    "pattern_list tuple_pattern list_pattern list_splat_pattern as_pattern_target tuple list "
    "parenthesized_expression type".split()
)
_STRING_STARTS = (b'"', b"'", b'r"', b"r'", b'u"', b"#")
_CATCHES_IMPORT = re.compile(r"\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b|^except\s*:")
# Any of these can give a module names that its text does not show.
_NAME_MAKERS = (b"global_enum", b"_convert_(")
# These can as well, unless they are only read.
_NAMESPACE_WRITES = {
    b"__path__": rb"(?<![.\w\"'])__path__\b",
    b"globals()": rb"(?<! in )globals\(\)(?!\.get\(|\[[^]\[\n]*\](?!\s*=[^=]))",
    b"sys.modules[": rb"sys\.modules\[(?:__name__|[^]\n]{0,200}\]\s*=(?!=| None\b))"
    rb"|setattr\(\s*sys\.modules\[",
}
_LITERAL_ALL = rb"(?m)^__all__ = [\[(][\w\s,\"']*[\])]$"
# Starting with the bracket lets the search skip ahead.
_TOP_LEVEL_NAME_MAKERS = re.compile(rb"\((?:(?<=\blocals\()\)|(?<=\bvars\()\)|(?<=\bexec\())|:=")
_UNREAD_NAME_MAKERS = (
    rb"(?m)\bimport[\s\\]*\*|^(?:def )?__getattr__\b|\b(?:locals\(\)|vars\(\)|exec\()"
)
_DEFINITIONS = ("function_definition", "class_definition")


def extract(source: bytes, grammar: str) -> Facts:
    reading = read(source, grammar, respelt)
    root = reading.root
    module = _Module(source)
    module.walk(root, _MODULE, 0)
    is_open = (
        bool(reading.unread and re.search(_UNREAD_NAME_MAKERS, reading.unread_text()))
        or module.makes_names
        or "__getattr__" in module.bound
        or any(maker in source for maker in _NAME_MAKERS)
        or any(word in source and re.search(use, source) for word, use in _NAMESPACE_WRITES.items())
    )
    public = module.public_names() if module.declared is None else module.declared
    traits = {
        "script": module.has_main or source.startswith(b"#!"),
        "fixed_star": module.declared is not None
        and source.count(b"__all__") == 1
        and re.search(_LITERAL_ALL, source),
    }
    facts = Facts(
        purpose=prose.header_purpose(module.docstring(root) or _opening_comment(root)),
        imports=tuple(module.imports),
        definitions=tuple(module.definitions),
        exports=tuple(dict.fromkeys(public)),
        bindings={name: name for name in module.bound},
        open_exports=is_open,
        extra={name: True for name, holds in traits.items() if holds},
    )
    return reading.noted_in(facts)


class _Module:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.imports: list[Import] = []
        self.definitions: list[Definition] = []
        self.bound: dict[str, None] = {}
        self.declared: list[str] | None = None
        self.has_main = False
        self.makes_names = False
        self._next_import = self._next_global = -1

    def public_names(self) -> list[str]:
        names = (definition.name for definition in self.definitions)
        return [name for name in names if "." not in name and not name.startswith("_")]

    def walk(self, parent: Node, scope: str, flags: int) -> None:
        """Read the statements under `parent`.

        `scope` is the dotted name of the enclosing class, if they belong to one.
        """
        for node in parent.named_children:
            kind = node.type
            if kind in _DEFINITIONS:
                self._define(node, node, scope, flags)
            elif kind == "decorated_definition":
                if definition := node.child_by_field_name("definition"):
                    self._define(node, definition, scope, flags)
            elif kind == "import_from_statement":
                self._import_from(node, scope, flags)
            elif kind == "import_statement":
                for module, alias in self._imported_names(node):
                    self._import(node, scope, flags, module, (), alias)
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
            elif scope == _MODULE and kind not in ("string", "comment"):
                self._top_level_statement(node)

    def _text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def _define(self, whole: Node, node: Node, scope: str, flags: int) -> None:
        body = node.child_by_field_name("body")
        if body is None:
            return
        is_class = node.type == "class_definition"
        start = body.start_byte
        if scope != _FUNCTION:
            name = self._text(node.child_by_field_name("name"))
            if scope == _MODULE:
                self.bound[name] = None
            else:
                name = f"{scope}.{name}"
            kind = "class" if is_class else "method" if scope else "function"
            may_have_doc = self.source.startswith(_STRING_STARTS, start)
            purpose = prose.first_sentence(self.docstring(body)) if may_have_doc else ""
            line, end_line = whole.start_point[0] + 1, whole.end_point[0] + 1
            header = self._header(node, start)
            self.definitions.append(Definition(name, kind, line, end_line, header, purpose))
            if is_class:
                self.walk(body, name, flags)
                return
        if self._spells_binding(start, body.end_byte):
            self.walk(body, _FUNCTION, flags if is_class else flags | DEFERRED)

    def _header(self, node: Node, end: int) -> str:
        header = self.source[node.start_byte : end]
        if b"#" in header:
            end = next((child.start_byte for child in node.children if child.type == ":"), end)
            header = self.source[node.start_byte : end]
        return prose.signature(header.rstrip().removesuffix(b":"))

    def docstring(self, body: Node) -> str:
        first = body.named_child(0) if body.named_child_count else None
        if first is not None and first.type == "comment":
            first = next((each for each in body.named_children if each.type != "comment"), None)
        return self._string_value(first) if first is not None and first.type == "string" else ""

    def _spells_binding(self, start: int, end: int) -> bool:
        """Whether this body holds `import` or `global`.

        Bodies come in source order, so the source is searched only once for each word.
        """
        if self._next_import < start:
            self._next_import = self._find(b"import", start)
        if self._next_global < start:
            self._next_global = self._find(b"global ", start)
        return self._next_import < end or self._next_global < end

    def _find(self, word: bytes, start: int) -> int:
        found = self.source.find(word, start)
        return found if found >= 0 else len(self.source)

    def _import_from(self, node: Node, scope: str, flags: int) -> None:
        module = self._dotted(node.child_by_field_name("module_name"))
        names = self._imported_names(node)
        if not names and any(child.type == "wildcard_import" for child in node.named_children):
            names = EVERYTHING
        self._import(node, scope, flags, module, names, "")

    def _import(
        self, node: Node, scope: str, flags: int, module: str, names: Names, alias: str
    ) -> None:
        if self.source.startswith(b"lazy", node.start_byte):
            flags |= DEFERRED
        if scope == _MODULE:
            flags |= REEXPORT
            for _, local in names or [("", alias.partition(".")[0])]:
                if local != STAR:
                    self.bound[local] = None
        self.imports.append(Import(module, line_of(node), flags, names, alias))

    def _imported_names(self, statement: Node) -> Names:
        names = []
        for node in statement.children_by_field_name("name"):
            if node.type == "aliased_import":
                name, alias = node.child_by_field_name("name"), node.child_by_field_name("alias")
                names.append((self._dotted(name), self._text(alias)))
            else:
                plain = self._dotted(node)
                names.append((plain, plain))
        return tuple(names)

    def _dotted(self, node: Node | None) -> str:
        text = self._text(node)
        return "".join(text.replace("\\", " ").split()) if " " in text or "\\" in text else text

    def _branch(self, node: Node, scope: str, flags: int) -> None:
        condition = field_text(node, "condition")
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
        start, end = node.byte_range
        self.makes_names |= _TOP_LEVEL_NAME_MAKERS.search(self.source, start, end) is not None
        if self.source.startswith(b"__all__", start):
            self.declared = self.declared or []
            self.declared += self._strings_in(node)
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
        names = self._target_names(target) if target is not None and scope == _MODULE else []
        for name in names:
            self.bound[name] = None
        return names

    def _target_names(self, target: Node) -> list[str]:
        if target.type == "identifier":
            return [self._text(target)]
        if target.type == "generic_type":
            return self._target_names(target.named_children[0])
        parts = target.named_children if target.type in _PATTERNS else []
        return [name for part in parts for name in self._target_names(part)]

    def _strings_in(self, node: Node) -> list[str]:
        if node.type == "string":
            return [self._string_value(node)]
        return [value for child in node.named_children for value in self._strings_in(child)]

    def _string_value(self, string: Node) -> str:
        return "".join(
            [self._text(part) for part in string.children if part.type == "string_content"]
        )


def _opening_comment(root: Node) -> str:
    comments = []
    for node in root.children:
        if node.type != "comment":
            break
        comment = text_of(node)
        if not comment.startswith(("#!", "# -*-")):
            comments.append(comment.lstrip("# "))
    return "\n".join(comments)
