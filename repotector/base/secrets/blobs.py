"""What is cached of the credentials in a file: where each is, and a digest of it."""

from __future__ import annotations

import codecs
import hashlib
from typing import Any, NamedTuple

from repotector.base.secrets.credentials import PRIVATE_KEY, URL_PASSWORD
from repotector.base.secrets.finder import find_secrets
from repotector.base.secrets.tokens import GENERIC

TOO_LARGE = "it is too large"
COMPRESSED = "it is a compressed archive"

_ARCHIVES = (b"PK\3\4", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_SCRYPT_COST = 1024
# Each takes milliseconds, so a dump of thousands would take minutes.
_MOST_COSTLY_DIGESTS = 200


class Leak(NamedTuple):
    rule: str
    label: str
    digest: str
    line: int
    certain: bool
    allowed: bool


def scan_blob(data: bytes | None, variant: str) -> str | list[tuple[Any, ...]]:
    """Each Leak as a plain tuple, or why the blob could not be read."""
    if data is None:
        return TOO_LARGE
    if data.startswith(_ARCHIVES):
        return COMPRESSED
    text = plain_text(data)
    secrets = find_secrets(text)
    passwords = sum(secret.rule == URL_PASSWORD for secret in secrets)
    cost = _SCRYPT_COST if passwords <= _MOST_COSTLY_DIGESTS else 2
    return [
        (rule, label, _digest(rule, text[start:end], cost), line, certain, allowed)
        for rule, label, start, end, certain, line, allowed in secrets
    ]


def plain_text(data: bytes) -> bytes:
    """A file with one byte for each ASCII character, no BOM, and LF at its line ends."""
    text = _without_wide_encoding(data).removeprefix(codecs.BOM_UTF8)
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _without_wide_encoding(data: bytes) -> bytes:
    """UTF-16 and UTF-32, with a BOM or without, would hide a key behind their zero bytes."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace").encode()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode() if len(data) % 2 == 0 else data[2:]
    opening = data[:200]
    if 0 in opening:
        is_wide = any(opening[side::2].count(0) * 5 >= len(opening) * 2 for side in (0, 1))
        if is_wide and b"\0\0\0\0" not in opening:
            return data.replace(b"\0", b"")
    return data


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
