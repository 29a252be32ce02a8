"""The code holds no new match of the intent's pattern rules."""

from __future__ import annotations

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.atlas.files import File
from repotector.base.secrets.blobs import TOO_LARGE, plain_text
from repotector.base.text import decode, some
from repotector.gates.canon_patterns import PatternError, Violation, rules_for, violations
from repotector.gates.finding import BLOCKS, SKIPPED, UNSURE, WARNS, Finding
from repotector.gates.gate import JudgedTree, Paths, StateGate
from repotector.git.repository import TooLargeError
from repotector.git.snapshot import read_blob

if TYPE_CHECKING:
    from repotector.intent.schema import CanonRule

NAME = "canon"

_NOT_WRITTEN_HERE = (GENERATED, VENDORED)
# After this many files, a rule that cannot be applied is given up, so that it costs seconds in all.
_MOST_FAILURES = 3
_CONTEXT = 600


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    if not tree.intent.data["canonRules"]:
        return
    failures: Counter[str] = Counter()
    for file in tree.files(paths):
        rules = [
            rule
            for rule in rules_for(tree.intent, file.path)
            if (rule["paths"] or file.kind not in _NOT_WRITTEN_HERE)
            and failures[rule["pattern"]] < _MOST_FAILURES
        ]
        try:
            text = _text(tree.atlas, file) if rules else None
        except TooLargeError:
            if file.language:
                message = f"not checked against the canon: {TOO_LARGE}"
                yield Finding(NAME, "skipped", file.path, "", 0, message, effect=SKIPPED)
            continue
        if text is None:
            continue
        for rule in rules:
            try:
                yield from _findings(rule, file.path, text)
            except PatternError as error:
                failures[rule["pattern"]] += 1
                yield Finding(NAME, rule["id"], file.path, "", 0, error.message, error.hint, UNSURE)


def _text(atlas: Atlas, file: File) -> str | None:
    """The file's text. None for a binary file, and for one that a partial clone has not fetched."""
    if file.oid in atlas.repo.unfetched:
        return None
    data = plain_text(read_blob(atlas.repo, atlas.snapshot, file.oid))
    is_binary = not file.language and b"\0" in data[:8000]
    return None if is_binary else decode(data)


def _findings(rule: CanonRule, path: str, text: str) -> Iterator[Finding]:
    alike: dict[str, list[Violation]] = defaultdict(list)
    for violation in violations([rule], text):
        # So short that it gives away nothing of a password in the phrase.
        checksum = zlib.crc32(_phrase(text, violation).encode()) % 0x10000
        alike[f"{checksum:04x}"].append(violation)
    effect = WARNS if rule["severity"] == "warn" else BLOCKS
    fix = rule["canonicalFix"] or "rewrite it so that the rule's pattern no longer matches"
    for digest, group in alike.items():
        # Nothing says which of several equal phrases is the new one.
        lines = some([str(each.line) for each in group], 6)
        note = f" (alike on lines {lines})" if len(group) > 1 else ""
        for number, each in enumerate(group, 1):
            subject = digest if number == 1 else f"{digest}-{number}"
            message = each.message + note
            yield Finding(NAME, rule["id"], path, subject, each.line, message, fix, effect)


def _phrase(text: str, violation: Violation) -> str:
    """The words of the statement or argument around a match. A formatter leaves them the same."""
    start, end = violation.start, violation.end
    if start == end:
        return ""
    lead = re.split(r"[\n,;({\[]", text[max(start - _CONTEXT, 0) : start])[-1]
    matched, rest = text[start:end], text[end : end + _CONTEXT]
    depth = max(_opened_brackets(matched), 0)
    if not depth and matched.endswith("\n"):
        rest = ""
    for mark in re.finditer(r"(?:=>|\))\s*\{|[\n,;(){}\[\]]", rest):
        # The body of a function or a block is no part of the phrase.
        if len(mark[0]) > 1 or (not depth and mark[0] not in "(["):
            rest = rest[: mark.start()]
            break
        depth += _opened_brackets(mark[0])
    return re.sub(r"\W", "", lead + matched) + re.sub(r"\W", "", rest)[:100]


def _opened_brackets(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


GATE = StateGate(find)
