"""Java's rules for names, members and calls."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from repotector.base.text import show_path
from repotector.languages.java import contracts, declaring, kinds, library, lombok, switches
from repotector.languages.java.classes import is_sample, organisation_of
from repotector.languages.java.members import Members, is_interface
from repotector.languages.java.overloads import misfit
from repotector.languages.java.packages import Packages
from repotector.languages.java.scopes import Scopes
from repotector.languages.model import values
from repotector.languages.model.binding import broken_use
from repotector.languages.model.declarations import (
    ABSTRACT,
    CLASS,
    CONSTRUCTOR,
    FUNCTION,
    STATIC,
    VARIABLE,
    Declaration,
    Declarations,
)
from repotector.languages.model.expressions import MEMBER, Expression, last_name
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.references import CALLS, Reference
from repotector.languages.model.semantics import Program, Semantics
from repotector.languages.model.values import (
    BREAKS,
    CANNOT_TELL,
    DECLARED,
    EXTERNAL,
    FOUND,
    INSTANCE,
    IT_FITS,
    MISSING,
    NO_ANSWER,
    TYPE,
    UNRESOLVED,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    declared,
    found,
)

_PACKAGE, _LIBRARY_METHOD = "package", "library-method"
_SOUGHT = {
    kinds.TYPES_OF: (CLASS,),
    kinds.VARIABLES_OF: (VARIABLE, CLASS),
    kinds.METHODS_OF: (FUNCTION,),
    kinds.ANY_METHOD_OF: (FUNCTION,),
}


class JavaSemantics(Semantics):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._packages = Packages(program)
        self._members = Members(program, self._packages)
        self._scopes = Scopes(program, self._packages, self._members)

    @staticmethod
    def extract(source: bytes, grammar: str, focus: Focus) -> FileModel:
        return declaring.extract(source, grammar, focus)

    def lookup(self, name: str, scope: Scope) -> Answer:
        """A name of any kind. The code's own uses say which kind they mean."""
        answer = self._qualifier(name, scope)
        return answer if answer.status == FOUND else self._scopes.member(name, FUNCTION, scope)

    def is_built(self, path: str) -> bool:
        return not is_sample(path)

    def resolve_own(self, expression: Expression, scope: Scope) -> Answer:
        evaluate = partial(self.program.evaluate, scope=scope)
        match expression:
            case (kinds.IMPORTED, inner, *_):
                return self.program.resolve(inner, scope)
            case (kinds.TYPE_NAME, name):
                return self._scopes.type(name, Scope(scope.path, scope.within))
            case (kinds.VARIABLE_NAME, name):
                return self._scopes.member(name, VARIABLE, scope)
            case (kinds.METHOD_NAME, name, *given):
                return self._scopes.member(name, FUNCTION, scope, list(map(evaluate, given)))
            case (kinds.QUALIFIER, name):
                return self._qualifier(name, scope)
            case (kinds.AMBIGUOUS | kinds.PACKAGE_OR_TYPE as kind, name):
                seek = self._qualifier if kind == kinds.AMBIGUOUS else self._scopes.type
                return found(seek(name, scope).value or Value(_PACKAGE, scope.path, (), name))
            case (kind, receiver, *given) if kind in _SOUGHT:
                owner, arguments = evaluate(receiver), tuple(map(evaluate, given))
                return found(owner and Value(kind, receiver=owner, arguments=arguments))
            case (kinds.LOCAL_CLASS, name):
                return found(self._class(scope.path, name))
            case (kinds.SUPERCLASS, name):
                own = self._class(scope.path, name)
                base = own and next(self.bases(own), None)
                return found(base and base._replace(kind=TYPE if base.declarations else EXTERNAL))
            case (kinds.SHADOWED, held, name):
                return self._local_or_field(evaluate(held), name, scope)
            case (kinds.CASE_LABEL, selector, name):
                return self._case_label(evaluate(selector), name, scope)
            case (kinds.SELECTOR, selector):
                return found(Value(kinds.SELECTOR, receiver=evaluate(selector)))
            case (kinds.MOCKED, callee, mock):
                own = evaluate(callee)
                return found(self.result(own) if own and own.declarations else evaluate(mock))
            case (kinds.OVERRIDER, name, *_):
                return found(Value(kinds.OVERRIDER, receiver=self._class(scope.path, name)))
            case (kinds.REDECLARED, what, _):
                return found(Value(kinds.REDECLARED, library=what))
        return NO_ANSWER

    def member(self, owner: Value, name: str) -> Answer:
        sought, given = _SOUGHT.get(owner.kind, (VARIABLE, FUNCTION, CLASS)), None
        if owner.kind in _SOUGHT and owner.receiver:
            given = owner.arguments if owner.kind == kinds.METHODS_OF else None
            owner = owner.receiver
        if sought == (FUNCTION,) and (step := lombok.builder_member(self.program, owner, name)):
            return step
        if owner.kind == _PACKAGE:
            dotted = f"{owner.library}.{name}"
            value = self._scopes.qualified(dotted, owner.path)
            return found(value or owner._replace(library=dotted))
        if not owner.declarations:
            return self._library_member(owner, name, sought)
        if owner.kind not in (TYPE, INSTANCE):
            return NO_ANSWER
        answers = [self._members.find(owner, name, kind, given) for kind in sought]
        return min(answers, key=lambda each: (FOUND, UNRESOLVED, MISSING).index(each.status))

    def bases(self, value: Value) -> Iterator[Value | None]:
        """A base that cannot be found is like one from a library: it keeps its written name."""
        written = (base for each in value.declarations for base in each.bases)
        for base, known in zip(written, super().bases(value), strict=True):
            yield known or Value(INSTANCE, library=last_name(base) or "?")

    def result(self, callee: Value) -> Value | None:
        if callee.kind == lombok.BUILDER_METHOD:
            return callee.arguments[0]
        if callee.kind == _LIBRARY_METHOD and callee.receiver:
            value = library.result_of(callee.receiver, callee.library)
            return value and value._replace(
                is_assumed=value.is_assumed or callee.receiver.is_assumed
            )
        return super().result(callee)

    def element(self, collection: Value, *, is_indexed: bool) -> Value | None:
        return library.element_of(collection)

    def check(self, use: Reference, target: Value, scope: Scope) -> Fit:
        if target.kind == kinds.REDECLARED:
            message = f"has the {target.library} `{use.name}` twice"
            cause = Symbol(scope.path, use.within)
            return Fit(BREAKS, Problem(values.DUPLICATE, use.name, use.line, message, cause))
        if target.kind == kinds.OVERRIDER and target.receiver:
            problem = contracts.overrides_nothing(self.program, self._members, target.receiver, use)
            return Fit(BREAKS, problem) if problem else IT_FITS
        enum = target.receiver if target.kind == kinds.SELECTOR else None
        if enum and enum.declarations and not enum.is_assumed:
            return switches.check_cover(use, enum, self.program.model(enum.path).members(enum.name))
        if not target.declarations or target.kind == lombok.BUILDER_METHOD:
            return CANNOT_TELL
        if use.role == CALLS and target.kind == TYPE:
            return self._check_construction(use, target, scope)
        fit = self._check_call(use, target, scope) if use.role == CALLS else IT_FITS
        return fit if fit.problem else self._check_access(use, target, scope)

    def unimplemented(self, value: Value) -> Iterable[Problem]:
        own = self._class(value.path, value.name)
        return contracts.unimplemented(self.program, self._members, own) if own else ()

    def duplicates(self, path: str) -> Iterable[Problem]:
        return contracts.duplicates(self.program, self._packages, path)

    def shapes_class(self, owner: Value, member: Declaration) -> bool:
        return member.kind == FUNCTION and bool(member.flags & (ABSTRACT | CONSTRUCTOR))

    def implicated(self, symbol: Symbol, before: Declarations, after: Declarations) -> list[Symbol]:
        """A switch lists the siblings of a new enum constant, and an annotation's `value` goes
        unnamed. A field takes Lombok's accessors with it."""
        if not before and after[0].flags & kinds.ENUM_CONSTANT:
            members = self.program.model(symbol.path).members(after[0].owner).values()
            return [
                Symbol(symbol.path, it.name) for it, *_ in members if it.flags == after[0].flags
            ]
        if not after and before[0].short_name == "value" and before[0].kind == FUNCTION:
            return [Symbol(symbol.path, before[0].owner)]
        if after or before[0].kind != VARIABLE:
            return []
        owner = self._class(symbol.path, before[0].owner)
        if owner is None or not owner.declarations[0].flags & kinds.HAS_ACCESSORS:
            return []
        names = lombok.accessors_of(before[0].short_name)
        return [Symbol(symbol.path, f"{owner.name}.{each}") for each in names]

    def may_extend(self, path: str, names: Collection[str]) -> bool:
        text = self.program.text(path)
        return any(word in text for word in (b"extends", b"implements", b"new ", b"enum "))

    def is_common(self, name: str) -> bool:
        return name in library.COMMON

    def confirms_loss(self, earlier: Semantics, use: Reference, scope: Scope) -> bool:
        """The use must have meant something that no library can have taken the place of."""
        assert isinstance(earlier, JavaSemantics)
        had = earlier.program.resolve(use.target, scope).value
        if had is None:
            return False
        kind = had.declarations[0].kind if had.declarations else CLASS
        unseen = self._unseen(use, kind, scope)
        if unseen - earlier._unseen(use, kind, scope):
            return False
        if kind == CLASS:
            return self._is_lost_class(had, earlier, unseen, scope)
        return not unseen or earlier._is_its_own(had)

    def _unseen(self, use: Reference, kind: str, scope: Scope) -> set[str]:
        """The bases and imports that may supply what the use needs, for all that we know."""
        owner = self.program.resolve(use.target, scope).owner
        bases = self._members.unseen_bases(owner) if owner and owner.declarations else set()
        is_simple = use.target[0] != MEMBER
        return bases | self._scopes.unseen(scope, use.name, kind) if is_simple else bases

    def _is_lost_class(
        self, had: Value, earlier: JavaSemantics, unseen: set[str], scope: Scope
    ) -> bool:
        """Whether a class, or what a library's import gave, is now out of reach."""
        if had.declarations and had.declarations[0].owner:
            return True
        home, _, name = had.name.rpartition(".")
        home = earlier._packages.of(had.path) if had.declarations else home
        own_package = self._packages.of(scope.path)
        if home == own_package:
            return self._packages.surely_lacks(home, name, scope.path)
        # An unseen base may inherit what was imported from a class, as `Map.Entry` or `fail`.
        is_inheritable = not home.islower() and any(
            map(self._members.unseen_bases, self._scopes.enclosing(scope))
        )
        is_ours = had.declarations or organisation_of(home) == organisation_of(own_package)
        may_have_moved = is_ours and not self._packages.find(home, name, scope.path)
        if may_have_moved and not self._packages.surely_lacks(own_package, name, scope.path):
            return False
        is_static = not home.islower() and bool(unseen)
        return bool(home) and not (home in unseen or is_inheritable or is_static)

    def _is_its_own(self, member: Value) -> bool:
        """Whether a member of a class with unseen bases surely overrides nothing of theirs."""
        flags = [each.flags for each in member.declarations]
        if all(each & (kinds.PRIVATE | STATIC) for each in flags):
            return True
        first = member.declarations[0]
        owner = self._class(member.path, first.owner)
        if first.kind == VARIABLE:
            return True
        if owner is None or is_interface(owner) or any(it & kinds.OVERRIDES for it in flags):
            return False
        # A class that marks its overrides would have marked this one.
        siblings = self.program.model(member.path).members(first.owner).values()
        return any(each.flags & kinds.OVERRIDES for overloads in siblings for each in overloads)

    def _class(self, path: str, name: str) -> Value | None:
        classes = tuple(each for each in self.program.model(path).named(name) if each.kind == CLASS)
        return declared(path, classes) if classes else None

    def _qualifier(self, name: str, scope: Scope) -> Answer:
        variable = self._scopes.member(name, VARIABLE, scope)
        if variable.status == FOUND:
            return variable
        named = self._scopes.type(name, scope)
        if named.status == FOUND or (named.status == UNRESOLVED and name[:1].isupper()):
            return named
        is_a_variable = name[:1].islower() or variable.status != MISSING or variable.owner
        if is_a_variable:
            return variable
        return named if variable.counts == values.ALWAYS else values.doubted(named)

    def _local_or_field(self, held: Value | None, name: str, scope: Scope) -> Answer:
        """What a local holds, unless a field of its name and of another type may be meant."""
        field = self.program.evaluate((kinds.VARIABLE_NAME, name), scope)
        if held is None or (field and field.symbol != held.symbol):
            return NO_ANSWER
        return found(held)

    def _case_label(self, selector: Value | None, name: str, scope: Scope) -> Answer:
        if selector and selector.declarations and not selector.is_assumed:
            return self._members.find(selector, name, VARIABLE)
        is_constant = selector and selector.library in ("int", "char", "byte", kinds.STRING)
        answer = self._scopes.member(name, VARIABLE, scope) if is_constant else NO_ANSWER
        return values.doubted(answer)

    def _library_member(self, owner: Value, name: str, sought: tuple[str, ...]) -> Answer:
        if sought == (FUNCTION,):
            return Answer(FOUND, Value(_LIBRARY_METHOD, library=name, receiver=owner), owner)
        if sought == (CLASS,) and owner.library:
            return found(Value(EXTERNAL, library=f"{owner.library}.{name}"))
        return Answer(UNRESOLVED, None, owner)

    def _check_construction(self, use: Reference, target: Value, scope: Scope) -> Fit:
        own = target.declarations[0]
        is_told = lombok.CONSTRUCTS in own.traits and len(target.declarations) == 1
        if not is_told and self._members.may_be_generated(target, "", FUNCTION):
            return CANNOT_TELL
        if use.flags & kinds.INSTANTIATES and own.flags & ABSTRACT:
            return broken_use(use, target, "to make one, but it is abstract")
        named = self.program.model(target.path).members(own.name).get(own.short_name, ())
        constructors = tuple(each for each in named if each.flags & CONSTRUCTOR)
        implied = own._replace(name=f"{own.name}.{own.short_name}", kind=FUNCTION, flags=0)
        callee = Value(DECLARED, target.path, constructors or (implied,))
        fit = self._check_call(use, callee, scope)
        return fit if fit.problem else self._check_access(use, callee, scope)

    def _check_call(self, use: Reference, callee: Value, scope: Scope) -> Fit:
        given = [self.program.evaluate(each, scope) for each in use.arguments]
        reasons = [misfit(self.program, callee.path, it, given) for it in callee.declarations]
        if all(reasons):
            several = "with arguments that suit none of its overloads"
            return broken_use(use, callee, reasons[0] if len(reasons) == 1 else several)
        owner = callee.receiver if use.target[0] == MEMBER else None
        if not owner or owner.kind != TYPE or any(it.flags & STATIC for it in callee.declarations):
            return IT_FITS
        if self._members.may_be_generated(owner, "", FUNCTION):  # As by `@UtilityClass`.
            return CANNOT_TELL
        return broken_use(use, callee, "on its class, but it is not static")

    def _check_access(self, use: Reference, target: Value, scope: Scope) -> Fit:
        is_private = all(each.flags & kinds.PRIVATE for each in target.declarations)
        if not is_private or target.path == scope.path or target.is_assumed:
            return IT_FITS
        owner = target.receiver
        if owner and (
            self._members.may_be_generated(owner, "", VARIABLE)
            or self._members.unseen_bases(owner)
            or len(list(self._members.declaring(owner, use.name, target.declarations[0].kind))) > 1
        ):
            return CANNOT_TELL
        place = f"{show_path(target.path)}:{target.declarations[0].line}"
        message = f"uses `{target.name}` ({place}), which is private"
        return Fit(
            BREAKS, Problem(values.MISSING_MEMBER, use.name, use.line, message, target.symbol)
        )


SEMANTICS = JavaSemantics
