"""Django's queries: which model one is over, and whether that has the fields which it names."""

from __future__ import annotations

import re
from weakref import WeakKeyDictionary

from repotector.languages.model.declarations import VARIABLE
from repotector.languages.model.expressions import Expression
from repotector.languages.model.semantics import Program, Semantics
from repotector.languages.model.values import (
    FOUND,
    IF_IT_WORKED,
    INSTANCE,
    MISSING,
    NO_ANSWER,
    TYPE,
    Answer,
    Scope,
    Value,
)
from repotector.languages.python import vocabulary as py
from repotector.languages.python.libraries import (
    ALCHEMY_MODEL,
    DJANGO_MODEL,
    libraries_of,
    may_supply,
)

# Kinds of value. The one argument of each is an instance of the model.
QUERY = "query"  # a manager or a queryset, whose receiver is the custom manager if there is one
QUERY_METHOD = "query-method"  # one of Django's own, named by `library`

MANAGERS = ("objects", "_default_manager", "_base_manager")
_GIVE_A_QUERY = frozenset(
    "all filter exclude order_by reverse distinct select_related prefetch_related annotate alias "
    "only defer using select_for_update none get_queryset iterator".split()
)
_NOT_FIELDS = ("pk", "id", "defaults", "create_defaults", "in", "isnull", "exact")
_GIVE_A_ROW = frozenset("get first last create latest earliest".split())
_CLUES = (
    "annotate alias backref to_attr related_name related_query_name ForeignKey OneToOneField "
    "ManyToManyField"
).split()
_RELATED_NAME = rb"(?:related_name|related_query_name|to_attr|backref)\s*[=(]\s*[\"'](\w+)"
_ANNOTATION = rb"a(?:nnotate|lias)\(((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+)"

_Additions = tuple[set[bytes], dict[bytes, list[str]]]
"""The names that queries and relations make up, and the files of each class, in lower case."""
_additions: WeakKeyDictionary[Program, _Additions] = WeakKeyDictionary()


def is_model(program: Program, value: Value) -> bool:
    is_class = value.kind in (TYPE, INSTANCE) and bool(value.declarations)
    return is_class and DJANGO_MODEL in libraries_of(program.lineage(value))


def is_mapped(program: Program, value: Value) -> bool:
    """Whether it is a model of Django or of SQLAlchemy."""
    return bool(libraries_of(program.lineage(value)) & {DJANGO_MODEL, ALCHEMY_MODEL})


def query_over(model: Value, manager: Value | None = None) -> Value:
    row = Value(INSTANCE, model.path, model.declarations, is_assumed=model.is_assumed)
    return Value(QUERY, arguments=(row,), receiver=manager)


def query_member(semantics: Semantics, query: Value, name: str) -> Answer:
    manager = query.receiver
    if manager and name not in _GIVE_A_QUERY | _GIVE_A_ROW:
        own = semantics.member(manager, name)
        if own.status == FOUND:
            return own
    return Answer(FOUND, query._replace(kind=QUERY_METHOD, library=name), query)


def query_result(method: Value) -> Value | None:
    if method.library in _GIVE_A_QUERY:
        return method._replace(kind=QUERY, library="")
    return method.arguments[0] if method.library in _GIVE_A_ROW else None


def queried_field(semantics: Semantics, source: Expression, name: str, scope: Scope) -> Answer:
    """The field `name` of the model that a query, a model or a relation leads to."""
    value = semantics.program.evaluate(source, scope)
    model = value.arguments[0] if value and value.kind == QUERY else value
    is_query = value and (value.kind in (QUERY, TYPE) or source[0] == py.ORM_FIELD)
    if not is_query or model is None or not is_model(semantics.program, model):
        return NO_ANSWER
    return field_of(semantics, model._replace(kind=INSTANCE), name)


def field_of(semantics: Semantics, model: Value, name: str) -> Answer:
    """A query can also name annotations and lookups, so only a field that was there is missed."""
    program = semantics.program
    lineage = program.lineage(model)
    member = semantics.inherited(lineage.classes, name, model) or column(semantics, model, name)
    if member and any(
        it.kind == VARIABLE and not it.flags & py.PROPERTY for it in member.declarations
    ):
        return Answer(FOUND, member, model)
    is_inherited = any(may_supply(each, name) for each in libraries_of(lineage) - {DJANGO_MODEL})
    if is_inherited or not lineage.is_whole or name in _NOT_FIELDS:
        return NO_ANSWER
    if is_added_elsewhere(program, model, name):
        return NO_ANSWER
    return Answer(MISSING, None, model, IF_IT_WORKED)


def column(semantics: Semantics, model: Value, name: str) -> Value | None:
    """The relation `customer` for the name `customer_id`, which holds only its key."""
    classes = semantics.program.lineage(model).classes
    relation = semantics.inherited(classes, name[:-3], model) if name.endswith("_id") else None
    if relation is None or not relation.declarations[0].flags & py.RELATION:
        return None
    return relation._replace(declarations=(relation.declarations[0]._replace(type=()),))


def is_added_elsewhere(program: Program, model: Value, name: str) -> bool:
    """Whether an annotation, or a relation from another model, may give the model this name."""
    if program not in _additions:
        _additions[program] = _find_additions(program, model.path)
    names, homes = _additions[program]
    own_name, reverse = model.declarations[0].short_name, name.removesuffix("_set")
    return name.encode() in names or any(
        each.flags & py.RELATION and each.owner.lower() == reverse and own_name in each.traits
        for path in homes.get(reverse.encode(), ())
        for each in program.model(path).declarations
    )


def _find_additions(program: Program, like: str) -> _Additions:
    names: set[bytes] = set()
    homes: dict[bytes, list[str]] = {}
    for path in program.mentioning(_CLUES, like):
        text = program.text(path)
        names.update(re.findall(_RELATED_NAME, text))
        for arguments in re.findall(_ANNOTATION, text):
            names.update(re.findall(rb"(\w++)\s*=", arguments))
        for name in re.findall(rb"class (\w+)\(", text):
            homes.setdefault(name.lower(), []).append(path)
    return names, homes
