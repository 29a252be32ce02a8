"""Django's queries: which model one is over, and whether that has the fields which it names."""

from __future__ import annotations

import re

from repotector.languages.model import expressions as kinds
from repotector.languages.model.declarations import INFERRED, VARIABLE
from repotector.languages.model.expressions import Expression, spells
from repotector.languages.model.semantics import Program, Semantics
from repotector.languages.model.values import (
    FOUND,
    IF_IT_WORKED,
    INSTANCE,
    MISSING,
    NO_ANSWER,
    TYPE,
    UNRESOLVED,
    Answer,
    Scope,
    Value,
    declared,
)
from repotector.languages.python import containers, relations
from repotector.languages.python import vocabulary as py
from repotector.languages.python.frameworks import QUERY_MEMBERS
from repotector.languages.python.libraries import (
    ALCHEMY_MODEL,
    DJANGO_MODEL,
    libraries_of,
    may_supply,
)

# Kinds of value. The first argument of each is an instance of the model. Any others are instances
# of the repository's own manager and queryset, or None for those of a library.
QUERY = "query"  # a manager or a queryset
VALUES = "values"  # a queryset whose rows are dictionaries or tuples
QUERY_METHOD = "query-method"  # one of Django's own, named by `library`

_MANAGERS = ("objects", "_default_manager", "_base_manager")
_METHODS = frozenset(QUERY_MEMBERS.split())
_NOT_FIELDS = ("pk", "id", "defaults", "create_defaults", "in", "isnull", "exact")
_GIVES_A_ROW = re.compile(r"a?(get|first|last|create|latest|earliest)")
_GIVES_A_PAIR = re.compile(r"a?(get|update)_or_create")
_CHOOSE_FIELDS = ("get_fields", "get_field_names", "build_field", "build_unknown_field")
_LISTS_FIELDS = re.compile(r"(ModelForm|ModelSerializer|FilterSet|ModelAdmin|Inline)$")


def is_model(program: Program, value: Value) -> bool:
    is_class = value.kind in (TYPE, INSTANCE) and bool(value.declarations)
    return is_class and DJANGO_MODEL in libraries_of(program.lineage(value))


def is_mapped(program: Program, value: Value) -> bool:
    """Whether it is a model of Django or of SQLAlchemy."""
    return bool(libraries_of(program.lineage(value)) & {DJANGO_MODEL, ALCHEMY_MODEL})


def query_over(model: Value, *customs: Value | None) -> Value:
    row = Value(INSTANCE, model.path, model.declarations, is_assumed=model.is_assumed)
    return Value(QUERY, arguments=(row, *customs))


def manager(program: Program, variable: Value) -> Value | None:
    """The query that a model's variable starts, if it holds a manager."""
    first, model = variable.declarations[0], variable.receiver
    if model is None or model.kind != TYPE or not is_model(program, model):
        return None
    scope = Scope(variable.path, first.name)
    named = (program.evaluate(each, scope) for each in _manager_classes(first.type))
    customs = [
        each._replace(kind=INSTANCE) if each and each.kind == TYPE else None
        for each in named
        if not (each and each.library.startswith("django.db.models."))
    ]
    is_manager = first.short_name in _MANAGERS or any(
        "Manager" in each.name or _has_base(program, each, "QuerySet")
        for each in filter(None, customs)
    )
    return query_over(model, *customs) if is_manager else None


def _manager_classes(held: Expression) -> list[Expression]:
    """The classes in `Own()`, `Rows.as_manager()` or `Own.from_queryset(Rows)()`."""
    match held:
        case (kinds.CALL, (kinds.MEMBER, queryset, "as_manager")):
            return [queryset]
        case (kinds.CALL, (py.CALL_ON_CLASS, (kinds.MEMBER, own, "from_queryset"), queryset)):
            return [own, queryset]
        case (kinds.CALL, own):
            return [own]
    return []


def _has_base(program: Program, value: Value, ending: str) -> bool:
    libraries = program.lineage(value).libraries
    return any(each.startswith("django.") and each.endswith(ending) for each in libraries)


def query_member(semantics: Semantics, query: Value, name: str) -> Answer:
    row, *others = query.arguments
    is_usual = name in py.KEEP_THE_QUERY or _GIVES_A_ROW.fullmatch(name)
    customs = [] if is_usual else [each._replace(arguments=(row,)) for each in others if each]
    for each in customs:
        if own := semantics.inherited(semantics.program.lineage(each).classes, name, each):
            return Answer(FOUND, own, each)
    if name in _METHODS:
        return Answer(FOUND, query._replace(kind=QUERY_METHOD, library=name), query)
    answers = [semantics.member(each, name) for each in customs]
    if answers and all(others) and all(each.status == MISSING for each in answers):
        return answers[-1]._replace(counts=IF_IT_WORKED)
    return Answer(UNRESOLVED, None, query)


def query_result(program: Program, method: Value) -> Value | None:
    row, *customs = method.arguments
    if method.library in py.KEEP_THE_QUERY:
        # A manager's own methods are not those of the querysets that it gives.
        kept = (each for each in customs if each and _has_base(program, each, "QuerySet"))
        return Value(QUERY, arguments=(row, *kept))
    if method.library in ("values", "values_list"):
        return Value(VALUES, arguments=(row,))
    if _GIVES_A_PAIR.fullmatch(method.library):
        return containers.tuple_of(row, None)
    return row if _GIVES_A_ROW.fullmatch(method.library) else None


