"""The words that a blob spells, in any language."""

from __future__ import annotations

from array import array
from zlib import crc32

from repotector.base.text import encode_path, normalised

_WORD_BYTES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_$" else 32 for byte in range(256)
)


def words_in(data: bytes | None, _variant: str) -> bytes:
    """A checksum of each word of a blob: a quick way to rule a file out without parsing it.

    The words themselves are not kept, since one may be a password.
    """
    words = normalised(data or b"").translate(_WORD_BYTES).split()
    # A query names a field inside a longer word, as in `price__gt`.
    words += [part for word in words if b"__" in word for part in word.split(b"__")]
    return array("I", map(crc32, dict.fromkeys(words))).tobytes()


def word_checksum(word: str) -> bytes:
    """What `words_in` holds for this word."""
    return array("I", [crc32(encode_path(word))]).tobytes()
