"""The places in a Python file that use a name, as the walk notes them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.model.expressions import Expression
from repotector.languages.model.references import GUARDED, TENTATIVE
from repotector.languages.python.blocks import Block

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPECTS_FAILURE = re.compile(
    r"\b(Attribute|Type|Name|Field|Validation|Key)Error\b|xfail|expectedFailure"
)


class Site(NamedTuple):
    """A use, as syntax. `uses.py` makes references of it once all names are bound."""

    role: str
    node: Node
    block: Block
    guard: int
    """The flag that the code around it earns it: GUARDED, TENTATIVE or none."""
    detail: Expression | Node | None = None
    """What an import leads to, or the annotation that a literal is declared with."""


def guard_of(header: str) -> int:
    """What a `with`, an `except` or a decorator says of the code that it covers."""
    if _EXPECTS_FAILURE.search(header):
        return GUARDED
    return TENTATIVE if "aises" in header else 0
