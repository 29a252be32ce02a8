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
ORM_GIVEN = "orm-given"  # (ORM_GIVEN, query, name): a field or a property that a row is given
ORM_LISTED = "orm-listed"  # (ORM_LISTED, form, model, name): a name in the lists of a form
LABELLED = "labelled"  # (LABELLED, app, name): the Django model "app.Name"
SESSION_CALL = "session-call"  # (SESSION_CALL, plain call, first argument, name), as `select(User)`
ROW_OF = "row-of"  # (ROW_OF, statement): an instance of the model that SQLAlchemy selects
REFINED = "refined"  # (REFINED, value): a variable that is given `itself.filter(…)` too
ITEM = "item"  # (ITEM, tuple, place): what unpacking gives
SLICE = "slice"  # (SLICE, collection): `collection[a:b]`, or a copy such as `sorted(collection)`
PARAMETER = "parameter"  # (PARAMETER, callee, place or name): the class that it is declared to be
FIXTURE = "fixture"  # (FIXTURE, name): what pytest passes for this parameter

PAST_MODEL = "django.past-model"  # the library name of all that a migration gets from `apps`
KEEP_THE_QUERY = frozenset(
    "all filter exclude order_by reverse distinct select_related prefetch_related annotate alias "
    "only defer using select_for_update none get_queryset iterator".split()
)

# Roles of a reference, which is made only where the code is at fault.
REPEATS_KEYWORD = "repeats-keyword"  # in one call
REPEATS_KEY = "repeats-key"  # in one dictionary, with another value
RUNS_A_TYPE = "runs-a-type"  # running code uses a name that is imported only for type checkers
LISTS = "lists"  # of a site only: an assignment in a class, which may list the fields of a model

# Flags of a declaration.
FIELD = FIRST_PRIVATE_FLAG  # annotated in a class body, which makes it a field of a record class
KEYWORD_ONLY = FIELD << 1  # such a field, which the constructor takes only by name
NOT_IN_INIT = FIELD << 2  # such a field, which the constructor does not take
NULLABLE = FIELD << 3  # such a field, which may be None
PROPERTY = FIELD << 4
CLASS_METHOD = FIELD << 5
VARIANT = FIELD << 6  # its decorator keeps the definitions that share its name, as `overload` does
STUB = FIELD << 7  # a function whose body is only `...`
RELATION = FIELD << 8  # a Django field whose traits are a `Relation`
UNWRITTEN = FIELD << 9  # a function that ends by raising NotImplementedError
ASSIGNED_TWICE = FIELD << 10  # a variable that its module or class defines twice, outside branches
OVERWRITTEN = FIELD << 11  # such a variable, whose definitions differ
SET_IN_A_METHOD = FIELD << 12  # a variable that a function assigns, with `self.` or `global`
IS_FIXTURE = FIELD << 13
TASK = FIELD << 14  # a Celery task, whose `delay` takes its arguments
MAPPED = FIELD << 15  # a column, which only on an instance is of its declared type
DICTIONARY_KEY = FIELD << 16  # a field of a class that names `TypedDict` as its base

# Traits of a function.
PASSES_ON = "passes-on"  # a decorator that gives its function just the arguments of the call
MAKES_ONE = "makes-one"  # calling it gives such a decorator

# Traits of a class.
DATACLASS = "dataclass"
DYNAMIC = "dynamic"  # it makes members of any kind at run time
SETS_FIELDS = "sets-fields"  # it gives its instances fields whose names it computes
UNKNOWN_INIT = "unknown-init"  # its generated constructor does not follow from its fields alone
ATTRS = "attrs"  # such a dataclass, whose constructor takes a field `_x` as `x`
TABLE = "table"  # an SQLModel class that is stored
ALIASED = "aliased"  # some of its fields go by another name
IGNORES_EXTRA = "ignores-extra"  # a pydantic model that says it takes unknown keywords
ABC_META = "abc-meta"
FORBIDS_EXTRA = "forbids-extra"  # a pydantic model that refuses unknown keywords
