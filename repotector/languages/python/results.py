"""What a Python function without an annotation plainly gives, and what a parameter is given."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from repotector.languages.model.expressions import SELF, SELF_TYPE, UNKNOWN, Expression
from repotector.languages.nodes import field, first_part, line_of, parts
from repotector.languages.python.blocks import CLASS_BLOCK, FUNCTION_BLOCK, Block
from repotector.languages.python.vocabulary import FIXTURE

if TYPE_CHECKING:
    from tree_sitter import Node

# A method's constructor call is left out. Editing the body of a `get` would else change its shape,
# and have every use of that word checked.
_OF_A_METHOD = re.compile(
    rb"return (?:(cls)\(|(self)(?:\Z|\.(?:filter|exclude|annotate|order_by|get_queryset)\())"
)
_BUILDS = rb"(?:return|yield) ([A-Z]\w*)(?:\(|\.objects\.)"
_OF_A_FUNCTION = re.compile(_BUILDS + rb"|(?:return|yield) ([a-z_]\w*)(?=\n|\Z)")
_GIVES_WHAT_IT_BUILT = re.compile(
    rb"\n {1,4}(\w+) = [A-Z]\w*(?:\(|\.objects\.)(?s:.{0,999}?)\n {1,4}(?:return|yield) \1(?=\n|\Z)"
)
_ENDS_A_FUNCTION = re.compile(rb"\n {1,4}" + _BUILDS)
_EXIT = re.compile(rb"\b(?:return|yield)\b")


def may_tell_result(body: bytes) -> bool:
    """Whether a function's body has a statement of a form that `result_of` reads."""
    return any(each.search(body) for each in (_OF_A_METHOD, _ENDS_A_FUNCTION, _GIVES_WHAT_IT_BUILT))


def result_of(function: Node, block: Block, *, is_fixture: bool) -> Expression:
    """What the function gives, if its one way out builds an object or refines a query."""
    body, source = field(function, "body"), block.source
    pattern = _OF_A_METHOD if block.kind == CLASS_BLOCK else _OF_A_FUNCTION
    found = body and pattern.search(source, *body.byte_range)
    if not body or not found or len(_EXIT.findall(source, *body.byte_range)) != 1:
        return UNKNOWN
    if pattern is _OF_A_FUNCTION and body.start_point[1] > 4 and line_of(body) > line_of(function):
        return UNKNOWN  # It may be thinned away, and a declaration may not depend on that.
    statement = next((it for it in parts(body) if it.start_byte == found.start()), None)
    if found[0].startswith(b"yield") and not is_fixture:
        return UNKNOWN
    inner = Block(FUNCTION_BLOCK, source, block)
    inner.bind("self", partial(tuple, (SELF, block.name)))
    inner.bind("cls", partial(tuple, (SELF_TYPE, block.name)))
    if pattern is _OF_A_FUNCTION and found[2]:
        return _built_earlier(function, found[2], inner) if statement else UNKNOWN
    root = re.escape(found[found.lastindex or 0])
    is_rebound = re.search(
        rb"\b%s\b(?![.(])" % root if block.kind != CLASS_BLOCK else rb"\b%s = " % root,
        source[slice(*function.byte_range)],
    )
    return UNKNOWN if is_rebound else inner.expression(first_part(statement))


def _built_earlier(function: Node, name: bytes, block: Block) -> Expression:
    """What a local holds that is assigned once."""
    text = block.source[slice(*function.byte_range)]
    is_bound_again = rb"(?m)\b%s(?:,[\w, ]*)? (?:[-+|:]?=|in) |as %s\b" % (name, name)
    if not _GIVES_WHAT_IT_BUILT.search(text) or len(re.findall(is_bound_again, text)) != 1:
        return UNKNOWN
    for statement in parts(field(function, "body")):
        assignment = statement if statement.type == "assignment" else first_part(statement)
        if block.text(field(assignment, "left")).encode() == name:
            value = field(assignment, "right")
            root = re.split(r"\W", block.text(value))[0].encode()
            return (
                UNKNOWN if re.search(rb"\b%s\b(?![.(])" % root, text) else block.expression(value)
            )
    return UNKNOWN


def given_by_pytest(whole: Node, parameter: str, block: Block) -> Expression:
    """The fixture that a parameter of a test or of another fixture asks for."""
    function = field(whole, "definition") or whole
    name = block.text(field(function, "name"))
    decorators = block.source[whole.start_byte : function.start_byte]
    is_run = name.startswith("test") or (b"fixture" in decorators and name != parameter)
    if not is_run or block.kind == FUNCTION_BLOCK or re.search(rb"patch|given|data\b", decorators):
        return UNKNOWN
    is_listed = re.search(
        rb"parametrize\(\s*[(\[]?[\w\s,\"']*\b%s\b" % re.escape(parameter.encode()), block.source
    )
    return UNKNOWN if is_listed else (FIXTURE, parameter)
