"""What the expressions that are particular to JavaScript and TypeScript give."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from repotector.languages.javascript.symbols import libraries
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.libraries import CALLBACK, METHOD, argument, builtin
from repotector.languages.javascript.symbols.narrowing import SOUNDS_LIKE_A_TEST
from repotector.languages.javascript.symbols.shapes import Shapes
from repotector.languages.model.declarations import (
    ALIAS,
    ASYNC,
    CLASS,
    FUNCTION,
    REST,
    VARIABLE,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import Expression
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    DECLARED,
    EXTERNAL,
    INSTANCE,
    PENDING,
    TYPE,
    Scope,
    Value,
)

_MOST_CHOICES, _DEEPEST_TYPE = 60, 200
_ARRAYS = ("Array", "ReadonlyArray")
_NOTHING = builtin("nothing")


class Evaluation:
    def __init__(self, program: Program, shapes: Shapes) -> None:
        self._program = program
        self._shapes = shapes

    def of(self, expression: Expression, scope: Scope) -> Value | None:
        def give(part: Expression) -> Value | None:
            return _bounded(self._program.evaluate(part, scope))

        match expression:
            case (js.TYPE_NAMED, named, *arguments):
                target = self._program.resolve(named, scope).value
                return target and self._typed(target, tuple(map(give, arguments)))
            case (js.TYPE_PARAMETER, constraint, owner, position):
                holder = scope.receiver
                while holder and (holder.name, holder.path) != (owner, scope.path):
                    holder = holder.receiver
                if holder and position < len(holder.arguments):
                    return holder.arguments[position]
                return assumed(give(constraint))
            case (js.THIS, own_class):
                holder = scope.receiver
                while holder and holder.kind != js.THIS:
                    holder = holder.receiver
                return holder.arguments[0] if holder else assumed(give(own_class))
            case (js.BUILTIN, name, *arguments):
                return builtin(name, *map(give, arguments))
            case (js.TEXT, text):
                return Value(js.TEXT, library=text)
            case (js.OBJECT, name, flags, *bases):
                members = self._program.model(scope.path).members(name).values()
                line = min((each[0].line for each in members), default=1)
                own = Declaration(name, CLASS, line, line, flags, bases=tuple(bases))
                return Value(INSTANCE, scope.path, (own,), receiver=scope.receiver)
            case (js.SIGNATURE, result, name, flags, *listed):
                own = Declaration(
                    name, FUNCTION, 0, 0, flags, result, tuple(map(Parameter._make, listed))
                )
                return Value(DECLARED, scope.path, (own,), receiver=scope.receiver)
            case (js.UNION | js.NARROWED, *choices):
                return either(map(give, choices))
            case (js.TESTED_BY, function, name):
                return self._tested_by(give(function), name)
            case (js.MAPPED, collection, item):
                whole = give(collection)
                is_array = whole and all(it and it.library in _ARRAYS for it in _choices(whole))
                return builtin("Array", give(item)) if is_array else None
            case (js.APPLIED, callee, *arguments):
                value = give(callee)
                return value and self.result(value, tuple(map(give, arguments)))
            case (kind, inner, *rest):
                value = give(inner)
                return value and self._derived(kind, value, *rest)
        return None

    def _derived(self, kind: str, value: Value, position: int = 0) -> Value | None:
        match kind:
            case js.DOUBTED:
                return assumed(value)
            case js.INJECTED:
                return self.result(value) if value.kind == TYPE else None
            case js.GUARD:
                return builtin("primitive")
            case js.ITEM:
                return for_each(value, lambda it: self._item(it, position))
            case js.ARGUMENT:
                return for_each(value, lambda it: self._parameter(it, position))
            case js.PROPS:
                return self._props(value)
        return value

    def _typed(self, target: Value, arguments: tuple[Value | None, ...]) -> Value | None:
        """A value of the type that `target` names."""
        if target.kind == EXTERNAL:
            return self._library_type(target, arguments)
        own = tuple(each for each in target.declarations if each.kind in (CLASS, ALIAS))
        value = Value(INSTANCE, target.path, own, arguments=arguments)
        if own and own[0].kind == ALIAS:
            held = self._program.evaluate(own[0].type, Scope(target.path, "", value))
            held = held and _placed(held, target.path, own[0])
            is_renamed = held and held.kind == TYPE and not own[0].flags & js.TYPE_ONLY
            return self._typed(held, arguments) if held and is_renamed else held
        return value if own else None

    def _library_type(self, target: Value, arguments: tuple[Value | None, ...]) -> Value | None:
        first = arguments[0] if arguments else None
        match libraries.react_name(target) or target.library:
            case "Readonly" | "NonNullable" | "NoInfer":
                return first
            case name if name.rpartition(".")[2] in ("Mocked", "MockedObject"):
                return assumed(first)
            case "ReturnType" | "InstanceType":
                return first and self.result(first)
            case "Awaited":
                return first and awaited(first)
            case "Extract" | "Exclude":
                return either([first, None]) if target.library == "Extract" else assumed(first)
            case "ComponentProps":
                return first and self._props(first)
            case "PropsWithChildren":
                children = builtin("Pick", None, Value(js.TEXT, library="children"))
                return builtin("&", first, children)
        return builtin(target.library, *arguments)

    def read(self, variable: Value) -> Value | None:
        """What a variable holds. Its `arguments` are the other definitions that it may be."""
        held = either(each and self._read_one(each) for each in alternatives(variable))
        return assumed(held) if variable.is_assumed else held

    def _read_one(self, variable: Value) -> Value | None:
        own = tuple(each for each in variable.declarations if not each.flags & js.TYPE_ONLY)
        if not any(each.kind in (VARIABLE, ALIAS) for each in own):
            return variable._replace(declarations=own) if own else None
        held = next((each.type for each in own if each.type), ())
        if len(own) > 1 and own[0].flags & js.UNCHECKED:
            return None
        return self._program.evaluate(held, Scope(variable.path, "", variable.receiver))

    def signatures(self, callee: Value | None) -> list[Value] | None:
        """Each way to call something, as a value with one declaration. None if we cannot tell."""
        if callee is None:
            return None
        if callee.kind == js.UNION or (callee.kind == DECLARED and callee.arguments):
            return self._of_all(
                callee.arguments if callee.kind == js.UNION else alternatives(callee)
            )
        if callee.kind in (TYPE, INSTANCE):
            name = js.CONSTRUCTOR_NAME if callee.kind == TYPE else js.CALL_SIGNATURE
            shape = self._shapes.of(callee._replace(kind=INSTANCE))
            is_seen = name in shape.members and (shape.is_closed or callee.kind == TYPE)
            return self._of_all(shape.members[name]) if is_seen else None
        if any(each.kind in (VARIABLE, ALIAS) for each in callee.declarations):
            held = self._read_one(callee)
            return self.signatures(held) if held and held != callee else None
        functions = [each for each in callee.declarations if each.kind == FUNCTION]
        visible = [each for each in functions if each.flags & js.SIGNATURE_ONLY] or functions
        return [callee._replace(declarations=(each,)) for each in visible] or None

    def _of_all(self, callees: Iterable[Value | None]) -> list[Value] | None:
        each_ones = [self.signatures(each) for each in callees]
        return [it for each in each_ones for it in each or ()] if all(each_ones) else None

    def result(self, callee: Value, given: tuple[Value | None, ...] = ()) -> Value | None:
        if callee.kind == js.UNION:
            return for_each(callee, lambda each: self.result(each, given))
        if callee.kind == METHOD:
            value = libraries.result_of(callee)
        elif callee.kind == EXTERNAL:
            is_class = callee.library.rpartition(".")[2][:1].isupper()
            is_class = is_class or libraries.is_emitter(callee)
            return builtin(callee.library, *given) if is_class else None
        elif any(it.kind == CLASS and not it.flags & _NO_CLASS for it in callee.declarations) and (
            callee.kind != INSTANCE
        ):
            value = self._typed(callee, given)
        else:
            value = either(self._returned(each, given) for each in self.signatures(callee) or [])
        return assumed(value) if callee.is_assumed else value

    def _returned(self, function: Value, given: tuple[Value | None, ...]) -> Value | None:
        (own,) = function.declarations
        holder = function._replace(arguments=given) if given else function.receiver
        value = self._program.evaluate(own.type, Scope(function.path, "", holder))
        return builtin("Promise", value and awaited(value)) if own.flags & ASYNC else value

    def _parameter(self, callee: Value, position: int) -> Value | None:
        if callee.kind == METHOD:
            return libraries.parameter_of(callee, position)
        if callee.kind == CALLBACK or libraries.react_name(callee) in libraries.COMPONENT_TYPES:
            return argument(callee, position)
        taken: list[Value | None] = []
        for function in self.signatures(callee) or ():
            parameters = function.declarations[0].parameters[: position + 1]
            if parameters and (len(parameters) > position or parameters[-1].kind == REST):
                scope = Scope(function.path, "", function.receiver)
                value = self._program.evaluate(parameters[-1].type, scope)
                is_rest = parameters[-1].kind == REST
                taken.append(value and element(value, is_indexed=True) if is_rest else value)
        return either(taken)

    def _props(self, component: Value) -> Value | None:
        if component.kind == TYPE:
            bases = self._shapes.of(component._replace(kind=INSTANCE)).libraries
            known = (it for it in bases if libraries.react_name(it) in libraries.COMPONENT_CLASSES)
            return next((argument(each, 0) for each in known), None)
        return for_each(component, lambda each: self._parameter(each, 0))

    def _item(self, whole: Value, position: int) -> Value | None:
        is_tuple = whole.library == "Tuple"
        return argument(whole, position) if is_tuple else element(whole, is_indexed=False)

    def _tested_by(self, function: Value | None, name: str) -> Value | None:
        """The type that a function tests for. It is `nothing` if the function is no type guard."""
        may_test = SOUNDS_LIKE_A_TEST.match(name)
        signatures = self.signatures(function)
        tested: list[Value | None] = [None if signatures is None and may_test else _NOTHING]
        for each in signatures or ():
            (own,) = each.declarations
            if own.type[:1] == (js.GUARD,):
                value = self._program.evaluate(own.type[1], Scope(each.path, "", each.receiver))
                tested += [value, None] if value and value.is_assumed else [value]
            elif own.flags & js.UNANNOTATED and may_test:
                tested.append(None)
        return either(tested)


_NO_CLASS = js.TYPE_ONLY | js.CONTAINER


def _placed(held: Value, path: str, alias: Declaration) -> Value:
    """The strings of `type Kind = "a" | "b"`, each with the alias that spells it."""
    if held.kind == js.UNION:
        return held._replace(
            arguments=tuple(it and _placed(it, path, alias) for it in held.arguments)
        )
    is_loose = held.kind == js.TEXT and not held.declarations
    return held._replace(path=path, declarations=(alias,)) if is_loose else held


def taken_from(owner: Value, member: Value) -> Value:
    """The member. One that gives `this` remembers its object, which may be of a subclass."""
    if all(each.type[:1] != (js.THIS,) for each in member.declarations):
        return member
    return member._replace(receiver=Value(js.THIS, arguments=(owner,), receiver=member.receiver))


def alternatives(member: Value) -> list[Value | None]:
    return [member._replace(arguments=()), *member.arguments]


def either(choices: Iterable[Value | None]) -> Value | None:
    """A value that is one of these, where None is one that we know nothing of."""
    given = list(choices)
    flat = (it for each in given for it in _choices(each))
    kept = [each for each in dict.fromkeys(flat) if each != _NOTHING]
    if len(kept) < 2:
        return kept[0] if kept else _NOTHING if given else None
    is_assumed = any(each and each.is_assumed for each in (*given, *kept))
    union = Value(js.UNION, arguments=tuple(kept), is_assumed=is_assumed)
    objects = sum(each is None or each.kind != js.TEXT for each in kept)
    return union if objects <= _MOST_CHOICES else None


def _choices(value: Value | None) -> tuple[Value | None, ...]:
    return value.arguments if value and value.kind == js.UNION else (value,)


def for_each(value: Value, derive: Callable[[Value], Value | None]) -> Value | None:
    derived = either(each and derive(each) for each in _choices(value))
    return assumed(derived) if value.is_assumed else derived


def assumed(value: Value | None) -> Value | None:
    return value._replace(is_assumed=True) if value and value != _NOTHING else value


def awaited(value: Value) -> Value | None:
    return for_each(value, lambda each: each.arguments[0] if each.kind == PENDING else each)


def element(collection: Value, *, is_indexed: bool) -> Value | None:
    return for_each(collection, lambda each: libraries.element_of(each, is_indexed=is_indexed))


def _bounded(value: Value | None) -> Value | None:
    """The value, unless its type arguments have multiplied, as those of a recursive type can."""
    pending = [value]
    for each in pending:
        if each:
            pending += (*each.arguments, each.receiver) if each.receiver else each.arguments
        if len(pending) > _DEEPEST_TYPE:
            return None
    return value
