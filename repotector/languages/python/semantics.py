"""Python's rules for names, members and calls."""

from __future__ import annotations

import builtins
from collections.abc import Collection, Iterable, Iterator

from repotector.base.text import show_path
from repotector.languages.model import values
from repotector.languages.model.binding import broken_use, fit_of
from repotector.languages.model.declarations import (
    ABSTRACT,
    CONSTRUCTOR,
    FUNCTION,
    INFERRED,
    OPEN,
    STATIC,
    VARIABLE,
    Declaration,
)
from repotector.languages.model.expressions import MEMBER, SUPER, Expression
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
    NO_ANSWER,
    TYPE,
    UNRESOLVED,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    doubted,
    found,
)
from repotector.languages.python import constructors, contracts, duplicates, generics, modules, orm
from repotector.languages.python import vocabulary as py
from repotector.languages.python.absence import absence_of, is_assigned_from_outside
from repotector.languages.python.libraries import (
    MADE_BY,
    TYPED_DICT,
    common_members,
    is_enum,
    libraries_of,
)

_SEQUENCES = frozenset(
    "list set frozenset deque sequence mutablesequence iterable iterator collection generator "
    "asynciterable asynciterator asyncgenerator abstractset".split()
)
_MAPPINGS = frozenset("dict defaultdict ordereddict mapping mutablemapping".split())
_RETURNS = "returns"  # a kind of value: a library's method, which gives its one argument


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
        program = self.program
        match expression:
            case (py.PACKAGE, specifier, _):
                return modules.top_package(program, scope.path, specifier)
            case (py.ON_PATH, name):
                return modules.on_path(program, name)
            case (py.CLASS_OF, instance):
                value = program.evaluate(instance, scope)
                return found(value._replace(kind=TYPE) if value and value.declarations else None)
            case (py.CALL_ON_CLASS, callee, first):
                return found(generics.made_from(self, callee, first, scope))
            case (py.ORM_FIELD, source, name):
                return orm.queried_field(self, source, name, scope)
            case (py.PATCHED, owner, name):
                answer = program.resolve((MEMBER, owner, name), scope)
                # `mock` lets a test patch a built-in name into any module.
                return NO_ANSWER if answer.status == MISSING and hasattr(builtins, name) else answer
            case (py.KEY, receiver, name):
                return self._key(program.evaluate(receiver, scope), name)
        return NO_ANSWER

    def _key(self, owner: Value | None, name: str) -> Answer:
        if owner is None or owner.kind != INSTANCE or not self._is_typed_dict(owner):
            return NO_ANSWER
        lineage = self.program.lineage(owner)
        if value := self.inherited(lineage.classes, name, owner):
            return Answer(FOUND, value, owner)
        return Answer(MISSING, None, owner) if lineage.is_whole else NO_ANSWER

    def _is_typed_dict(self, value: Value) -> bool:
        return bool(value.declarations) and TYPED_DICT in libraries_of(self.program.lineage(value))

    def member(self, owner: Value, name: str) -> Answer:
        if owner.kind == MODULE:
            answer = modules.attribute_of(self.program, owner, name)
            is_missing = answer.status == MISSING
            if is_missing and is_assigned_from_outside(self.program, owner.path, name):
                return answer._replace(counts=IF_IT_WORKED)
            return answer
        if owner.kind == EXTERNAL:
            return found(Value(EXTERNAL, library=f"{owner.library}.{name}"))
        if owner.kind == orm.QUERY:
            return orm.query_member(self, owner, name)
        if owner.kind == INSTANCE and owner.library:
            return _library_member(owner, name)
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
        if orm.is_model(self.program, owner):
            if name in orm.MANAGERS:
                return Answer(FOUND, orm.query_over(owner), owner)
            if relation := orm.column(self, owner, name):
                return Answer(FOUND, relation, owner)
        key = owner.symbol, owner.kind, owner.is_exact, name
        if key not in self._absences:
            self._absences[key] = absence_of(self, owner, name, lineage)
        return self._absences[key]._replace(owner=owner)

    def read(self, variable: Value) -> Value | None:
        first, receiver = variable.declarations[0], variable.receiver
        if first.flags & py.PROPERTY:  # Its setter and deleter follow the getter.
            variable = variable._replace(declarations=(first,))
        if receiver is None:
            value = super().read(variable)
            # Other code can give a module's variable another value.
            return value and value._replace(is_exact=value.is_exact and value.kind == TYPE)
        if receiver.kind == TYPE and first.flags & (py.PROPERTY | py.RELATION):
            return None
        value, lineage = super().read(variable), self.program.lineage(receiver)
        getter = value and generics.getter_of(self, value)
        if not first.flags & INFERRED:
            if getter:
                return generics.got_by(self, getter) if receiver.kind == INSTANCE else None
            return value
        is_manager = first.short_name in orm.MANAGERS or (value and "Manager" in value.name)
        if is_manager and receiver.kind == TYPE and orm.is_model(self.program, receiver):
            return orm.query_over(receiver, value)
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
            return orm.query_result(callee)
        if callee.kind == EXTERNAL:
            made = MADE_BY.get(callee.library)
            return Value(EXTERNAL, library=made) if made else None
        if callee.kind == _RETURNS:
            return callee.arguments[0]
        if callee.kind == TYPE:
            classes = self.program.lineage(callee).classes
            if self.inherited(classes, "__new__", callee) or len(callee.declarations) > 1:
                return None
        return super().result(callee)

    def element(self, collection: Value, *, is_indexed: bool) -> Value | None:
        if collection.kind == orm.QUERY:
            return None if is_indexed else collection.arguments[0]
        if collection.kind == TYPE and is_indexed:
            return None if is_enum(libraries_of(self.program.lineage(collection))) else collection
        name, arguments = _plain_name(collection), collection.arguments
        if name in _MAPPINGS and len(arguments) == 2:
            return arguments[1] if is_indexed else arguments[0]
        return arguments[0] if name in _SEQUENCES and arguments else None

    def check(self, use: Reference, target: Value, scope: Scope) -> Fit:
        if use.role in (py.REPEATS_KEY, py.REPEATS_KEYWORD):
            return Fit(BREAKS, duplicates.repetition(use, scope.path))
        if use.role not in (CALLS, BUILDS):
            return IT_FITS
        if use.role == BUILDS and not self._is_typed_dict(target):
            return CANNOT_TELL
        if target.kind == DECLARED and target.declarations[0].kind == VARIABLE:
            held = self.read(target)
            return self._check_call(use, held) if held and held.kind == TYPE else CANNOT_TELL
        return self._check_call(use, target)

    def _check_call(self, use: Reference, callee: Value) -> Fit:
        fit = self._fit(use, callee)
        owner = callee if callee.kind == TYPE else callee.receiver
        if fit.problem is None or owner is None or owner.is_exact:
            return fit
        # The receiver may be of a subclass that takes other arguments.
        subtypes = self.program.subtypes(owner)
        is_through_super = use.target[0] == MEMBER and use.target[1][:1] == (SUPER,)
        for subtype in subtypes or ():
            rival: Value | None = subtype._replace(kind=TYPE)
            if callee.kind != TYPE:
                classes = self.program.lineage(subtype).classes
                if is_through_super:
                    classes = classes[[each.symbol for each in classes].index(owner.symbol) + 1 :]
                rival = self.inherited(classes, use.name, subtype._replace(kind=owner.kind))
            if rival is None or self._fit(use, rival).status != BREAKS:
                return Fit(BREAKS, fit.problem._replace(counts=IF_IT_WORKED))
        return fit

    def _fit(self, use: Reference, callee: Value) -> Fit:
        if callee.kind == TYPE:
            return self._construction(use, callee)
        declarations = callee.declarations
        if callee.kind != DECLARED or any(
            it.kind != FUNCTION or it.flags & OPEN for it in declarations
        ):
            return CANNOT_TELL
        return fit_of(use, callee, (_callers_view(each, callee.receiver) for each in declarations))

    def _construction(self, use: Reference, value: Value) -> Fit:
        program = self.program
        if value.is_exact and not self.is_open(program.lineage(value)):
            lacking = contracts.lacking_members(program, value)
            if abstract := [each for each in lacking if each.declarations[0].flags & ABSTRACT]:
                reason = f"although {contracts.describe_lack(value, abstract)}"
                return broken_use(use, value, reason, values.NOT_IMPLEMENTED)
        if orm.is_mapped(program, value):
            return self._model_construction(use, value)
        if use.arguments and self._is_typed_dict(value):
            return CANNOT_TELL
        return fit_of(use, value, constructors.signatures_of(program, value))

    def _model_construction(self, use: Reference, model: Value) -> Fit:
        classes = self.program.lineage(model).classes
        if self.inherited(classes, "__init__", model):
            return CANNOT_TELL
        for name in use.keywords:
            if self.member(model._replace(kind=INSTANCE), name).status == MISSING:
                place = f"{show_path(model.path)}:{model.declarations[0].line}"
                message = f"gives `{name}` to `{model.name}` ({place}), which has no such field"
                cause = Symbol(model.path, f"{model.name}.{name}")
                problem = Problem(
                    values.MISSING_MEMBER, name, use.line, message, cause, IF_IT_WORKED
                )
                return Fit(BREAKS, problem)
        return CANNOT_TELL

    def unimplemented(self, value: Value) -> Iterator[Problem]:
        """A class may be abstract on purpose, so it counts only if it was complete before."""
        yield from contracts.misfitting_overrides(self.program, value)
        lacking = contracts.lacking_members(self.program, value)
        if not lacking or contracts.declares_contract(value):
            return
        is_own = any(each.declarations[0].owner == value.name for each in lacking)
        if (
            is_own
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
    return declaration._replace(flags=declaration.flags | OPEN, type=())


def _callers_view(function: Declaration, receiver: Value | None) -> constructors.Signature:
    """The parameters that a caller has to fill."""
    name = function.short_name
    if receiver is None or function.flags & STATIC or name == "__new__":
        return function.parameters
    is_of_class = function.flags & py.CLASS_METHOD or name in (
        "__init_subclass__",
        "__class_getitem__",
    )
    if receiver.kind == TYPE and not is_of_class:
        return function.parameters
    return constructors.without_receiver(function.parameters)


def _plain_name(value: Value) -> str:
    """`list` for an instance of `list` or of `typing.List`."""
    return value.library.rpartition(".")[2].lower() if value.kind == INSTANCE else ""


def _library_member(owner: Value, name: str) -> Answer:
    if _plain_name(owner) in _MAPPINGS and len(owner.arguments) == 2:
        held = owner.arguments[1]
        if name == "values":
            held = Value(INSTANCE, library="builtins.list", arguments=(held,))
        if name in ("get", "pop", "values"):
            return Answer(FOUND, Value(_RETURNS, arguments=(held,)), owner)
    is_vague = _plain_name(owner) in ("object", "none", "callable")
    return NO_ANSWER if is_vague else Answer(UNRESOLVED, None, owner)


SEMANTICS = Python
