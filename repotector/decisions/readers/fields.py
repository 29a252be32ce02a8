"""Reads the values that people typed in a record.

A bad one is reported, and the rest still count.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from repotector.base.errors import did_you_mean, nearest_word
from repotector.base.text import one_line
from repotector.decisions.readers.front_matter import as_list
from repotector.decisions.record import Evidence, Option, Problem
from repotector.decisions.scope import from_root

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_CURLY_QUOTED = r"[\u201c\u201e\u2018]([^\u201c\u201d]*)[\u201d\u201c\u2019]"
_NAME = r"(?:\{[^{}]*+\}|[^,])++"
_OPTION_KEYS = frozenset(("option", "why", "reason", "match"))
_MISSPELT_LIKENESS = 0.8


class Fields:
    """The fields of one record, with their problems.

    `On-Read`, `on read` and `on_read` are one key.
    """

    def __init__(self, path: str, base: str, values: Mapping[str, Any]) -> None:
        self.problems: list[Problem] = []
        self._path = path
        self._base = base
        self._values: dict[str, list[Any]] = {}
        """Each key's values, of which there are several if it is spelled in several ways."""
        for key, value in values.items():
            self._values.setdefault(_key(key), []).append(value)
        self._asked: set[str] = set()

    def report(self, message: str) -> None:
        self.problems.append(Problem(self._path, message))

    def _items(self, keys: Sequence[str]) -> list[Any]:
        self._asked.update(keys)
        values = (value for key in keys for value in self._values.get(key, ()))
        items = (item for value in values for item in as_list(value))
        return [item for item in items if item not in (None, "")]

    def texts(self, *keys: str) -> tuple[str, ...]:
        """One value or a list of them, under any of `keys`."""
        items = self._items(keys)
        if not all(isinstance(item, str) for item in items):
            self.report(f'"{keys[0]}" must be text; put quotes around a value that holds a colon')
        return tuple(_unquoted(item.strip()) for item in items if isinstance(item, str))

    def text(self, *keys: str) -> str:
        return ", ".join(self.texts(*keys))

    def names(self, *keys: str) -> tuple[str, ...]:
        """Like `texts`, but a single text with commas counts as a list."""
        names: list[str] = []
        for key in keys:
            is_list = any(isinstance(value, list) for value in self._values.get(key, ()))
            texts = self.texts(key)
            names += texts if is_list else re.findall(_NAME, ",".join(texts))
        return tuple(filter(None, (_unquoted(name.strip()) for name in names)))

    def choice(self, key: str, allowed: Sequence[str], default: str, if_bad: str = "") -> str:
        """The one of `allowed` that the key holds.

        Emoji, a date or a remark may stand beside it.
        """
        value = self.text(key).lower()
        words = re.findall(r"[a-z]+(?:-[a-z]+)*", re.sub(r":\w+:", "", value))
        if words and set(words).intersection(allowed) == {words[0]}:
            return str(words[0])
        if value:
            hint = did_you_mean(value[:80], allowed, f"use one of {', '.join(allowed)}")
            self.report(f'"{key}" cannot be "{one_line(value, 80)}"; {hint}')
        return if_bad if value and if_bad else default

    def flag(self, key: str) -> bool:
        return _FLAGS[self.choice(key, tuple(_FLAGS), "no")]

    def scope(self) -> tuple[str, ...]:
        patterns = map(self.located, self.names("scope", "paths"))
        return tuple(dict.fromkeys(filter(None, patterns)))

    def located(self, written: str) -> str:
        try:
            return from_root(written, self._base)
        except ValueError as error:
            self.report(str(error))
            # It matches nothing, where no scope at all would match everything.
            return re.sub(r"[*?{!\0]|\.\./", "_", written[:200])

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
        """The quotes under `evidence`, with their files.

        One that names no file is from `fallback`.
        """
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
        """Report the unread keys that resemble one of ours.

        Call this last. Any other key is taken to belong to another tool.
        """
        for key in sorted(self._values.keys() - self._asked):
            if meant := nearest_word(key, self._asked, _MISSPELT_LIKENESS):
                self.report(f'unknown key "{key}"; did you mean "{meant}"?')


def _key(written: str) -> str:
    return re.sub(r"[- ]", "_", written.strip().lower())


def _unquoted(text: str) -> str:
    """The text without the curly quotes that an editor may have put around it, which YAML keeps."""
    found = re.fullmatch(_CURLY_QUOTED, text)
    return found[1] if found else text


def _spelled_out(rejected: Any) -> list[Any]:
    """The entries of `rejected`, with the short form `requests: no async` as an option and a
    why."""
    if isinstance(rejected, dict) and _OPTION_KEYS.isdisjoint(map(_key, rejected)):
        return [{"option": option, "why": why} for option, why in rejected.items()]
    return [rejected]
