"""Turns the syntax of Python functions, classes and variables into declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.model.declarations import (
    ABSTRACT,
    ALIAS,
    ASYNC,
    CLASS,
    CONDITIONAL,
    CONSTRUCTOR,
    EITHER,
    FUNCTION,
    INFERRED,
    NAMED,
    NAMED_REST,
    OPEN,
    POSITIONAL,
    REST,
    STATIC,
    VARIABLE,
    Declaration,
    Parameter,
)
from repotector.languages.model.expressions import (
    CALL,
    LIBRARY,
    SELF,
    SELF_TYPE,
    TYPED,
    UNKNOWN,
    Expression,
    last_name,
)
from repotector.languages.nodes import end_line_of, field, line_of, parts
from repotector.languages.python import decorators as decorating
from repotector.languages.python import fields, results
from repotector.languages.python import vocabulary as py
from repotector.languages.python.blocks import (
    CLASS_BLOCK,
    Block,
    Lazy,
    agreed,
    sequence_of,
    wrapped,
)
from repotector.languages.python.constructors import without_receiver

if TYPE_CHECKING:
    from tree_sitter import Node

# Any other decorator may change what a function takes, and makes it OPEN.
_FUNCTION_DECORATORS = {
    "staticmethod": STATIC,
    "classmethod": py.CLASS_METHOD,
    "abstractmethod": ABSTRACT,
    "abstractproperty": ABSTRACT | py.PROPERTY,
    **dict.fromkeys(("property", "cached_property", "setter", "getter", "deleter"), py.PROPERTY),
    **dict.fromkeys(
        "overload override final cache lru_cache deprecated no_type_check atomic contextmanager "
        "asynccontextmanager csrf_exempt never_cache receiver require_GET require_POST".split(),
        0,
    ),
}
_PLAIN_CLASS_DECORATORS = frozenset(
    "dataclass final total_ordering runtime_checkable unique verify deprecated type_check_only "
    "skip skipIf skipUnless skipif parametrize usefixtures django_db override_settings".split()
)
_KEEPS_NAMESAKES = (
    r"overload|register|dispatch|multi|[gs]etter|deleter|expression|comparator|^(when|then|given)$"
)
_ATTRS_DECORATORS = frozenset(("define", "frozen", "mutable", "s", "attrs"))
_OWN_TASK = re.compile(r"base=|\*\*|bind=(?!True)")
_ROUTE = re.compile(r"""\w+\.(?:get|post|put|patch|delete|route)\(\s*["'][/"']""")
_CELERY_TASK = re.compile(r"@(?:\w+\.)?shared_task\b|@\w*(?:celery|app)\w*\.task\b")
# Out of focus, a function's body matters only if it gives its class or its module a variable.
DECLARES = re.compile(
    rb"(?:self|cls)\.\w+(?:\s*=(?!=)|: |[,)\]][^\n(]* (?:= |in ))|global |as self\."
)
_MAKES_MEMBERS = re.compile(
    rb"def __getattr(?:ibute)?__|setattr\(\s*(?:cls|type\(self|self\.__class__)|locals\(\)\[\w"
    rb"|locals\(\)\.update|self\.__class__ = |_ignore_ =|__table__ =|autoload"
)
_SETS_FIELDS = re.compile(rb"setattr(?:__)?\(\s*self\b|self\.__dict__|\bvars\(self|\)\.__setattr__")
_CLUES = (b"setattr", b"__dict__", b"vars(", b"locals()", b"__getattr", b"_ignore_")
_ONLY_RAISES = re.compile(rb"raise NotImplementedError(?:\([^()]*+(?:\(\)[^()]*+)*+\))?\Z")
_CHANGES_FIELDS = re.compile(
    rb"alias_generator[\"']? ?[=:]|mode=[\"'](?:before|wrap)|pre=True|@\w+\.default\b"
    rb"|these=|field_transformer="
)
_HAS_ALIAS = re.compile(rb"alias ?=")
_ALLOWS_EXTRA, _IGNORES_EXTRA, _FORBIDS_EXTRA = (
    re.compile(rb"extra[\"']?\s*[=:]\s*(?:[\"']|Extra\.)" + choice)
    for choice in (b"allow", b"(?:allow|ignore)", b"forbid")
)
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_SPLATS = {"list_splat_pattern": REST, "dictionary_splat_pattern": NAMED_REST}


class Slot(NamedTuple):
    """A parameter as it is written."""

    name: str
    kind: str
    annotation: Node | None
    default: Node | None


class Assignment(NamedTuple):
    """One place that gives a module's or a class's variable a value or a type."""

    node: Node
    block: Block
    value: Lazy
    annotation: Node | None = None
    is_conditional: bool = False


def bears_on_declarations(body: bytes) -> bool:
    """Whether a function's body may tell anything of its own, its class's or its module's shape."""
    return (
        body.endswith((b"...", b"return self"))
        or any(clue in body for clue in _CLUES)
        or b"NotImplementedError" in body
        or decorating.CLUE.search(body) is not None
        or results.may_tell_result(body)
        or DECLARES.search(body) is not None
    )


def slots_of(parameters: Node | None, block: Block) -> list[Slot]:
    slots: list[Slot] = []
    kind = EITHER
    for node in parts(parameters):
        if node.type == "positional_separator":
            slots = [slot._replace(kind=POSITIONAL) for slot in slots]
        elif node.type == "keyword_separator":
            kind = NAMED
        elif node.type == "identifier":
            slots.append(Slot(block.text(node), kind, None, None))
        else:
            name = node if node.type in _SPLATS else node.named_children[0]
            own_kind = _SPLATS.get(name.type, kind)
            spelt = block.text(name).lstrip("* ")
            slots.append(Slot(spelt, own_kind, field(node, "type"), field(node, "value")))
            kind = NAMED if own_kind == REST else kind
    return slots


def decorator_names(whole: Node, block: Block) -> list[str]:
    """The last word of each decorator's name: `wraps` for `@functools.wraps(f)`."""
    if whole.type != "decorated_definition":
        return []
    written = (block.text(each) for each in whole.named_children if each.type == "decorator")
    return [re.split(r"[(#]", each)[0].strip("@ \n").rpartition(".")[2] for each in written]


def bind_implied(whole: Node, slots: list[Slot], outer: Block, inner: Block) -> None:
    """Gives the parameters what Python or pytest passes, where no annotation says it all."""
    for slot in slots:
        if slot.kind == REST and slot.annotation is not None:
            inner.values[slot.name] = [partial(_all_of, slot.annotation, outer)]
        elif slot.annotation is None and slot.default is None and slot.name != "self":
            inner.values[slot.name] = [partial(results.given_by_pytest, whole, slot.name, outer)]
    if outer.kind == CLASS_BLOCK and outer.name and slots and slots[0].annotation is None:
        decorators = decorator_names(whole, outer)
        is_of_class = "classmethod" in decorators or inner.name.endswith(_IMPLICIT_CLASS_METHODS)
        kind, usual_name = (SELF_TYPE, "cls") if is_of_class else (SELF, "self")
        if "staticmethod" not in decorators and slots[0].name == usual_name:
            inner.values[slots[0].name] = [partial(tuple, (kind, outer.name))]


def _all_of(annotation: Node, block: Block) -> Expression:
    return sequence_of(block.annotation(annotation))


def type_parameter_names(node: Node, block: Block) -> list[str]:
    written = map(block.text, parts(field(node, "type_parameters")))
    return [each.partition(":")[0].strip("* ") for each in written]


def declare_function(whole: Node, node: Node, name: str, block: Block, flags: int) -> Declaration:
    """A property is declared as the variable that its users see."""
    decorators = decorator_names(whole, block)
    written = block.source[whole.start_byte : node.start_byte].decode("utf-8", "replace")
    is_task = (
        _CELERY_TASK.search(written) and b"celery" in block.source and not _OWN_TASK.search(written)
    )
    flags |= py.IS_FIXTURE if "fixture" in decorators and "name=" not in written else 0
    unfamiliar = []
    for decorator, worn in zip(decorators, _decorator_nodes(whole), strict=True):
        if is_task and decorator.endswith("task"):
            flags |= py.TASK
        elif decorator in _FUNCTION_DECORATORS or _ROUTE.match(block.text(worn)):
            flags |= _FUNCTION_DECORATORS.get(decorator, 0)
        else:
            flags |= OPEN
            called = field(worn, "function")
            unfamiliar.append(
                wrapped(CALL, block.expression(called)) if called else block.expression(worn)
            )
        if re.search(_KEEPS_NAMESAKES, decorator):
            flags |= py.VARIANT
    is_method = block.kind == CLASS_BLOCK
    if is_method and name.endswith((".__init__", ".__new__")):
        flags |= CONSTRUCTOR
    if block.source.startswith(b"async", node.start_byte):
        flags |= ASYNC
    if block.source.endswith(b"...", 0, node.end_byte):
        flags |= py.STUB
    if _ONLY_RAISES.search(block.source, *node.byte_range):
        flags |= py.UNWRITTEN
    returns = block.annotation(field(node, "return_type"))
    if name.endswith("enter__") and block.source.endswith(b"return self", 0, node.end_byte):
        returns = (SELF, block.name)
    elif field(node, "return_type") is None:
        returns = results.result_of(node, block, is_fixture=bool(flags & py.IS_FIXTURE))
        flags |= INFERRED if returns else 0
    if any(each.endswith("contextmanager") for each in decorators):
        returns = UNKNOWN
    span = line_of(whole), end_line_of(whole)
    if flags & py.PROPERTY:
        is_plain = not flags & (OPEN | ASYNC)
        return Declaration(name, VARIABLE, *span, flags, returns if is_plain else UNKNOWN)
    parameters = tuple(
        Parameter(it.name, it.kind, it.default is not None, block.annotation(it.annotation))
        for it in slots_of(field(node, "parameters"), block)
    )
    parameters = without_receiver(parameters) if is_task and "bind=" in written else parameters
    generics = tuple(type_parameter_names(node, block))
    traits = () if is_method else decorating.traits_of(node)
    return Declaration(
        name, FUNCTION, *span, flags, returns, parameters, tuple(unfamiliar), generics, traits
    )


def _decorator_nodes(whole: Node) -> list[Node]:
    worn = whole.named_children if whole.type == "decorated_definition" else []
    return [each.named_children[0] for each in worn if each.type == "decorator"]


def declare_class(whole: Node, node: Node, name: str, block: Block, flags: int) -> Declaration:
    decorators = set(decorator_names(whole, block))
    if decorators - _PLAIN_CLASS_DECORATORS - _ATTRS_DECORATORS:
        flags |= OPEN
    bases, generics, metaclass = [], type_parameter_names(node, block), ""
    for argument in parts(field(node, "superclasses")):
        if argument.type == "keyword_argument":
            if block.text(field(argument, "name")) == "metaclass":
                metaclass = block.text(field(argument, "value")).rpartition(".")[2]
            continue
        base = block.annotation(argument)
        if last_name(base) in ("Generic", "Protocol"):
            generics += map(last_name, base[2:])
        bases.append(base)
    if metaclass not in ("", "ABCMeta"):
        flags |= OPEN
    traits = tuple(_class_traits(whole, block, decorators, metaclass))
    span = line_of(whole), end_line_of(whole)
    return Declaration(
        name, CLASS, *span, flags, UNKNOWN, (), tuple(bases), tuple(generics), traits
    )


def _class_traits(whole: Node, block: Block, decorators: set[str], metaclass: str) -> Iterator[str]:
    source, span = block.source, whole.byte_range
    is_attrs = bool(decorators & _ATTRS_DECORATORS)
    if "dataclass" in decorators or is_attrs:
        yield py.DATACLASS
    if is_attrs or source.startswith(b"@attr.dataclass", whole.start_byte):
        yield py.ATTRS
    if "table=True" in block.text(field(field(whole, "definition") or whole, "superclasses")):
        yield py.TABLE
    if metaclass == "ABCMeta":
        yield py.ABC_META
    name = block.text(field(field(whole, "definition") or whole, "name"))
    if _MAKES_MEMBERS.search(source, *span) or f"setattr({name},".encode() in source:
        yield py.DYNAMIC
    header, *statements = _outside_methods(whole, block)
    options = b"\n".join((header, *statements))
    is_unclear = is_attrs and fields.are_unclear(whole, block)
    traits = {
        py.SETS_FIELDS: _SETS_FIELDS.search(source, *span) or _ALLOWS_EXTRA.search(options),
        py.UNKNOWN_INIT: b"init=False" in header or _CHANGES_FIELDS.search(options) or is_unclear,
        py.ALIASED: _HAS_ALIAS.search(options),
        py.IGNORES_EXTRA: _IGNORES_EXTRA.search(options),
        py.FORBIDS_EXTRA: _FORBIDS_EXTRA.search(options),
    }
    yield from (trait for trait, holds in traits.items() if holds)


def _outside_methods(whole: Node, block: Block) -> Iterator[bytes]:
    """A class's header, and then its statements. Of a method, only the decorators are given."""
    body = field(field(whole, "definition") or whole, "body") or whole
    yield block.source[whole.start_byte : body.start_byte]
    for each in body.named_children:
        inner = field(each, "definition") or each
        end = inner.start_byte if inner.type == "function_definition" else each.end_byte
        yield block.source[each.start_byte : end]


def declare_import(node: Node, name: str, flags: int, origin: Expression) -> Declaration:
    return Declaration(name, ALIAS, line_of(node), end_line_of(node), flags, origin)


def declare_variable(name: str, assignments: list[Assignment], class_header: str) -> Declaration:
    """All assignments to a name make one declaration. An annotation outweighs the values."""
    annotated = next((each for each in assignments if each.annotation), None)
    first = annotated or assignments[0]
    span = line_of(first.node), end_line_of(first.node)
    written = first.block.text(first.annotation)
    if written.endswith("TypeAlias"):
        return Declaration(name, VARIABLE, *span, 0, first.value())
    placing = _placing(name.rpartition(".")[2], assignments)
    flags = placing | fields.flags_of(first.node, first.block, class_header)
    if relation := fields.relation_of(first.node, first.block):
        held, traits = relation
        return Declaration(name, VARIABLE, *span, placing | py.RELATION, held, traits=traits)
    if annotated and not written.endswith(("Final", "ClassVar")):
        return Declaration(name, VARIABLE, *span, flags, first.block.annotation(first.annotation))
    held = agreed([each.value() for each in assignments])
    # A cast, or an annotated parameter, declares the field's type as well as an annotation does.
    is_declared = held[:1] == (TYPED,) and held[1][0] != LIBRARY
    return Declaration(name, VARIABLE, *span, flags if is_declared else flags | INFERRED, held)


def _placing(name: str, assignments: list[Assignment]) -> int:
    """The flags that say where a variable is given its values, and how often."""
    flags = 0 if all(each.block.declares for each in assignments) else py.SET_IN_A_METHOD
    plain = [each for each in assignments if each.block.declares and not each.is_conditional]
    if len(plain) < 2:
        return flags if plain else flags | CONDITIONAL
    written = [each.block.text(each.node) for each in plain if each.node.type == "assignment"]
    # `x = x + 1` builds on the first value.
    fresh = [each for each in written if len(re.findall(rf"\b{re.escape(name)}\b", each)) == 1]
    flags |= py.ASSIGNED_TWICE if len(fresh) > 1 else 0
    return flags | (py.OVERWRITTEN if len(set(fresh)) > 1 else 0)
