"""What is wrong with a JSON text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from repotector.base.commented_json import without_comments, without_trailing_commas
from repotector.base.text import decode
from repotector.languages.validity.flaw import INVALID, NOT_STRICT, REPEATED_KEY, Flaw

_STRING = r'"(?:\\.|[^"\\\n])*+"?'
# JSON has no comments, so people write them under one key, again and again.
_COMMENT_KEY = r"(?i)//.*|#.*|[_$]*comments?_*|_*"


def flaws_in(source: bytes) -> list[Flaw]:
    text = decode(source)
    flaws = _read(text)
    if not flaws or flaws[0].rule != INVALID:
        return flaws
    plain = without_trailing_commas(without_comments(text))
    if plain == text:
        return flaws
    lenient = _read(plain) if plain.strip() else []
    if lenient and lenient[0].rule == INVALID:
        return lenient
    return [flaws[0]._replace(rule=NOT_STRICT), *lenient]


def _read(text: str) -> list[Flaw]:
    has_repeats = False

    def check(pairs: list[tuple[str, object]]) -> None:
        nonlocal has_repeats
        has_repeats = has_repeats or len(dict(pairs)) < len(pairs)

    try:
        json.loads(text, object_pairs_hook=check, parse_int=str)
    except json.JSONDecodeError as error:
        return [Flaw(INVALID, error.lineno, error.msg.removesuffix(" at"))]
    return list(_repeated_keys(text)) if has_repeats else []


def _repeated_keys(text: str) -> Iterator[Flaw]:
    objects: list[set[str]] = []
    line, offset = 1, 0
    for token in re.finditer(rf"({_STRING})(\s*:)?|[{{}}]", text):
        if token[0] == "{":
            objects.append(set())
        elif token[0] == "}":
            objects.pop()
        elif token[2]:
            key = json.loads(token[1])
            if key in objects[-1] and not re.fullmatch(_COMMENT_KEY, key):
                line += text.count("\n", offset, token.start())
                offset = token.start()
                yield Flaw(REPEATED_KEY, line, token[1][1:-1])
            objects[-1].add(key)
