"""One change, from one parent, with what tells a shortcut from a move or a feature's removal."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import CONFIG, SOURCE, TEST
from repotector.atlas.files import File
from repotector.git.snapshot import diff
from repotector.languages.checking.tokens import Tokens, tokens_of, words_of
from repotector.languages.checking.watched import has_known_framework, without_inline_tests
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.registry import family_of
from repotector.languages.testing import conventional_test_names, may_test_itself

# Such a word is somebody's own name for something. A plain one may be in any test by chance.
_COMPOUND = r"(?!__)(?=.{6}).*([a-z][A-Z]|[a-zA-Z]_[a-zA-Z]).*(?<!Error)(?<!Exception)"


class Step:
    def __init__(self, before: Atlas, after: Atlas) -> None:
        self.before, self.after = before, after
        self.changes = diff(after.repo, before.snapshot, after.snapshot)
        self._texts: dict[str, str] = {}
        self._code: dict[str, Tokens] = {}

    def text(self, atlas: Atlas, path: str) -> str:
        """The file's text on one side. Empty if it is absent there, binary or too large."""
        file = atlas.file(path)
        if file is None:
            return ""
        if file.oid not in self._texts:
            text = (atlas.text(path) or "").replace("\r\n", "\n")
            self._texts[file.oid] = text if len(text) <= PARSE_LIMIT and "\0" not in text else ""
        return self._texts[file.oid]

    def is_unreadable(self, path: str) -> bool:
        """Whether the file is there now, with a content that `text` does not give."""
        is_missing = self.after.file(path) is not None and not self.text(self.after, path)
        return is_missing and self.after.text(path) != ""

    def changed(self, atlas: Atlas, *kinds: str) -> list[File]:
        return [file for file in atlas.files(sorted(self.changes)) if file.kind in kinds]

    def words(self, atlas: Atlas, files: Iterable[File]) -> Counter[str]:
        """How often each word is in these files."""
        return Counter(re.findall(r"\w+", " ".join(self._tokens(atlas, files))))

    def _tokens(self, atlas: Atlas, files: Iterable[File]) -> Iterator[str]:
        """The code of these files, without comments and without a source file's own tests."""
        for file in files:
            if file.oid not in self._code:
                text = self._without_tests(atlas, file)
                is_known = has_known_framework(file.path)
                self._code[file.oid] = (
                    tokens_of(text, family_of(file.path)) if is_known else (text,)
                )
            yield from self._code[file.oid]

    def _without_tests(self, atlas: Atlas, file: File) -> str:
        text = self.text(atlas, file.path)
        is_mixed = file.kind == SOURCE and may_test_itself(file.path)
        return without_inline_tests(text) if is_mixed else text

    @cached_property
    def gone_words(self) -> set[str]:
        """What the change takes out of the code under test, and out of its tests altogether.

        These are definitions, names of somebody's own making, and the words of messages.
        """
        old, new = (self.changed(each, SOURCE, CONFIG) for each in (self.before, self.after))
        gone = self.words(self.before, old).keys() - self.words(self.after, new).keys()
        strings = (it for it in self._tokens(self.before, old) if it[:1] == '"' and "\n" not in it)
        said = {word for word in words_of(" ".join(strings)) if len(word) > 3}
        facts = filter(None, (self.before.facts(file.path) for file in old))
        borrowed = {name for each in facts for it in each.imports for name, _ in it.names}
        own = {word for word in gone - borrowed if word in said or re.fullmatch(_COMPOUND, word)}
        still_tested = self.words(self.after, self.changed(self.after, TEST))
        gone = (own | self.gone_definitions) - still_tested.keys()
        return gone | (self._helpers_that_use(gone) - still_tested.keys())

    def _helpers_that_use(self, words: set[str]) -> set[str]:
        """The top-level definitions of the changed test files that had any of these words."""
        names = set()
        for file in self.changed(self.before, TEST) if words else ():
            facts, lines = (
                self.before.facts(file.path),
                self.text(self.before, file.path).split("\n"),
            )
            for each in facts.definitions if facts else ():
                code = "\n".join(lines[each.line - 1 : each.end_line])
                if "." not in each.name and not words.isdisjoint(words_of(code)):
                    names.add(each.name)
        return names

    @cached_property
    def gone_definitions(self) -> set[str]:
        """The names that a changed source file defined, and that none defines any more."""

        def defined(atlas: Atlas) -> set[str]:
            names: set[str] = set()
            for file in self.changed(atlas, SOURCE):
                facts, lines = atlas.facts(file.path), self._without_tests(atlas, file).split("\n")
                own = (
                    (it for it in facts.definitions if any(lines[it.line - 1 : it.line]))
                    if facts
                    else ()
                )
                names |= {each.name.rpartition(".")[2] for each in own}
            return names

        return defined(self.before) - defined(self.after)

    @cached_property
    def gone_sources(self) -> set[str]:
        """The source files that the change deletes, and does not move."""
        kept = self.changed(self.after, SOURCE)
        names = {basename(file.path) for file in kept if not self.before.file(file.path)}
        old = (file.path for file in self.changed(self.before, SOURCE))
        return {path for path in old if not self.after.file(path) and basename(path) not in names}

    def has_lost_its_subject(self, path: str) -> bool:
        """Whether a file with tests is, imported or was named after a source file that is gone."""
        if path in self.gone_sources:
            return True
        links = self.before.resolution(path).links
        return any(link.target in self.gone_sources for link in links) or any(
            basename(path) in conventional_test_names(each) for each in self.gone_sources
        )

    def mentions_what_is_gone(self, text: str) -> bool:
        return not self.gone_words.isdisjoint(words_of(text))
