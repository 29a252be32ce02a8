"""What JavaScript and TypeScript add to the language-neutral model."""

from __future__ import annotations

from repotector.languages.model import declarations, references
from repotector.languages.model.expressions import UNKNOWN, Expression

# The flags of a declaration.
TYPE_ONLY = declarations.FIRST_PRIVATE_FLAG  # an interface or a type alias, which is no value
IMPORTED = TYPE_ONLY << 1  # an alias that an `import` or a `require` binds
LITERAL = TYPE_ONLY << 2  # an object literal, or one of its members
SIGNATURE_ONLY = TYPE_ONLY << 3  # an overload, which hides the function that implements it
EXPORT_ONLY = TYPE_ONLY << 4  # it is exported, but is no name within its file
UNCHECKED = TYPE_ONLY << 5  # it is plain JavaScript, which no compiler holds to its shape
CONTAINER = TYPE_ONLY << 6  # an enum or a namespace
INTERSECTION = TYPE_ONLY << 7  # a member that several of its parts have is of all their types
UNANNOTATED = TYPE_ONLY << 8  # a function that does not say what it returns
PRIVATE = TYPE_ONLY << 9  # a member that only its own class may use

# The roles of a reference.
REPEATS = "repeats"  # it defines a name again, and its target is (LIBRARY, when that counts)

# The flags of a reference.
IN_JSX = references.FIRST_PRIVATE_FLAG
HAS_CHILDREN = IN_JSX << 1
UNTYPED = IN_JSX << 2  # it is plain JavaScript, where a call may pass any number of arguments
MAY_HAVE_MORE = IN_JSX << 3  # a literal that is passed by its name, and so may have unknown keys
BY_KEY = IN_JSX << 4  # it names a member in a string, which may reach a private one

# The kinds of expression. Each type stands for a value of that type.
TYPE_NAMED = "type-named"  # (TYPE_NAMED, name, *type arguments)
TYPE_PARAMETER = "type-parameter"  # (TYPE_PARAMETER, constraint, name of its owner, position)
BUILTIN = "builtin"  # (BUILTIN, name, *type arguments): an array, a string, a `Partial`
TEXT = "text"  # (TEXT, the one string that it can be)
OBJECT = "object"  # (OBJECT, name that its members are declared under, flags, *bases)
SIGNATURE = "signature"  # (SIGNATURE, result, name, flags, *parameters): an undeclared function
UNION = "union"  # (UNION, *choices)
GUARD = "guard"  # (GUARD, type): the result of a function that says `x is Type`
NARROWED = "narrowed"  # (NARROWED, value, *what the code has tested it for)
TESTED_BY = "tested-by"  # (TESTED_BY, function, its name): the type that it tests for, if any
DOUBTED = "doubted"  # (DOUBTED, value): it may be of a subtype
THIS = "this"  # (THIS, its class): the type `this`, which is that of the object that was asked
IMPLEMENTS = "implements"  # (IMPLEMENTS, type): a base that hands down nothing
APPLIED = "applied"  # (APPLIED, callee, *type arguments): what calling it gives
ITEM = "item"  # (ITEM, tuple, position)
ARGUMENT = "argument"  # (ARGUMENT, callee, position): what it takes there
PROPS = "props"  # (PROPS, component): what it takes as attributes
KEY = "key"  # (KEY, type, name): the member that a literal of that type gives
EXPORT = "export"  # (EXPORT, module, name): a use of an export that `broken-imports` does not judge
HELD = "held"  # (HELD, value): what it holds, and not the definition that it came from
MAPPED = "mapped"  # (MAPPED, collection, element): what `map` gives, if the collection is an array
INJECTED = "injected"  # (INJECTED, token): an object of that class, if the token is one
CAST = "cast"  # (CAST, type): a literal that is merely said to be of this type

CALL_SIGNATURE = "()"
"""The name of the member that makes an interface callable."""
CONSTRUCTOR_NAME = "constructor"
PRIMITIVE: Expression = (BUILTIN, "primitive")
NOTHING: Expression = (BUILTIN, "nothing")
"""`null`, `undefined` and `never`, which add no members to a union."""

_LARGEST = 120


def small(expression: Expression) -> Expression:
    """The expression, or UNKNOWN if it has grown too large, as locals built on locals can."""
    pending = [expression]
    for part in pending:
        pending += [each for each in part if type(each) is tuple]
        if len(pending) > _LARGEST:
            return UNKNOWN
    return expression


def union(choices: list[Expression]) -> Expression:
    flat = (it for each in choices for it in (each[1:] if each[:1] == (UNION,) else [each]))
    kept = [each for each in dict.fromkeys(flat) if each != NOTHING]
    return (UNION, *kept) if len(kept) > 1 else kept[0] if kept else NOTHING


def derived(kind: str, inner: Expression, *rest: object) -> Expression:
    """An expression that is built on `inner`, and so is unknown if that is."""
    return (kind, inner, *rest) if inner else UNKNOWN


def array_of(element: Expression) -> Expression:
    return (BUILTIN, "Array", element) if element else UNKNOWN
