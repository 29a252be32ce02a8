"""Compares a flawed file with its earlier versions, to find the flaws that a change brought."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import DOCS, GENERATED
from repotector.atlas.files import FACTS, File
from repotector.base.text import decode, normalised, shorten
from repotector.gates.finding import BLOCKS, WARNS, Finding
from repotector.gates.syntax_exemptions import allows_comments, is_sample, is_template, is_test_data
from repotector.git.repository import TooLargeError
from repotector.git.snapshot import Snapshot
from repotector.languages.facts import PARSED, PARTIAL, Facts
from repotector.languages.registry import extension_of
from repotector.languages.validity.flaw import (
    INVALID,
    MARKERS,
    NOT_STRICT,
    REPEATED_KEY,
    UNDECIDED,
    Flaw,
)
from repotector.languages.validity.markers import Conflict, conflicts_in, is_quoted, stood_in
from repotector.languages.validity.scan import PYTHON, format_of

NAME = "syntax"

_MOST_KEYS = 10
# If a file in one of these parses, any marker in it stands in a string or a comment.
_STRICT_GRAMMARS = ("python", "javascript", "typescript", "go", "rust", "java", "kotlin", "c#")
_ABOUT_MERGING = rb"(?i)conflict|marker"
_LONGEST_INTRODUCTION = 500


class Version(NamedTuple):
    """A file as one earlier snapshot had it."""

    snapshot: Snapshot
    oid: str
    flaws: list[Flaw]


class FlawedFile:
    def __init__(
        self, atlas: Atlas, file: File, flaws: list[Flaw], earlier: Sequence[Version]
    ) -> None:
        self._atlas, self._file, self._flaws, self._earlier = atlas, file, flaws, earlier

    def findings(self) -> list[Finding]:
        """The file's new flaws, of the first kind that is found only, since that causes the
        others."""
        if markers := self._new_markers():
            return markers
        if is_sample(self._file) or (is_test_data(self._file) and not self._earlier):
            return []
        text = decode(self._source(self._atlas.snapshot, self._file.oid))
        if is_template(self._file.path, text):
            return []
        return self._newly_invalid(text) or list(self._newly_repeated()) or self._newly_unparsed()

    def _new_markers(self) -> list[Finding]:
        known = sum(len(_of_rule(version.flaws, MARKERS)) for version in self._earlier)
        if len(_of_rule(self._flaws, MARKERS)) <= known:
            return []
        source = self._source(self._atlas.snapshot, self._file.oid)
        before = [self._source(version.snapshot, version.oid) for version in self._earlier]
        is_input = is_sample(self._file) or is_test_data(self._file)
        # A fixture may be turned into a conflict on purpose, but hardly in the course of a merge.
        witnesses = [] if is_sample(self._file) and len(before) < 2 else before
        for conflict in conflicts_in(source):
            if any(source[conflict.start : conflict.end] in text for text in before):
                continue
            is_shown = is_input or self._shows(source, conflict)
            if not is_shown or any(stood_in(text, source, conflict) for text in witnesses):
                message = "has the conflict markers of an unfinished merge"
                fix = "keep what is right of each side, and delete the marker lines"
                return [Finding(NAME, MARKERS, self._file.path, "", conflict.line, message, fix)]
        return []

    def _shows(self, source: bytes, conflict: Conflict) -> bool:
        """Whether the markers look like an example. Prose without fences has to introduce one."""
        file = self._file
        if file.kind == DOCS and file.language != "markdown":
            above = source[max(conflict.start - _LONGEST_INTRODUCTION, 0) : conflict.start]
            if re.search(_ABOUT_MERGING, above):
                return True
        is_in_string = file.state == PARSED and file.language in _STRICT_GRAMMARS
        return is_in_string or is_quoted(source, conflict)

    def _newly_invalid(self, text: str) -> list[Finding]:
        path = self._file.path
        for flaw in self._flaws:
            if flaw.rule not in (INVALID, NOT_STRICT) or self._had(INVALID):
                continue
            if flaw.rule == NOT_STRICT and (allows_comments(path, text) or self._had(NOT_STRICT)):
                continue
            reason = "a comment or a trailing comma" if flaw.rule == NOT_STRICT else flaw.detail
            was = "is no longer" if self._earlier else "is not"
            message = f"{was} valid {format_of(path)}: {reason}"
            fix = "correct the syntax at that line, or just above it"
            return [Finding(NAME, INVALID, path, "", flaw.line, message, fix, self._effect())]
        return []

    def _newly_repeated(self) -> Iterator[Finding]:
        if self._had(INVALID) or self._had(UNDECIDED):
            return
        repeats = _of_rule(self._flaws, REPEATED_KEY)
        new = Counter(flaw.detail for flaw in repeats)
        for version in self._earlier:
            new -= Counter(flaw.detail for flaw in _of_rule(version.flaws, REPEATED_KEY))
        lines = {flaw.detail: flaw.line for flaw in repeats}
        for key in list(new)[:_MOST_KEYS]:
            message = f'repeats the key "{shorten(key, 80)}", so one of its values is lost'
            fix = "keep one of the two entries"
            path = self._file.path
            yield Finding(NAME, REPEATED_KEY, path, key, lines[key], message, fix, self._effect())

    def _newly_unparsed(self) -> list[Finding]:
        """A warning if our grammar could read the file before and cannot now.

        It does not block, because grammars lag behind their languages.
        """
        file = self._file
        is_vouched_for = format_of(file.path) == PYTHON and not _of_rule(self._flaws, UNDECIDED)
        if file.state != PARTIAL or file.kind == GENERATED or is_vouched_for:
            return []
        for snapshot, oid, _ in self._earlier:
            [row] = self._atlas.blobs.results(FACTS, snapshot, [(oid, extension_of(file.path))])
            if Facts.from_plain(row).state != PARSED:
                return []
        facts = self._atlas.facts(file.path)
        line = facts.unread_lines[0][0] if facts and facts.unread_lines else 0
        message = "may have a syntax error: our grammar cannot read a part of it"
        fix = "check it with the language's own compiler"
        return [Finding(NAME, "unparsed", file.path, "", line, message, fix, WARNS)]

    def _had(self, rule: str) -> bool:
        return any(_of_rule(version.flaws, rule) for version in self._earlier)

    def _effect(self) -> str:
        """BLOCKS if the file is known to have been valid, and otherwise WARNS.

        A new file or a test's input may be invalid on purpose.
        """
        was_undecided = self._had(UNDECIDED) and format_of(self._file.path) != PYTHON
        return (
            BLOCKS
            if self._earlier and not was_undecided and not is_test_data(self._file)
            else WARNS
        )

    def _source(self, snapshot: Snapshot, oid: str) -> bytes:
        try:
            return normalised(self._atlas.blobs.read(snapshot, oid))
        except TooLargeError:
            return b""


def _of_rule(flaws: list[Flaw], rule: str) -> list[Flaw]:
    return [flaw for flaw in flaws if flaw.rule == rule]
