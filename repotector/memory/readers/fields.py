"""Reads values that people typed. A bad one is reported and costs only itself."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from repotector.base.errors import did_you_mean, nearest_word
from repotector.memory.record import Evidence, Option, Problem
from repotector.memory.scope import from_root

_NOTHING = ("", "null", "~")
_MISSPELT_LIKENESS = 0.8


class Fields:
    def __init__(self, path: str, base: str, values: Mapping[str, Any]) -> None:
        self.problems: list[Problem] = []
        self._path = path
        self._base = base
        self._values = values
        self._asked: set[str] = set()

    def report(self, message: str) -> None:
        self.problems.append(Problem(self._path, message))

    def _items(self, keys: Sequence[str]) -> list[Any]:
        self._asked.update(keys)
        values = (self._values.get(key) for key in keys)
        items = (item for each in values for item in (each if isinstance(each, list) else [each]))
        return [item for item in items if item is not None and item not in _NOTHING]

    def texts(self, *keys: str) -> tuple[str, ...]:
        """One value or a list of them, under any of `keys`."""
        items = self._items(keys)
        if not all(isinstance(item, str) for item in items):
            self.report(f'"{keys[0]}" must be text; put quotes around a value that holds a colon')
        return tuple(item.strip() for item in items if isinstance(item, str))

    def text(self, *keys: str) -> str:
        return ", ".join(self.texts(*keys))

    def names(self, *keys: str) -> tuple[str, ...]:
        """The same, where commas may stand in for a list."""
        parts = (part for text in self.texts(*keys) for part in re.split(r",(?![^{]*\})", text))
        return tuple(filter(None, map(str.strip, parts)))

    def choice(self, key: str, allowed: Sequence[str], default: str, if_bad: str = "") -> str:
        value = self.text(key).lower()
        if value and value not in allowed:
            hint = did_you_mean(value, allowed, f"use one of {', '.join(allowed)}")
            self.report(f'"{key}" cannot be "{value}"; {hint}')
            return if_bad or default
        return value or default

    def flag(self, key: str) -> bool:
        return self.choice(key, ("true", "false", "yes", "no"), "no") in ("true", "yes")

    def scope(self) -> tuple[str, ...]:
        patterns = map(self.located, self.names("scope", "paths"))
        return tuple(dict.fromkeys(filter(None, patterns)))

    def located(self, written: str) -> str:
        try:
            return from_root(written, self._base)
        except ValueError as error:
            self.report(str(error))
            # It matches nothing, where no scope at all would match everything.
            return re.sub(r"[*?{!]|\.\./", "_", written)

    def options(self) -> tuple[Option, ...]:
        options = []
        for item in (each for given in self._items(["rejected"]) for each in _spelled_out(given)):
            entry = self._entry(item, "option")
            if option := entry.text("option"):
                options.append((option, entry.text("why", "reason"), entry.names("match")))
            else:
                self.report('each entry of "rejected" needs an "option"')
        return tuple(options)

    def evidence(self, fallback: str) -> tuple[Evidence, ...]:
        """A quote that names no file is from `fallback`."""
        evidence = []
        for item in self._items(["evidence"]):
            entry = self._entry(item, "quote")
            path, quote = self.located(entry.text("path", "file")) or fallback, entry.text("quote")
            if path and quote:
                evidence.append((path, quote))
            else:
                self.report('each entry of "evidence" needs a "path" and a "quote"')
        return tuple(evidence)

    def _entry(self, item: Any, main_key: str) -> Fields:
        entry = Fields(self._path, self._base, item if isinstance(item, dict) else {main_key: item})
        entry.problems = self.problems
        return entry

    def report_misspelt_keys(self) -> None:
        """Call this last. A key that is like none of ours belongs to another tool."""
        for key in sorted(self._values.keys() - self._asked):
            if meant := nearest_word(key, self._asked, _MISSPELT_LIKENESS):
                self.report(f'unknown key "{key}"; did you mean "{meant}"?')


def _spelled_out(rejected: Any) -> list[Any]:
    """`requests: no async` is short for an option with its why."""
    if isinstance(rejected, dict) and rejected.keys().isdisjoint(
        ("option", "why", "reason", "match")
    ):
        return [{"option": option, "why": why} for option, why in rejected.items()]
    return [rejected]
