"""The declarations and references of a Rust file."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from repotector.languages.model.declarations import (
    ABSTRACT,
    ALIAS,
    ASYNC,
    CLASS,
    CONDITIONAL,
    FUNCTION,
    OPEN,
    REST,
    STATIC,
    VARIABLE,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import IMPORT, UNKNOWN, last_name
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import GUARDED, IMPORTS, READS, TENTATIVE
from repotector.languages.nodes import (
    child_of_type,
    end_line_of,
    field,
    field_text,
    line_of,
    parts,
    text_of,
)
from repotector.languages.parsing import parse
from repotector.languages.rust import vocabulary as rust
from repotector.languages.rust.macros import unwrapped
from repotector.languages.rust.syntax import RESPELL, attributes_of, imports_of, is_inert
from repotector.languages.rust.walk import Walker

if TYPE_CHECKING:
    from tree_sitter import Node

_PLAIN_CALL = rf"(?<![\w:$])({'|'.join(sorted(rust.PLAIN_MACROS))})!\(".encode()
_WITH_SELF = ("struct_item", "union_item", "enum_item", "trait_item", "impl_item")


def model_of(source: bytes, grammar: str, focus: Focus) -> FileModel:
    """Macros that only take expressions are respelled as calls and arrays, to be read."""
    plain, wrappers = unwrapped(source)
    root = parse(re.sub(_PLAIN_CALL, rb"\1_(", plain).replace(b" vec![", b"     ["), grammar)
    if root.has_error:
        root = parse(RESPELL(plain), grammar)
    spans = {span: 0 if it.chain.endswith("cfg_if") else OPEN for it, span in wrappers.items()}
    reader = _Reader(focus, spans)
    reader.items(root, "")
    if reader.macro_words:
        words = tuple(sorted(reader.macro_words))
        reader.declarations.append(Declaration(rust.MACROS, rust.IMPL, 1, 1, traits=words))
    return FileModel(reader.declarations, reader.references, is_whole=not root.has_error)


class _Reader(Walker):
    def __init__(self, focus: Focus, wrappers: dict[range, int]) -> None:
        super().__init__()
        self.declarations: list[Declaration] = []
        self.macro_words: set[str] = set()
        self._focus, self._wrappers = focus, wrappers
        self._is_inner = False

    def items(self, parent: Node | None, prefix: str, flags: int = 0, **details: Any) -> None:
        """Declares the items of a module, a trait or an `impl`, under their dotted names."""
        for node in parts(parent):
            if node.type != "attribute_item":
                self._item(node, prefix, flags | self._flags_of(node), details)

    def inner_item(self, node: Node) -> None:
        """Its own name is local, so all that it declares is dropped. A module is not read."""
        known, outer = len(self.declarations), self._is_inner
        self._is_inner = True
        if node.type != "mod_item":
            self._item(node, "", self._flags_of(node), {})
        self._is_inner = outer
        del self.declarations[known:]

    def _item(self, node: Node, prefix: str, flags: int, details: dict[str, Any]) -> None:
        name, known = prefix + field_text(node, "name"), len(self.references)
        is_wanted = self._is_inner or self._focus.covers(line_of(node), end_line_of(node))
        outer = self.within, self.flags
        self.within = self.within if self._is_inner else name
        self.flags |= GUARDED if flags & OPEN and node.type != "function_item" else 0
        self.flags |= TENTATIVE if flags & OPEN else 0
        with self.locals.block():
            if node.type in _WITH_SELF:  # Its bounds may name it already.
                self.hide("Self")
            match node.type:
                case "function_item" | "function_signature_item":
                    self._function(node, name, flags, details, is_wanted and not node.has_error)
                case "mod_item":
                    self.items(field(node, "body"), f"{name}.", flags & OPEN)
                case "foreign_mod_item":
                    self.items(field(node, "body"), prefix, flags)
                case "impl_item":
                    self._impl(node, prefix, flags)
                case _ if node.has_error:
                    pass
                case "struct_item" | "union_item" | "enum_item" | "trait_item":
                    self._type(node, name, flags)
                case "const_item" | "static_item" | "type_item" | "associated_type":
                    self._constant_or_alias(node, name, flags, details)
                case "use_declaration":
                    self._use(node, prefix, flags)
                case "macro_invocation" | "expression_statement" | "macro_definition":
                    if node.type != "macro_definition" or "impl" in text_of(node):
                        self.macro_words.update(re.findall(r"\b[A-Z]\w*", text_of(node)))
        self.within, self.flags = outer
        if not is_wanted:
            del self.references[known:]

    def _flags_of(self, node: Node) -> int:
        """What its attributes, and the macros around it, say of an item."""
        wrapping = [it for span, it in self._wrappers.items() if node.start_byte in span]
        flags = CONDITIONAL | max(wrapping) if wrapping else 0
        for text in attributes_of(node):
            if re.match(r"#\[\s*cfg\s*\(", text):
                flags |= CONDITIONAL
            elif derived := re.findall(r"\bderive\(([^)]*)", text):
                names = re.findall(r"(\w+)\s*(?:,|$)", ",".join(derived))
                flags |= 0 if rust.PLAIN_TRAITS.issuperset(names) else rust.DERIVES_MORE
            elif not is_inert(text):
                flags |= OPEN
        return flags

    def _declare(self, name: str, kind: str, node: Node, flags: int, **details: Any) -> None:
        lines = line_of(node), end_line_of(node)
        self.declarations.append(Declaration(name, kind, *lines, flags, **details))

    def _use(self, node: Node, prefix: str, flags: int) -> None:
        for each in imports_of(node, 0):
            words = each.specifier.split("::")
            is_variant = len(words) > 1 and words[-2][:1].isupper() and each.binds
            self.note(node, READS if is_variant else IMPORTS, (rust.PATH, *words))
            if each.binds not in ("", "_"):
                held = (IMPORT, each.specifier, "")
                self._declare(prefix + each.binds, ALIAS, node, flags, type=held)

    def _constant_or_alias(
        self, node: Node, name: str, flags: int, details: dict[str, Any]
    ) -> None:
        self.generics(node, are_bounded=False)
        self._bind_arguments(field_text(it, "name") for it in _type_parameters(node))
        held, is_alias = (
            self.type(field(node, "type")),
            node.type.startswith(("type", "associated")),
        )
        self.value(field(node, "value"))
        flags &= ~ABSTRACT if child_of_type(node, "=") else ~0
        self._declare(name, ALIAS if is_alias else VARIABLE, node, flags, type=held, **details)

    def _function(
        self, node: Node, name: str, flags: int, details: dict[str, Any], is_wanted: bool
    ) -> None:
        written = [it for it in parts(field(node, "parameters")) if it.type != "attribute_item"]
        first = (field_text(written[0], "pattern") or text_of(written[0])) if written else ""
        flags |= 0 if re.search(r"\bself$", first) else STATIC
        flags |= ASYNC if "async" in text_of(child_of_type(node, "function_modifiers")) else 0
        flags |= OPEN if any(self._flags_of(each) & CONDITIONAL for each in written) else 0
        # A method of a trait that is only for some types need not be implemented for the others.
        is_optional = field(node, "body") or "Sized" in text_of(child_of_type(node, "where_clause"))
        flags &= ~ABSTRACT if is_optional else ~0
        taken = tuple(map(_parameter, written))
        known = len(self.references)
        self.generics(node, are_bounded=False)
        gives = self.type(field(node, "return_type"))
        self._declare(name, FUNCTION, node, flags, type=gives, parameters=taken, **details)
        if not is_wanted:
            return
        del self.references[known:]
        self.generics(node, are_bounded=True)
        self.type(field(node, "return_type"))
        for each in written:
            if each.type == "self_parameter":
                self.locals.bind("self", self.locals.get("&self") or UNKNOWN)
            else:
                self.declare(field(each, "pattern"), self.type(field(each, "type")))
        self.value(field(node, "body"))

    def _type(self, node: Node, name: str, flags: int) -> None:
        own, body = (rust.PATH, field_text(node, "name")), field(node, "body")
        own = UNKNOWN if self._is_inner else own
        self.generics(node, are_bounded=False)
        if node.type == "trait_item":
            self.locals.bind("::Self", UNKNOWN)
            self.locals.bind("&self", own and rust.library(rust.BOUNDS, (rust.APPLIED, own)))
            bases = self.type(field(node, "bounds"))[2:]
            self._declare(name, CLASS, node, flags | rust.TRAIT | _openness(body), bases=bases)
            self.items(body, f"{name}.", ABSTRACT | flags & OPEN)
            return
        self.locals.bind("::Self", own)
        self._bind_arguments(field_text(it, "name") for it in _type_parameters(node))
        if node.type != "enum_item":
            self._record(node, name, flags | (OPEN if node.type == "union_item" else 0))
            return
        self._declare(name, CLASS, node, flags | rust.ENUM)
        for each in (it for it in parts(body) if it.type == "enum_variant"):
            marks = rust.VARIANT | flags & OPEN | self._flags_of(each) & CONDITIONAL
            self._record(each, f"{name}.{field_text(each, 'name')}", marks)
            self.value(field(each, "value"))

    def _record(self, node: Node, name: str, flags: int) -> None:
        """A struct or a variant, with its fields. Those of a tuple are named by position."""
        body = field(node, "body")
        if body and body.type == "ordered_field_declaration_list":
            flags |= rust.TUPLE_LIKE | (OPEN if "cfg" in text_of(body) else 0)
            types = body.children_by_field_name("type")
            for position, each in enumerate(types):
                self._declare(
                    f"{name}.{position}", VARIABLE, each, rust.FIELD, type=self.type(each)
                )
        for each in (it for it in parts(body) if it.type == "field_declaration"):
            marks = rust.FIELD | self._flags_of(each) & CONDITIONAL
            held = self.type(field(each, "type"))
            self._declare(f"{name}.{field_text(each, 'name')}", VARIABLE, each, marks, type=held)
        self._declare(name, CLASS, node, flags)

    def _impl(self, node: Node, prefix: str, flags: int) -> None:
        written, body = field(node, "type"), field(node, "body")
        while written and written.type == "reference_type":
            written = field(written, "type")
        word = re.findall(r"\w+", text_of(written).partition("<")[0])[-1:] or ["_"]
        name = prefix + word[0]
        self.within = self.within if self._is_inner else name
        self.generics(node, are_bounded=False)
        given = [it for it in parts(field(written, "type_arguments")) if it.type != "lifetime"]
        declared = {field_text(each, "name") for each in _type_parameters(node)}
        self._bind_arguments(text_of(it) if text_of(it) in declared else "" for it in given)
        own, trait = self.type(written), self.type(field(node, "trait"))
        is_named = own[:1] == (rust.APPLIED,)
        self.locals.bind("::Self", own[1] if is_named else UNKNOWN)
        self.locals.bind("&self", own)
        bases = (own, trait) if field(node, "trait") else (own,)
        marks = flags | _openness(body)
        if len(bases) > 1 or marks & OPEN:
            title = f"{name}.impl {last_name(trait[1]) if trait else ''}"
            self._declare(title, rust.IMPL, node, marks, bases=bases)
        known = len(self.declarations)
        self.items(body, f"{name}.", flags, bases=bases)
        if trait[:1] == (rust.APPLIED,) and not marks & OPEN and not child_of_type(node, "!"):
            items = self.declarations[known:]
            # Each item's number of parameters stands where a call has its arguments.
            counts = tuple((len(each.parameters),) for each in items)
            names = tuple(each.short_name for each in items)
            self.note(node, rust.IMPLEMENTS, trait[1], keywords=names, arguments=counts)

    def _bind_arguments(self, names: Iterable[str]) -> None:
        for position, name in enumerate(names):
            self.locals.bind(f"::{name}", (rust.ARGUMENT, position))


def _type_parameters(node: Node) -> list[Node]:
    declared = parts(field(node, "type_parameters"))
    return [each for each in declared if each.type in ("type_parameter", "const_parameter")]


def _parameter(node: Node) -> Parameter:
    if node.type == "variadic_parameter":
        return Parameter("...", REST)
    name = "self" if node.type == "self_parameter" else field_text(node, "pattern")
    return Parameter(name or text_of(node))


def _openness(body: Node | None) -> int:
    """OPEN if a macro may add items to the block."""
    has_macro = any(
        each.type in ("macro_invocation", "expression_statement") for each in parts(body)
    )
    return OPEN if has_macro else 0
