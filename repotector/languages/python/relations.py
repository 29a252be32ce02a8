"""The names that a Django model gets from elsewhere: from relations to it, and from annotations."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

from repotector.languages.model.declarations import Declaration
from repotector.languages.model.expressions import CALL, last_name
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import INSTANCE, Scope, Value, declared
from repotector.languages.python import vocabulary as py

_CLUES = (
    "annotate alias backref to_attr related_name related_query_name ForeignKey OneToOneField "
    "ManyToManyField"
).split()
_GIVEN_NAME = rb"(related(?:_query)?_name|to_attr|backref)\s*[=(]\s*(?:[\"']([^\"']*)|(?!None)(\w))"
_LIKE_A_RELATION = r"Key|To(Many|One)|Relat|M2M"
_ANNOTATION = rb"a(?:nnotate|lias)\(((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+)"


class Relation(NamedTuple):
    """The traits of a field that has the flag RELATION."""

    target: str
    """The short name of the model that it leads to."""
    accessor: str
    """The attribute by which that model leads back."""
    lookup: str
    """The same, in a query."""
    kind: str
    """The name of its class, such as `ForeignKey`."""


class _Index(NamedTuple):
    given: dict[str, list[str]]
    """The files in which an option such as `related_name` gives each name."""
    annotations: set[str]
    classes: dict[str, list[str]]
    """The files of each class, by its name in lower case."""
    patterns: set[str]
    """What the related names match that are not written out."""


_indexes: WeakKeyDictionary[Program, _Index] = WeakKeyDictionary()


def leading_back(program: Program, model: Value, name: str) -> tuple[Value, Relation] | None:
    """The other model and its relation, if that gives `model` this name."""
    index = _index(program, model.path)
    paths = *index.given.get(name, ()), *index.classes.get(name.removesuffix("_set"), ())
    ours = {each.symbol for each in program.lineage(model).classes}
    for path in dict.fromkeys(paths):
        for field in program.model(path).declarations:
            if field.flags & py.RELATION and name in field.traits[1:3]:
                target = program.evaluate(field.type, Scope(path, field.name))
                if target and target.symbol in ours:
                    other = Value(INSTANCE, path, program.model(path).named(field.owner))
                    return (other, Relation(*field.traits)) if other.declarations else None
    return None


def is_added_elsewhere(program: Program, model: Value, name: str) -> bool:
    """Whether an annotation, or a relation from another model, may give the model this name."""
    index = _index(program, model.path)
    if name in index.given or name in index.annotations:
        return True
    plain = name.removesuffix("_set")
    return any(
        _may_lead_back(program, declared(path, (each,)), model)
        for path in index.classes.get(plain, ())
        for each in program.model(path).declarations
        if each.bases and each.short_name.lower() == plain
    )


def _may_lead_back(program: Program, other: Value, model: Value) -> bool:
    """Whether a model has a relation to `model`, under the name that Django makes up for it."""
    names = {each.declarations[0].short_name for each in program.lineage(model).classes}
    for each in program.lineage(other).classes:
        for field, *_ in program.model(each.path).members(each.name).values():
            if not field.flags & py.RELATION:
                if re.search(_LIKE_A_RELATION, _maker_of(field)):
                    return True
                continue
            relation = Relation(*field.traits)
            is_ours = relation.target in names or not re.match(r"[A-Z]\w*[a-z]", relation.target)
            if is_ours and relation.lookup == each.declarations[0].short_name.lower():
                return True
    return False


def _maker_of(field: Declaration) -> str:
    """The name of what is called to make a field."""
    return last_name(field.type[1]) if field.type[:1] in ((CALL,), (py.CALL_ON_CLASS,)) else ""


def may_be_computed(program: Program, like: str, name: str) -> bool:
    """Whether a related name that is not written out, such as `%(class)ss`, may come to this."""
    return any(re.fullmatch(each, name) for each in _index(program, like).patterns)


def labelled_model(program: Program, label: str, name: str, like: str) -> Value | None:
    """The model that a relation names by a string, as in `"shop.Order"`."""
    paths = [it for it in program.mentioning([name], like) if f"/{label}/models" in f"/{it}"]
    named = ((path, program.model(path).named(name)) for path in paths)
    classes = [declared(path, each) for path, each in named if each and each[0].bases]
    return classes[0] if len(classes) == 1 else None


def names_made_from(field: Declaration) -> list[str]:
    """The attributes that Django derives from a field, here and on the model that it leads to."""
    name = field.short_name
    derived = [f"{name}_id", *field.traits[1:3]] if field.flags & py.RELATION else []
    return [each for each in (f"get_{name}_display", *derived) if each.isidentifier()]


def _index(program: Program, like: str) -> _Index:
    if program not in _indexes:
        index = _indexes[program] = _Index(defaultdict(list), set(), defaultdict(list), set())
        for path in program.mentioning(_CLUES, like):
            _add(index, path, program.text(path))
    return _indexes[program]


def _add(index: _Index, path: str, text: bytes) -> None:
    for option, written, start in re.findall(_GIVEN_NAME, text):
        name = written.decode("utf-8", "replace")
        if "%" in name:
            index.patterns.add(r"\w+".join(map(re.escape, re.split(r"%\(\w+\)s", name))))
        elif start and option.startswith(b"related"):
            index.patterns.add(r"\w+")
        index.given[name].append(path)
    for arguments in re.findall(_ANNOTATION, text):
        index.annotations.update(each.decode() for each in re.findall(rb"(\w++)\s*=", arguments))
    for name in re.findall(rb"class (\w+)\(", text):
        index.classes[name.lower().decode()].append(path)
