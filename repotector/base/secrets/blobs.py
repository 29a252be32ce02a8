"""What is cached of the credentials in a file: where each is, and a digest of it."""

from __future__ import annotations

import hashlib
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from repotector.base.secrets.credentials import PRIVATE_KEY, URL_PASSWORD
from repotector.base.secrets.finder import find_secrets
from repotector.base.secrets.secret import Secret
from repotector.base.secrets.tokens import GENERIC
from repotector.base.text import as_utf8, normalised

TOO_LARGE = "it is too large"
LARGE_BINARY = "it is large, and is not text"
COMPRESSED = "it is a compressed archive"

_ARCHIVES = (b"PK\3\4", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_SCRYPT_COST = 1024
# Each takes milliseconds, so a dump of thousands would take minutes.
_MOST_COSTLY_DIGESTS = 200

# A key near a window's edge may be cut, so it is left to the neighbour, which shares the overlap.
# In UTF-32 the overlap holds a quarter as many characters, which is still over two edges.
_OVERLAP, _EDGE = 128_000, 14_000
_OPENING = 8000

# Zero bytes become 0, ASCII text 1, and all else 2.
_BYTE_KINDS = bytes(0 if not byte else 1 if 9 <= byte <= 126 else 2 for byte in range(256))
_SHORTEST_WIDE_RUN = 4

Scanned = str | list[tuple[Any, ...]]
"""Each Leak as a plain tuple, or why the file could not be read."""


class Leak(NamedTuple):
    rule: str
    label: str
    digest: str
    line: int
    certain: bool
    allowed: bool


def scan_blob(data: bytes | None, variant: str) -> Scanned:
    """The leaks in a file's content, or why it was not searched.

    `data` is None for a file so large that it needs `scan_stream`.
    """
    if data is None:
        return TOO_LARGE
    if data.startswith(_ARCHIVES):
        return COMPRESSED
    text = plain_text(data)
    secrets = find_secrets(text)
    leaks = _leaks(text, secrets)
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        # It was recoded, which garbles whatever another program appended in another encoding.
        as_written = plain_text(b" " + data)
        known = {leak.digest for leak in leaks}
        # Half of a wide character after a key can look like one more letter of it.
        values = {text[each.start : each.end] for each in secrets}
        found = (
            x for x in find_secrets(as_written) if as_written[x.start : x.end - 1] not in values
        )
        leaks += (leak for leak in _leaks(as_written, list(found)) if leak.digest not in known)
    return list(map(tuple, leaks))


def scan_stream(blocks: Iterator[bytes]) -> Scanned:
    """The leaks of a text file of any size. It holds one block at a time, and an overlap."""
    first = next(blocks, b"")
    if first.startswith(_ARCHIVES):
        return COMPRESSED
    if plain_text(first[:_OPENING]).count(0) * 100 > _OPENING:
        return LARGE_BINARY
    leaks: dict[tuple[str, bool], Leak] = {}
    lines_before, passwords = 0, 0
    window, is_first = b"", True
    for block in chain([first], blocks, [b""]):
        window += block
        text = plain_text(b" " + window)
        start, end = 0 if is_first else _EDGE, len(text) - _EDGE if block else len(text)
        secrets = [each for each in find_secrets(text) if start <= each.start < end]
        for leak in _leaks(text, secrets, passwords):
            placed = leak._replace(line=lines_before + leak.line)
            leaks.setdefault((leak.digest, leak.allowed), placed)
        passwords += sum(each.rule == URL_PASSWORD for each in secrets)
        is_first = is_first and len(window) <= _OVERLAP
        window = window[-_OVERLAP:]
        lines_before += text.count(b"\n") - plain_text(b" " + window).count(b"\n")
    return list(map(tuple, leaks.values()))


def plain_text(data: bytes) -> bytes:
    """A file with one byte for each ASCII character, no BOM, and LF at its line ends."""
    data = as_utf8(data)
    if b"\0" in data:
        data = _narrowed(_narrowed(data, b"\1\0\0\0"), b"\1\0")
    return normalised(data)


def _narrowed(data: bytes, character: bytes) -> bytes:
    """Drops the zero bytes from each stretch of UTF-16 or UTF-32, wherever in a file it lies."""
    wide = re.compile(character * _SHORTEST_WIDE_RUN + b"(?:%s)*+" % character)
    pieces, position = [], 0
    for run in wide.finditer(data.translate(_BYTE_KINDS)):
        before = data[position : run.start()]
        # Half of a wide character can look like a letter, and the key like the tail of its word.
        gap = b" " if before[-1:].isalnum() else b""
        pieces += [before, gap, data[run.start() : run.end() : len(character)]]
        position = run.end()
    return b"".join([*pieces, data[position:]])


def _leaks(text: bytes, secrets: list[Secret], passwords_before: int = 0) -> list[Leak]:
    passwords = passwords_before + sum(secret.rule == URL_PASSWORD for secret in secrets)
    cost = _SCRYPT_COST if passwords <= _MOST_COSTLY_DIGESTS else 2
    return [
        Leak(rule, label, _digest(rule, text[start:end], cost), line, certain, allowed)
        for rule, label, start, end, certain, line, allowed in secrets
    ]


def _digest(rule: str, value: bytes, cost: int) -> str:
    if rule == URL_PASSWORD:
        # A person may have chosen it. One guess in 65,536 fits so short a digest, so a match
        # confirms nothing, and each guess is made to cost a megabyte of memory.
        return hashlib.scrypt(value, salt=b"repotector", n=cost, r=8, p=1, dklen=2).hex()
    if rule == PRIVATE_KEY:
        # The same key, however its lines are indented, quoted and ended.
        unescaped = value.replace(b"\\n", b"").replace(b"\\r", b"")
        value = bytes(byte for byte in unescaped if chr(byte).isalnum())
    return hashlib.sha256(value).hexdigest()[: 5 if rule == GENERIC else 16]
