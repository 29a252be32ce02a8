"""The declarations and references of a Go file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from repotector.languages.go import vocabulary as go
from repotector.languages.go.syntax import RESPELL
from repotector.languages.go.types import result_type
from repotector.languages.go.walk import Walker
from repotector.languages.model.declarations import (
    ABSTRACT,
    ALIAS,
    CLASS,
    FUNCTION,
    VARIABLE,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import IMPORT, UNKNOWN, Expression
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.nodes import end_line_of, field, field_text, line_of, parts
from repotector.languages.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node


def model_of(source: bytes, grammar: str, focus: Focus) -> FileModel:
    root = parse(source + b"\n", grammar)
    if root.has_error:
        root = parse(RESPELL(source) + b"\n", grammar)
    reader = _Reader(focus)
    reader.declare_all(root)
    return FileModel(reader.declarations, reader.references, is_whole=not root.has_error)


def import_names(specifier: str) -> list[str]:
    """What a package is probably called, by its import path alone. The likeliest comes first."""
    *_, before, last = ("", *specifier.split("/"))
    words = (before, last) if re.fullmatch(r"v\d+", last) else (last,)
    return [re.sub(r"^go-|[-.]go$|\.v\d+$", "", word).replace(".", "-") for word in words]


class _Reader(Walker):
    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self.declarations: list[Declaration] = []
        self._focus = focus

    def declare_all(self, parent: Node) -> None:
        repeated: list[Expression] = []
        for node in parts(parent):
            if node.type.endswith("_list") or node.type in _GROUPS:
                self.declare_all(node)
                continue
            is_wanted = self._focus.covers(line_of(node), end_line_of(node)) and not node.has_error
            known = len(self.references)
            with self.locals.block():
                if node.type in ("function_declaration", "method_declaration"):
                    self._function_declaration(node, is_wanted)
                elif node.has_error:
                    continue
                elif node.type in ("type_spec", "type_alias"):
                    self._type_declaration(node)
                elif node.type in ("var_spec", "const_spec"):
                    repeated = self._variables(node, repeated)
                elif node.type == "import_spec":
                    path = field_text(node, "path").strip('"`')
                    name = field_text(node, "name") or import_names(path)[0]
                    self._declare(name, ALIAS, node, type=(IMPORT, path, ""))
            if not is_wanted:
                del self.references[known:]

    def _declare(self, name: str, kind: str, node: Node, **details: Any) -> None:
        if name not in ("_", "."):
            lines = line_of(node), end_line_of(node)
            self.declarations.append(Declaration(name, kind, *lines, **details))

    def _variables(self, node: Node, repeated: list[Expression]) -> list[Expression]:
        """A constant with no value repeats the line above it."""
        self.within = field_text(node, "name")
        variables = self.variables(node)
        types = [held for _, held in variables]
        if node.type == "const_spec" and not field(node, "value") and len(repeated) == len(types):
            types = repeated
        for (name, _), held in zip(variables, types, strict=True):
            self._declare(name, VARIABLE, node, type=held)
        return types

    def _type_declaration(self, node: Node) -> None:
        self.within = name = field_text(node, "name")
        self.type_parameters(node, are_arguments=True)
        body = node.named_children[-1]
        bases = []
        if node.type == "type_alias":
            held = UNKNOWN if field(node, "type_parameters") else self.type(body)
            self._declare(name, ALIAS, node, type=held)
        elif body.type == "struct_type":
            for member, held, place, is_embedded in self.fields(body):
                self._declare(f"{name}.{member}", VARIABLE, place, type=held)
                bases += [held] if is_embedded else []
            self._declare(name, CLASS, node, flags=go.STRUCT, bases=tuple(bases))
        elif body.type == "interface_type":
            for each in parts(body):
                if each.type == "method_elem":
                    self._signature(f"{name}.{field_text(each, 'name')}", each, ABSTRACT)
                else:
                    bases.append(self.type(each))
            self._declare(name, CLASS, node, flags=go.INTERFACE | ABSTRACT, bases=tuple(bases))
        else:
            self._declare(name, CLASS, node, type=self.type(body))

    def _function_declaration(self, node: Node, is_wanted: bool) -> None:
        receiver = field(node, "receiver")
        written = "".join(field_text(each, "type") for each in parts(receiver))
        owner, *arguments = re.findall(r"\w+", written) or [""]
        self.within = f"{owner}.{field_text(node, 'name')}".lstrip(".")
        for position, name in enumerate(arguments):
            self.locals.bind(name, (go.ARGUMENT, position))
        self.type_parameters(node, are_arguments=False)
        taken, results = self._signature(self.within, node)
        if is_wanted:
            self.body(field(node, "body"), [*self.parameters(receiver), *taken], results)

    def _signature(
        self, name: str, node: Node, flags: int = 0
    ) -> tuple[list[Parameter], list[Parameter]]:
        taken, results = self.signature(node)
        shown = (it._replace(name=it.name or f"#{at}") for at, it in enumerate(taken, 1))
        gives = result_type(results)
        self._declare(name, FUNCTION, node, flags=flags, type=gives, parameters=tuple(shown))
        return taken, results


_GROUPS = ("import_declaration", "type_declaration", "var_declaration", "const_declaration")
