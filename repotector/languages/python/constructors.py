"""What a Python class takes when it is called."""

from __future__ import annotations

from repotector.languages.model.declarations import (
    EITHER,
    FUNCTION,
    NAMED,
    NAMED_REST,
    OPEN,
    OPTIONAL,
    REST,
    Declaration,
    Parameter,
)
from repotector.languages.model.semantics import Lineage, Program
from repotector.languages.model.values import Value
from repotector.languages.python import vocabulary as py
from repotector.languages.python.libraries import (
    NAMED_TUPLE,
    PYDANTIC_MODEL,
    STRUCT,
    TYPED_DICT,
    WITHOUT_CONSTRUCTOR,
    is_enum,
    libraries_of,
)

Signature = tuple[Parameter, ...]
_NEW_IN_PYDANTIC_2 = ("field_validator", "model_validator", "model_validate", "pydantic_settings")
_RECORD_BASES = {NAMED_TUPLE, TYPED_DICT, PYDANTIC_MODEL, STRUCT}


def without_receiver(parameters: Signature) -> Signature:
    """The parameters that are left once `self` or `cls` is given."""
    return parameters if parameters and parameters[0].kind == REST else parameters[1:]


def is_record(lineage: Lineage) -> bool:
    """Whether the class's constructor is made from its fields."""
    return py.DATACLASS in traits_of(lineage.classes) or bool(libraries_of(lineage) & _RECORD_BASES)


def traits_of(classes: tuple[Value, ...]) -> set[str]:
    return {trait for each in classes for it in each.declarations for trait in it.traits}


def signatures_of(program: Program, value: Value) -> list[Signature]:
    """The overloads of a class's constructor. None at all, if we cannot tell."""
    lineage = program.lineage(value)
    libraries = libraries_of(lineage) - WITHOUT_CONSTRUCTOR
    members = [program.model(each.path).members(each.name) for each in lineage.classes]
    is_unusual = any(
        len(each.declarations) > 1 or each.declarations[0].flags & OPEN for each in lineage.classes
    )
    if is_unusual or is_enum(libraries) or any("__new__" in each for each in members):
        return []
    if any("__init_subclass__" in each for each in members) and is_record(lineage):
        return []
    is_plain = lineage.is_whole and not libraries
    for each, own in zip(lineage.classes, members, strict=True):
        (declaration,) = each.declarations
        if initialisers := own.get("__init__"):
            if any(it.kind != FUNCTION or it.flags & OPEN for it in initialisers):
                return []
            return [without_receiver(it.parameters) for it in initialisers]
        if py.DATACLASS in declaration.traits or py.UNKNOWN_INIT in declaration.traits:
            return _of_dataclass(program, each)
        if not is_plain and len(declaration.bases) > 1 and not libraries & _RECORD_BASES:
            return []  # A base that we cannot see may come before the next class.
    if is_plain:
        return [()]
    is_readable = lineage.is_whole and len(libraries) == 1 and libraries <= _RECORD_BASES
    return [_of_record(program, lineage, libraries.pop())] if is_readable else []


def _of_dataclass(program: Program, value: Value) -> list[Signature]:
    lineage = program.lineage(value)
    has_library = libraries_of(lineage) - WITHOUT_CONSTRUCTOR - {"builtins.Exception"}
    if (
        has_library
        or not lineage.is_whole
        or {py.UNKNOWN_INIT, py.ALIASED} & traits_of(lineage.classes)
    ):
        return []
    classes = [each for each in lineage.classes if py.DATACLASS in each.declarations[0].traits]
    parameters = (
        _parameter(each, NAMED if each.flags & py.KEYWORD_ONLY else EITHER)
        for each in _fields(program, classes)
        if not each.flags & py.NOT_IN_INIT
    )
    hidden = "_" if py.ATTRS in traits_of(lineage.classes) else ""
    return [tuple(each._replace(name=each.name.lstrip(hidden)) for each in parameters)]


def _of_record(program: Program, lineage: Lineage, library: str) -> Signature:
    if library == NAMED_TUPLE:
        return tuple(_parameter(each, EITHER) for each in _fields(program, lineage.classes[-1:]))
    fields = _fields(program, list(lineage.classes))
    if library == STRUCT:
        # Its keyword-only fields go to the end, wherever they are declared.
        fields.sort(key=lambda each: each.flags & py.KEYWORD_ONLY)
        return tuple(_parameter(each, EITHER) for each in fields)
    if library == TYPED_DICT:
        return tuple(_parameter(each, NAMED) for each in fields)
    # The first major version of pydantic gives a field that may be None that default.
    is_nullable = any(each.flags & (OPTIONAL | py.NULLABLE) == py.NULLABLE for each in fields)
    defaulted = (
        OPTIONAL if is_nullable and _is_pydantic_2(program, lineage) else OPTIONAL | py.NULLABLE
    )
    parameters = tuple(
        Parameter(each.short_name, NAMED, bool(each.flags & defaulted))
        for each in fields
        if not each.short_name.startswith(("_", "model_config"))
    )
    traits = traits_of(lineage.classes)
    is_strict = py.FORBIDS_EXTRA in traits and not traits & {py.IGNORES_EXTRA, py.ALIASED}
    return parameters if is_strict else (*parameters, Parameter("extra", NAMED_REST))


def _is_pydantic_2(program: Program, lineage: Lineage) -> bool:
    """Whether the repository uses what only that version has."""
    if any(".v1." in each for each in lineage.libraries):
        return False
    return bool(program.mentioning(_NEW_IN_PYDANTIC_2, lineage.classes[0].path))


def _fields(program: Program, classes: list[Value] | tuple[Value, ...]) -> list[Declaration]:
    """The fields in the constructor's order. One that is declared again keeps place and default."""
    fields: dict[str, Declaration] = {}
    for each in reversed(classes):
        for name, declarations in program.model(each.path).members(each.name).items():
            own = next((it for it in declarations if it.flags & py.FIELD), None)
            if own is not None:
                has_default = len(declarations) > 1 or (
                    name in fields and _is_optional(fields[name])
                )
                fields[name] = own._replace(flags=own.flags | OPTIONAL) if has_default else own
    return list(fields.values())


def _is_optional(field: Declaration) -> bool:
    return bool(field.flags & OPTIONAL)


def _parameter(field: Declaration, kind: str) -> Parameter:
    return Parameter(field.short_name, kind, _is_optional(field), field.type)
