"""Finds the function that a new one repeats, whatever its layout, comments and local names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from repotector.languages.facts import Definition
from repotector.languages.registry import family_of
from repotector.symbols.code import Code

FUNCTIONS = ("function", "method")
_TEXT = r"""(?:"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_TOKEN = re.compile(rf"(?P<remark>//.*|/\*[\s\S]*?\*/)|{_TEXT}|[\w$]+|\S")
_PYTHON_TOKEN = re.compile(rf"(?P<remark>#.*|(?m:^[ \t]*){_TEXT}(?=\s*\n))|{_TEXT}|\w+|\S")
_KEYWORDS = frozenset(
    "if elif else for while return yield await raise throw try except catch finally with in not and"
    " or is new match switch case break continue None null nil True False true false".split()
)
_LAYOUT = frozenset(",;")
_RUN = 4
# Shorter functions are alike by chance, as getters are.
_FEWEST_TOKENS, _SHORT, _MOST_LINES = 20, 40, 400
_ALIKE, _ALIKE_IF_NAMESAKE, _ALIKE_IF_METHOD = 0.75, 0.5, 0.9
_MOST_CLUES, _MOST_FILES = 6, 5


class Function(NamedTuple):
    path: str
    name: str
    line: int
    runs: frozenset[tuple[str, ...]]
    """Each run of a few tokens in its body, with local names blanked."""
    clues: tuple[str, ...]
    """The names that it calls or takes from objects, which a copy cannot rename. Longest first."""

    @property
    def spelling(self) -> str:
        return self.name.replace("_", "").lower()

    @property
    def literals(self) -> set[str]:
        return {token for run in self.runs for token in run if token[0] in '"0123456789'}


def functions_in(
    path: str, lines: Sequence[str], definitions: Iterable[Definition]
) -> Iterator[Function]:
    """The functions among the definitions that are long enough to compare."""
    pattern = _PYTHON_TOKEN if family_of(path) == "python" else _TOKEN
    for each in definitions:
        if each.kind not in FUNCTIONS or each.end_line - each.line > _MOST_LINES:
            continue
        text = "\n".join(lines[each.line - 1 : each.end_line]) + "\n"
        words = [m[0] for m in pattern.finditer(text) if not m["remark"] and m[0] not in _LAYOUT]
        tokens = list(_blanked(_body(words, each.name.rpartition(".")[2])))
        if len(tokens) >= _FEWEST_TOKENS:
            runs = frozenset(zip(*(tokens[start:] for start in range(_RUN)), strict=False))
            names = {it for it in tokens if it.isidentifier()} - _KEYWORDS - {"_"}
            clues = tuple(sorted(names, key=lambda name: (-len(name), name)))
            yield Function(path, each.name, each.line, runs, clues)


def _body(words: list[str], name: str) -> list[str]:
    """What follows the parameters, whose types say nothing about what the function does."""
    depth = 0
    for at in range(words.index(name) if name in words else 0, len(words)):
        depth += (words[at] == "(") - (words[at] == ")")
        if words[at] == ")" and depth <= 0:
            return words[at + 1 :]
    return words


def _blanked(words: list[str]) -> Iterator[str]:
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        is_local = word.isidentifier() and word not in _KEYWORDS and before != "." and after != "("
        yield "_" if is_local else word.replace("'", '"')


def closest(new: Function, others: Iterable[Function]) -> Function | None:
    """The one of `others` that `new` repeats most nearly, if it repeats any."""

    def margin(other: Function) -> float:
        likeness = 2 * len(new.runs & other.runs) / (len(new.runs) + len(other.runs))
        if "." in new.name and "." in other.name:
            return likeness - _ALIKE_IF_METHOD  # Sibling classes rightly look much alike.
        is_namesake = new.spelling == other.spelling
        if len(new.runs) < _SHORT and new.literals != other.literals:
            # So short a function is little more than its literals.
            return likeness - _ALIKE if is_namesake else -1
        return likeness - (_ALIKE_IF_NAMESAKE if is_namesake else _ALIKE)

    rivals = (each for each in others if (each.path, each.name) != (new.path, new.name))
    best = max(rivals, key=margin, default=None)
    return best if best and margin(best) >= 0 else None


def lookalikes(code: Code, new: Function, paths: Collection[str]) -> Iterator[Function]:
    """The functions that `new` may repeat, from the few files that share its rarest names."""
    scores: Counter[str] = Counter()
    for word in (new.name.rpartition(".")[2], *new.clues[:_MOST_CLUES]):
        holders = code.spelling(paths, word)
        scores.update(dict.fromkeys(holders, len(paths) // max(len(holders), 1)))
    for path in sorted(scores, key=lambda path: (-scores[path], path))[:_MOST_FILES]:
        lines = code.lines(path)
        named = (first for first, *_ in code.definitions(path).values())
        near = (each for each in named if _shares_clues(new, lines[each.line - 1 : each.end_line]))
        yield from functions_in(path, lines, near)


def _shares_clues(new: Function, lines: list[str]) -> bool:
    text = "\n".join(lines)
    return 2 * sum(clue in text for clue in new.clues) >= len(new.clues)
