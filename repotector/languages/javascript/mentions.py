"""The names that a JavaScript or TypeScript file mentions, by the language's rules of scope."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages.javascript import components, recovery
from repotector.languages.javascript.nodes import is_load, name_of, unwrapped
from repotector.languages.mentions import SELF, Reader, Scope
from repotector.languages.nodes import line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_CHAINS = ("member_expression", "nested_identifier", "nested_type_identifier")
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")
_LISTS = ("formal_parameters", "object_pattern", "array_pattern", "rest_pattern", "type_parameters")
_EXPRESSIONS = ("function_expression", "generator_function", "class")


def read(source: bytes, grammar: str) -> Reader:
    if grammar in components.FORMATS:
        source, grammar, _ = components.scripts_of(source, grammar)
    return _Script(recovery.read_script(source, grammar).root)


class _Script(Reader):
    def on_identifier(self, node: Node, scope: Scope, runs: bool) -> None:
        self.mention([text_of(node)], node, scope, runs)

    on_shorthand_property_identifier = on_identifier

    def on_type_identifier(self, node: Node, scope: Scope, runs: bool) -> None:
        self.mention([text_of(node)], node, scope, False)

    def on_type_annotation(self, node: Node, scope: Scope, runs: bool) -> None:
        self.visit(node.named_children, scope, False)

    on_type_query = on_type_arguments = on_type_annotation

    def on_member_expression(self, node: Node, scope: Scope, runs: bool) -> None:
        words, base = _chain(node)
        self.mention(words, node, scope, runs)
        if not words[0]:
            self.visit([base], scope, runs)

    on_nested_identifier = on_nested_type_identifier = on_member_expression

    def on_subscript_expression(self, node: Node, scope: Scope, runs: bool) -> None:
        index = node.child_by_field_name("index")
        if index is not None and index.type == "string":
            self.mention([*_chain(node.children[0])[0], name_of(index)], node, scope, runs)
        self.visit(node.named_children, scope, runs)

    def on_jsx_opening_element(self, node: Node, scope: Scope, runs: bool) -> None:
        parts = node.named_children
        is_html = parts and parts[0].type == "identifier" and text_of(parts[0])[:1].islower()
        self.visit(parts[1:] if is_html else parts, scope, runs)

    on_jsx_self_closing_element = on_jsx_opening_element

    def on_import_statement(self, node: Node, scope: Scope, runs: bool) -> None:
        """Skip the statement, since the file's links already say what it takes."""

    on_jsx_closing_element = on_import_statement

    def on_export_statement(self, node: Node, scope: Scope, runs: bool) -> None:
        if node.child_by_field_name("source") is None:
            for part in node.named_children:
                self.visit([part], scope, runs and part.type != "identifier")

    def on_export_specifier(self, node: Node, scope: Scope, runs: bool) -> None:
        self.visit([node.child_by_field_name("name")], scope, False)

    def on_assignment_expression(self, node: Node, scope: Scope, runs: bool) -> None:
        target, value = node.children[0], node.children[-1]
        if scope.parent is not None or not text_of(target).startswith(("module.exp", "exports.")):
            self.visit([target, value], scope, runs)
            return
        for part in value.named_children if value.type == "object" else [value]:
            self.visit([part], scope, runs and not part.type.endswith("identifier"))

    def on_statement_block(self, node: Node, scope: Scope, runs: bool) -> None:
        self.visit(node.named_children, scope.block(), runs)

    on_for_statement = on_switch_body = on_statement_block

    def on_for_in_statement(self, node: Node, scope: Scope, runs: bool) -> None:
        inner, field = scope.block(), node.child_by_field_name
        if field("kind"):
            self._declare(field("left"), inner, runs)
        else:
            self.visit([field("left")], scope, runs)
        self.visit([field("right")], scope, runs)
        self.visit([field("body")], inner, runs)

    def on_function_declaration(self, node: Node, scope: Scope, runs: bool) -> None:
        """Visit anything with a name, parameters or type parameters of its own, in a new scope."""
        inner = scope.block() if node.type == "catch_clause" else Scope(scope)
        for number, child in enumerate(node.children):
            role = node.field_name_for_child(number)
            if role == "name":
                self._declare(child, inner if node.type in _EXPRESSIONS else scope, runs)
            elif role in ("parameter", "parameters", "type_parameters"):
                self._declare(child, inner, runs)
            elif child.is_named:
                self.visit([child], inner, runs)

    on_function_expression = on_arrow_function = on_function_declaration
    on_generator_function = on_generator_function_declaration = on_function_declaration
    on_method_definition = on_catch_clause = on_function_declaration
    on_class = on_class_declaration = on_abstract_class_declaration = on_function_declaration
    on_function_signature = on_method_signature = on_function_declaration
    on_abstract_method_signature = on_call_signature = on_function_declaration
    on_function_type = on_constructor_type = on_construct_signature = on_function_declaration
    on_interface_declaration = on_type_alias_declaration = on_function_declaration
    on_enum_declaration = on_internal_module = on_index_signature = on_function_declaration

    def on_lexical_declaration(self, node: Node, scope: Scope, runs: bool) -> None:
        home = scope.function if node.type == "variable_declaration" else scope
        for declarator in node.named_children:
            target, value = map(declarator.child_by_field_name, ("name", "value"))
            self.visit([declarator.child_by_field_name("type")], scope, runs)
            if value is not None and is_load(value):
                for name in self._declare(target, home, runs):
                    home.imported[name].append(line_of(value))
            else:
                self._declare(target, home, runs, _chain(unwrapped(value))[0] if value else None)
                self.visit([value], scope, runs)

    on_variable_declaration = on_lexical_declaration

    def _declare(
        self, pattern: Node | None, scope: Scope, runs: bool, source: list[str] | None = None
    ) -> list[str]:
        """Bind the names of a pattern. `source` is the chain whose members it takes."""
        names, parts = [], [pattern] if pattern else []
        for part in parts:
            if part.type in _NAMES:
                names.append(text_of(part))
                self.bind(names[-1], part, scope)
            elif part.type in _LISTS:
                parts += part.named_children
                holder = source if source and part == pattern else [""]
                for key in part.named_children if part.type == "object_pattern" else ():
                    member = name_of(key.child(0) if key.child_count else key)
                    self.mention([*holder, member], key, scope, runs)
            else:
                fields = map(part.child_by_field_name, ("pattern", "left", "name"))
                inner = next(filter(None, fields), None)
                if part.type == "pair_pattern":
                    inner = part.child_by_field_name("value")
                parts += [inner] if inner else []
                self.visit((each for each in part.named_children if each != inner), scope, runs)
        return names


def _chain(node: Node) -> tuple[list[str], Node]:
    """The words of `a.b.c`, and what the first of them stands for."""
    words = []
    while node.type in _CHAINS:
        words.append(text_of(node.children[-1]))
        node = node.children[0]
    if node.type == "identifier":
        return [text_of(node), *reversed(words)], node
    head = SELF if node.type == "this" else ""
    return [head, *reversed(words)], node
