"""The rules of JavaScript's and TypeScript's symbols.

TypeScript is held to its types. Plain JavaScript may add members anywhere and pass any number of
arguments, so there only a name or a member that visibly existed can be missing.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from repotector.languages.javascript import components, recovery
from repotector.languages.javascript.symbols import evaluation, libraries, repeats
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.checks import Checks, repetition, trespass
from repotector.languages.javascript.symbols.declaring import Declarer
from repotector.languages.javascript.symbols.global_names import GlobalNames, has_new_binding
from repotector.languages.javascript.symbols.literals import Literals
from repotector.languages.javascript.symbols.names import Names
from repotector.languages.javascript.symbols.scopes import Block
from repotector.languages.javascript.symbols.shapes import Shape, Shapes
from repotector.languages.javascript.symbols.uses import Uses
from repotector.languages.javascript.symbols.values import Values
from repotector.languages.javascript.symbols.walk import Walk
from repotector.languages.model.declarations import (
    ABSTRACT,
    CONSTRUCTOR,
    OPTIONAL,
    STATIC,
    VARIABLE,
    Declaration,
)
from repotector.languages.model.expressions import NAME, Expression
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus, word_pattern
from repotector.languages.model.references import BUILDS, CALLS, Reference
from repotector.languages.model.semantics import Program, Semantics
from repotector.languages.model.values import (
    ALWAYS,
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
    found,
)

_NOT_OWED = OPTIONAL | STATIC | js.LITERAL
_HERITAGE = re.compile(rb"\b(?:extends|implements)\b[^{;]{0,400}")
_MIXES_IN = re.compile(
    rb"Object\.(?:assign|definePropert\w+)\(\s*(?:this\b|[\w$]+\.prototype)|Proxy\("
)


class JavaScript(Semantics):
    needs_imports = True

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._names, self._shapes = Names(program), Shapes(program)
        self._values = evaluation.Evaluation(program, self._shapes)
        self._literals = Literals(program, self._names, self._shapes)
        self._checks = Checks(program, self._names, self._shapes, self._values)

    @staticmethod
    def extract(source: bytes, grammar: str, focus: Focus) -> FileModel:
        is_component = grammar in components.FORMATS
        if is_component:
            source, grammar, _ = components.scripts_of(source, grammar)
        reading = recovery.read_script(source, grammar, as_written=True)
        is_typed = grammar != "javascript" and b"@ts-nocheck" not in source[:2000]
        values, uses = Values(source, is_typed=is_typed), Uses(source, is_typed=is_typed)
        declarer, block = Declarer(values), Block()
        declarer.statements(reading.root, block)
        if not is_component:  # whose scripts each have a scope of their own
            uses.repeats(repeats.in_statements(reading.root.named_children, is_typed=is_typed))
        Walk(values, declarer, uses, focus).statements(reading.root, block)
        declarations = sorted(declarer.declarations, key=lambda it: (it.line, len(it.name)))
        return FileModel(declarations, uses.references, is_whole=not reading.unread)

    def lookup(self, name: str, scope: Scope) -> Answer:
        return self._names.lookup(name, scope.path)

    def confirms_loss(self, earlier: Semantics, use: Reference, scope: Scope) -> bool:
        if use.target != (NAME, use.name):
            return True
        if has_new_binding(use.name, *(it.program.text(scope.path) for it in (earlier, self))):
            return False
        return not GlobalNames(earlier.program).may_come_from_a_library(use.name, scope.path)

    def imported(self, specifier: str, name: str, scope: Scope) -> Answer:
        return found(self._names.imported(specifier, name, scope.path))

    def resolve_own(self, expression: Expression, scope: Scope) -> Answer:
        if expression[0] not in (js.KEY, js.EXPORT):
            return found(self._values.of(expression, scope))
        owner = self.program.evaluate(expression[1], scope)
        if expression[0] == js.EXPORT:
            is_gone = owner and owner.kind == MODULE and self._names.lacks(owner, expression[2])
            return Answer(MISSING, None, owner, IF_IT_WORKED) if is_gone else NO_ANSWER
        return found(owner and self._present(owner, expression[2]))

    def member(self, owner: Value, name: str) -> Answer:
        if owner.kind == MODULE:
            return self._names.member(owner, name)
        if owner.kind == EXTERNAL:
            return Answer(FOUND, Value(EXTERNAL, library=f"{owner.library}.{name}"), owner)
        if owner.kind == TYPE and name == "prototype":
            return found(owner._replace(kind=INSTANCE))
        if value := self._present(owner, name):
            return Answer(FOUND, value, owner)
        shape = self._shapes.of(owner)
        home = owner if owner.declarations and owner.kind != js.TEXT else _first_home(shape)
        if home is None or not self._is_surely_absent(owner, name, shape):
            is_partly_unknown = owner.kind == js.UNION and None in owner.arguments
            return NO_ANSWER if is_partly_unknown else Answer(UNRESOLVED, None, owner)
        is_unchecked = home.declarations[0].flags & js.UNCHECKED
        if is_unchecked and self._may_be_given(home, name):
            return Answer(UNRESOLVED, None, owner)
        counts = IF_IT_WORKED if is_unchecked or owner.is_assumed else ALWAYS
        return Answer(MISSING, None, home, counts)

    def _present(self, owner: Value, name: str) -> Value | None:
        """The member. Its `arguments` are the other definitions that it may be, as in a union."""
        shape = self._shapes.of(owner)
        if name in shape.members:
            members = (each and evaluation.taken_from(owner, each) for each in shape.members[name])
            first, *others = sorted(members, key=lambda each: each is None)
            return first and first._replace(arguments=tuple(others), is_assumed=owner.is_assumed)
        for base in shape.libraries:
            if libraries.react_name(base) in libraries.COMPONENT_CLASSES:
                return _of_component(base, name)
        if shape.members or not shape.libraries:
            return None
        return evaluation.for_each(owner, lambda each: libraries.member_of(each, name))

    def _is_surely_absent(self, owner: Value, name: str, shape: Shape) -> bool:
        provided = libraries.OF_EVERY_OBJECT
        if owner.kind == TYPE or js.CALL_SIGNATURE in shape.members:
            provided |= libraries.OF_EVERY_FUNCTION
        for base in shape.libraries:
            if base.library == "Error":
                provided |= libraries.OF_EVERY_ERROR
            elif base.kind == js.TEXT or base.library == "primitive":
                if libraries.OF_A_PRIMITIVE.fullmatch(name):
                    return False
            elif libraries.is_emitter(base):
                if libraries.OF_AN_EMITTER.fullmatch(name):
                    return False
            elif libraries.react_name(base) and not name.startswith(("component", "should")):
                provided |= libraries.OF_EVERY_COMPONENT
            else:
                return False
        if not shape.is_closed or name in provided or name in shape.members:
            return False
        home = owner if owner.path else _first_home(shape)
        return home is not None and not self._names.is_added_elsewhere(name, home.path)

    def _may_be_given(self, owner: Value, name: str) -> bool:
        """Whether plain JavaScript may supply the member in a subclass, or by assignment."""
        program = self.program
        assigned = re.compile(rb"\.%s\s*(?:\|\||\?\?)?=[^=]" % re.escape(name.encode()))
        if any(assigned.search(program.text(it)) for it in program.mentioning([name], owner.path)):
            return True
        if _MIXES_IN.search(program.text(owner.path)):
            return True
        if owner.declarations[0].flags & js.LITERAL:
            return b"Object.assign(" in program.text(owner.path)
        subtypes = program.subtypes(owner)
        return subtypes is None or any(self.own_member(each, name) for each in subtypes)

    def read(self, variable: Value) -> Value | None:
        return self._values.read(variable)

    def result(self, callee: Value) -> Value | None:
        return self._values.result(callee)

    def element(self, collection: Value, *, is_indexed: bool) -> Value | None:
        return evaluation.element(collection, is_indexed=is_indexed)

    def awaited(self, value: Value) -> Value | None:
        return evaluation.awaited(value)

    def check(self, use: Reference, target: Value, scope: Scope) -> Fit:
        if use.role == js.REPEATS:
            return repetition(use, target.library, scope)
        if target.kind == EXTERNAL and use.target == (NAME, target.library):
            return self._checks.global_name(use, scope)
        if use.flags & js.UNTYPED:
            return IT_FITS
        if fit := trespass(use, target, scope):
            return fit
        if use.role == BUILDS:
            return self._literals.check(use, target, scope)
        return self._checks.call(use, target) if use.role == CALLS else IT_FITS

    def unimplemented(self, value: Value) -> Iterable[Problem]:
        return self._checks.unimplemented(value)

    def shapes_class(self, owner: Value, member: Declaration) -> bool:
        is_required = owner.declarations[0].flags & js.TYPE_ONLY and not member.flags & OPTIONAL
        # A `Record` over an enum has to have each of its members.
        is_a_key = owner.declarations[0].flags & js.CONTAINER and member.type == js.PRIMITIVE
        return bool(is_required or is_a_key or member.flags & (ABSTRACT | CONSTRUCTOR))

    def burdens_carriers(self, before: Sequence[Declaration], after: Sequence[Declaration]) -> bool:
        if not after or after[0].flags & (js.UNCHECKED | js.IMPORTED):
            return False
        if not before:
            is_declared = after[0].kind == VARIABLE or after[0].flags & js.SIGNATURE_ONLY
            return bool(after[0].owner and is_declared) and not after[0].flags & _NOT_OWED
        old, new = before[0], after[0]
        is_retyped = old.type != new.type and not new.flags & (js.UNANNOTATED | js.LITERAL)
        is_now_required = old.flags & ~new.flags & OPTIONAL
        return bool(is_retyped or is_now_required) or old[6:8] != new[6:8]

    def also_meant(self, value: Value) -> Iterable[Symbol]:
        is_member = value.receiver is not None and value.kind != INSTANCE
        return [each.symbol for each in value.arguments if each] if is_member else []

    def may_extend(self, path: str, names: Collection[str]) -> bool:
        return bool(
            word_pattern(names).search(b" ".join(_HERITAGE.findall(self.program.text(path))))
        )

    def is_common(self, name: str) -> bool:
        return name in libraries.COMMON


def _first_home(shape: Shape) -> Value | None:
    """The type to name in a finding, for one that is composed of several."""
    return next((it.receiver for each in shape.members.values() for it in each if it), None)


def _of_component(base: Value, name: str) -> Value | None:
    if name in ("props", "state"):
        held = libraries.argument(base, 0 if name == "props" else 1)
        children = libraries.builtin("Pick", None, Value(js.TEXT, library="children"))
        return held and libraries.builtin("&", held, children) if name == "props" else held
    if name != "setState":
        return None
    changes = libraries.builtin("Partial", libraries.argument(base, 1))
    return Value(libraries.CALLBACK, arguments=(evaluation.assumed(changes),))


SEMANTICS = JavaScript
