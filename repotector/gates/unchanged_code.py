"""Spares the syntax gate the compiling of what an edit left alone in a large Python file."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.atlas.atlas import Atlas
from repotector.languages.facts import PARSED, Facts
from repotector.languages.validity.scan import PYTHON, flaws_of

_BLOCKS = ("class", "function", "method")


def adds_no_flaw(before: Atlas, now: Atlas, path: str) -> bool:
    """Whether the file is flawless once each unchanged class and function is replaced by `pass`.

    A flaw in one of those was there before. False only means that the whole file must be read.
    """
    old_facts, new_facts = before.facts(path), now.facts(path)
    if not (old_facts and new_facts and old_facts.state == new_facts.state == PARSED):
        return False
    old, new = ((each.text(path) or "").splitlines(keepends=True) for each in (before, now))
    # The first two lines may name an encoding, and the lines must be those that the facts count.
    if old[:2] != new[:2] or (len(old), len(new)) != (old_facts.lines, new_facts.lines):
        return False
    known = {text for _, _, text in _blocks(old_facts, old)}
    kept: list[str] = []
    position = 0
    for start, end, text in _blocks(new_facts, new):
        # Whether `nonlocal` is valid depends on the code around it.
        if start >= position and text in known and "nonlocal" not in text:
            kept += [*new[position:start], text[: len(text) - len(text.lstrip())] + "pass\n"]
            position = end
    rest = "".join(kept + new[position:])
    # A replacement character may stand for bytes that Python refuses.
    return not any("\ufffd" in line for line in new) and not flaws_of(rest.encode(), PYTHON)


def _blocks(facts: Facts, lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and text of each class and function, with a class before its methods."""
    spans = ((each.line - 1, each.end_line) for each in facts.definitions if each.kind in _BLOCKS)
    return ((start, end, "".join(lines[start:end])) for start, end in sorted(spans))