def inherited_query_method(program: Program, owner: Value, name: str) -> Value | None:
    """One of Django's methods, as the repository's own manager or queryset has it."""
    is_custom = _has_base(program, owner, "QuerySet") or _has_base(program, owner, "Manager")
    if owner.kind != INSTANCE or name not in _METHODS or not is_custom:
        return None
    row = next(iter(owner.arguments), None) or _only_model_of(program, owner)
    own = owner._replace(arguments=())
    return row and Value(QUERY_METHOD, library=name, arguments=(row, own))


def _only_model_of(program: Program, custom: Value) -> Value | None:
    """The model of a manager or a queryset, if just one uses it and nothing extends either."""
    name = custom.declarations[0].short_name
    models = [
        Value(INSTANCE, path, program.model(path).named(each.owner))
        for path in program.mentioning([name], custom.path)
        for each in program.model(path).declarations
        if each.kind == VARIABLE and each.flags & INFERRED and spells(each.type, [name])
    ]
    if len(models) != 1 or not is_model(program, models[0]):
        return None
    return models[0] if program.subtypes(custom) == program.subtypes(models[0]) == [] else None


def made_member(semantics: Semantics, model: Value, name: str) -> Value | None:
    """What Django gives a model beyond what it declares."""
    if name in _MANAGERS:
        return query_over(model)
    return _derived(semantics, model, name) or _leading_back(semantics.program, model, name)


def _derived(semantics: Semantics, model: Value, name: str) -> Value | None:
    """The field behind `customer_id` or `get_status_display`, which are not of its type."""
    spelt = re.fullmatch(r"(\w+)_id|get_(\w+)_display", name)
    classes = semantics.program.lineage(model).classes
    field = spelt and semantics.inherited(classes, spelt[1] or spelt[2], model)
    if not spelt or not field or (spelt[1] and not field.declarations[0].flags & py.RELATION):
        return None
    return field._replace(declarations=(field.declarations[0]._replace(type=()),))


def _leading_back(program: Program, model: Value, name: str) -> Value | None:
    if model.kind != INSTANCE or not (found := relations.leading_back(program, model, name)):
        return None
    other, relation = found
    if relation.kind == "OneToOneField":
        return other._replace(receiver=model)
    return related_query(program, other)._replace(receiver=model)


def related_query(program: Program, model: Value) -> Value:
    """The manager of the rows that a relation leads to, which extends the model's own."""
    own = program.model(model.path).named(f"{model.name}.objects")
    variable = declared(model.path, own)._replace(receiver=model._replace(kind=TYPE))
    return (manager(program, variable) if own else None) or query_over(model)


def queried_field(semantics: Semantics, source: Expression, name: str, scope: Scope) -> Answer:
    """The field `name` of the model that a query, a model or a relation leads to."""
    model = _queried_model(semantics.program, source, scope)
    return field_of(semantics, model, name) if model else NO_ANSWER


def given_field(semantics: Semantics, source: Expression, name: str, scope: Scope) -> Answer:
    """The same for a value of a new row, which a property can take too."""
    model = _queried_model(semantics.program, source, scope)
    return _any_member(semantics, model, name) if model else NO_ANSWER


def _any_member(semantics: Semantics, model: Value, name: str) -> Answer:
    own = semantics.inherited(semantics.program.lineage(model).classes, name, model)
    return Answer(FOUND, own, model) if own else field_of(semantics, model, name)


def listed_field(
    semantics: Semantics, host: Expression, source: Expression, name: str, scope: Scope
) -> Answer:
    """A name in the lists of a form, a serializer or an admin, which may declare it themselves."""
    program = semantics.program
    owner, model = program.evaluate(host, scope), _queried_model(program, source, scope)
    if owner is None or model is None:
        return NO_ANSWER
    lineage = program.lineage(owner)
    if own := semantics.inherited(lineage.classes, name, owner):
        return Answer(FOUND, own, owner)
    if any(semantics.inherited(lineage.classes, each, owner) for each in _CHOOSE_FIELDS):
        return NO_ANSWER
    is_known = lineage.libraries and all(map(_LISTS_FIELDS.search, lineage.libraries))
    return _any_member(semantics, model, name) if lineage.is_whole and is_known else NO_ANSWER


def _queried_model(program: Program, source: Expression, scope: Scope) -> Value | None:
    value = program.evaluate(source, scope)
    if value and value.kind == INSTANCE and source[0] != py.ORM_FIELD:
        value = inherited_query_method(program, value, "all")
    model = value.arguments[0] if value and value.kind in (QUERY, QUERY_METHOD, VALUES) else value
    return model._replace(kind=INSTANCE) if model and is_model(program, model) else None


def field_of(semantics: Semantics, model: Value, name: str) -> Answer:
    """A query can also name annotations and lookups, so only a field that was there is missed."""
    program = semantics.program
    lineage = program.lineage(model)
    member = semantics.inherited(lineage.classes, name, model) or _derived(semantics, model, name)
    if member and any(
        it.kind == VARIABLE and not it.flags & py.PROPERTY for it in member.declarations
    ):
        return Answer(FOUND, member, model)
    is_inherited = any(may_supply(each, name) for each in libraries_of(lineage) - {DJANGO_MODEL})
    if name in _NOT_FIELDS:
        return NO_ANSWER
    if other := _leading_back(program, model, name):
        return Answer(FOUND, other, model)
    if is_inherited or not lineage.is_whole or relations.is_added_elsewhere(program, model, name):
        return NO_ANSWER
    return Answer(MISSING, None, model, IF_IT_WORKED)
