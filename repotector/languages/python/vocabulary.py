"""What Python adds to the symbol model: the words that its extractor and its semantics share."""

from repotector.languages.model.declarations import FIRST_PRIVATE_FLAG

# Kinds of expression.
CLASS_OF = "class-of"  # (CLASS_OF, instance): its class or a subclass, as `type[X]` declares
PACKAGE = "package"  # (PACKAGE, specifier, name): the `a` that `import a.b` binds
ON_PATH = "on-path"  # (ON_PATH, name): the top-level module that a string such as "a.b.c" starts in
ORM_FIELD = "orm-field"  # (ORM_FIELD, query or relation, name): a field that a Django query names
PATCHED = "patched"  # (PATCHED, owner, name): the attribute that a test replaces
CALL_ON_CLASS = "call-on-class"  # (CALL_ON_CLASS, callee, first argument, named like a class)
KEY = "key"  # (KEY, receiver, name): `receiver["name"]`

# Roles of a reference, which is made only where the code repeats a name.
REPEATS_KEYWORD = "repeats-keyword"  # in one call
REPEATS_KEY = "repeats-key"  # in one dictionary, with another value

# Flags of a declaration.
FIELD = FIRST_PRIVATE_FLAG  # annotated in a class body, which makes it a field of a record class
KEYWORD_ONLY = FIELD << 1  # such a field, which the constructor takes only by name
NOT_IN_INIT = FIELD << 2  # such a field, which the constructor does not take
NULLABLE = FIELD << 3  # such a field, which may be None
PROPERTY = FIELD << 4
CLASS_METHOD = FIELD << 5
VARIANT = FIELD << 6  # its decorator keeps the definitions that share its name, as `overload` does
STUB = FIELD << 7  # a function whose body is only `...`
RELATION = FIELD << 8  # a Django field that leads to the model named by its one trait
UNWRITTEN = FIELD << 9  # a function that ends by raising NotImplementedError
ASSIGNED_TWICE = FIELD << 10  # a variable that its module or class defines twice, outside branches
OVERWRITTEN = FIELD << 11  # such a variable, whose definitions differ
SET_IN_A_METHOD = FIELD << 12  # a variable that a function assigns, with `self.` or `global`

# Traits of a class.
DATACLASS = "dataclass"
DYNAMIC = "dynamic"  # it makes members of any kind at run time
SETS_FIELDS = "sets-fields"  # it gives its instances fields whose names it computes
UNKNOWN_INIT = "unknown-init"  # its generated constructor does not follow from its fields alone
ABC_META = "abc-meta"
FORBIDS_EXTRA = "forbids-extra"  # a pydantic model that refuses unknown keywords
