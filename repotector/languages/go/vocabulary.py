"""What Go adds to the symbol model, and what we know of its standard library."""

from __future__ import annotations

from repotector.languages.model import declarations, references
from repotector.languages.model.expressions import LIBRARY, TYPED, Expression

# The kinds of expression.
ARGUMENT = "argument"  # (ARGUMENT, position): a type argument of the value that has the member
PART = "part"  # (PART, call, position): one of several results
RANGED = "ranged"  # (RANGED, collection, position): a variable of a `range` loop
PARAMETER = "parameter"  # (PARAMETER, callee, position): the type that it takes there
KEY = "key"  # (KEY, type, name): a word before a colon in a literal, which may name a field
KEYED = "keyed"  # (KEYED, type, name): the type of what follows that colon
RECORD = "record"  # (RECORD, *(MEMBER, type, name)): a struct with no name at the top level
GIVEN = "given"  # (GIVEN, value, type): a value that is passed, returned or stored as this type

GIVES = "gives"  # The role of a reference whose target is a GIVEN.

# The flags of a reference. Those from RESULT upward count the results that are taken from a call.
ELLIPSIS = references.FIRST_PRIVATE_FLAG
RESULT = references.FIRST_PRIVATE_FLAG * 2

# The flags of a declaration.
STRUCT = declarations.FIRST_PRIVATE_FLAG
INTERFACE = STRUCT * 2

# The types that are built in. A function's type arguments are its results and then its parameters.
SLICE, MAP, CHANNEL, FUNC, VARIADIC_FUNC, RESULTS = "[]", "map", "chan", "func", "func...", "()"

LIBRARY_INTERFACES = {
    "any": "",
    "error": "Error",
    "context.Context": "Deadline Done Err Value",
    "fmt.Stringer": "String",
    "io.Closer": "Close",
    "io.ReadCloser": "Read Close",
    "io.ReadWriteCloser": "Read Write Close",
    "io.ReadWriter": "Read Write",
    "io.Reader": "Read",
    "io.WriteCloser": "Write Close",
    "io.Writer": "Write",
    "net/http.Handler": "ServeHTTP",
    "net/http.ResponseWriter": "Header Write WriteHeader",
    "net/http.RoundTripper": "RoundTrip",
    "sort.Interface": "Len Less Swap",
    "sync.Locker": "Lock Unlock",
}
LIBRARY_MEMBERS = LIBRARY_INTERFACES | {
    "gorm.io/gorm.Model": "ID CreatedAt UpdatedAt DeletedAt",
    "sync.Mutex": "Lock TryLock Unlock",
    "sync.RWMutex": "Lock RLock RLocker RUnlock TryLock TryRLock Unlock",
}
COMMON = frozenset(" ".join(LIBRARY_MEMBERS.values()).split()) | frozenset(
    "Add Bytes Flush Get Load Name Next Reset Run Scan Set Size Start Stop Store Wait".split()
)


def built_in(name: str, *arguments: Expression) -> Expression:
    """A value of one of the types that are built in."""
    return (TYPED, (LIBRARY, name), *arguments)
