"""What Java adds to the symbol model: its expressions, flags and written types.

A type, a variable and a method may share a name, so each use says which of them it seeks.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages.model import declarations, references
from repotector.languages.model.expressions import (
    LIBRARY,
    MEMBER,
    NAME,
    TYPED,
    UNKNOWN,
    Expression,
    last_name,
)
from repotector.languages.nodes import field, parts, text_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from tree_sitter import Node

# A simple name: (kind, name). A method's is followed by the arguments.
TYPE_NAME = "type-name"
VARIABLE_NAME = "variable-name"
METHOD_NAME = "method-name"
QUALIFIER = "qualifier"  # a variable or else a type, before a dot
PACKAGE_OR_TYPE = "package-or-type"
AMBIGUOUS = "ambiguous"  # a variable, a type, or else the start of a package
# The receiver in a MEMBER expression: (kind, receiver). METHODS_OF is followed by the arguments.
TYPES_OF = "types-of"
VARIABLES_OF = "variables-of"  # fields, and then nested types
METHODS_OF = "methods-of"
ANY_METHOD_OF = "any-method-of"  # for `Cart::total`, which shows no arguments
SUPERCLASS = "superclass"  # (SUPERCLASS, class name)
LOCAL_CLASS = "local-class"  # (LOCAL_CLASS, its dotted name in this file)
IMPORTED = "imported"  # (IMPORTED, expression, *imports): it is checked again if those change
SHADOWED = "shadowed"  # (SHADOWED, what a local holds, name): a field may be meant instead
CASE_LABEL = "case-label"  # (CASE_LABEL, selector, name)
SELECTOR = "selector"  # (SELECTOR, value): of a switch that has to list every constant
MOCKED = "mocked"  # (MOCKED, callee, mock): Mockito's `verify(mock)` gives the mock back
OVERRIDER = "overrider"  # (OVERRIDER, class name, method name): a method marked `@Override`
REDECLARED = "redeclared"  # (REDECLARED, what, name): a local variable or a case, given again

PRIVATE = declarations.FIRST_PRIVATE_FLAG
PACKAGE_PRIVATE = PRIVATE << 1
INTERFACE = PRIVATE << 2
OVERRIDES = PRIVATE << 3
IMPLIED = PRIVATE << 4  # the compiler supplies it, as it does a record's accessors
HAS_LOGGER = PRIVATE << 5  # Lombok may give the class a field for logging
HAS_ACCESSORS = PRIVATE << 6  # or constructors, a builder and methods that are named for its fields
ENUM_CONSTANT = PRIVATE << 7

INSTANTIATES = references.FIRST_PRIVATE_FLAG  # `new`, without a class body

ARRAY = "[]"
OBJECT, STRING = "java.lang.Object", "java.lang.String"
_PRIMITIVES = ("integral_type", "floating_point_type", "boolean_type", "void_type")


def library_type(name: str, *arguments: Expression) -> Expression:
    return (TYPED, (LIBRARY, name), *arguments)


def written_type(node: Node | None, variables: Mapping[str, Expression]) -> Expression:
    """A value of the type that is written. `variables` says what each type variable stands for."""
    if node is None:
        return UNKNOWN
    match node.type:
        case "type_identifier" if text_of(node) in variables:
            return variables[text_of(node)]
        case "type_identifier" | "scoped_type_identifier":
            return (TYPED, class_named(node))
        case "generic_type":
            named, arguments = parts(node)[0], parts(parts(node)[-1])
            return (TYPED, class_named(named), *(written_type(it, variables) for it in arguments))
        case "array_type":
            return with_dimensions(written_type(field(node, "element"), variables), node)
        case "annotated_type":
            return written_type(parts(node)[-1], variables)
        case "wildcard" if any(each.type == "extends" for each in node.children):
            return written_type(parts(node)[-1], variables)
    return library_type(text_of(node)) if node.type in _PRIMITIVES else UNKNOWN


def with_dimensions(element: Expression, node: Node) -> Expression:
    """The type with the brackets that this node adds, as `int sizes[]` does."""
    for _ in range(min(text_of(field(node, "dimensions")).count("["), 8)):
        element = library_type(ARRAY, element)
    return element


def class_named(node: Node, is_qualifier: bool = False) -> Expression:
    """The class that a simple or dotted name stands for."""
    if node.type in ("scoped_type_identifier", "scoped_identifier"):
        outer, name = parts(node)[0], text_of(parts(node)[-1])
        return (MEMBER, (TYPES_OF, class_named(outer, is_qualifier=True)), name)
    if node.type in ("generic_type", "annotated_type"):
        return class_named(parts(node)[0 if node.type == "generic_type" else -1], is_qualifier)
    name = text_of(node)
    return (PACKAGE_OR_TYPE, name) if is_qualifier and name[:1].islower() else (TYPE_NAME, name)


def erasure(written: Expression) -> str:
    """The simple name of a parameter's type. Empty for a type variable, which may be any."""
    if not written or written[0] == NAME:
        return ""
    if written[1] == (LIBRARY, ARRAY):
        return erasure(written[2]) and erasure(written[2]) + ARRAY
    return last_name(written).rpartition(".")[2]


def may_override(one: declarations.Declaration, other: declarations.Declaration) -> bool:
    """Whether two methods of one name may take the same parameters."""
    return len(one.parameters) == len(other.parameters) and all(
        len({erasure(first.type), erasure(second.type)} - {""}) < 2
        for first, second in zip(one.parameters, other.parameters, strict=True)
    )
