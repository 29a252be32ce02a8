"""Where Java code stands, and the locals and type variables that are in scope there."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.java.kinds import written_type
from repotector.languages.model.expressions import UNKNOWN, Expression
from repotector.languages.nodes import child_of_type, field, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


class Local(NamedTuple):
    holds: Expression
    owner: str
    """The class whose code declares it. Empty for a pattern's variable, whose scope is unsure."""


_NO_LOCALS: ChainMap[str, Local] = ChainMap()


class Place(NamedTuple):
    """Where code stands, and what is in scope there."""

    within: str = ""
    owner: str = ""
    superclass: Expression = UNKNOWN
    is_interface: bool = False
    is_covered: bool = False
    """Whether all references here are wanted."""
    variables: Mapping[str, Expression] = MappingProxyType({})
    """The bound of each type variable."""
    locals: ChainMap[str, Local] = _NO_LOCALS

    def inside_class(self, name: str, superclass: Expression, is_interface: bool) -> Place:
        return Place(name, name, superclass, is_interface, *self[4:])

    def inside_code(self, within: str = "") -> Place:
        return self._replace(within=within or self.within, locals=self.locals.new_child())


def type_variables(node: Node, outer: Place) -> Place:
    """The place with the type variables that this class or method declares."""
    declared = parts(field(node, "type_parameters"))
    names = [text_of(child_of_type(each, "type_identifier")) for each in declared]
    variables = {**outer.variables, **dict.fromkeys(names, UNKNOWN)}
    for name, each in zip(names, declared, strict=True):
        if len(bounds := parts(child_of_type(each, "type_bound"))) == 1:
            variables[name] = written_type(bounds[0], variables)[:2]
    return outer._replace(variables=variables) if names else outer
