"""Which decorators leave a Python function's parameters as they are."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages.model.declarations import OPEN, Declaration
from repotector.languages.model.expressions import CALL
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import Scope
from repotector.languages.nodes import field, first_part, parts, text_of
from repotector.languages.python import vocabulary as py

if TYPE_CHECKING:
    from tree_sitter import Node

CLUE = re.compile(rb"def \w+\([^()]*\*\*kw|return (?:f|fn|func|function)\b(?![.(])")
"""A body without this is never taken for a decorator's."""

_OF_LIBRARIES = re.compile(
    r"django\.contrib\.auth\.decorators\.\w+|django\.views\.decorators\.(http|cache|csrf)\.\w+"
    r"|flask_login\.login_required|tenacity\.retry|backoff\.on_\w+"
    r"|rest_framework\.decorators\.action|django\.contrib\.admin\.(display|action)"
)
_ALTERS_ARGUMENTS = re.compile(r"(?<!\*)\b(?:kw)?args\b|TypeError")
"""Whatever is done with them but passing them on may alter them."""


def traits_of(function: Node) -> tuple[str, ...]:
    """PASSES_ON if it is a decorator that changes no argument, or MAKES_ONE if it gives such."""
    if not CLUE.search(text_of(field(function, "body")).encode()):
        return ()
    if _passes_on(function):
        return (py.PASSES_ON,)
    inner = _returned_function(function)
    return (py.MAKES_ONE,) if inner and _passes_on(inner) else ()


def _passes_on(function: Node) -> bool:
    taken, body = _names(function), text_of(field(function, "body"))
    if len(taken) != 1 or not taken[0].isidentifier() or re.search(rf"\b{taken[0]} = ", body):
        return False
    if set(re.findall(r"\breturn\b(.*)", body)) == {f" {taken[0]}"} and "def " not in body:
        return True
    wrapper = _returned_function(function)
    if wrapper is None or _ALTERS_ARGUMENTS.search(body) or not _wears_only_wraps(wrapper):
        return False
    own = _names(wrapper)
    calls = set(re.findall(rf"(?<![\w.]){taken[0]}\((.*?)\)", body))
    return own[-2:] == ["*args", "**kwargs"] and calls == {", ".join(own)}


def _wears_only_wraps(function: Node) -> bool:
    whole = function.parent
    worn = parts(whole)[:-1] if whole and whole.type == "decorated_definition" else []
    return all("wraps(" in text_of(each) for each in worn)


def _returned_function(function: Node) -> Node | None:
    """The one inner function, if the only way out returns it."""
    *statements, last = parts(field(function, "body")) or [function]
    defined = [field(each, "definition") or each for each in statements]
    inner = [each for each in defined if each.type == "function_definition"]
    if len(inner) != 1 or any("return" in text_of(it) for it in defined if it not in inner):
        return None
    return inner[0] if text_of(last) == f"return {text_of(field(inner[0], 'name'))}" else None


def _names(function: Node) -> list[str]:
    """Its parameters without their annotations. One that has a default keeps it."""
    listed = parts(field(function, "parameters"))
    return [text_of(first_part(it) if it.type == "typed_parameter" else it) for it in listed]


def hide_parameters(program: Program, path: str, function: Declaration) -> bool:
    """Whether a function may take other arguments than it shows. Its `bases` are its decorators."""
    if not function.flags & OPEN:
        return False
    for each in function.bases:
        is_called = each[:1] == (CALL,)
        value = program.evaluate(each[1] if is_called else each, Scope(path))
        if value is None:
            return True
        wanted = (py.MAKES_ONE if is_called else py.PASSES_ON,)
        is_ours = [(it.traits, it.flags & OPEN) for it in value.declarations] == [(wanted, 0)]
        if not is_ours and not _OF_LIBRARIES.fullmatch(value.library):
            return True
    return not function.bases
