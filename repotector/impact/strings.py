"""Where strings and templates name a definition or a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, partial

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import DOCS, GENERATED, VENDORED
from repotector.git.grep import lines_with
from repotector.languages import wiring
from repotector.languages.model.values import Symbol
from repotector.symbols.code import Code

Line = tuple[str, int]
"""A path, and the number of a line in it."""

_MOST_TEMPLATES = 2000


def quoted_names(atlas: Atlas, symbols: Iterable[Symbol]) -> list[Line]:
    """Where a string in any file spells one of these definitions after its module."""
    names = [(module, name) for path, name in symbols if (module := wiring.module_name(path))]
    full_names = [f"{module}.{name}" for module, name in names]
    clues = {f"{m.rpartition('.')[2]}{joint}{name}" for m, name in names for joint in ".:"}
    rows = lines_with(atlas.repo, clues) if clues else ()
    places = [(p, line) for p, line, text in rows if wiring.quotes_dotted_name(text, full_names)]
    files = atlas.files({path for path, _ in places})
    own = {file.path for file in files if file.kind not in (DOCS, GENERATED, VENDORED)}
    return [place for place in places if place[0] in own]


def lines_matching(
    code: Code, paths: Collection[str], word: str, matches: Callable[[str], object]
) -> Iterator[Line]:
    """The lines that match, of those in `paths` where the word could stand in a quoted name."""
    clue = re.escape(word) + r"""(?:[\w.:-]*+["'/]| -)"""
    for path in code.spelling(paths, word):
        text, number, offset = code.text(path), 1, 0
        for found in re.finditer(clue, text):
            number += text.count("\n", offset, found.start())
            offset = found.start()
            if matches(code.lines(path)[number - 1]):
                yield path, number


class Strings:
    """Searches the strings of some code files, and the repository's templates."""

    def __init__(self, code: Code, files: Collection[str]) -> None:
        self._code, self._files = code, files
        self._template_words: dict[str, set[str]] = {}

    def dotted(self, symbol: Symbol) -> list[Line]:
        """Where a string spells a definition or a module in full, as settings do."""
        module = wiring.module_name(symbol.path)
        if not module:
            return []
        full_name = f"{module}.{symbol.name}".rstrip(".")
        matches = partial(wiring.quotes_dotted_name, full_names=[full_name])
        paths = self._code.spelling(self._files, module.rpartition(".")[2])
        return list(lines_matching(self._code, paths, full_name.rpartition(".")[2], matches))

    def quoting(self, name: str, among: Collection[str] | None = None) -> list[Line]:
        """Where a string is this name, or has it as a step of a path or a command line."""
        paths = self._files if among is None else among
        word = max(re.split(r"\W", name), key=len)
        pattern = rf"""["'](?:[^"'\s]*[/.:]|[^"']* )?{re.escape(name)}(?:["'/:]| -)"""
        return list(lines_matching(self._code, paths, word, partial(re.search, pattern)))

    def templates_using(self, name: str, tests: Collection[str]) -> list[str]:
        """The templates whose code spells the name, and those of `tests` that hold such a one.

        A member's name starts with its dot.
        """
        spellers = self._code.spelling([*self._templates, *tests], name.lstrip("."))
        return [path for path in spellers if name in self._words_of_template(path)]

    def naming_file(self, path: str) -> list[Line]:
        """Where code or a template names a file that it reads at run time."""
        *_, folder, name = f"/{path}".split("/")
        everywhere = [*self._files, *self._templates]
        found = self.quoting(f"{folder}/{name}", everywhere) if folder else []
        return found or self.quoting(name, everywhere)

    def _words_of_template(self, path: str) -> set[str]:
        if path not in self._template_words:
            tags = " ".join(re.findall(wiring.TEMPLATE_CODE, self._code.text(path)))
            quoted = (f".{each}" for each in re.findall(r"""["'](\w+)["']""", tags))
            words = (*re.findall(r"\w+", tags), *re.findall(r"\.\w+", tags), *quoted)
            self._template_words[path] = set(words)
        return self._template_words[path]

    @cached_property
    def _templates(self) -> list[str]:
        named = self._code.atlas.named
        paths = (path for each in wiring.TEMPLATE_EXTENSIONS for path in named(f"*.{each}"))
        return list(filter(wiring.is_template, paths))[:_MOST_TEMPLATES] if self._files else []
