"""The declarations of a file.

An object that has no name of its own has its members declared under the name of its place:
`api.get` for `const api = {get() {}}`, `Button.props.label` for an inline type of a parameter, and
`createCart.total` for the literal that a function returns.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from repotector.languages.javascript.fact_flags import DEFAULT
from repotector.languages.javascript.nodes import is_load, name_of
from repotector.languages.javascript.symbols import prototypes, scopes
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.returns import essence, returned_by
from repotector.languages.javascript.symbols.scopes import Block, key_of, keywords_of, member_key
from repotector.languages.javascript.symbols.types import (
    operands,
    parameter_name,
    parameter_nodes,
    qualified,
)
from repotector.languages.javascript.symbols.values import Values, is_constant
from repotector.languages.javascript.symbols.vocabulary import derived
from repotector.languages.model.declarations import (
    ABSTRACT,
    ALIAS,
    CLASS,
    CONSTRUCTOR,
    FUNCTION,
    OPEN,
    OPTIONAL,
    STATIC,
    VARIABLE,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import IMPORT, NAME, UNKNOWN, Expression
from repotector.languages.nodes import (
    child_of_type,
    end_line_of,
    field,
    first_part,
    line_of,
    parts,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_NEVER_NARROWED = ("object", "new_expression", "as_expression", "call_expression")
_MODIFIERS = {"static": STATIC, "abstract": ABSTRACT, "?": OPTIONAL}
_COMMONJS = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")
_LITERAL = re.compile(r"\d+|['\"].*")
_SET_ON_THIS = re.compile(rb"\bthis\.(#?[\w$]+)\s*(?:\|\||\?\?)?=(?![=>])")
# Beyond these limits a literal is data, whose keys are not worth a declaration each.
_MOST_KEYS, _DEEPEST_NAME = 400, 5


class Declarer:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._types = values.types
        self._everywhere = 0 if values.is_typed else js.UNCHECKED
        self._unnamed: Counter[tuple[str, int]] = Counter()
        self.declarations: list[Declaration] = []
        self.names: dict[int, str] = {}
        """The declared name of each node that has one, by its id."""
        self.scopes: dict[int, Block] = {}
        """The scope within each declared class and namespace, by the id of its node."""

    def statements(self, body: Node, block: Block, prefix: str = "") -> None:
        flags = STATIC if prefix else 0
        by_prototype = {} if self._values.is_typed else prototypes.methods_in(body)
        for statement in body.named_children:
            node = scopes.bare(statement)
            kind, name = node.type, prefix + text_of(field(node, "name"))
            if kind == "import_statement":
                self._import(node)
            elif kind == "import_alias":
                alias, target = parts(node)
                self._add(prefix + text_of(alias), ALIAS, node, flags, qualified(target, block))
            elif methods := by_prototype.get(name):
                self._add(name, CLASS, node, flags)
                for key, assignment in methods:
                    self._holder(f"{name}.{key}", assignment, field(assignment, "right"), block, 0)
            elif kind in scopes.FUNCTION_STATEMENTS or kind == "function_signature":
                self._function(name, node, block, flags)
            elif kind in scopes.CLASSES:
                self._class(name, node, block, flags)
            elif kind in scopes.TYPE_STATEMENTS:
                self._type(name, node, block, flags | js.TYPE_ONLY)
            elif kind == "enum_declaration":
                self._add(name, CLASS, node, flags | js.CONTAINER)
                self._enum_members(name, parts(field(node, "body")))
            elif kind in scopes.NAMESPACES:
                self._namespace(name, node, block, flags)
            elif kind in ("export_statement", "expression_statement"):
                self._exported_value(node, block)
            for each in scopes.declarators(node):
                self._variables(prefix, each, block, flags, is_constant(node))

    def _add(
        self,
        name: str,
        kind: str,
        node: Node,
        flags: int = 0,
        held: Expression = UNKNOWN,
        parameters: tuple[Parameter, ...] = (),
        bases: tuple[Expression, ...] = (),
    ) -> None:
        self.names[node.id] = name
        place, flags = (line_of(node), end_line_of(node)), flags | self._everywhere
        self.declarations.append(Declaration(name, kind, *place, flags, held, parameters, bases))

    def _enum_members(self, name: str, members: list[Node]) -> None:
        """One that may have the value of another has no type."""
        values = [text_of(field(each, "value")) for each in members]
        is_distinct = not any(values) or len(set(filter(_LITERAL.fullmatch, values))) == len(values)
        held = js.PRIMITIVE if is_distinct else UNKNOWN
        for key in map(member_key, members):
            if key and key_of(key):
                self._add(f"{name}.{key_of(key)}", VARIABLE, key, STATIC, held)

    def _import(self, node: Node) -> None:
        clause = child_of_type(node, "import_require_clause") or node
        specifier = name_of(field(clause, "source"))
        for alias, name in scopes.imported_by(node):
            self._add(text_of(alias), ALIAS, alias, js.IMPORTED, (IMPORT, specifier, name))

    def _exported_value(self, node: Node, block: Block) -> None:
        """What `export default`, `export =` or an assignment to CommonJS's `exports` defines."""
        name, value = DEFAULT, field(node, "value")
        if node.type == "expression_statement":
            assignment = first_part(node)
            is_assignment = assignment and assignment.type == "assignment_expression"
            export = is_assignment and _COMMONJS.fullmatch(text_of(field(assignment, "left")))
            if not export:
                return
            name, value = export[1] or DEFAULT, field(assignment, "right")
            if value and value.type == "object" and not export[1]:
                for each in parts(value):
                    if (field(each, "value") or each).type.endswith("identifier"):
                        continue
                    self._property("", each, block, js.EXPORT_ONLY)
                return
        elif value is None and child_of_type(node, "="):
            value = node.named_children[-1]
        if value and value.type != "identifier":
            is_named = name == DEFAULT and value.type in (*scopes.FUNCTION_VALUES, "class")
            own_name = text_of(field(value, "name")) if is_named else ""
            self._holder(own_name or name, value, value, block, 0 if own_name else js.EXPORT_ONLY)

    def _namespace(self, name: str, node: Node, outer: Block, flags: int) -> None:
        body = field(node, "body")
        if body is None or name[-1] in "'\"":
            return
        if "." in text_of(field(node, "name")):
            self._add(text_of(field(node, "name")).partition(".")[0], VARIABLE, node, flags)
            return
        passes_on = any(child_of_type(each, "export_clause") for each in body.named_children)
        self._add(name, CLASS, node, flags | js.CONTAINER | (OPEN if passes_on else 0))
        block = self.scopes[node.id] = Block(outer)
        self._values.bind(body.named_children, block)
        block.values.update({each: (NAME, f"{name}.{each}") for each in block.values})
        block.types.update({it: (js.TYPE_NAMED, (NAME, f"{name}.{it}")) for it in block.types})
        self.statements(body, block, f"{name}.")

    def _variables(self, prefix: str, node: Node, block: Block, flags: int, is_fixed: bool) -> None:
        value = field(node, "value")
        is_import = value is not None and is_load(value)
        block.note_literal(node)
        for name, held in self._values.variables(node, block, is_constant=is_fixed):
            if is_import:
                self._add(prefix + text_of(name), ALIAS, name, flags | js.IMPORTED, held())
            elif name == field(node, "name") and held is not scopes.unknown:
                self._holder(prefix + text_of(name), node, value, block, flags)
            else:
                self._add(prefix + text_of(name), VARIABLE, node, flags, held())

    def _holder(self, name: str, node: Node, value: Node | None, block: Block, flags: int) -> None:
        """A variable, a field or a property, declared as the function or class that it holds."""
        annotation = field(node, "type")
        inner = first_part(annotation) if annotation else value and essence(value)
        if inner and (inner.type in scopes.FUNCTION_VALUES or inner.type == "function_type"):
            self._function(name, inner, block, flags, node)
        elif inner and inner.type == "class":
            self._class(name, inner, block, flags)
        else:
            if annotation:
                held = self._annotation(name, annotation, block)
            else:
                self._literal(name, inner, block)
                held = self._values.of(value, block)
            self._add(name, VARIABLE, node, flags, UNKNOWN if held == js.NOTHING else held)

    def _function(
        self, name: str, node: Node, outer: Block, flags: int, holder: Node | None = None
    ) -> None:
        block = self._values.entered(node, outer, name=name)
        for each in parameter_nodes(node):
            place = f"{name}.{parameter_name(each).replace('{…}', 'props')}"
            self._declare_objects(place, field(each, "type"), block)
        annotation, body = field(node, "return_type"), field(node, "body")
        if annotation:
            result = self._annotation(name, annotation, block)
        else:
            is_generator = child_of_type(node, "*") is not None
            result = self._inferred(name, body, block) if body and not is_generator else UNKNOWN
        flags |= self._values.function_flags(node) | (0 if body else js.SIGNATURE_ONLY)
        if node.type in _METHODS and "get" in keywords_of(node):
            self._add(name, VARIABLE, node, flags, result)
        elif node.type in _METHODS and "set" in keywords_of(node):
            self._add(name, VARIABLE, node, flags)
        else:
            parameters = self._types.parameters(node, block)
            self._add(name, FUNCTION, holder or node, flags, result, parameters)
            self.names[node.id] = name

    def _inferred(self, name: str, body: Node, outer: Block) -> Expression:
        """What a function without an annotation gives."""
        choices = []
        for value, block in returned_by(body, outer, self._values):
            inner, home = block.literal(text_of(value)) or (essence(value), block)
            if inner.id not in self._types.objects:
                self._literal(name, inner, home)
            held = self._values.of(value, block)
            # The code may have narrowed the type of anything else before it returns it.
            is_certain = inner.type in _NEVER_NARROWED or held == js.PRIMITIVE
            doubt = js.THIS if inner.type == "this" else js.DOUBTED
            choices.append(held if is_certain else derived(doubt, held))
        return js.small(js.union(choices)) if any(choices) else UNKNOWN

    def _literal(self, name: str, node: Node | None, outer: Block) -> None:
        if node is None or node.type != "object" or name.count(".") >= _DEEPEST_NAME:
            return
        members = parts(node)
        if not 0 < len(members) <= _MOST_KEYS:
            return
        name = self._own_name(name, js.LITERAL)
        spreads = [each for each in members if each.type == "spread_element"]
        is_open = any(not key_of(member_key(each)) for each in members if each not in spreads)
        # A spread may replace a member that stands before it, so both count.
        flags = js.LITERAL | js.INTERSECTION | self._everywhere | (OPEN if is_open else 0)
        bases = (self._values.of(first_part(each), outer) for each in spreads)
        self._types.objects[node.id] = js.small((js.OBJECT, name, flags, *bases))
        block = Block(outer)
        block.this = derived(js.DOUBTED, self._types.objects[node.id])
        for each in members:
            self._property(f"{name}.", each, block if each.type in _METHODS else outer, js.LITERAL)

    def _property(self, prefix: str, node: Node, block: Block, flags: int) -> None:
        if key := key_of(member_key(node)):
            if node.type in _METHODS:
                self._function(prefix + key, node, block, flags)
            else:
                self._holder(prefix + key, node, field(node, "value") or node, block, flags)

    def _own_name(self, name: str, side: int) -> str:
        """The objects of one place, as in a union, are `name`, `name#2` and so on."""
        self._unnamed[name, side] += 1
        number = self._unnamed[name, side]
        return name if number == 1 else f"{name}#{number}"

    def _annotation(self, name: str, node: Node | None, block: Block) -> Expression:
        self._declare_objects(name, node, block)
        return self._types.of(node, block)

    def _declare_objects(self, name: str, node: Node | None, block: Block) -> None:
        """Declares the members of the object types that are written out within a type."""
        if node is None or self._values.source.find(b"{", node.start_byte, node.end_byte) < 0:
            return
        if node.type != "object_type":
            is_nested = node.type in ("union_type", "intersection_type")
            for each in operands(node) if is_nested else node.named_children:
                self._declare_objects(name, each, block)
        elif not _is_only_an_index(node):
            name = self._own_name(name, 0)
            flags = js.TYPE_ONLY | self._everywhere | self._members(name, node, block)
            self._types.objects[node.id] = (js.OBJECT, name, flags)

    def _type(self, name: str, node: Node, outer: Block, flags: int) -> None:
        block = self._types.generic(node, outer, name)
        block.this = (js.TYPE_NAMED, (NAME, name))
        body = field(node, "body") or field(node, "value")
        if body is None:
            return
        pieces = operands(body) if body.type == "intersection_type" else [body]
        own = [it for it in pieces if it.type in ("object_type", "interface_body")]
        own = [it for it in own if it.type == "interface_body" or not _is_only_an_index(it)][:1]
        if not own:
            self._add(name, ALIAS, node, flags, self._annotation(name, body, block))
            return
        self._own_name(name, 0)
        others = [each for each in pieces if each not in own]
        flags |= self._members(name, own[0], block) | (js.INTERSECTION if others else 0)
        others += parts(child_of_type(node, "extends_type_clause"))
        bases = tuple(self._annotation(name, each, block) for each in others)
        self._add(name, CLASS, node, flags, bases=bases)

    def _class(self, name: str, node: Node, outer: Block, flags: int) -> None:
        block = self.scopes[node.id] = self._types.generic(node, outer, name)
        block.this, block.base = (js.TYPE_NAMED, (NAME, name)), UNKNOWN
        if flags & (js.EXPORT_ONLY | js.LITERAL):
            block.this = UNKNOWN
        bases: list[Expression] = []
        for clause in parts(child_of_type(node, "class_heritage")):
            if clause.type == "implements_clause":
                bases += ((js.IMPLEMENTS, self._types.of(it, block)) for it in parts(clause))
                continue
            self._declare_objects(f"{name}.props", field(clause, "type_arguments"), block)
            parent = self._values.of(field(clause, "value") or clause, outer)
            block.base = derived(js.APPLIED, parent, *self._types.arguments(clause, block))
            bases.append(block.base)
        if body := field(node, "body"):
            flags |= self._members(name, body, block)
            if not self._values.is_typed:
                self._fields_set_on_this(name, body)
                flags |= OPEN if child_of_type(node, "decorator") else 0
        flags |= ABSTRACT if node.type == "abstract_class_declaration" else 0
        self._add(name, CLASS, node, flags, bases=tuple(bases))

    def _members(self, owner: str, body: Node, instance: Block) -> int:
        """Declares the members of a class or an object type. Gives OPEN if it can have others."""
        openness = 0
        for node in parts(body):
            key, words = key_of(member_key(node)), keywords_of(node)
            flags = sum(flag for word, flag in _MODIFIERS.items() if word in words)
            flags |= _privacy(node)
            block = scopes.static_scope(instance) if flags & STATIC else instance
            if node.type == "call_signature" or key.isspace():  # as `recovery` respells one
                self._function(f"{owner}.{js.CALL_SIGNATURE}", node, block, OPTIONAL)
            elif node.type in ("decorator", "class_static_block"):
                continue
            elif not key:
                is_symbol = text_of(member_key(node)).startswith("[Symbol.")
                openness |= 0 if is_symbol else OPEN
            elif node.type not in _METHODS:
                self._holder(f"{owner}.{key}", node, field(node, "value"), block, flags)
            elif key == js.CONSTRUCTOR_NAME:
                self._function(f"{owner}.{key}", node, block, CONSTRUCTOR)
                self._parameter_properties(owner, node, block)
            else:
                self._function(f"{owner}.{key}", node, block, flags)
        return openness

    def _parameter_properties(self, owner: str, constructor: Node, block: Block) -> None:
        for node in parameter_nodes(constructor):
            if any(it.type.endswith(("_modifier", "readonly")) for it in node.children):
                held = self._types.of(field(node, "type"), block)
                flags = _privacy(node) | (OPTIONAL if node.type == "optional_parameter" else 0)
                self._add(f"{owner}.{parameter_name(node)}", VARIABLE, node, flags, held)

    def _fields_set_on_this(self, owner: str, body: Node) -> None:
        """In plain JavaScript, an assignment declares a field. One that is set once has a type."""
        places: dict[str, list[int]] = {}
        for found in _SET_ON_THIS.finditer(self._values.source, body.start_byte, body.end_byte):
            places.setdefault(found[1].decode(), []).append(found.end() - 1)
        declared = {key_of(member_key(each)) for each in parts(body)}
        for key, offsets in places.items():
            sign = body.descendant_for_byte_range(offsets[0], offsets[0] + 1)
            node = sign and sign.parent
            if node and key not in declared and node.type.endswith("assignment_expression"):
                value = field(node, "right")
                is_steady = len(offsets) == 1 and value and value.type == "new_expression"
                held = self._values.of(value, Block()) if is_steady else UNKNOWN
                self._add(f"{owner}.{key}", VARIABLE, node, 0, derived(js.DOUBTED, held))
                del self.names[node.id]


def _privacy(member: Node) -> int:
    return (
        js.PRIVATE if text_of(child_of_type(member, "accessibility_modifier")) == "private" else 0
    )


def _is_only_an_index(node: Node) -> bool:
    return [each.type for each in parts(node)] == ["index_signature"]
