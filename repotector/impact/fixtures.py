"""Pytest's fixtures and hooks, which tests use without importing them."""

from __future__ import annotations

import re

from repotector.base.paths import folder_of
from repotector.impact.suite import CONFTEST, Suite, is_conftest
from repotector.symbols.by_name.code import Code, Symbol

_HOOK = "pytest_"


def is_fixture(code: Code, symbol: Symbol) -> bool:
    is_hook = is_conftest(symbol.path) and symbol.name.startswith(_HOOK)
    return is_hook or (symbol.path.endswith(".py") and "fixture" in code.decorators(symbol))


class Fixture:
    def __init__(self, code: Code, suite: Suite, symbol: Symbol) -> None:
        self._code, self._suite, self._path = code, suite, symbol.path
        decorators = code.decorators(symbol)
        renamed = re.search(r"""\bname\s*=\s*["'](\w+)""", decorators)
        self._name = renamed[1] if renamed else symbol.name
        self.is_automatic = "autouse" in decorators or symbol.name.startswith(_HOOK)
        # Outside a conftest.py it may be a plug-in's, or be imported, and so serve any test.
        self.scope = suite.under(folder_of(symbol.path) if is_conftest(symbol.path) else "")

    def asking_tests(self) -> list[str]:
        return self._code.spelling(self.scope, self._name)

    def asking_fixtures(self) -> list[Symbol]:
        """One further up may ask for a fixture that only a folder below it supplies."""
        homes = sorted({self._path, *self._code.atlas.named(CONFTEST)})
        return [
            Symbol(home, name)
            for home in self._code.spelling(homes, self._name)
            if not self._suite.under(folder_of(home)).isdisjoint(self.scope) or home == self._path
            for name, (definition, *_) in self._code.definitions(home).items()
            if self._name in re.findall(r"\w+", definition.signature.partition("(")[2])
        ]
