"""The tests of one file. A body is read only when it is asked for, since few of them change."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from importlib import import_module

from repotector.languages.checking.bodies import Body, read_body
from repotector.languages.checking.tokens import comments_of, tokens_of, words_of
from repotector.languages.checking.units import (
    EARLY_RETURN,
    SETUP,
    TEST,
    Dialect,
    Hindrance,
    Unit,
)
from repotector.languages.parsing import is_cut_short, parse_file
from repotector.languages.registry import extension_of, family_of

_ASSERTING = re.compile(r"(?i)assert|expect\(|\.should\b|\.(error|fatal|fail)f?\(|\braises\(")


class Suite:
    def __init__(self, path: str, text: str) -> None:
        """`path` is one for which `has_known_framework` holds."""
        self.path = path
        self.text = text
        module = import_module(f"repotector.languages.checking.{family_of(path)}_tests")
        self._dialect: Dialect = module.DIALECT
        source = text.encode("utf-8", "replace")
        root = parse_file(source, extension_of(path))
        self.is_whole = not is_cut_short(root, source)
        self.has_errors = root.has_error
        self.units = list(self._dialect.units(root, path))
        self._bodies: dict[int, Body] = {}

    @property
    def is_collected(self) -> bool:
        return self._dialect.is_collected(self.path)

    def body(self, unit: Unit) -> Body:
        if id(unit) not in self._bodies:
            self._bodies[id(unit)] = read_body(unit, self._dialect, self._asserting.__contains__)
        return self._bodies[id(unit)]

    def marks(self, unit: Unit) -> tuple[Hindrance, ...]:
        """What hinders a test from outside its body: its marks, and skips in its set-up."""
        around = (each for scope, each in self._setups if unit.scope[: len(scope)] == scope)
        return (*unit.marks, *around) if unit.role == TEST else unit.marks

    def code(self, text: str) -> str:
        """The tokens of some code of this file, with a space between them."""
        return " ".join(tokens_of(text, self._dialect.family))

    def words(self, unit: Unit) -> set[str]:
        return words_of(self.code(unit.text))

    def has_commented_out(self, text: str, code: str) -> bool:
        """Whether the comments in `text`, a part of this file, hold the words of this code."""
        comments = " ".join(each[0] for each in comments_of(text, self._dialect.family))
        wanted = re.sub(r"\W", "", code)
        return bool(wanted) and wanted in re.sub(r"\W", "", comments)

    @cached_property
    def vocabularies(self) -> list[set[str]]:
        """The words of each unit, in lower case."""
        return [words_of(unit.text.lower()) for unit in self.units]

    @cached_property
    def spread(self) -> Counter[str]:
        """How many units have each of those words."""
        return Counter(word for each in self.vocabularies for word in each)

    @cached_property
    def _setups(self) -> list[tuple[tuple[str, ...], Hindrance]]:
        setups = (u for u in self.units if u.role == SETUP and re.search("kip|ssume", u.text))
        endings = ((unit.scope, self.body(unit).ending) for unit in setups)
        return [(scope, each) for scope, each in endings if each and each.kind != EARLY_RETURN]

    @cached_property
    def _asserting(self) -> set[str]:
        """The names of the helpers that assert, themselves or through another."""
        helpers = [unit for unit in self.units if unit.role != TEST]
        direct = {unit.name for unit in helpers if _ASSERTING.search(unit.text)}
        return direct | {unit.name for unit in helpers if direct & words_of(unit.text)}
