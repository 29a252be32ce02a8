"""What is wrong with a YAML text. Nothing is built from it, so any tag is allowed."""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from repotector.base.text import decode
from repotector.languages.bounded_yaml import LimitError, events
from repotector.languages.parsing import parse
from repotector.languages.validity.flaw import INVALID, REPEATED_KEY, UNDECIDED, Flaw

_DEEPEST, _LONGEST = 200, 2_000_000
# Without quotes, these are not the strings that they spell.
_TYPED = r"(?i)[-+.]?\d.*|true|false|null|~"
_MERGE_KEY = "<<"


class _Collection:
    def __init__(self, is_mapping: bool) -> None:
        self.is_mapping = is_mapping
        self.awaits_key = is_mapping
        self.keys: set[tuple[str, str | None, bool]] = set()


def flaws_in(source: bytes) -> list[Flaw]:
    if len(source) > _LONGEST:
        return [Flaw(UNDECIDED)]
    text = decode(source)
    try:
        return sorted(_flaws_of_events(text), key=lambda flaw: flaw.rule != INVALID)
    except yaml.MarkedYAMLError as error:
        # Our reader is for YAML 1.1, and rejects a little of what 1.2 allows.
        if _is_newer_yaml(source):
            return [Flaw(UNDECIDED)]
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        return [Flaw(INVALID, min(line, text.rstrip().count("\n") + 1), error.problem or "")]
    except (yaml.YAMLError, LimitError):
        return [Flaw(UNDECIDED)]


def _is_newer_yaml(source: bytes) -> bool:
    is_indented_by_tab = re.search(rb"(?m)^\t+[^\s#]", source)
    return not is_indented_by_tab and not parse(source, "yaml").has_error


def _flaws_of_events(text: str) -> Iterator[Flaw]:
    around = [_Collection(is_mapping=False)]
    anchors: set[str | None] = set()
    for event, _ in events(text, _DEEPEST):
        if isinstance(event, yaml.CollectionEndEvent):
            around.pop()
        if not isinstance(event, yaml.NodeEvent):
            continue
        line = event.start_mark.line + 1 if event.start_mark else 0
        if not isinstance(event, yaml.AliasEvent):
            anchors.add(event.anchor)
        elif event.anchor not in anchors:
            yield Flaw(INVALID, line, "an alias names no anchor above it")
        parent = around[-1]
        if parent.awaits_key and isinstance(event, yaml.ScalarEvent) and event.value != _MERGE_KEY:
            key = (
                event.value,
                event.tag,
                not event.style and bool(re.fullmatch(_TYPED, event.value)),
            )
            if key in parent.keys:
                yield Flaw(REPEATED_KEY, line, event.value)
            parent.keys.add(key)
        parent.awaits_key = parent.is_mapping and not parent.awaits_key
        if isinstance(event, yaml.CollectionStartEvent):
            around.append(_Collection(isinstance(event, yaml.MappingStartEvent)))
