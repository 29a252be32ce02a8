"""The references of a file.

Each node is visited with the type that its place expects of it. That is how a literal learns what
it builds, and a callback what its parameters hold.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import FUNCTIONS, is_load, name_of
from repotector.languages.javascript.symbols import idioms, narrowing, repeats, scopes
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.declaring import Declarer
from repotector.languages.javascript.symbols.scopes import Block, key_of, member_key
from repotector.languages.javascript.symbols.types import parameter_nodes, pattern_of, text_key
from repotector.languages.javascript.symbols.uses import Uses, attributes_of, keys_of
from repotector.languages.javascript.symbols.values import CHOOSING_OPERATORS, Values
from repotector.languages.javascript.symbols.vocabulary import derived
from repotector.languages.model.expressions import (
    AWAIT,
    CALL,
    ELEMENT,
    IMPORT,
    MEMBER,
    UNKNOWN,
    Expression,
    bounded,
)
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import CALLS, GUARDED, IMPORTS, READS, WRITES
from repotector.languages.nodes import (
    child_of_type,
    descendants,
    end_line_of,
    field,
    first_part,
    line_of,
    parts,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_NAMES = ("type_identifier", "nested_type_identifier", "lookup_type")
_SIGNATURES = ("function_type", "constructor_type", "call_signature", "construct_signature")


class Walk:
    def __init__(self, values: Values, declarer: Declarer, uses: Uses, focus: Focus) -> None:
        self._values, self._types = values, values.types
        self._declarer, self._uses, self._focus = declarer, uses, focus
        self._depth = 0
        """How many functions enclose the node that is being visited."""
        self._visitors: dict[str, Callable[[Node, Block, Expression], None]] = {
            **dict.fromkeys((*FUNCTIONS, *_SIGNATURES), self._function),
            **dict.fromkeys(scopes.CLASSES, self._class),
            **dict.fromkeys(scopes.NAMESPACES, self._namespace),
            **dict.fromkeys(scopes.TYPE_STATEMENTS, self._type_statement),
            **dict.fromkeys(("identifier", "shorthand_property_identifier"), self._read),
            **dict.fromkeys(("member_expression", "subscript_expression"), self._read),
            **dict.fromkeys(("call_expression", "new_expression"), self._call),
            **dict.fromkeys(("statement_block", "for_statement", "switch_body"), self._block),
            **dict.fromkeys(("for_in_statement", "catch_clause"), self._binding_block),
            **dict.fromkeys(("as_expression", "satisfies_expression"), self._cast),
            **dict.fromkeys(("binary_expression", "ternary_expression"), self._operation),
            **dict.fromkeys(("jsx_element", "jsx_self_closing_element"), self._element),
            **dict.fromkeys(("parenthesized_expression", "jsx_expression"), self._children),
            **dict.fromkeys(_TYPE_NAMES, self._type_name),
            **dict.fromkeys(("conditional_type", "index_signature"), self._binding_type),
            **dict.fromkeys(("object_type", "interface_body", "enum_body"), self._members),
            **dict.fromkeys(("public_field_definition", "field_definition"), self._variable),
            "variable_declarator": self._variable,
            "assignment_expression": self._assignment,
            "augmented_assignment_expression": self._assignment,
            "return_statement": lambda node, block, _: self._children(node, block, block.returns),
            "array": lambda node, block, it: self._children(node, block, derived(ELEMENT, it)),
            "object": self._object,
            # Outside a function, these are the labelled items of a tuple.
            **dict.fromkeys(("required_parameter", "optional_parameter"), self._type_statement),
            "jsx_namespace_name": lambda *_: None,
            "import_statement": lambda node, *_: uses.imports(node),
            "if_statement": self._if,
            "generic_type": self._generic_type,
            "export_statement": self._export,
        }

    def statements(self, body: Node, block: Block) -> None:
        """Those of a file or a namespace, as far as they are in focus."""
        for each in narrowing.in_turn(self._values, body, self._focus):
            self.visit(each, block)

    def visit(self, node: Node | None, block: Block, expected: Expression = UNKNOWN) -> None:
        if node is None:
            return
        outer = self._uses.within
        self._uses.within = self._declarer.names.get(node.id, outer)
        if visitor := self._visitors.get(node.type):
            visitor(node, block, expected)
        else:
            for child in node.named_children:
                self.visit(child, block)
        self._uses.within = outer

    def _children(self, node: Node, block: Block, expected: Expression) -> None:
        for child in node.named_children:
            self.visit(child, block, expected)

    def _each_but_name(self, node: Node, block: Block) -> None:
        name = field(node, "name")
        for child in node.named_children:
            if child != name or child.type == "computed_property_name":
                self.visit(child, block)

    def _export(self, node: Node, block: Block, _: Expression) -> None:
        source, clause = field(node, "source"), child_of_type(node, "export_clause")
        for name in filter(None, (field(each, "name") for each in parts(clause))):
            if source:
                self._uses.add(
                    name_of(name), IMPORTS, (IMPORT, name_of(source), name_of(name)), name
                )
            elif block.local(text_of(name), is_type=True) is None:
                self._read(name, block, UNKNOWN)
        if not source and not clause and not child_of_type(node, "namespace"):
            self._children(node, block, UNKNOWN)

    def _namespace(self, node: Node, block: Block, _: Expression) -> None:
        body, inner = field(node, "body"), self._declarer.scopes.get(node.id)
        if body and inner:
            self._repeats(repeats.in_statements, body.named_children)
            self.statements(body, inner)

    def _type_statement(self, node: Node, block: Block, _: Expression) -> None:
        self._each_but_name(node, self._types.generic(node, block))

    def _binding_type(self, node: Node, outer: Block, _: Expression) -> None:
        """A type that binds names of its own, with `infer`, `in` or as the key of an index."""
        block = Block(outer)
        for each in descendants(node, ("infer_type", "mapped_type_clause")):
            block.types[text_of(first_part(each))] = UNKNOWN
        self._each_but_name(node, block)

    def _type_name(self, node: Node, block: Block, _: Expression) -> None:
        if node.type == "lookup_type":
            self._children(node, block, UNKNOWN)
        elif node.type == "nested_type_identifier":
            self.visit(field(node, "module"), block)
        self._uses.type_name(node, self._types.of(node, block))

    def _generic_type(self, node: Node, block: Block, _: Expression) -> None:
        self._children(node, block, UNKNOWN)
        if text_of(field(node, "name")) == "Pick":
            self._uses.picks(node, self._types.of(node, block))

    def _members(self, node: Node, block: Block, _: Expression) -> None:
        self._repeats(repeats.in_members, parts(node))
        if node.type != "enum_body":  # whose members may name each other
            self._children(node, block, UNKNOWN)

    def _class(self, node: Node, outer: Block, _: Expression) -> None:
        block, body = self._declarer.scopes.get(node.id), field(node, "body")
        if block is None:
            block = self._types.generic(node, outer)
            block.this = block.base = UNKNOWN
        if node.type == "class":
            block = Block(block)
            name = text_of(field(node, "name"))
            block.values[name] = block.types[name] = UNKNOWN
        if body is None:
            return
        for child in node.named_children:
            if child not in (body, field(node, "name")):
                self.visit(child, block)
        self._repeats(repeats.in_members, parts(body))
        is_wanted = self._depth or node.type == "class"
        is_wanted = is_wanted or self._focus.covers(line_of(node), line_of(body))
        for member in parts(body):
            if is_wanted or self._focus.covers(line_of(member), end_line_of(member)):
                if not self._depth:
                    self._values.tested.clear()
                is_static = child_of_type(member, "static") is not None
                inner = scopes.static_scope(block) if is_static else block
                self._uses.overrides(member, inner.base)
                self.visit(member, inner)

    def _function(self, node: Node, outer: Block, expected: Expression) -> None:
        block = self._values.entered(node, outer, expected)
        annotation, body = field(node, "return_type"), field(node, "body")
        block.returns = derived(js.DOUBTED, derived(CALL, expected))
        if annotation:
            block.returns = self._types.of(annotation, block)
        if child_of_type(node, "*"):
            block.returns = UNKNOWN
        elif child_of_type(node, "async"):
            block.returns = derived(AWAIT, block.returns)
        self._uses.binds(block, node)
        self._depth += 1
        for position, each in enumerate(parameter_nodes(node)):
            held = derived(js.ARGUMENT, expected, position)
            if field(each, "type"):
                held = self._types.of(field(each, "type"), block)
            self._pattern(pattern_of(each), block, held)
            for child in each.named_children if each != pattern_of(each) else ():
                if child != pattern_of(each):
                    self.visit(child, block, held)
        for part in (field(node, "type_parameters"), annotation, field(node, "type")):
            self.visit(part, block)
        if (name := field(node, "name")) and name.type == "computed_property_name":
            self.visit(name, outer)
        if body and body.type == "statement_block":
            self._run(body, body.named_children, self._values.body_scope(body, block))
        else:
            self.visit(body, block, block.returns)
        self._depth -= 1

    def _block(self, node: Node, outer: Block, _: Expression) -> None:
        block, statements = Block(outer), scopes.statements_of(node)
        self._values.bind(statements, block)
        self._run(node, statements, block)

    def _run(self, node: Node, statements: list[Node], block: Block) -> None:
        if block.values or block.types:
            self._uses.binds(block, node)
            self._repeats(repeats.in_statements, statements)
        for each in statements:
            self.visit(each, block)

    def _if(self, node: Node, block: Block, _: Expression) -> None:
        condition = field(node, "condition")
        self.visit(condition, block)
        self.visit(field(node, "consequence"), narrowing.where_true(self._values, condition, block))
        self.visit(field(node, "alternative"), block)

    def _binding_block(self, node: Node, outer: Block, _: Expression) -> None:
        """A loop over a collection, or a `catch`."""
        block, collection = Block(outer), field(node, "right")
        pattern = field(node, "left") or field(node, "parameter")
        self.visit(collection, outer)
        held = UNKNOWN
        if child_of_type(node, "of"):
            held = derived(ELEMENT, self._values.of(collection, outer))
            held = derived(AWAIT, held) if child_of_type(node, "await") else held
        if node.type == "catch_clause" or field(node, "kind"):
            names = scopes.bound_by(pattern, lambda: held)
            block.values.update((text_of(name), part) for name, part in names)
        self._pattern(pattern, block, held)
        self.visit(field(node, "body"), block)

    def _variable(self, node: Node, block: Block, _: Expression) -> None:
        annotation, value, name = field(node, "type"), field(node, "value"), member_key(node)
        declared = self._types.of(annotation, block)
        for child in node.named_children:
            if child != name or child.type == "computed_property_name":
                self.visit(child, block, declared if child == value else UNKNOWN)
        if name and name.type.endswith("_pattern"):
            held = declared if annotation else self._values.of(value, block)
            self._pattern(name, block, held, IMPORTS if value and is_load(value) else READS)

    def _pattern(
        self, node: Node | None, block: Block, held: Expression, role: str = READS
    ) -> None:
        """Destructuring reads members."""
        if node is None:
            return
        if node.type == "assignment_pattern":
            self._pattern(field(node, "left"), block, held)
            self.visit(field(node, "right"), block)
        elif node.type == "array_pattern":
            for position, part in scopes.positions(node):
                self._pattern(part, block, derived(js.ITEM, held, position))
        elif node.type == "object_pattern":
            for part in parts(node):
                key, inner = member_key(part), field(part, "value")
                if key and key_of(key):
                    has_default = "assignment" in (inner or part).type
                    flags = GUARDED if has_default and not self._values.is_typed else 0
                    self._uses.add(key_of(key), role, (MEMBER, held, key_of(key)), key, flags)
                    self._pattern(inner, block, bounded(derived(MEMBER, held, key_of(key))))
                self.visit(field(part, "right"), block)

    def _assignment(self, node: Node, block: Block, _: Expression) -> None:
        left, right = node.named_children[0], field(node, "right")
        if left.type.endswith("_pattern"):
            self._pattern(left, block, self._values.of(right, block))
        else:
            self._use(left, block, WRITES)
        self.visit(right, block, self._values.untested(left, block))

    def _read(self, node: Node, block: Block, expected: Expression) -> None:
        self._use(node, block, READS)
        named = block.literal(text_of(node)) if expected and "identifier" in node.type else None
        if named and text_of(node) not in self._values.tested:
            self._uses.literal(node, expected, keys_of(self._values, *named), js.MAY_HAVE_MORE)

    def _use(self, node: Node, block: Block, role: str, call: Node | None = None) -> None:
        kind = node.type
        if kind in ("member_expression", "subscript_expression"):
            receiver, index = field(node, "object"), field(node, "index")
            self.visit(receiver, block)
            self.visit(index, block)
            key = index or node.named_children[-1]
            # Unless it is strict, TypeScript lets `a["b"]` reach what `a` does not declare.
            name, flags = (text_key(index), GUARDED) if index else (text_of(key), 0)
            if key and name:
                flags |= 0 if self._values.is_typed else narrowing.guard_of(node, role)
                target = (MEMBER, self._values.of(receiver, block), name)
                self._uses.add(name, role, target, key, flags, call)
        elif kind in ("identifier", "shorthand_property_identifier"):
            self._uses.name(node, role, block, call)
        elif kind == "super" and block.base:
            self._uses.add("super", role, (MEMBER, block.base, js.CONSTRUCTOR_NAME), node, 0, call)
        elif kind == "non_null_expression":
            self._use(node.named_children[0], block, role, call)
        else:
            self.visit(node, block)

    def _call(self, node: Node, block: Block, wanted: Expression) -> None:
        call = idioms.call_of(node, self._types.arguments(node, block), block)
        callee, listed = call.callee, field(node, "arguments")
        is_tagged = listed is not None and listed.type != "arguments"
        self._use(callee, block, READS if is_tagged else CALLS, None if is_tagged else node)
        self.visit(field(node, "type_arguments"), block)
        function = UNKNOWN if is_tagged else self._values.of(callee, block)
        if callee.type == "super":
            function = derived(MEMBER, function, js.CONSTRUCTOR_NAME)
        arguments = parts(listed)
        for position, each in enumerate(arguments):
            function = UNKNOWN if each.type == "spread_element" else function
            expected = derived(js.ARGUMENT, function, position)
            expected = expected if position else idioms.first_argument(call, expected, wanted)
            self.visit(each, block, bounded(expected))
        if len(arguments) > 1 and idioms.SPIES.fullmatch(text_of(callee)):
            self._uses.quoted(self._values.of(arguments[0], block), arguments[1])
        narrowing.note_call(self._values, node, arguments, block)

    def _operation(self, node: Node, block: Block, expected: Expression) -> None:
        operator = text_of(field(node, "operator"))
        first, *others = parts(node)
        self.visit(first, block)
        # The compiler ignores what follows `||`, if by its type what comes before is always there.
        fallback = derived(js.CAST, expected) if operator in CHOOSING_OPERATORS else UNKNOWN
        for each in others:
            self.visit(each, block, fallback if operator else expected)
        narrowing.note_operator(self._values, node, operator, block)

    def _cast(self, node: Node, block: Block, expected: Expression) -> None:
        value, *named = parts(node)
        for each in named:
            self.visit(each, block)
            expected = self._types.of(each, block)
            expected = derived(js.CAST, expected) if node.type == "as_expression" else expected
        self.visit(value, block, expected)

    def _object(self, node: Node, block: Block, expected: Expression) -> None:
        members = parts(node)
        self._repeats(repeats.in_members, members)
        if expected:
            self._uses.literal(node, expected, keys_of(self._values, node, block))
        methods = Block(block)
        methods.base = UNKNOWN
        methods.this = derived(js.DOUBTED, self._types.objects.get(node.id, UNKNOWN))
        for each in members:
            key = member_key(each)
            held = bounded(derived(js.KEY, expected, key_of(key))) if key_of(key) else UNKNOWN
            if each.type == "pair":
                outer = self._uses.within
                self._uses.within = self._declarer.names.get(each.id, outer)
                self.visit(key, block)
                self.visit(field(each, "value"), block, held)
                self._uses.within = outer
            else:
                self.visit(each, methods if each.type == "method_definition" else block, held)

    def _element(self, node: Node, block: Block, _: Expression) -> None:
        tag = field(node, "open_tag") or node
        name, attributes = field(tag, "name"), tag.children_by_field_name("attribute")
        self._repeats(repeats.in_members, attributes)
        props = UNKNOWN
        if name and (name.type == "member_expression" or text_of(name)[:1].isupper()):
            self._use(name, block, READS)
            props = derived(js.PROPS, self._values.of(name, block))
        content = [each for each in node.named_children[1:-1] if tag != node]
        if props:
            flags = js.IN_JSX | (js.HAS_CHILDREN if content else 0)
            self._uses.literal(tag, props, attributes_of(self._values, attributes, block), flags)
        for each in attributes:
            key = each.named_children[0] if each.type == "jsx_attribute" else None
            held = derived(js.KEY, props, text_of(key)) if key else UNKNOWN
            self.visit(each.named_children[-1] if key else each, block, held)
        for each in content:
            self.visit(each, block)

    def _repeats(self, search: Callable[..., Iterable[repeats.Repeat]], nodes: list[Node]) -> None:
        if len(nodes) > 1:
            self._uses.repeats(search(nodes, is_typed=self._values.is_typed))
