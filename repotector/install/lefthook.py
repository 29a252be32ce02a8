"""The gate as a command in lefthook's settings."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from repotector.install.hook_scripts import EVENTS, GATE, without_blocks
from repotector.install.parts import HASH, EmptyPlaces, newline_of

_SIZE_LIMIT, _DEEPEST = 100_000, 64


class Lefthook(NamedTuple):
    """Our command in a lefthook settings file.

    Lefthook replaces any hook file but its own, so the gate has to be one of its commands.
    """

    path: str

    @property
    def snippet(self) -> str:
        return self.add("").rstrip()

    def add(self, text: str) -> str:
        text = without_blocks(text, _keys_in_use)
        lacking = newline_of(text) if text and not text.endswith("\n") else ""
        text += lacking
        theirs, expected = text, _load(text)
        for event in EVENTS:
            text = _insert(text, event)
            hook = expected.get(event) or {}
            commands = {**(hook.get("commands") or {}), "repotector": {"run": GATE}}
            expected[event] = {**hook, "commands": commands}
            if _load(text) != expected or without_blocks(text, _keys_in_use) != theirs:
                raise ValueError("its layout leaves no safe place for one more command")
        return text.removesuffix(lacking)

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        return without_blocks(text, _keys_in_use)

    def empty_places(self, text: str) -> EmptyPlaces:
        return {} if text else {"": ""}


def _keys_in_use(block: str, following: str) -> str:
    """The keys in our block that must stay, because the user has since put settings under them."""
    below = re.search(r"(?m)^( *)[^\s#]", following)
    keys = re.finditer(rf"(?m)^( *)({'|'.join(EVENTS)}|commands):\r?\n", block)
    return "".join(key[0] for key in keys if below and len(key[1]) < len(below[1]))


def _insert(text: str, event: str) -> str:
    """Put the command under the deepest of its keys that the file has."""
    import yaml

    keys = [event, "commands", "repotector"]
    node = yaml.compose(text, yaml.SafeLoader)
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    lines = text.removeprefix(bom).splitlines(keepends=True)
    spot, indent = len(lines), 0
    while isinstance(node, yaml.MappingNode) and keys[1:]:
        found = [pair for pair in node.value if pair[0].value == keys[0]]
        if not found:
            break
        key, node = found[0]
        del keys[0]
        has_children = isinstance(node, yaml.MappingNode) and node.value
        indent = node.value[0][0].start_mark.column if has_children else key.start_mark.column + 2
        spot = key.start_mark.line + 1
    rows = ["  " * depth + f"{key}:" for depth, key in enumerate(keys)]
    rows += ("  " * len(keys) + row for row in ("run: |-", f"  {GATE}"))
    block = HASH.around("\n".join(rows)).split("\n")
    lines[spot:spot] = (" " * indent + row + newline_of(text) for row in block)
    return bom + "".join(lines)


def _load(text: str) -> dict[str, Any]:
    import yaml

    from repotector.languages.bounded_yaml import LimitError, compose_within

    try:
        compose_within(text, _DEEPEST, _SIZE_LIMIT)
        settings = yaml.safe_load(text) or {}
    except LimitError as error:
        raise ValueError(f"it {error}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"it cannot be edited as YAML: {error}") from None
    if not isinstance(settings, dict) or not all(_is_hook(settings.get(e) or {}) for e in EVENTS):
        raise ValueError("it is not laid out as lefthook's settings are")
    return settings


def _is_hook(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("commands") or {}, dict)
