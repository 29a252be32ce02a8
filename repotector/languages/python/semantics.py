"""Python's rules for names, members and calls."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from repotector.languages.model import values
from repotector.languages.model.binding import broken_use
from repotector.languages.model.declarations import (
    CONSTRUCTOR,
    INFERRED,
    OPEN,
    VARIABLE,
    Declaration,
    Declarations,
)
from repotector.languages.model.expressions import Expression
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import BUILDS, CALLS, Reference
from repotector.languages.model.semantics import Lineage, Program, Semantics
from repotector.languages.model.values import (
    BREAKS,
    CANNOT_TELL,
    DECLARED,
    EXTERNAL,
    FOUND,
    IF_IT_WORKED,
    INSTANCE,
    IT_FITS,
    MISSING,
    MODULE,
    TYPE,
    UNRESOLVED,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    declared,
    doubted,
    found,
)
from repotector.languages.python import (
    alchemy,
    calls,
    constructors,
    containers,
    contracts,
    duplicates,
    generics,
    modules,
    orm,
    own_expressions,
    relations,
)
from repotector.languages.python import vocabulary as py
from repotector.languages.python.absence import absence_of, is_assigned_from_outside
from repotector.languages.python.libraries import (
    MADE_BY,
    PYDANTIC_MODEL,
    common_members,
    is_enum,
    libraries_of,
)

_PYDANTIC_MAKERS = frozenset(
    "model_validate model_validate_json model_construct model_copy parse_obj from_orm".split()
)


class Python(Semantics):
    writing_declares = True

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._absences: dict[tuple[object, ...], Answer] = {}

    @staticmethod
    def extract(source: bytes, grammar: str, focus: Focus) -> FileModel:
        from repotector.languages.python.modelling import model_of

        return model_of(source, grammar, focus)

    def lookup(self, name: str, scope: Scope) -> Answer:
        return modules.global_name(self.program, scope.path, name)

    def imported(self, specifier: str, name: str, scope: Scope) -> Answer:
        return modules.imported(self.program, scope.path, specifier, name)

    def resolve_own(self, expression: Expression, scope: Scope) -> Answer:
        return own_expressions.resolve(self, expression, scope)

    def member(self, owner: Value, name: str) -> Answer:
        if owner.kind == MODULE:
            answer = modules.attribute_of(self.program, owner, name)
            is_missing = answer.status == MISSING
            if is_missing and is_assigned_from_outside(self.program, owner.path, name):
                return answer._replace(counts=IF_IT_WORKED)
            return answer
        if owner.library == py.PAST_MODEL:
            return found(owner)
        if owner.kind in (alchemy.ROWS, alchemy.RESULT):
            return containers.giving(alchemy.result_of(owner, name), owner)
        if owner.kind == DECLARED and name == "delay" and owner.declarations[0].flags & py.TASK:
            return found(owner._replace(declarations=(owner.declarations[0]._replace(type=()),)))
        if owner.kind == EXTERNAL:
            return found(Value(EXTERNAL, library=f"{owner.library}.{name}"))
        if owner.kind == orm.VALUES:
            return containers.giving(owner if name in py.KEEP_THE_QUERY else None, owner)
        if owner.kind == orm.QUERY:
            return orm.query_member(self, owner, name)
        if owner.kind == INSTANCE and owner.library:
            return containers.library_member(owner, name)
        return super().member(owner, name)

    def super_member(self, owner: Value, name: str) -> Answer:
        """Which class comes next depends on the subclass, so a mixin's `super()` tells little."""
        lineage = self.program.lineage(owner)
        if value := self.inherited(lineage.classes[1:], name, owner):
            return Answer(FOUND, value, owner)
        if len(lineage.classes) == 1:
            return Answer(UNRESOLVED, None, owner)
        base = lineage.classes[1]._replace(is_exact=True)
        return doubted(self.absent(base, name, lineage))

    def inherited(self, classes: Iterable[Value], name: str, receiver: Value) -> Value | None:
        value = super().inherited(classes, name, receiver)
        if value is None or not self._may_be_hidden(value, receiver):
            return value
        return value._replace(declarations=tuple(map(_opened, value.declarations)))

    def _may_be_hidden(self, member: Value, receiver: Value) -> bool:
        """Whether a base that we cannot see may come first, and have a member of this name too."""
        lineage = self.program.lineage(receiver)
        if lineage.is_whole and not lineage.libraries:
            return False
        for each in lineage.classes:
            if each.symbol == (member.path, member.declarations[0].owner):
                break
            if any(not it or it.library for it in list(self.bases(each))[:-1]):
                return True
        return False

    def absent(self, owner: Value, name: str, lineage: Lineage) -> Answer:
        if made := self._made_by_a_library(owner, name, lineage):
            return Answer(FOUND, made, owner)
        key = owner.symbol, owner.kind, owner.is_exact, name
        if key not in self._absences:
            self._absences[key] = absence_of(self, owner, name, lineage)
        return self._absences[key]._replace(owner=owner)

    def _made_by_a_library(self, owner: Value, name: str, lineage: Lineage) -> Value | None:
        if orm.is_model(self.program, owner):
            return orm.made_member(self, owner, name)
        if name in _PYDANTIC_MAKERS and PYDANTIC_MODEL in libraries_of(lineage):
            return containers.giving(owner._replace(kind=INSTANCE, receiver=None), owner).value
        if name == "query":
            return alchemy.rows_of(self.program, owner)
        return orm.inherited_query_method(self.program, owner, name)

    def read(self, variable: Value) -> Value | None:
        first, receiver = variable.declarations[0], variable.receiver
        if first.flags & py.PROPERTY:  # Its setter and deleter follow the getter.
            variable = variable._replace(declarations=(first,))
        if receiver is None:
            value = super().read(variable)
            # Other code can give a module's variable another value.
            return value and value._replace(is_exact=value.is_exact and value.kind == TYPE)
        if receiver.kind == TYPE and first.flags & (py.PROPERTY | py.RELATION | py.MAPPED):
            return None
        value, lineage = super().read(variable), self.program.lineage(receiver)
        if first.flags & py.RELATION and first.traits[-1] == "ManyToManyField":
            return orm.related_query(self.program, value) if value and value.declarations else None
        getter = value and generics.getter_of(self, value)
        if not first.flags & INFERRED:
            if getter:
                return generics.got_by(self, getter) if receiver.kind == INSTANCE else None
            return value
        if query := orm.manager(self.program, variable):
            return query
        if is_enum(libraries_of(lineage)):
            return (
                Value(INSTANCE, receiver.path, receiver.declarations)
                if first.short_name.isupper()
                else None
            )
        if value is None or self.is_open(lineage) or getter:
            return None
        return None if value.kind == DECLARED else value  # A function becomes a method.

    def result(self, callee: Value) -> Value | None:
        if callee.kind == orm.QUERY_METHOD:
            return orm.query_result(self.program, callee)
        if callee.library == py.PAST_MODEL:
            return callee
        if callee.kind == EXTERNAL:
            made = MADE_BY.get(callee.library)
            return Value(EXTERNAL, library=made) if made else None
        if callee.kind == containers.RETURNS:
            return callee.arguments[0]
        if callee.kind == TYPE:
            classes = self.program.lineage(callee).classes
            if self.inherited(classes, "__new__", callee) or len(callee.declarations) > 1:
                return None
        value = super().result(callee)
        if value and callee.kind == DECLARED and callee.declarations[0].flags & INFERRED:
            return value._replace(is_assumed=True, is_exact=False)
        return value

    def awaited(self, value: Value) -> Value | None:
        """The asynchronous methods of the ORMs are taken to give at once what the others give."""
        is_row = value.kind == INSTANCE and orm.is_mapped(self.program, value)
        is_rows = value.kind in (alchemy.ROWS, alchemy.RESULT) or value.library == "builtins.tuple"
        return value if is_row or is_rows else super().awaited(value)

    def element(self, collection: Value, *, is_indexed: bool) -> Value | None:
        if collection.kind in (orm.QUERY, alchemy.ROWS):
            return collection.arguments[0]
        if collection.library == py.PAST_MODEL:
            return collection
        if collection.kind == TYPE and is_indexed:
            return None if is_enum(libraries_of(self.program.lineage(collection))) else collection
        return containers.element_of(collection, is_indexed=is_indexed)

    def check(self, use: Reference, target: Value, scope: Scope) -> Fit:
        if use.role in (py.REPEATS_KEY, py.REPEATS_KEYWORD):
            return Fit(BREAKS, duplicates.repetition(use, scope.path))
        if use.role == py.RUNS_A_TYPE:
            return modules.fit_at_run_time(self.program, use, scope.path)
        if use.role not in (CALLS, BUILDS):
            return IT_FITS
        if use.role == BUILDS and not calls.is_typed_dict(self.program, target):
            return CANNOT_TELL
        if target.kind == DECLARED and target.declarations[0].kind == VARIABLE:
            held = self.read(target)
            if held and target.declarations[0].flags & py.PROPERTY and containers.is_data(held):
                doubtful = target._replace(is_assumed=True)
                return broken_use(use, doubtful, "as a method, but it is a property")
            return calls.check(self, use, held) if held and held.kind == TYPE else CANNOT_TELL
        return calls.check(self, use, target)

    def unimplemented(self, value: Value) -> Iterator[Problem]:
        """A class may be abstract on purpose, so it counts only if it was complete before."""
        yield from contracts.misfitting_overrides(self.program, value)
        lacking = contracts.lacking_members(self.program, value)
        if not lacking or contracts.declares_contract(value):
            return
        is_own = any(each.declarations[0].owner == value.name for each in lacking)
        # One with no members is often only a name for annotations. Making an instance still fails.
        is_only_a_name = not self.program.model(value.path).members(value.name)
        if (
            is_own
            or is_only_a_name
            or self.is_open(self.program.lineage(value))
            or self.program.subtypes(value) != []
        ):
            return
        own, message = value.declarations[0], contracts.describe_lack(value, lacking)
        cause = lacking[0].symbol
        yield Problem(
            values.NOT_IMPLEMENTED, own.short_name, own.line, message, cause, IF_IT_WORKED
        )

    def duplicates(self, path: str) -> Iterable[Problem]:
        return duplicates.duplicates_in(self.program, path)

    def shapes_class(self, owner: Value, member: Declaration) -> bool:
        if member.flags & (CONSTRUCTOR | contracts.LEFT_TO_SUBCLASSES):
            return True
        return bool(member.flags & py.FIELD) and constructors.is_record(self.program.lineage(owner))

    def burdens_carriers(self, before: Sequence[Declaration], after: Sequence[Declaration]) -> bool:
        """A dictionary that is passed to a function takes its type from the parameter."""
        return any(each.flags & py.DICTIONARY_KEY for each in (*before, *after))

    def implicated(self, symbol: Symbol, before: Declarations, after: Declarations) -> list[Symbol]:
        if not before or before[0].kind != VARIABLE or not (owner := before[0].owner):
            return []
        holders = self.program.model(symbol.path).named(owner)
        is_of_a_model = holders and orm.is_model(self.program, declared(symbol.path, holders))
        if not is_of_a_model and not before[0].flags & py.RELATION:
            return []
        lost = {*relations.names_made_from(before[0])}
        lost -= {name for each in after for name in relations.names_made_from(each)}
        return [Symbol(symbol.path, f"{owner}.{name}") for name in sorted(lost)]

    def confirms_loss(self, earlier: Semantics, use: Reference, scope: Scope) -> bool:
        """A relation may now lead back under a name that is not written out."""
        was = earlier.program.resolve(use.target, scope).value
        led_back = was and was.receiver and was.kind in (orm.QUERY, INSTANCE)
        return not (led_back and relations.may_be_computed(self.program, scope.path, use.name))

    def may_extend(self, path: str, names: Collection[str]) -> bool:
        facts = self.program.files.facts(path)
        if facts is None:
            return False
        aliases = [alias for it in facts.imports for name, alias in it.names if name in names]
        headers = (it.signature.partition("(")[2] for it in facts.definitions if it.kind == "class")
        return any(word in header for header in headers for word in (*names, *aliases, "…"))

    def is_common(self, name: str) -> bool:
        return name in common_members()


def _opened(declaration: Declaration) -> Declaration:
    return declaration._replace(flags=declaration.flags | OPEN, type=(), bases=())


SEMANTICS = Python
