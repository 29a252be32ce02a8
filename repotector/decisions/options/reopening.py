"""Whether a change to a file brings a closed option back.

Only an import or a manifest entry that the file did not have before can block.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.paths import folder_of, is_within
from repotector.base.text import one_line
from repotector.decisions.index import Index, added_lines
from repotector.decisions.options.manifests import direct_dependencies, is_manifest
from repotector.decisions.options.names import (
    GO,
    JAVASCRIPT,
    JVM,
    OTHER,
    PYTHON,
    key_of,
    keys_within,
    package_keys,
    with_clients,
    words_of,
)
from repotector.decisions.options.ruling import Ruling
from repotector.decisions.record import ANY_WORDS, INFORM, WARN, Problem
from repotector.languages.dependencies import ecosystem_of
from repotector.languages.registry import language_of

if TYPE_CHECKING:
    from repotector.languages.facts import Import

IMPORT, DEPENDENCY, WORD = "imports", "depends on", "mentions"

_ECOSYSTEMS = {
    **dict.fromkeys(("typescript", "vue", "svelte", "astro", JAVASCRIPT), JAVASCRIPT),
    **dict.fromkeys(("java", "kotlin", "scala"), JVM),
    PYTHON: PYTHON,
    GO: GO,
}
_LONGEST_LINE = 1000


class Version(NamedTuple):
    """A file on one side of a change."""

    text: str
    imports: Callable[[], Iterable[Import]]
    """Gives the file's imports that do not lead into the repository."""


class Reopening(NamedTuple):
    ruling: Ruling
    how: str
    name: str
    line: int
    level: str
    """`warn`, `ask` or `block`."""

    def text(self) -> str:
        return f"CLOSED: {self.how} {one_line(self.name, 80)}. {self.ruling.text()}"


class _Use(NamedTuple):
    how: str
    name: str
    line: int
    keys: set[str]


def reopenings(index: Index, path: str, before: Version, after: Version) -> list[Reopening]:
    """The closed options that `after` uses and `before` did not."""
    added = added_lines(before.text, after.text)
    suspects = map(Ruling._make, index.rulings(sorted(index.suspected(added))))
    rulings = [ruling for ruling in suspects if _bears_on(ruling, path)]
    if not rulings:
        return []
    uses = _uses(path, after)
    earlier_uses = cache(lambda: _uses(path, before))
    found: list[Reopening] = []
    for ruling in rulings:
        keys = set(map(key_of, ruling.closed_option.names))
        use = next((each for each in uses if each.keys & keys), None)
        if use is None:
            found += _mentioned(ruling, before.text, added)
        elif not (ruling.closed_option.is_inferred and _is_standard(path, use)):
            if any(each.keys & keys for each in earlier_uses()):
                continue
            level = ruling.record.on_reopening if ruling.record.applies_to(path) else WARN
            found.append(Reopening(ruling, use.how, use.name, use.line, level))
    return found


def doubts(index: Index, path: str, before: Version, after: Version) -> list[tuple[Problem, str]]:
    """Each unreadable record that names a package which the file takes up, with that package."""
    earlier = {use.name for use in _uses(path, before)}
    new = [use for use in _uses(path, after) if use.name not in earlier]
    found = []
    for problem in index.unread if new else ():
        keys = set(map(key_of, with_clients(tuple(keys_within(problem.words)), set())))
        named = (use.name for use in new if problem.words == ANY_WORDS or use.keys & keys)
        if name := next(named, ""):
            found.append((problem, name))
    return found


def _bears_on(ruling: Ruling, path: str) -> bool:
    closed_option, record = ruling
    if record.on_reopening == INFORM or any(
        is_within(path, base) for base in closed_option.reopened_in
    ):
        return False
    # A manifest above the scope serves it, but perhaps other code too, so that only warns.
    serves_scope = is_manifest(path) and any(
        is_within(each, folder_of(path)) or each.startswith("*") for each in record.scope
    )
    return record.applies_to(path) or (serves_scope and record.holds_in(path))


def _uses(path: str, version: Version) -> list[_Use]:
    ecosystem = _naming_of(path)
    uses = [
        _Use(DEPENDENCY, name, _line_of(name, version.text), package_keys(name, ecosystem))
        for name in direct_dependencies(path, version.text)
    ]
    for found in version.imports():
        if not found.specifier.startswith((".", "/")):
            taken = [name for name, _ in found.names] if ecosystem == PYTHON else []
            spellings = (found.specifier, *(f"{found.specifier}.{name}" for name in taken))
            keys = {key for each in spellings for key in package_keys(each, ecosystem)}
            uses.append(_Use(IMPORT, found.specifier, found.line, keys))
    return uses


def _naming_of(path: str) -> str:
    """The ecosystem whose rules name the packages in this manifest or source file."""
    if manifest := ecosystem_of(path):
        return _ECOSYSTEMS.get(manifest.families[0], OTHER)
    language = language_of(path)
    return _ECOSYSTEMS.get(language.name, OTHER) if language else OTHER


def keys_in(path: str, specifier: str) -> set[str]:
    """The keys of the names that an import in the file at `path` is a use of."""
    return package_keys(specifier, _naming_of(path))


def _line_of(name: str, text: str) -> int:
    places = (text.find(each) for each in (f'"{name}"', f"\n{name}", name.rpartition(":")[2]))
    return text.count("\n", 0, next((place for place in places if place >= 0), 0) + 1) + 1


def _is_standard(path: str, use: _Use) -> bool:
    """Whether the use is of the standard library.

    An ADR that turned down "JSON" for one file format has not banned `import json`.
    """
    top = use.name.partition(".")[0]
    return top in ("java", "javax") or (
        _naming_of(path) == PYTHON and top in sys.stdlib_module_names
    )


def _mentioned(
    ruling: Ruling, before: str, added: Sequence[tuple[int, str]]
) -> Iterator[Reopening]:
    from repotector.decisions.options.mentions import is_taken_up_in_file

    short_lines = [(number, text) for number, text in added if len(text) < _LONGEST_LINE]
    for name in ruling.closed_option.names:
        start = key_of(name)[:2]
        likely = ((n, text) for n, text in short_lines if start in text.lower())
        line = next((number for number, text in likely if is_taken_up_in_file(text, name)), 0)
        if line and key_of(name) not in words_of(before):
            yield Reopening(ruling, WORD, name, line, WARN)
            return
