"""Turns a file's bytes into records.

A file that cannot be read gives a Problem, and never raises.
"""

from __future__ import annotations

import hashlib
import re

from repotector.base.secrets import redact
from repotector.base.text import decode
from repotector.decisions.layout import CONFIRMED_FOLDER, Place
from repotector.decisions.options.names import without_utf16_bytes, words_of
from repotector.decisions.readers.adr import NUMBERED, read_adr
from repotector.decisions.readers.context import read_context
from repotector.decisions.readers.lema import read_lema
from repotector.decisions.readers.markdown import parse_document
from repotector.decisions.readers.okf import read_okf
from repotector.decisions.readers.openspec import read_openspec
from repotector.decisions.record import (
    ADR,
    ANY_WORDS,
    CONTEXT,
    LEMA,
    OPENSPEC,
    FormatError,
    Problem,
    Record,
)

_MOST_KEPT_AS_WORDS = 50_000
_PLAIN_SPACING = str.maketrans("\r\xa0\u2007\u202f", "\n   ", "\u200b\ufeff")
_LFS_POINTER = b"version https://git-lfs"


def text_of(data: bytes) -> str:
    """A file's text with plain spaces and line ends. Raises FormatError, naming the cause."""
    _require_utf8(data)
    if data.startswith(_LFS_POINTER):
        raise FormatError("it is a Git LFS pointer; keep records out of LFS")
    text = decode(data).replace("\r\n", "\n").translate(_PLAIN_SPACING)
    if not text.strip():
        raise FormatError("it is empty")
    if re.search(r"(?m)^<{7}(?: |$)", text) and re.search(r"(?m)^>{7}(?: |$)", text):
        raise FormatError("it has an unresolved merge conflict")
    return text


def _require_utf8(data: bytes) -> None:
    if b"\0" in data:
        raise FormatError("it is UTF-16, or no text at all; save it as UTF-8")


def read_records(path: str, place: Place, data: bytes) -> tuple[list[Record], list[Problem]]:
    """The records in a file of any format, and what is wrong with it."""
    try:
        _require_utf8(data)
        # A log is read line by line, so that a conflict in it costs only the markers.
        text = decode(data) if place.format == LEMA else text_of(data)
        records, problems = _read(path, place, text)
    except FormatError as error:
        return [], [Problem(path, str(error), True, _words(data) if place.may_block else "")]
    if records and decode(data) != data.decode("utf-8-sig", "ignore"):
        problems.append(Problem(path, "some of its characters are lost; save it as UTF-8"))
    if problems and place.subfolder == CONFIRMED_FOLDER and _lost_its_options(records[0], text):
        message = 'its "rejected" cannot be read, so it closes nothing'
        problems.append(Problem(path, message, words=_words(data)))
    return [_versioned(record) for record in records], problems


def _lost_its_options(record: Record, text: str) -> bool:
    """Whether the text has a `rejected` key that was not read.

    It may be misspelt, or stand in front matter that is not marked as such.
    """
    is_meant = re.search(r"(?im)^[ \t]*+rej\w++[ \t]*+[:=]", text) is not None
    return is_meant and record.is_live and not record.rejected


def _words(data: bytes) -> str:
    """The words of an unreadable record, which hint at the options that it may close."""
    if len(data) > _MOST_KEPT_AS_WORDS or data.startswith(_LFS_POINTER):
        return ANY_WORDS
    return " ".join(words_of(redact(without_utf16_bytes(decode(data)))))


def _read(path: str, place: Place, text: str) -> tuple[list[Record], list[Problem]]:
    if place.format == LEMA:
        return read_lema(path, place.base, text)
    document = parse_document(text)
    if place.format == CONTEXT:
        return read_context(path, place.base, document), []
    if place.format == OPENSPEC:
        return read_openspec(path, place.base, document), []
    # With `docs` as the root, our records and the ADRs share docs/decisions.
    is_numbered = place.subfolder == CONFIRMED_FOLDER and re.match(
        NUMBERED, path.rpartition("/")[2]
    )
    if place.format == ADR or (is_numbered and "type" not in map(str.lower, document.fields)):
        return read_adr(path, place.base, document)
    return read_okf(path, place, document)


def _versioned(record: Record) -> Record:
    """The record with its version set and its secrets redacted.

    Promotion changes the version, so an agent that saw only the candidate is shown the record
    again.
    """
    content = ascii(record)
    return record._replace(
        version=hashlib.sha256(content.encode()).hexdigest()[:12],
        title=redact(record.title),
        rule=redact(record.rule),
        reason=redact(record.reason),
        consequences=redact(record.consequences),
        choice=redact(record.choice),
        rejected=tuple((name, redact(why), match) for name, why, match in record.rejected),
        evidence=tuple((path, quote) for path, quote in record.evidence if redact(quote) == quote),
    )
