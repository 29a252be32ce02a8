"""The calls of the language and of common frameworks whose types depend on their arguments."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple, Protocol

from repotector.languages.javascript.symbols import scopes
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.scopes import Block
from repotector.languages.javascript.symbols.vocabulary import array_of, derived
from repotector.languages.model.declarations import POSITIONAL
from repotector.languages.model.expressions import AWAIT, CALL, ELEMENT, INDEX, UNKNOWN, Expression
from repotector.languages.nodes import field, first_part, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# These give back their first argument, or something that is used just like it.
PASS_THROUGH = ("freeze", "seal", "memo", "forwardRef", "observer", "useCallback")
SPIES = re.compile(r"(?:jest|vi|sinon|mock)\.(?:spyOn|replaceProperty|stub|spy|method)|spyOn")
_HOLDERS = {"useRef": "RefObject", "createRef": "RefObject", "createContext": "Context"}
_SELECTING = ("filter", "find", "findLast")
_MAY_NARROW = re.compile(rb"\binstanceof\b|\bin\b|\bis[A-Z]|\bhas[A-Z]")
_INJECTS = re.compile(
    r"(?:TestBed\.)?inject|(?:this\.)?(?:app|module|moduleRef|injector|container)\.(?:get|resolve)"
)


class Reader(Protocol):
    """The part of `Values` that reads an argument."""

    def of(self, node: Node | None, block: Block) -> Expression: ...

    def function(self, node: Node, outer: Block, expected: Expression = UNKNOWN) -> Expression: ...


class Call(NamedTuple):
    callee: Node
    first: Node | None
    """Its first argument."""
    given: list[Expression]
    """Its type arguments."""
    block: Block

    @property
    def receiver(self) -> Node | None:
        return field(self.callee, "object")

    @property
    def owner(self) -> str:
        """The `a` of `a.b()`."""
        receiver = self.receiver
        return text_of(receiver) if receiver and receiver.type == "identifier" else ""


def callee_of(call: Node) -> Node:
    callee = field(call, "function") or field(call, "constructor") or call.children[0]
    # The grammar reads `await f<T>()` as a call of `await f`.
    return callee.named_children[-1] if callee.type == "await_expression" else callee


def called_name(callee: Node) -> str:
    """The `b` of `b` or `a.b`."""
    is_name = callee.type in ("identifier", "super")
    return text_of(callee if is_name else field(callee, "property"))


def result_of(call: Call, values: Reader) -> Expression | None:
    """What the call gives, or None if it is no idiom."""
    name, first, block = called_name(call.callee), call.first, call.block
    may_inject = name in ("inject", "get", "resolve") and text_of(first)[:1].isupper()
    if may_inject and _INJECTS.fullmatch(text_of(call.callee)):
        made = call.given[0] if call.given else derived(js.INJECTED, values.of(first, block))
        return derived(js.DOUBTED, made)
    if call.receiver is None or call.owner == "React":
        return _of_react(name, call, values)
    if call.owner in ("Object", "Array", "Promise"):
        return _of_the_language(f"{call.owner}.{name}", call, values)
    if name in _SELECTING and first:
        return _selected(name, values.of(call.receiver, block), first, block, values)
    if name == "map" and first and not call.given and first.type in scopes.FUNCTION_VALUES:
        whole = values.of(call.receiver, block)
        if whole:
            callback = values.function(first, block, (js.BUILTIN, "FC", (ELEMENT, whole)))
            return js.small((js.MAPPED, whole, derived(CALL, callback)))
    return None


def _of_react(name: str, call: Call, values: Reader) -> Expression | None:
    given, first, block = call.given, call.first, call.block
    if (name, len(given)) in (("forwardRef", 2), ("memo", 1)):
        return (js.BUILTIN, "FC", given[-1])
    if name in PASS_THROUGH and name not in ("freeze", "seal"):
        return UNKNOWN if given and name != "useCallback" else values.of(first, block)
    if given and name == "useState":
        return (js.BUILTIN, "Tuple", given[0], (js.BUILTIN, "FC", given[0]))
    if given and name in _HOLDERS:
        return (js.BUILTIN, _HOLDERS[name], given[0])
    if name == "useContext":
        return derived(ELEMENT, values.of(first, block))
    if name == "useMemo":
        return given[0] if given else derived(CALL, values.of(first, block))
    return None


def _of_the_language(name: str, call: Call, values: Reader) -> Expression | None:
    first, block = call.first, call.block
    if call.given or first is None:
        return None
    match name:
        case "Object.freeze" | "Object.seal":
            return values.of(first, block)
        case "Object.values":
            return array_of(derived(INDEX, values.of(first, block)))
        case "Object.entries":
            held = derived(INDEX, values.of(first, block))
            return array_of(held and (js.BUILTIN, "Tuple", js.PRIMITIVE, held))
        case "Array.from" if not first.next_named_sibling:
            return array_of(derived(ELEMENT, values.of(first, block)))
        case "Promise.all":
            items = parts(first)
            if first.type == "array" and all(each.type != "spread_element" for each in items):
                awaited = (derived(AWAIT, values.of(each, block)) for each in items)
                return js.small((js.BUILTIN, "Promise", (js.BUILTIN, "Tuple", *awaited)))
            each = derived(AWAIT, derived(ELEMENT, values.of(first, block)))
            return (js.BUILTIN, "Promise", array_of(each))
    return None


def _selected(
    name: str, whole: Expression, test: Node, block: Block, values: Reader
) -> Expression | None:
    """What `filter` or `find` gives, if its test may narrow the type of the elements."""
    is_inline = test.type in scopes.FUNCTION_VALUES
    if is_inline and not field(test, "return_type"):
        if not _MAY_NARROW.search(test.text or b""):
            return None
        tested = UNKNOWN
    else:
        tested = (js.TESTED_BY, values.of(test, block), "" if is_inline else called_name(test))
    element = derived(js.NARROWED, derived(ELEMENT, whole), tested)
    return js.small(array_of(element) if name == "filter" else element)


def first_argument(call: Call, declared: Expression, expected: Expression) -> Expression:
    """What a call takes first. `declared` is what its callee says, and `expected` what its place
    wants of its result."""
    name, given = called_name(call.callee), call.given
    if name == "forwardRef" and len(given) == 2:
        return (js.BUILTIN, "FC", given[1])
    if given and name in ("useState", *_HOLDERS):
        return derived(js.DOUBTED, given[0])
    if (call.owner, name) == ("Promise", "resolve"):
        return derived(js.DOUBTED, derived(AWAIT, expected))
    if name == "map" and expected and not given:
        item = ("item", POSITIONAL, False, derived(js.ARGUMENT, declared, 0))
        return js.small((js.SIGNATURE, (ELEMENT, expected), "", 0, item))
    return declared


def call_of(node: Node, given: list[Expression], block: Block) -> Call:
    return Call(callee_of(node), first_part(field(node, "arguments")), given, block)
