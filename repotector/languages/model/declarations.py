"""What a file defines, with the structure that its users depend on."""

from __future__ import annotations

from typing import NamedTuple

from repotector.languages.model.expressions import UNKNOWN, Expression

# The kinds of declaration.
CLASS = "class"  # any type with members: a struct, an enum, an interface, a trait
FUNCTION = "function"  # a method too
VARIABLE = "variable"  # a field, a property, a constant or an enum member too
ALIAS = "alias"  # another name for its `type`: an import, or a type alias

# The flags of a declaration.
OPEN = 1  # its members or its parameters may be other than the text shows
ABSTRACT = 2  # a member that subtypes have to supply, or a class that need not supply them
STATIC = 4  # a member that takes no receiver
ASYNC = 8  # calling it gives something to await
OPTIONAL = 16  # a field that a constructor or a literal may leave out
CONDITIONAL = 32  # declared on some platforms, versions or branches only
CONSTRUCTOR = 64  # it is called by the name of its class
INFERRED = 128  # its type comes from a value that it was given, and other code may give it another
FIRST_PRIVATE_FLAG = 1024  # a language may give the bits from here upward its own meanings

# How a parameter takes its argument.
POSITIONAL = "positional"
NAMED = "named"
EITHER = "either"
REST = "rest"  # all further positional arguments
NAMED_REST = "named-rest"  # all further named arguments


class Parameter(NamedTuple):
    name: str
    kind: str = POSITIONAL
    is_optional: bool = False
    type: Expression = UNKNOWN


class Declaration(NamedTuple):
    """One definition. Overloads are several declarations with one name."""

    name: str
    """Dotted inside a class: `Cart.total`."""
    kind: str
    line: int
    end_line: int
    flags: int = 0
    type: Expression = UNKNOWN
    """What a variable holds, a function returns or an alias stands for."""
    parameters: tuple[Parameter, ...] = ()
    bases: tuple[Expression, ...] = ()
    """Each as a TYPED expression: what the class extends, implements or embeds."""
    type_parameters: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    """Words that only its own language reads, such as `dataclass`."""

    @property
    def owner(self) -> str:
        """The class that it is a member of. Empty at the top level."""
        return self.name.rpartition(".")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def shape(self) -> tuple[object, ...]:
        """All that its users can depend on, which is everything but its place."""
        return (self.kind, *self[4:])


Declarations = tuple[Declaration, ...]
