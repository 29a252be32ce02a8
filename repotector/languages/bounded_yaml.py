"""Reads YAML within limits: deep nesting crashes libyaml, and aliases can blow a small text up.

Every scalar stays a string. Other loaders read the ADR number 0012 as octal, and `no` as false.
"""

from __future__ import annotations

from collections.abc import Iterator

import yaml

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class LimitError(ValueError):
    """A YAML text is past a limit.

    The message is worded to follow the name of what was read, as in "is nested more than 20 deep".
    """


def events(text: str, deepest: int) -> Iterator[tuple[yaml.Event, int]]:
    """Each event, with the number of collections that are open after it."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > deepest:
            raise LimitError(f"is nested more than {deepest} deep")
        yield event, depth


def compose(text: str, deepest: int) -> yaml.Node | None:
    """The first document, in which an alias is the very node that it names."""
    for _ in events(text, deepest):
        pass
    return next(yaml.compose_all(text, _LOADER), None)


def compose_within(text: str, deepest: int, longest: int) -> yaml.Node | None:
    """Like `compose`, but both limits must also hold with every alias spelt out, so that the
    result is safe to walk."""
    if len(text) > longest:
        raise LimitError(f"is over {longest:,} characters")
    root = compose(text, deepest)
    size = 0
    pending = [(root, 1)] if root else []
    while pending:
        node, depth = pending.pop()
        if isinstance(node, yaml.ScalarNode):
            size += len(node.value) or 1
        elif depth > deepest:
            raise LimitError(f"is nested more than {deepest} deep once its aliases are spelt out")
        else:
            size += 1
            pending += ((child, depth + 1) for child in _children(node))
        if size > longest:
            raise LimitError(f"is over {longest:,} characters once its aliases are spelt out")
    return root


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [each for key_and_value in node.value for each in key_and_value]
    return list(node.value)
