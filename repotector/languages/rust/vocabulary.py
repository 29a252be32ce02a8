"""What Rust adds to the symbol model, and what we know of its standard library."""

from __future__ import annotations

from repotector.languages.model import declarations, references
from repotector.languages.model.expressions import LIBRARY, TYPED, Expression

# The kinds of expression. A field is a MEMBER with a dot before its name, as a method may share it.
PATH = "path"  # (PATH, *words)
START = "start"  # (START, word): a module or a crate, as the first word of a longer path
APPLIED = "applied"  # (APPLIED, type, *type arguments): a value of this type, or of this alias
ARGUMENT = "argument"  # (ARGUMENT, position): a type argument of the value that has the member
KEY = "key"  # (KEY, struct or variant, name): a field in a literal or a pattern
INSIDE = "inside"  # (INSIDE, value, position): a part of a tuple, an Option or a Result
VALUE = "value"  # (VALUE, path): a path as an expression, where a unit variant gives its enum
INDEXED = "indexed"  # (INDEXED, collection, key): an element, or a slice if the key is a range
RECEIVER = "receiver"  # (RECEIVER, value): imported traits may lend it the method that is called
POINTED = "pointed"  # (POINTED, value): what `*value` gives
HANDED = "handed"  # (HANDED, receiver): what `map` and its like hand to a closure

# The roles of a reference. Its keywords are the items or the variants that it lists.
IMPLEMENTS, MATCHES = "implements", "matches"

# The flags of a reference.
AS_METHOD = references.FIRST_PRIVATE_FLAG  # the receiver stands before the dot

# The kind of declaration that tells of an `impl` block. Its bases are the type and the trait, and
# so are those of each item in it.
IMPL = "impl"
MACROS = "macro!"  # Its traits are the names that macros in the file may write an `impl` for.

# The flags of a declaration.
ENUM = declarations.FIRST_PRIVATE_FLAG
TRAIT, VARIANT, TUPLE_LIKE, FIELD, DERIVES_MORE = (ENUM << step for step in range(1, 6))

# The library types that have no name.
TUPLE, LIST, BOUNDS = "()", "Vec", "dyn"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRIMITIVES = _words(
    "bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"
)
PRELUDE = PRIMITIVES | _words(
    """AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq
    Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture
    IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync
    ToOwned ToString TryFrom TryInto Unpin Vec align_of align_of_val drop size_of size_of_val _"""
)
# These macros take expressions, and define nothing.
PLAIN_MACROS = _words(
    """assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint eprintln
    format format_args panic print println todo unimplemented unreachable write writeln"""
)
# These define nothing either, but have a syntax of their own.
CLOSED_MACROS = _words("anyhow bail cfg debug ensure error info matches trace try vec warn")
POINTERS = _words(
    "Arc Box Cow ManuallyDrop MutexGuard Pin Rc Ref RefMut RwLockReadGuard RwLockWriteGuard"
)
POINTER_METHODS = _words("as_mut as_ref get_mut get_ref into_owned into_ref set to_mut")
SEQUENCES = _words("BTreeSet BinaryHeap HashSet Iterator Vec VecDeque")
MAPS = _words("BTreeMap HashMap")
FALLIBLE = _words("Option Result")
CONTAINERS = POINTERS | SEQUENCES | MAPS | _words("Mutex RefCell RwLock")
TAKES_CLOSURE = _words(
    "all and_then any filter filter_map find find_map flat_map for_each is_some_and map position "
    "retain sort_by_key max_by_key min_by_key take_while skip_while"
)
# Every type may have these, by a derive or by a blanket `impl` of the standard library.
UNIVERSAL = _words(
    """as_mut as_ref borrow borrow_mut clamp clone clone_from clone_into cmp default deref deref_mut
    eq fmt from ge gt hash hash_slice into into_future into_iter le lt max min ne partial_cmp
    to_owned to_string try_from try_into type_id serialize deserialize source description cause"""
)
# A type gains nothing from these but what its `impl` spells, and the UNIVERSAL methods.
PLAIN_TRAITS = _words(
    """Add AddAssign AsMut AsRef BitAnd BitOr BitXor Borrow Clone Copy Debug Default Deref DerefMut
    Deserialize Display Div Drop Eq Error Extend From FromIterator FromStr Future Hash Index
    IndexMut Into IntoIterator Mul Neg Not Ord PartialEq PartialOrd Send Serialize Sized Sub
    SubAssign Sync TryFrom Unpin"""
)
ITERATOR_TRAITS = _words("DoubleEndedIterator ExactSizeIterator FusedIterator Iterator")
MUCH_EXTENDED = ITERATOR_TRAITS | {"Future"}  # Libraries lend these many more methods.
ITERATOR_METHODS = TAKES_CLOSURE | _words(
    """advance_by array_chunks by_ref chain cloned cmp_by collect collect_into copied count cycle
    enumerate eq_by flatten fold fuse inspect intersperse intersperse_with is_empty last len
    map_while map_windows max_by min_by next next_back next_chunk nth nth_back partition peekable
    product reduce rev rfind rfold rposition scan size_hint skip step_by sum take unzip zip"""
)
COMMON = UNIVERSAL | _words(
    "contains get insert is_empty iter len map name new next path pop push read remove take write"
)

# What a method gives: the same value, its last type argument, or that inside another type.
SAME, CONTENT = "same", "content"
_BY_FAMILY = {
    FALLIBLE: {
        SAME: "as_deref as_deref_mut as_mut as_ref cloned copied filter or or_else take",
        CONTENT: "expect unwrap unwrap_or unwrap_or_default unwrap_or_else",
        "Option": "ok",
        "Result": "context map_err ok_or ok_or_else with_context",
    },
    SEQUENCES: {
        SAME: "as_slice by_ref cloned copied filter peekable rev skip take to_vec",
        "Iterator": "drain into_iter iter iter_mut",
        "Option": "find first last last_mut next peek pop pop_back pop_front",
    },
    MAPS: {"Iterator": "into_values values values_mut", "Option": "get get_mut remove"},
    _words("RefCell"): {"Ref": "borrow borrow_mut"},
    _words("Mutex RwLock"): {"Result": "lock read write"},
}
RESULTS = {
    (name, method): gives
    for family, table in _BY_FAMILY.items()
    for gives, methods in table.items()
    for name in family
    for method in methods.split()
}


def library(name: str, *arguments: Expression) -> Expression:
    return (TYPED, (LIBRARY, name), *arguments)
