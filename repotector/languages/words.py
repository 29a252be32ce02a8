"""The words that a blob spells, in any language."""

from __future__ import annotations

from repotector.base.text import normalised

_WORD_BYTES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_$" else 32 for byte in range(256)
)


def words_in(data: bytes | None, _variant: str) -> bytes:
    """Each word of a blob between spaces: a quick way to rule a file out without parsing it."""
    words = normalised(data or b"").translate(_WORD_BYTES).split()
    # A query names a field inside a longer word, as in `price__gt`.
    words += [part for word in words if b"__" in word for part in word.split(b"__")]
    return b" %s " % b" ".join(dict.fromkeys(words))
