"""The names that a Python file mentions, by the language's rules of scope."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages.mentions import Reader, Scope
from repotector.languages.nodes import field_text, line_of, text_of
from repotector.languages.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node


def read(source: bytes, grammar: str) -> Reader:
    return _Python(parse(source, grammar))


class _Python(Reader):
    def on_identifier(self, node: Node, scope: Scope, runs: bool) -> None:
        self.mention([text_of(node)], node, scope, runs)

    def on_attribute(self, node: Node, scope: Scope, runs: bool) -> None:
        words, base = [], node
        while base.type == "attribute":
            words.append(field_text(base, "attribute"))
            base = base.children[0]
        is_named = base.type == "identifier"
        self.mention([text_of(base) if is_named else "", *reversed(words)], node, scope, runs)
        if not is_named:
            self.visit([base], scope, runs)

    def on_keyword_argument(self, node: Node, scope: Scope, runs: bool) -> None:
        self.visit([node.child_by_field_name("value")], scope, runs)

    def on_function_definition(self, node: Node, scope: Scope, runs: bool) -> None:
        self._function(node, scope, runs, reads_annotations=False)

    on_lambda = on_function_definition

    def on_decorated_definition(self, node: Node, scope: Scope, runs: bool) -> None:
        *decorators, definition = node.named_children
        self.visit(decorators, scope, runs)
        if definition.type == "function_definition" and not scope.is_class:
            # A framework may build the arguments from their annotations.
            self._function(definition, scope, runs, reads_annotations=True)
        else:
            self.visit([definition], scope, runs)

    def _function(self, node: Node, scope: Scope, runs: bool, *, reads_annotations: bool) -> None:
        inner, field = Scope(scope), node.child_by_field_name
        self._target(field("name"), scope, runs)
        parameters = field("parameters")
        for parameter in parameters.named_children if parameters else ():
            has_more = parameter.type.endswith("_parameter")
            self._target(parameter.children[0] if has_more else parameter, inner, runs)
            self.visit([parameter.child_by_field_name("value")], scope, runs)
            self.visit([parameter.child_by_field_name("type")], scope, runs and reads_annotations)
        self.visit([field("return_type"), field("type_parameters")], scope, False)
        self.visit([field("body")], inner, runs)

    def on_class_definition(self, node: Node, scope: Scope, runs: bool) -> None:
        field = node.child_by_field_name
        self._target(field("name"), scope, runs)
        self.visit([field("superclasses"), field("type_parameters")], scope, runs)
        self.visit([field("body")], Scope(scope, is_class=True), runs)

    def on_list_comprehension(self, node: Node, scope: Scope, runs: bool) -> None:
        inner, is_first = scope.block(), True
        for part in node.named_children:
            if part.type == "for_in_clause":
                self._target(part.child_by_field_name("left"), inner, runs)
                self.visit(part.children_by_field_name("right"), scope if is_first else inner, runs)
                is_first = False
            else:
                self.visit([part], inner, runs)

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_assignment(self, node: Node, scope: Scope, runs: bool) -> None:
        field = node.child_by_field_name
        self._target(field("left"), scope, runs)
        # A class's annotations may be its fields, which a library fills and checks.
        self.visit([field("type")], scope, runs and scope.is_class)
        self.visit([field("right"), field("body"), field("alternative")], scope, runs)

    on_for_statement = on_assignment

    def on_named_expression(self, node: Node, scope: Scope, runs: bool) -> None:
        self._target(node.child_by_field_name("name"), scope.function, runs)
        self.visit([node.child_by_field_name("value")], scope, runs)

    def on_as_pattern_target(self, node: Node, scope: Scope, runs: bool) -> None:
        self._target(node, scope, runs)

    def _target(self, target: Node | None, scope: Scope, runs: bool) -> None:
        parts = [target] if target else []
        for part in parts:
            if part.type == "identifier":
                self.bind(text_of(part), part, scope)
            elif part.type in ("attribute", "subscript"):
                self.visit([part], scope, runs)
            else:
                parts += part.named_children

    def on_dotted_name(self, node: Node, scope: Scope, runs: bool) -> None:
        """Visit a dotted name, which outside imports stands only in the patterns of a `match`."""
        words = list(map(text_of, node.named_children))
        if len(words) > 1 or (node.parent and node.parent.type == "class_pattern"):
            self.mention(words, node, scope, runs)
        else:
            self.bind(words[0], node, scope)

    def on_keyword_pattern(self, node: Node, scope: Scope, runs: bool) -> None:
        self.visit(node.named_children[1:], scope, runs)

    def on_global_statement(self, node: Node, scope: Scope, runs: bool) -> None:
        scope.globals.update(map(text_of, node.named_children))

    def on_import_statement(self, node: Node, scope: Scope, runs: bool) -> None:
        for name in node.children_by_field_name("name"):
            local = text_of(name.child_by_field_name("alias") or name)
            scope.imported[local.partition(".")[0]].append(line_of(node))

    on_import_from_statement = on_future_import_statement = on_import_statement

    def on_if_statement(self, node: Node, scope: Scope, runs: bool) -> None:
        condition = node.child_by_field_name("condition")
        is_main = scope.parent is None and "__main__" in text_of(condition)
        self.visit(node.named_children, scope, runs and not is_main)

    def on_type(self, node: Node, scope: Scope, runs: bool) -> None:
        """Visit an annotation. Its strings are forward references, except those of a `Literal`."""
        parts = node.named_children
        for part in parts:
            if part.type == "string":
                for chain in re.findall(r"[^\W\d][\w.]*", text_of(part)):
                    self.mention(chain.split("."), part, scope, runs)
            elif part.type in ("identifier", "attribute", "call"):
                self.visit([part], scope, runs)
            elif not _is_literal(part):
                parts += part.named_children


def _is_literal(node: Node) -> bool:
    if node.type not in ("generic_type", "subscript"):
        return False
    name = node.children[0]
    return name.type in ("identifier", "attribute") and text_of(name).endswith("Literal")
