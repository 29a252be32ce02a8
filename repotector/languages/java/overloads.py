"""Whether the arguments of a call suit a Java method, by their number and their types."""

from __future__ import annotations

from collections.abc import Sequence

from repotector.base.text import count
from repotector.languages.java import kinds
from repotector.languages.model.declarations import REST, Declaration
from repotector.languages.model.expressions import TYPED
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import INSTANCE, Scope, Value

_NUMBERS = "byte short int long float double char Byte Short Integer Long Float Double Character"
# No class extends these, and a value of one group never converts to another.
_GROUPS = {
    **dict.fromkeys(_NUMBERS.split(), "number"),
    **dict.fromkeys(("boolean", "Boolean"), "boolean"),
    "String": "text",
    kinds.ARRAY: "array",
}
_ABOVE_THE_GROUPS = (
    "Object Comparable Serializable Cloneable CharSequence Number Constable ConstantDesc".split()
)


def misfit(program: Program, path: str, method: Declaration, given: Sequence[Value | None]) -> str:
    """How the arguments fail to fit, as the end of a sentence. Empty if they may fit."""
    parameters = method.parameters
    is_variadic = bool(parameters) and parameters[-1].kind == REST
    fixed = len(parameters) - is_variadic
    if len(given) < fixed or (len(given) > fixed and not is_variadic):
        least = "at least " if is_variadic else ""
        return f"with {count(len(given), 'argument')}, but it takes {least}{fixed}"
    for at, argument in enumerate(given):
        parameter = parameters[min(at, fixed)]
        if argument is None or argument.kind != INSTANCE or argument.is_assumed:
            continue
        written = parameter.type
        if at >= fixed:
            written = () if argument.library == kinds.ARRAY else written[2]
        if written[:1] == (TYPED,):
            wanted = program.evaluate(written[:2], Scope(path, method.name))
            if wanted and _is_foreign(program, argument, wanted):
                found, taken = _simple(argument), _simple(wanted)
                return f"with `{found}` for `{parameter.name}`, which takes `{taken}`"
    return ""


def _is_foreign(program: Program, argument: Value, wanted: Value) -> bool:
    """Whether the argument is surely not of the wanted type."""
    group, wanted_group = _group(argument), _group(wanted)
    if wanted_group:
        return group != wanted_group and argument.library != "void"
    if group:
        return _simple(wanted) not in _ABOVE_THE_GROUPS
    if not argument.declarations:
        return bool(wanted.declarations) and argument.library.startswith("java.")
    lineage = program.lineage(argument)
    if not lineage.is_whole or _simple(wanted) in ("Object", *map(_simple, lineage.classes)):
        return False
    if wanted.declarations:
        return all(each.startswith("java.") for each in lineage.libraries)
    is_annotation = _simple(wanted) == "Annotation"
    return lineage.libraries == (kinds.OBJECT,) and not is_annotation


def _group(value: Value) -> str:
    return _GROUPS.get(value.library.removeprefix("java.lang."), "")


def _simple(value: Value) -> str:
    return value.name.rpartition(".")[2]
