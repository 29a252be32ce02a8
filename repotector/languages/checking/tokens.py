"""Code as a run of tokens, in which layout, comments and the style of quotes do not show.

Assertions are read from tokens and not from syntax trees. They look alike in every language, and
the arguments of a Rust macro have no tree.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

Tokens = tuple[str, ...]

OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")
TRUE, FALSE = ("true", "True"), ("false", "False")
NOTHING = ("None", "null", "nil", "undefined")

# A string or a comment that is never closed matches too, so that no search starts twice.
_DOUBLE, _SINGLE = r'"(?:\\[\s\S]|[^"\\\n])*+"?', r"'(?:\\[\s\S]|[^'\\\n])*+'?"
_TRIPLE = r'"""[\s\S]*?(?:"""|\Z)'
_REGEX = r"(?:(?<=[(,=:])|(?<=[,=:] ))/(?![/*])(?:\\.|[^/\\\n]){1,200}+/"
_STRINGS = {
    "python": rf"[rbfuRBFU]{{0,2}}(?:{_TRIPLE}|'''[\s\S]*?(?:'''|\Z)|{_DOUBLE}|{_SINGLE})",
    "javascript": rf"{_DOUBLE}|{_SINGLE}|`(?:\\[\s\S]|[^`\\])*+`?|{_REGEX}",
    "go": rf"{_DOUBLE}|{_SINGLE}|`[^`]*+`?",
    "java": rf"{_TRIPLE}|{_DOUBLE}|{_SINGLE}",
    "rust": r'b?r(?P<fence>#{0,9})"[\s\S]*?(?:"(?P=fence)|\Z)|b?"(?:\\[\s\S]|[^"\\])*+"?'
    r"|b?'(?:\\.\w{0,8}|[^'\\])'",
}
_SLASHES = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_PLAIN = r"\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?\w*|[\w$]+|[=!]==?|[<>]=|&&|\|\||[=-]>|::|\?\.|[^\s;]"
_JOINTS = (".", "?.", "::")


class Link(NamedTuple):
    """One name of a chain such as `expect(total).not.toBe(0)`."""

    name: str
    arguments: tuple[Tokens, ...] | None
    """None if it is not called."""


@cache
def _scanner(family: str) -> re.Pattern[str]:
    comment = r"#[^\n]*" if family == "python" else _SLASHES
    return re.compile(f"(?P<comment>{comment})|(?P<string>{_STRINGS[family]})|{_PLAIN}")


def tokens_of(text: str, family: str) -> Tokens:
    """The tokens of some code. A string is a double quote and its content."""
    tokens: list[str] = []
    for found in _scanner(family).finditer(text):
        token = found[0]
        if found.lastgroup == "string":
            tokens.append('"' + token.lstrip("rbfuRBFU#").rstrip("#").strip("\"'`"))
        elif token in CLOSERS and tokens and tokens[-1] == ",":
            tokens[-1] = token
        elif found.lastgroup != "comment":
            tokens.append(token)
    return tuple(tokens)


def comments_of(text: str, family: str) -> Iterator[re.Match[str]]:
    return (each for each in _scanner(family).finditer(text) if each.lastgroup == "comment")


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def top_level(tokens: Tokens) -> Iterator[tuple[int, str]]:
    """The tokens outside all brackets, and the outermost brackets, each with its position."""
    depth = 0
    for position, token in enumerate(tokens):
        depth -= token in CLOSERS
        if depth <= 0:
            yield position, token
        depth += token in OPENERS


def split(tokens: Tokens, separators: Container[str] = (",",)) -> tuple[Tokens, ...]:
    """The parts between the separators that lie outside all brackets."""
    cuts = [-1, *(at for at, token in top_level(tokens) if token in separators), len(tokens)]
    parts = (tokens[start + 1 : end] for start, end in pairwise(cuts))
    return tuple(part for part in parts if part)


def inside(tokens: Tokens) -> Tokens | None:
    """What one pair of brackets around all the tokens holds. None if there is no such pair."""
    is_enclosed = len(tokens) > 1 and tokens[0] in OPENERS and len(list(top_level(tokens))) == 2
    return tokens[1:-1] if is_enclosed and tokens[-1] in CLOSERS else None


def chain_of(tokens: Tokens) -> list[Link]:
    """The links of a chain of names and calls. Empty if the tokens are anything else."""
    links: list[Link] = []
    start, expects_name = 0, True
    for position, token in top_level(tokens):
        if token in OPENERS:
            start = position
        elif token in CLOSERS:
            is_call = bool(links) and (token == ")" or tokens[start - 1] == "!")
            arguments = split(tokens[start + 1 : position]) if is_call else None
            if is_call and links[-1].arguments is None:
                links[-1] = Link(links[-1].name, arguments)
            else:
                links.append(Link("", arguments))
            expects_name = False
        elif token in _JOINTS:
            expects_name = True
        elif expects_name and token in ("new", "await"):
            continue
        elif expects_name and (token[0].isalnum() or token[0] in '_$"'):
            links.append(Link(token, None))
            expects_name = False
        elif token not in ("!", "?") or expects_name:
            return []
    return links


def is_literal(tokens: Tokens) -> bool:
    """Whether the tokens name no variable and no function."""
    return all(
        not (token[0].isalpha() or token[0] in "_$") or token in (*TRUE, *FALSE, *NOTHING)
        for token in tokens
    )


def truth_of(tokens: Tokens) -> bool | None:
    """What a condition always comes to. None if that depends on anything."""
    text = "".join(token for token in tokens if token not in ("(", ")"))
    if text in (*TRUE, "1"):
        return True
    return False if text in (*FALSE, "0") else None


def number_of(tokens: Tokens) -> float | None:
    found = re.fullmatch(r"(-?\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?)[a-zA-Z]?\d*", "".join(tokens))
    return float(found[1].replace("_", "")) if found else None
